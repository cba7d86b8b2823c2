package input

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/iossafari/ios-safari/internal/base/logfile"
	"github.com/iossafari/ios-safari/internal/base/unixsock"
	. "github.com/iossafari/ios-safari/internal/testkit/e2e"
)

// blackScreen is a boot sector that clears the screen to black and halts.
var blackScreen = "\xb8\x13\x00\xcd\x10\xf4\xeb\xfd" + strings.Repeat("\x00", 502) + "\x55\xaa"

// foreignQEMU attaches with --qmp to a PC that boots from the given sector. input gives what QEMU has passed to the
// guest since it was last called.
func foreignQEMU(t *testing.T, bootSector string) (a *Agent, input func() string) {
	t.Helper()
	t.Setenv("IOS_SAFARI_SNAPSHOT", "") // the suite's own VMs start from one
	dir := t.TempDir()
	listener, err := unixsock.Listen(filepath.Join(dir, "qmp"))
	if err != nil {
		t.Fatal(err)
	}
	defer listener.Close()
	socket, err := listener.File()
	if err != nil {
		t.Fatal(err)
	}
	defer socket.Close()
	if err := os.WriteFile(filepath.Join(dir, "disk"), []byte(bootSector), 0o600); err != nil {
		t.Fatal(err)
	}
	qemu := exec.CommandContext(t.Context(), "qemu-system-x86_64", "-nodefaults", "-display", "none", "-m", "16",
		"-device", "VGA", "-device", "virtio-tablet-pci", "-drive", "file=disk,format=raw", "-trace", "input_event_*", "-D", "trace",
		"-chardev", "socket,id=qmp,fd=3,server=on,wait=off", "-mon", "qmp,mode=control")
	qemu.Dir, qemu.ExtraFiles, qemu.Stderr = dir, []*os.File{socket}, os.Stderr
	if err := qemu.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = qemu.Wait() })

	event := regexp.MustCompile(`input_event_(?:abs|btn|key_qcode) con -?\d+, (?:axis|button|key qcode) (\w+), (?:value|down) (\w+)`)
	var offset int64
	return OwnPhone(t, "--qmp", filepath.Join(dir, "qmp")), func() string {
		var events []string
		offset, err = logfile.Follow(filepath.Join(dir, "trace"), offset, func(line string) {
			if match := event.FindStringSubmatch(line); match != nil {
				events = append(events, match[1]+"="+match[2])
			}
		})
		if err != nil {
			t.Fatal(err)
		}
		return strings.Join(events, " ")
	}
}

func TestButtonsReachAnAttachedQEMU(t *testing.T) {
	a, input := foreignQEMU(t, strings.Repeat("\x00", 512)) // the firmware says on the screen that it cannot boot this
	a.Call("vm_status", nil).Has(`"running":true`)
	for name, key := range map[string]string{"lock": "l", "home": "h", "volup": "up", "voldown": "down"} {
		a.Call("key", Args{"name": name, "ms": 1, "settle": false}).Has(name)
		if got := input(); got != key+"=1 "+key+"=0" {
			t.Errorf("%s sent %s", name, got)
		}
	}
	a.Call("home_screen", Args{"settle": false})
	if got := input(); !strings.HasPrefix(got, "x=0x3fd4 y=0x7e1b left=1 x=") || !strings.HasSuffix(got, "x=0x3fd4 y=0x333b left=0") {
		t.Errorf("home_screen sent %s", got)
	}
	Eventually(t, func() bool {
		input()
		return strings.Contains(a.Call("wake", Args{"settle": false}).Text, "already on")
	})
	if got := input(); got != "" {
		t.Errorf("on a lit screen wake sent %s", got)
	}
	a.Fails("js", Args{"expression": "1"}, "--relay")
	for _, tool := range []string{"vm_start", "vm_stop", "vm_snapshots", "log_tail"} {
		a.Fails(tool, nil, "started by something else")
	}
}

func TestWakeTapsABlackScreenAndPressesHome(t *testing.T) {
	a, input := foreignQEMU(t, blackScreen)
	Eventually(t, func() bool {
		return !strings.Contains(a.Call("wake", Args{"settle": false}).Text, "already on")
	})
	if got := input(); got != "x=0x4000 y=0x4000 left=1 x=0x4000 y=0x4000 left=0 h=1 h=0" {
		t.Errorf("wake sent %s", got)
	}
}
