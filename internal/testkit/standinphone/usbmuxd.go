package standinphone

import (
	"context"
	"math/bits"
	"net"
	"path/filepath"
	"sync"
	"testing"

	"github.com/iossafari/ios-safari/internal/base/unixsock"
	"github.com/iossafari/ios-safari/internal/device/iphone/lockdown"
	"github.com/iossafari/ios-safari/internal/device/iphone/plists"
	"github.com/iossafari/ios-safari/internal/device/iphone/usbmux"
)

const systemBUID = "00000000-0000-4000-8000-000000000001"

// Usbmuxd is a daemon on a socket of its own.
type Usbmuxd struct {
	// Address is the value for USBMUXD_SOCKET_ADDRESS.
	Address string
	alive   context.Context

	mu      sync.Mutex
	plugs   map[int64]*plug // by DeviceID
	lastID  int64
	records map[string][]byte // by UDID
}

// plug is a phone for as long as its cable is in.
type plug struct {
	*Phone
	in   context.Context
	pull context.CancelFunc
}

// Listen starts a daemon with no phone, in a folder whose path is short enough for a socket. It ends with the test.
func Listen(t testing.TB, dir string) *Usbmuxd {
	t.Helper()
	path := filepath.Join(dir, "usbmuxd")
	listener, err := unixsock.Listen(path)
	if err != nil {
		t.Fatal(err)
	}
	alive, end := context.WithCancel(context.Background())
	d := &Usbmuxd{Address: "UNIX:" + path, alive: alive, plugs: map[int64]*plug{}, records: map[string][]byte{}}
	t.Cleanup(func() {
		end()
		_ = listener.Close()
	})
	go func() {
		for conn, err := listener.Accept(); err == nil; conn, err = listener.Accept() {
			go d.serve(conn)
		}
	}()
	return d
}

// Plug connects a phone, which gets a new DeviceID.
func (d *Usbmuxd) Plug(phone *Phone) {
	d.mu.Lock()
	defer d.mu.Unlock()
	in, pull := context.WithCancel(d.alive)
	d.lastID++
	d.plugs[d.lastID] = &plug{phone, in, pull}
}

// Unplug cuts every connection to a phone.
func (d *Usbmuxd) Unplug(phone *Phone) {
	d.mu.Lock()
	defer d.mu.Unlock()
	for id, plug := range d.plugs {
		if plug.Phone == phone {
			plug.pull()
			delete(d.plugs, id)
		}
	}
}

// Store replaces a phone's pair record.
func (d *Usbmuxd) Store(udid string, record []byte) {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.records[udid] = record
}

func result(number usbmux.Result) plists.Dict {
	return plists.Dict{"MessageType": "Result", "Number": int64(number)}
}

func (d *Usbmuxd) serve(conn net.Conn) {
	defer conn.Close()
	defer context.AfterFunc(d.alive, func() { _ = conn.Close() })()
	for {
		request, tag, err := usbmux.Read(conn)
		if err != nil {
			return
		}
		if request.Text("MessageType") != "Connect" {
			err = usbmux.Write(conn, d.answer(request), tag)
		} else if plug, service, outcome := d.connect(request); outcome != usbmux.OK {
			err = usbmux.Write(conn, result(outcome), tag)
		} else {
			defer context.AfterFunc(plug.in, func() { _ = conn.Close() })()
			if usbmux.Write(conn, result(usbmux.OK), tag) == nil {
				service(conn)
			}
			return
		}
		if err != nil {
			return
		}
	}
}

func (d *Usbmuxd) connect(request plists.Dict) (*plug, func(net.Conn), usbmux.Result) {
	d.mu.Lock()
	plug := d.plugs[request.Number("DeviceID")]
	d.mu.Unlock()
	switch port := bits.ReverseBytes16(uint16(request.Number("PortNumber"))); {
	case plug == nil:
		return nil, nil, usbmux.NoSuchDevice
	case port == lockdown.Port:
		return plug, plug.serveLockdown, usbmux.OK
	case plug.takePort(port):
		return plug, plug.serveInspector, usbmux.OK
	}
	return nil, nil, usbmux.Refused
}

func (d *Usbmuxd) answer(request plists.Dict) plists.Dict {
	d.mu.Lock()
	defer d.mu.Unlock()
	udid := request.Text("PairRecordID")
	switch request.Text("MessageType") {
	case "ListDevices":
		devices := []plists.Dict{}
		for id, plug := range d.plugs {
			devices = append(devices, plists.Dict{"MessageType": "Attached", "DeviceID": id, "Properties": plists.Dict{
				"DeviceID": id, "SerialNumber": plug.UDID, "ConnectionType": "USB", "ProductID": 0x12a8,
				"LocationID": id, "ConnectionSpeed": 480_000_000,
			}})
		}
		return plists.Dict{"DeviceList": devices}
	case "ReadBUID":
		return plists.Dict{"BUID": systemBUID}
	case "ReadPairRecord":
		if record := d.records[udid]; record != nil {
			return plists.Dict{"PairRecordData": record}
		}
		return result(usbmux.NoSuchDevice)
	case "SavePairRecord", "DeletePairRecord":
		d.records[udid] = request.Data("PairRecordData")
		return result(usbmux.OK)
	}
	return result(usbmux.BadCommand)
}
