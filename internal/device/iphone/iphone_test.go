package iphone_test

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/iossafari/ios-safari/inspector"
	"github.com/iossafari/ios-safari/internal/device"
	"github.com/iossafari/ios-safari/internal/device/iphone"
	"github.com/iossafari/ios-safari/internal/device/iphone/lockdown"
	"github.com/iossafari/ios-safari/internal/device/iphone/usbmux"
	"github.com/iossafari/ios-safari/internal/testkit/standinphone"
)

const udid, otherUDID = "00008120-000A1B2C3D4E5F60", "00008120-000A1B2C3D4E5F61"

// bench is one phone on a usbmuxd of the test's own.
type bench struct {
	*standinphone.Usbmuxd
	phone    *standinphone.Phone
	settings device.Settings
}

func newBench(t *testing.T) *bench {
	dir, err := os.MkdirTemp("", "mux")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = os.RemoveAll(dir) })
	b := &bench{Usbmuxd: standinphone.Listen(t, dir), phone: standinphone.New(udid, "iPhone15,4", "26.4")}
	b.settings = device.Settings{Device: device.IPhone, Usbmuxd: b.Address}
	b.Plug(b.phone)
	return b
}

func connect(t *testing.T, d device.Device) (*device.Run, *inspector.Client, error) {
	run, err := d.Find(t.Context())
	if err != nil {
		return nil, nil, err
	}
	link, err := run.Connector.Connect(t.Context())
	if err != nil {
		return nil, nil, err
	}
	client := inspector.NewClient(link.Transport)
	t.Cleanup(func() { _ = client.Close() })
	return run, client, nil
}

func TestEachMissingStepHasItsOwnMessageAndCure(t *testing.T) {
	type habits = standinphone.Habits
	for name, c := range map[string]struct {
		arrange    func(*bench)
		step, says string
	}{
		"no usbmuxd":        {func(b *bench) { b.settings.Usbmuxd += "-gone" }, device.StepUsbmuxd, "usbmuxd-gone"},
		"no cable":          {func(b *bench) { b.Unplug(b.phone) }, device.StepCable, "a cable that carries data"},
		"two phones":        {func(b *bench) { b.Plug(standinphone.New(otherUDID, "iPhone99,1", "27")) }, device.StepCable, otherUDID + ". Choose one with --udid"},
		"another":           {func(b *bench) { b.settings.UDID = otherUDID }, device.StepCable, "is not on a cable, which has " + udid},
		"locked":            {func(b *bench) { b.phone.Set(habits{Locked: true}) }, device.StepUnlock, "Unlock it"},
		"locked and paired": {func(b *bench) { b.phone.Set(habits{Locked: true}) }, device.StepUnlock, "Auto-Lock to Never"},
		"not trusted":       {func(b *bench) { b.Store(udid, nil) }, device.StepTrust, "tap Trust"},
		"trust reset":       {func(b *bench) { b.phone.ResetTrust() }, device.StepPairing, "run: idevicepair -u " + udid + " pair"},
		"other keys":        {func(b *bench) { b.Store(udid, b.phone.RecordWithOtherKeys()) }, device.StepPairing, "TLS"},
		"a cut record":      {func(b *bench) { b.Store(udid, b.phone.RecordWithOtherKeys()[:3000]) }, device.StepPairing, "damaged"},
		"inspector off":     {func(b *bench) { b.phone.Set(habits{InspectorOff: true}) }, device.StepInspector, "Advanced > Web Inspector"},
		"inspector mute":    {func(b *bench) { b.phone.Set(habits{InspectorMute: true}) }, device.StepInspector, "Advanced > Web Inspector"},
		"no service":        {func(b *bench) { b.phone.Set(habits{TunnelOnly: true}) }, device.StepInspector, `answered "InvalidService"`},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			b := newBench(t)
			if name != "locked" {
				b.Pair(b.phone)
			}
			c.arrange(b)
			_, _, err := connect(t, iphone.Open(b.settings))
			if missing, ok := errors.AsType[*device.MissingStep](err); !ok || missing.Step != c.step || !strings.Contains(err.Error(), c.says) {
				t.Errorf("want the step %q and %q, got %v", c.step, c.says, err)
			}
		})
	}
}

func TestAPhoneIsReachedThroughItsGateAndAgainAfterAReplug(t *testing.T) {
	t.Parallel()
	b := newBench(t)
	b.Pair(b.phone)
	b.phone.Set(standinphone.Habits{Booting: 1, Gate: 1200 * time.Millisecond})
	d := iphone.Open(b.settings)
	first, client, err := connect(t, d)
	if err != nil || first.Model != "iPhone 15 (iPhone15,4)" || first.System != "iOS 26.4" || b.phone.Connections() != 2 {
		t.Fatalf("got %+v and %v after %d connections", first, err, b.phone.Connections())
	}
	b.phone.Set(standinphone.Habits{})
	b.Unplug(b.phone)
	if _, err := client.WaitPages(t.Context(), func([]inspector.Page) bool { return false }); !strings.Contains(err.Error(), "unplugged") {
		t.Errorf("the link ended with: %v", err)
	}
	other := standinphone.New(otherUDID, "iPhone99,1", "27")
	b.Plug(other)
	b.Pair(other)
	if _, _, err := connect(t, d); err == nil {
		t.Error("another phone took the place of the one in use")
	}
	b.Plug(b.phone)
	if second, _, err := connect(t, d); err != nil || second == first || second.Model != first.Model {
		t.Errorf("after the replug: %+v, %v", second, err)
	}
}

func TestAddressesAndUDIDsAreTakenAsPeopleTypeThem(t *testing.T) {
	b := newBench(t)
	b.Pair(b.phone)
	path := strings.TrimPrefix(b.Address, "UNIX:")
	for address, typed := range map[string]string{b.Address: udid, "unix:" + path: strings.ToLower(udid), " " + path: strings.ReplaceAll(udid, "-", "")} {
		if phone, err := iphone.Identify(t.Context(), usbmux.Daemon(address), typed); err != nil || phone.UDID != udid || !phone.Paired {
			t.Errorf("%s at %q: %+v, %v", typed, address, phone, err)
		}
	}
}

func TestAPairRecordCannotBePrinted(t *testing.T) {
	b := newBench(t)
	b.Pair(b.phone)
	record, err := lockdown.ParseRecord(b.phone.RecordWithOtherKeys())
	if printed := fmt.Sprintf("%v %+v %#v", record, &record, record); err != nil || printed != strings.TrimSpace(strings.Repeat("(a pair record) ", 3)) {
		t.Errorf("got %s, %v", printed, err)
	}
}

// The stand-in is held to Debian's tools, and our client to the pair record that they write.
func TestLibimobiledevicePairsWithTheStandInAndReadsIt(t *testing.T) {
	b := newBench(t)
	tool := func(want string, arguments ...string) {
		t.Helper()
		cmd := exec.CommandContext(t.Context(), arguments[0], arguments[1:]...)
		cmd.Env = append(os.Environ(), "USBMUXD_SOCKET_ADDRESS="+b.Address, "HOME="+filepath.Dir(strings.TrimPrefix(b.Address, "UNIX:")))
		if out, err := cmd.CombinedOutput(); !strings.Contains(string(out), want) {
			t.Fatalf("%q, of libimobiledevice-utils: want %q, got %v: %s", arguments, want, err, out)
		}
	}
	tool(udid, "idevice_id", "-l")
	for habits, refusal := range map[standinphone.Habits]string{
		{Locked: true}: "passcode", {Trust: standinphone.Unanswered}: "accept the trust dialog", {Trust: standinphone.Denied}: "denied",
	} {
		b.phone.Set(habits)
		tool(refusal, "idevicepair", "pair")
	}
	b.phone.Set(standinphone.Habits{})
	tool("SUCCESS: Paired", "idevicepair", "-u", udid, "pair")
	tool("SUCCESS: Validated", "idevicepair", "validate")
	tool("ProductType: iPhone15,4", "ideviceinfo")
	if _, _, err := connect(t, iphone.Open(b.settings)); err != nil {
		t.Errorf("with the record of idevicepair: %v", err)
	}
}
