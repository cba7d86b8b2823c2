package hackios

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/iossafari/ios-safari/internal/testkit/standintree"
	"github.com/iossafari/ios-safari/vm"
)

// patient is a context that outlasts a busy machine, but not a hang.
func patient(t testing.TB) context.Context {
	ctx, cancel := context.WithTimeout(t.Context(), 3*time.Minute)
	t.Cleanup(cancel)
	return ctx
}

func eventually(t testing.TB, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(time.Minute); !holds(); time.Sleep(10 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("waited a minute for %s", what)
		}
	}
}

func builtTree(t testing.TB, layout string) Tree {
	t.Helper()
	code, variables := standintree.Firmware(t)
	t.Setenv("QEMU_EFI", code)
	t.Setenv("QEMU_VARS", variables)
	tree := fetchedTree(t, layout)
	must(t, tree.Build(t.Context(), buildOptions(t)))
	return tree
}

// phone is a VM with the folder that it runs in.
type phone struct {
	*vm.VM
	t   testing.TB
	dir string
}

func adopt(t testing.TB, dir string, machine *vm.VM, err error) phone {
	t.Helper()
	must(t, err)
	t.Cleanup(func() { must(t, machine.Stop(context.Background())) })
	return phone{machine, t, dir}
}

func boot(t testing.TB, tree Tree, options Options, adjust ...func(*vm.Guest)) phone {
	t.Helper()
	scratch, dir := t.TempDir(), t.TempDir()
	guest, err := tree.Guest(patient(t), scratch, options)
	must(t, err)
	for _, change := range adjust {
		change(&guest)
	}
	machine, err := vm.Start(patient(t), dir, guest)
	must(t, os.RemoveAll(scratch))
	return adopt(t, dir, machine, err)
}

func (p phone) says(text string) {
	p.t.Helper()
	var log []byte
	defer func() {
		if p.t.Failed() {
			p.t.Logf("the console has:\n%s", log)
		}
	}()
	eventually(p.t, text, func() bool {
		log, _ = os.ReadFile(vm.LogPath(p.dir))
		return strings.Contains(string(log), text)
	})
}

func (p phone) press(button vm.Button) {
	p.t.Helper()
	must(p.t, p.Press(patient(p.t), button, 0))
}

// shows checks the phone's last pixel, where the guest keeps its count of presses.
func (p phone) shows(presses uint8) {
	p.t.Helper()
	picture, err := p.Grab(patient(p.t))
	must(p.t, err)
	corner := picture.Rect.Max
	if got := picture.RGBAAt(1124, 2435); corner.X != 1125 || corner.Y != 2436 || got.R != 1124%256 || got.B != presses {
		p.t.Errorf("the picture ends at %v with %v, want a count of %d", corner, got, presses)
	}
}

// listeningPorts counts the TCP sockets on which QEMU listens.
func (p phone) listeningPorts() (count int) {
	table, err := os.ReadFile("/proc/net/tcp")
	must(p.t, err)
	descriptors, _ := filepath.Glob(fmt.Sprintf("/proc/%d/fd/*", p.Status().PID))
	for line := range strings.Lines(string(table)) {
		const state, inode, listening = 3, 9, "0A"
		fields := strings.Fields(line)
		if fields[state] == listening && slices.ContainsFunc(descriptors, func(path string) bool {
			target, _ := os.Readlink(path)
			return target == "socket:["+fields[inode]+"]"
		}) {
			count++
		}
	}
	return count
}

func TestBootOfEachLayout(t *testing.T) {
	for _, layout := range []string{standintree.Older, standintree.Newer, standintree.Later} {
		t.Run(layout, func(t *testing.T) {
			t.Setenv("CMDLINE", "hold")
			tree := builtTree(t, layout)
			p := boot(t, tree, Options{})
			p.says("memory starts with the system image")
			p.says("boot-args cpus=4 slto_us=60000000 hold seconds=2000000\r")
			reached := vm.PhaseRunning
			for _, next := range []string{"kernel", "launchd", "backboardd_ready", "springboard_owns_screen"} {
				if status := p.Status(); status.Phase != reached || status.Ready {
					t.Fatalf("before %s the status is %+v", next, status)
				}
				p.press(vm.VolumeUp)
				must(t, p.Wait(patient(t), next))
				reached = next
			}
			p.shows(0)
			if token, _ := tree.token(); len(token) < 20 || p.Guest().Token != token || p.listeningPorts() != 1 {
				t.Errorf("the token is %q, not %q, or QEMU listens on %d ports", p.Guest().Token, token, p.listeningPorts())
			}

			for name, want := range map[string]vm.Process{"MobileSafari": {Running: true, PID: 41, Threads: 7}, "no_such-1.x": {}} {
				if got, err := p.Process(patient(t), name); err != nil || got != want {
					t.Errorf("%s is %+v, %v", name, got, err)
				}
			}
			if status := p.Status(); !status.Ready || status.DeadTouch || status.Fault != nil {
				t.Errorf("the status is %+v", status)
			}
			p.press(vm.VolumeDown)
			eventually(t, "a dead touchscreen", func() bool { return p.Status().DeadTouch })
			p.press(vm.Lock)
			eventually(t, "a panic", func() bool { return errors.Is(p.Status().Fault, vm.ErrPanicked) })
		})
	}
}

func TestScriptIsRunWithoutAStrayROOT(t *testing.T) {
	t.Setenv("ROOT", "/srv/app")
	tree := builtTree(t, standintree.Later)
	edit(t, tree, renamedRun, "seconds=$1", "seconds=$1$ROOT")
	boot(t, tree, Options{}).says("seconds=2000000\r")
}

func TestInputAsQEMUTracesIt(t *testing.T) {
	p := boot(t, builtTree(t, standintree.Newer), Options{}, func(g *vm.Guest) { g.Args = append(g.Args, "-trace", "input_event_*") })
	must(t, p.Wait(patient(t), ""))
	must(t, p.Touch(patient(t), 0.25, 1, true))
	must(t, p.Touch(patient(t), 0.25, 1, false))
	p.press(vm.Home)
	must(t, p.Stop(patient(t)))
	log, err := os.ReadFile(filepath.Join(p.dir, "qemu.log"))
	must(t, err)
	var events []string
	for _, groups := range regexp.MustCompile(`input_event_\w+ con -?\d+, (.*)`).FindAllStringSubmatch(string(log), -1) {
		events = append(events, groups[1])
	}
	x, y := "axis x, value 0x2000", "axis y, value 0x7fff"
	want := []string{x, y, "button left, down 1", x, y, "button left, down 0", "key qcode h, down 1", "key qcode h, down 0"}
	if !slices.Equal(events, want) {
		t.Errorf("QEMU got %q", events)
	}
}

func TestTwoVMsShareATreeThatIsRebuilt(t *testing.T) {
	tree := builtTree(t, standintree.Older)
	first := boot(t, tree, Options{CPUs: 2, Lifetime: 1500 * time.Millisecond, SpinlockTimeout: time.Second})
	first.says("boot-args cpus=2 slto_us=1000000 seconds=2\r")
	mapped, err := os.Stat(tree.path(memoryImage))
	must(t, err)

	must(t, os.WriteFile(tree.path(systemImage), []byte("a new system"), 0o644))
	second := boot(t, tree, Options{Unsaveable: true})
	second.says("memory starts with a new system")
	if now, err := os.Stat(tree.path(memoryImage)); err != nil || os.SameFile(mapped, now) {
		t.Errorf("the first VM's memory image was rewritten in place (%v)", err)
	}
	devices, err := exec.CommandContext(t.Context(), program, "-device", "help").Output()
	must(t, err)
	if strings.Contains(string(devices), `"virtio-sound-device"`) {
		second.says("boot-args sound=1")
	}
	_, err = second.Save(patient(t), vm.Snapshots(t.TempDir()), "no")
	wantError(t, err, "QEMU cannot save this guest", "vvfat")
	must(t, first.Wait(patient(t), ""))
	first.press(vm.Home)
	first.says("home 1")
}

func TestRestoreNeedsNeitherTreeNorFirmware(t *testing.T) {
	t.Setenv("QEMU_RAM_GB", "3") // the least that reaches the payload's address
	tree, snapshots := builtTree(t, standintree.Newer), vm.Snapshots(t.TempDir())
	// An older QEMU restores all but the picture, which is worth testing where it is the only one.
	p := boot(t, tree, Options{}, func(g *vm.Guest) { g.SaveNeedsQEMU = "" })
	must(t, p.Wait(patient(t), ""))
	p.press(vm.Home)
	p.says("home 1")
	_, err := p.Save(patient(t), snapshots, "one")
	must(t, err)
	p.press(vm.Home)
	p.says("home 2")
	must(t, p.Stop(patient(t)))
	must(t, errors.Join(os.RemoveAll(tree.dir), os.Remove(os.Getenv("QEMU_EFI")), os.Remove(os.Getenv("QEMU_VARS"))))

	dir := t.TempDir()
	machine, err := snapshots.Restore(patient(t), "one", Kind, dir)
	restored := adopt(t, dir, machine, err)
	if status := restored.Status(); !status.Ready || restored.Guest().Token != p.Guest().Token {
		t.Errorf("the status is %+v and the token %q", status, restored.Guest().Token)
	}
	restored.press(vm.Home)
	restored.says("home 2")
	if standintree.QEMUSavesThePicture(t) {
		restored.shows(2)
	}
}

func TestScriptThatStartsNoQEMUIsQuoted(t *testing.T) {
	tree := builtTree(t, standintree.Newer)
	guestFails := func(scratch string, parts ...string) {
		t.Helper()
		_, err := tree.Guest(patient(t), scratch, Options{})
		wantError(t, err, parts...)
	}
	guestFails(filepath.Join(t.TempDir(), "a:b"), "has a colon")

	edit(t, tree, runScript, "\ttruncate", "\techo the disk is full; exit 1\n\ttruncate")
	guestFails(t.TempDir(), "qemu/run-ios.sh ended (exit status 1)", "the disk is full")
	if tree.has(memoryImage) {
		t.Error("a half-written memory image is left")
	}
	edit(t, tree, runScript, "exit 1", "exit 0")
	guestFails(t.TempDir(), "without running the qemu-system-aarch64 on PATH", "the disk is full")

	t.Setenv("QEMU_VARS", tree.path(systemImage))
	guestFails(t.TempDir(), "QEMU_VARS", "64 MiB")
	t.Setenv("QEMU_EFI", "code.fd")
	guestFails(t.TempDir(), "QEMU_EFI must be an absolute path")
}

func TestInstalledFirmwareRunsWithTheRewrittenArguments(t *testing.T) {
	tree := builtTree(t, standintree.Older)
	t.Setenv("QEMU_EFI", "")
	t.Setenv("QEMU_VARS", "")
	boot(t, tree, Options{CPUs: 1}).says("BdsDxe") // UEFI has reached its boot manager
}
