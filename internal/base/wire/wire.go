// Package wire is the framing that both sides of the relay share:
// a big-endian 32-bit length, a header of fixed size, and the data.
package wire

import (
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"net"
)

// MaxData is the most data that one frame carries.
const MaxData = 64 << 20

// ErrTooLarge is returned for more than MaxData bytes. Nothing has been written.
var ErrTooLarge = errors.New("the relay carries messages of up to 64 MiB")

// Read fills header and returns the data of the next frame.
// The error is io.EOF only if the stream ended between frames.
func Read(r io.Reader, header []byte) ([]byte, error) {
	var prefix [4]byte
	if _, err := io.ReadFull(r, prefix[:]); err != nil {
		return nil, err
	}
	size := int64(binary.BigEndian.Uint32(prefix[:])) - int64(len(header))
	if size < 0 || size > MaxData {
		return nil, fmt.Errorf("%q does not start a relay frame", prefix)
	}
	body := make([]byte, len(header)+int(size))
	if _, err := io.ReadFull(r, body); err != nil {
		if errors.Is(err, io.EOF) {
			err = io.ErrUnexpectedEOF
		}
		return nil, err
	}
	return body[copy(header, body):], nil
}

// Write sends one frame, with a single system call where it fits, and says how many bytes went out.
func Write(w io.Writer, header, data []byte) (int64, error) {
	if len(data) > MaxData {
		return 0, fmt.Errorf("a message of %d bytes: %w", len(data), ErrTooLarge)
	}
	prefix := binary.BigEndian.AppendUint32(nil, uint32(len(header)+len(data)))
	parts := net.Buffers{append(prefix, header...), data}
	return parts.WriteTo(w)
}
