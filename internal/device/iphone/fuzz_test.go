package iphone_test

import (
	"bytes"
	"encoding/binary"
	"errors"
	"io"
	"net"
	"runtime"
	"strings"
	"testing"
	"time"

	"howett.net/plist"

	"github.com/iossafari/ios-safari/internal/device/iphone/lockdown"
	"github.com/iossafari/ios-safari/internal/device/iphone/plists"
	"github.com/iossafari/ios-safari/internal/device/iphone/usbmux"
	"github.com/iossafari/ios-safari/internal/device/iphone/webinspector"
)

// recording is a phone that says these bytes, whatever it is told.
type recording struct {
	net.Conn
	said io.Reader
}

func replay(data []byte) net.Conn               { return recording{said: bytes.NewReader(data)} }
func (r recording) Read(p []byte) (int, error)  { return r.said.Read(p) }
func (r recording) Write(p []byte) (int, error) { return len(p), nil }
func (r recording) Close() error                { return nil }
func (r recording) SetDeadline(time.Time) error { return nil }

func frames(t testing.TB, format int, messages ...plists.Dict) []byte {
	var out bytes.Buffer
	for _, message := range messages {
		if err := plists.Write(&out, message, format); err != nil {
			t.Fatal(err)
		}
	}
	return out.Bytes()
}

func rpc(selector string, argument plists.Dict) plists.Dict {
	return plists.Dict{"__selector": selector, "__argument": argument}
}

// conversation has Safari list so many tabs, and then send one message of so many bytes.
func conversation(t testing.TB, tabs, size int) []byte {
	const app = "WIRApplicationIdentifierKey"
	listing := plists.Dict{}
	for id := range tabs {
		key := string(rune('a' + id))
		listing[key] = plists.Dict{"WIRPageIdentifierKey": id, "WIRTypeKey": "WIRTypeWebPage", "WIRURLKey": strings.Repeat(key, 300), "WIRTitleKey": key + "!"}
	}
	return frames(t, plist.BinaryFormat,
		rpc("_rpc_reportConnectedApplicationList:", plists.Dict{"WIRApplicationDictionaryKey": plists.Dict{
			"PID:1": plists.Dict{app: "PID:1", "WIRApplicationBundleIdentifierKey": "com.apple.mobilesafari"},
			"PID:2": plists.Dict{app: "PID:2", "WIRApplicationBundleIdentifierKey": "com.example.bank"},
		}}),
		rpc("_rpc_applicationSentListing:", plists.Dict{app: "PID:2", "WIRListingKey": listing}),
		rpc("_rpc_applicationSentListing:", plists.Dict{app: "PID:1", "WIRListingKey": listing}),
		rpc("_rpc_applicationSentData:", plists.Dict{app: "PID:1", "WIRDestinationKey": "us", "WIRMessageDataKey": make([]byte, size)}),
		rpc("_rpc_applicationDisconnected:", plists.Dict{app: "PID:1"}),
	)
}

func asItIs(err error) error { return err }

func TestSafarisFiveHundredTabsAndALargePictureArriveAndNoOtherAppsPages(t *testing.T) {
	transport, err := webinspector.Open(t.Context(), replay(conversation(t, 500, 20<<20)), asItIs)
	if err != nil {
		t.Fatal(err)
	}
	listing, _ := transport.Receive()
	data, _ := transport.Receive()
	gone, _ := transport.Receive()
	if _, err := transport.Receive(); len(listing.Pages) != 500 || len(data.Message) != 20<<20 || !gone.Gone || !errors.Is(err, io.EOF) {
		t.Errorf("got %d pages, %d bytes, %+v and %v", len(listing.Pages), len(data.Message), gone, err)
	}
}

// overlapping is a binary property list whose objects are all the same long string.
func overlapping(objects, length int) []byte {
	data := binary.BigEndian.AppendUint16([]byte("bplist00\xaf\x11"), uint16(objects))
	for id := range objects {
		data = binary.BigEndian.AppendUint16(data, uint16(id+1))
	}
	text := len(data)
	data = append(binary.BigEndian.AppendUint32(append(data, 0x6f, 0x12), uint32(length)), make([]byte, 2*length)...)
	table := len(data)
	data = binary.BigEndian.AppendUint32(data, 8)
	for range objects {
		data = binary.BigEndian.AppendUint32(data, uint32(text))
	}
	data = append(data, 0, 0, 0, 0, 0, 0, 4, 2)
	for _, number := range []int{objects + 1, 0, table} {
		data = binary.BigEndian.AppendUint64(data, uint64(number))
	}
	return append(binary.BigEndian.AppendUint32(nil, uint32(len(data))), data...)
}

func TestAFrameCostsNoMoreThanItsBytes(t *testing.T) {
	service := func(r io.Reader) error {
		_, err := plists.Read(r, webinspector.MaxMessage)
		return err
	}
	daemon := func(r io.Reader) error {
		_, _, err := usbmux.Read(r)
		return err
	}
	for _, c := range []struct {
		read       func(io.Reader) error
		data, want string
	}{
		{service, "\x04\x00\x00\x01", "the limit is"},
		{service, "\x04\x00\x00\x00bplist00", "EOF"},
		{service, string(overlapping(1000, 20_000)), "not a property list"},
		{daemon, "\xff\xff\xff\xff\x01\x00\x00\x00\x08\x00\x00\x00\x01\x00\x00\x00", "the limit is"},
		{daemon, "\x0f\x00\x00\x00\x01\x00\x00\x00\x08\x00\x00\x00\x01\x00\x00\x00", "claims -1 bytes"},
		{daemon, "HTTP/1.1 400 Bad Request\r\n", "not usbmuxd's"},
	} {
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		err := c.read(strings.NewReader(c.data))
		runtime.ReadMemStats(&after)
		if spent := after.TotalAlloc - before.TotalAlloc; err == nil || !strings.Contains(err.Error(), c.want) || spent > 1<<20 {
			t.Errorf("%.20q: want %q, got %v after allocating %d bytes", c.data, c.want, err, spent)
		}
	}
}

func FuzzUsbmuxMessage(f *testing.F) {
	var seed bytes.Buffer
	_ = usbmux.Write(&seed, plists.Dict{"Number": 2, "DeviceList": []plists.Dict{{"Properties": plists.Dict{"SerialNumber": udid}}}}, 7)
	f.Add(seed.Bytes())
	f.Fuzz(func(t *testing.T, data []byte) {
		if message, _, err := usbmux.Read(bytes.NewReader(data)); (message == nil) == (err == nil) {
			t.Errorf("got %v and %v", message, err)
		}
	})
}

func FuzzLockdown(f *testing.F) {
	for _, format := range []int{plist.XMLFormat, plist.BinaryFormat} {
		f.Add(frames(f, format, plists.Dict{"Value": "26.4", "HostID": "x"}, plists.Dict{"Error": "MissingValue"}, plists.Dict{"Port": 49152, "EnableServiceSSL": true}))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		if _, err := lockdown.ParseRecord(data[min(4, len(data)):]); err != nil && err.Error() != lockdown.ErrBadRecord.Error() {
			t.Errorf("the error may tell of the record: %v", err)
		}
		client := lockdown.New(replay(data))
		_, _ = client.Values(t.Context(), "ProductVersion", "DeviceName")
		if service, err := client.StartService(t.Context(), webinspector.Service); err == nil && service.Port == 0 {
			t.Error("a service was started with no port")
		}
	})
}

func FuzzWebinspectord(f *testing.F) {
	f.Add(conversation(f, 1, 20))
	f.Add(overlapping(2, 4))
	f.Fuzz(func(t *testing.T, data []byte) {
		transport, err := webinspector.Open(t.Context(), replay(data), asItIs)
		for err == nil {
			update, ended := transport.Receive()
			if err = ended; err == nil && update.Sender == "" && update.Peer == 0 {
				t.Errorf("a listing came from no process of Safari's: %+v", update)
			}
		}
	})
}
