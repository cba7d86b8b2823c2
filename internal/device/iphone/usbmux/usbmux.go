// Package usbmux is a client of usbmuxd, the system's daemon that carries connections over an iPhone's cable.
package usbmux

import (
	"cmp"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"math/bits"
	"net"
	"slices"
	"strings"

	"howett.net/plist"

	"github.com/iossafari/ios-safari/internal/base/unixsock"
	"github.com/iossafari/ios-safari/internal/device/iphone/plists"
)

// SystemSocket is where the system's daemon listens.
const SystemSocket = "/var/run/usbmuxd"

// Result is the daemon's answer to a request that gives nothing back.
type Result int64

// The results that have a known meaning.
const (
	OK Result = iota
	BadCommand
	NoSuchDevice // or no such pair record
	Refused
)

func (r Result) Error() string {
	meanings := map[Result]string{BadCommand: "a bad command", NoSuchDevice: "no such device", Refused: "the phone refused the connection"}
	return fmt.Sprintf("usbmuxd answered %d, %s", int64(r), cmp.Or(meanings[r], "which is not known"))
}

type header struct{ Length, Version, Type, Tag uint32 }

const (
	headerSize   = 16
	plistVersion = 1
	plistType    = 8
)

// Read takes one message. An answer repeats the tag of its request.
func Read(r io.Reader) (message plists.Dict, tag uint32, err error) {
	var h header
	if err := binary.Read(r, binary.LittleEndian, &h); err != nil {
		return nil, 0, err
	}
	if h.Type != plistType {
		return nil, 0, fmt.Errorf("a message of type %d, which is not usbmuxd's", h.Type)
	}
	message, err = plists.ReadBody(r, int64(h.Length)-headerSize, plists.MaxSmall)
	return message, h.Tag, err
}

// Write sends one message.
func Write(w io.Writer, message plists.Dict, tag uint32) error {
	body, err := plist.Marshal(message, plist.XMLFormat)
	if err != nil {
		return err
	}
	frame, err := binary.Append(nil, binary.LittleEndian, header{uint32(headerSize + len(body)), plistVersion, plistType, tag})
	if err == nil {
		_, err = w.Write(append(frame, body...))
	}
	return err
}

// Daemon is a usbmuxd by its address: UNIX:path or a bare path, HOST:PORT, or "" for the system's.
type Daemon string

func (d Daemon) endpoint() (address string, isSocket bool) {
	address = cmp.Or(strings.TrimSpace(string(d)), SystemSocket)
	scheme, path, hasColon := strings.Cut(address, ":")
	if strings.EqualFold(scheme, "unix") {
		return path, true
	}
	return address, !hasColon || strings.Contains(address, "/")
}

// String is the socket's path, or the host and port.
func (d Daemon) String() string {
	address, _ := d.endpoint()
	return address
}

func (d Daemon) dial(ctx context.Context) (net.Conn, error) {
	address, isSocket := d.endpoint()
	if isSocket {
		return unixsock.Dial(address)
	}
	return new(net.Dialer).DialContext(ctx, "tcp", address)
}

// open sends a request on a new connection, which it leaves open unless it fails.
func (d Daemon) open(ctx context.Context, request plists.Dict) (conn net.Conn, answer plists.Dict, err error) {
	if conn, err = d.dial(ctx); err != nil {
		return nil, nil, err
	}
	request["ProgName"], request["ClientVersionString"] = "ios-safari", "ios-safari"
	err = plists.Exchange(ctx, conn, func() (err error) {
		if err = Write(conn, request, 1); err == nil {
			answer, _, err = Read(conn)
		}
		return err
	})
	if result := Result(answer.Number("Number")); err == nil && result != OK {
		err = result
	}
	if err != nil {
		return nil, nil, errors.Join(err, conn.Close())
	}
	return conn, answer, nil
}

func (d Daemon) ask(ctx context.Context, request plists.Dict) (plists.Dict, error) {
	conn, answer, err := d.open(ctx, request)
	if err != nil {
		return nil, err
	}
	return answer, conn.Close()
}

// Device is a phone on a cable. Its ID is new each time that it is plugged in.
type Device struct {
	ID   int64
	UDID string
}

// Devices lists the phones by UDID. One that the daemon reaches over Wi-Fi is left out: nobody chose it by plugging it in.
func (d Daemon) Devices(ctx context.Context) (devices []Device, err error) {
	answer, err := d.ask(ctx, plists.Dict{"MessageType": "ListDevices"})
	for _, entry := range answer.Dicts("DeviceList") {
		if properties := entry.Dict("Properties"); properties.Text("ConnectionType") != "Network" {
			devices = append(devices, Device{entry.Number("DeviceID"), properties.Text("SerialNumber")})
		}
	}
	slices.SortFunc(devices, func(a, b Device) int { return cmp.Compare(a.UDID, b.UDID) })
	return devices, err
}

// PairRecord is the property list that was stored when a phone trusted this machine. It holds private keys.
func (d Daemon) PairRecord(ctx context.Context, udid string) ([]byte, error) {
	answer, err := d.ask(ctx, plists.Dict{"MessageType": "ReadPairRecord", "PairRecordID": udid})
	return answer.Data("PairRecordData"), err
}

// Connect gives a stream to a port of the phone.
func (d Daemon) Connect(ctx context.Context, device Device, port uint16) (net.Conn, error) {
	conn, _, err := d.open(ctx, plists.Dict{"MessageType": "Connect", "DeviceID": device.ID, "PortNumber": bits.ReverseBytes16(port)})
	return conn, err
}
