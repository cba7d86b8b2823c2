// Package plists reads and writes the property lists in which everything on an iPhone's cable is said.
package plists

import (
	"bytes"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"net"
	"time"

	"howett.net/plist"

	"github.com/iossafari/ios-safari/inspector/bplist15"
)

// MaxSmall bounds a message of usbmuxd or lockdown, and any XML. The largest, a pair record, has about 10 kB.
const MaxSmall = 1 << 20

// ErrUnreadable is in the error for bytes that are no property list of a dictionary. It never quotes them, since they
// may be a pair record.
var ErrUnreadable = errors.New("not a property list of a dictionary")

// Dict is a dictionary. A key that is missing, or holds another type, reads as the zero value.
type Dict map[string]any

// Text is a string.
func (d Dict) Text(key string) string { return as[string](d[key]) }

// Data is bytes.
func (d Dict) Data(key string) []byte { return as[[]byte](d[key]) }

// Dict is a dictionary.
func (d Dict) Dict(key string) Dict { return as[map[string]any](d[key]) }

// Flag is a boolean, which some write as a number.
func (d Dict) Flag(key string) bool { return as[bool](d[key]) || d.Number(key) != 0 }

// Number is an integer.
func (d Dict) Number(key string) int64 { return as[int64](d[key]) + int64(as[uint64](d[key])) }

// Dicts is an array of dictionaries.
func (d Dict) Dicts(key string) (dicts []Dict) {
	for _, item := range as[[]any](d[key]) {
		dicts = append(dicts, as[map[string]any](item))
	}
	return dicts
}

func as[T any](value any) T {
	typed, _ := value.(T)
	return typed
}

// Decode takes the binary form or XML.
func Decode(data []byte) (Dict, error) {
	var value any
	var err error
	switch {
	case bytes.HasPrefix(data, []byte("bplist00")):
		value, err = bplist15.Unmarshal(data)
	case bytes.HasPrefix(data, []byte("<?xml")) && len(data) <= MaxSmall:
		value, err = decodeXML(data)
	}
	dict, ok := value.(map[string]any)
	if err != nil || !ok {
		return nil, fmt.Errorf("%d bytes that are %w", len(data), ErrUnreadable)
	}
	return dict, nil
}

func decodeXML(data []byte) (value any, err error) {
	defer func() {
		// The library lets some malformed input through to a runtime error.
		if recover() != nil {
			err = ErrUnreadable
		}
	}()
	_, err = plist.Unmarshal(data, &value)
	return value, err
}

// Read takes one frame of lockdown or of a service: a big-endian length of at most limit, and a property list.
func Read(r io.Reader, limit int) (Dict, error) {
	var length uint32
	if err := binary.Read(r, binary.BigEndian, &length); err != nil {
		return nil, err
	}
	return ReadBody(r, int64(length), limit)
}

// ReadBody takes a property list whose length a header has given. Memory grows only with what really arrives.
func ReadBody(r io.Reader, length int64, limit int) (Dict, error) {
	if length < 0 || length > int64(limit) {
		return nil, fmt.Errorf("a frame claims %d bytes, and the limit is %d", length, limit)
	}
	var body bytes.Buffer
	if _, err := io.CopyN(&body, r, length); err != nil {
		return nil, err
	}
	return Decode(body.Bytes())
}

// Write sends one frame, in plist.XMLFormat or plist.BinaryFormat.
func Write(w io.Writer, message Dict, format int) error {
	body, err := plist.Marshal(message, format)
	if err == nil {
		_, err = w.Write(append(binary.BigEndian.AppendUint32(nil, uint32(len(body))), body...))
	}
	return err
}

// Exchange runs reads and writes on a connection, and breaks them off when ctx ends. That leaves it of no more use.
func Exchange(ctx context.Context, conn net.Conn, talk func() error) error {
	stop := context.AfterFunc(ctx, func() { _ = conn.SetDeadline(time.Unix(1, 0)) })
	if err := talk(); stop() {
		return err
	}
	return context.Cause(ctx)
}
