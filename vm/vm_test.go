package vm

import (
	"context"
	"errors"
	"image/color"
	"io/fs"
	"math"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/iossafari/ios-safari/internal/base/logfile"
)

func TestScreenIsTheTopLeftOfThePicture(t *testing.T) {
	v := boot(t, tinyGuest())
	picture, err := v.Grab(patient(t))
	must(t, err)
	if got := picture.Bounds().Size(); got != tinyGuest().Screen {
		t.Fatalf("the screen is %v", got)
	}
	for _, at := range [][2]int{{0, 0}, {17, 90}, {300, 179}} {
		if got, want := picture.RGBAAt(at[0], at[1]), (color.RGBA{uint8(at[0]), uint8(at[1]), 0, 0xff}); got != want {
			t.Errorf("pixel %v is %v, want %v", at, got, want)
		}
	}
}

// inputTrace is the input that QEMU says it has given the guest, without the marks between reports.
func inputTrace(t *testing.T, v *VM) []string {
	lines, err := logfile.Tail(filepath.Join(v.qemu.dir, qemuLogFile), 100, regexp.MustCompile(`input_event_(abs|btn|key_qcode)`))
	must(t, err)
	for i, line := range lines {
		_, lines[i], _ = strings.Cut(line, ", ")
	}
	return lines
}

func TestTouchesAndButtonsReachTheGuestInOrder(t *testing.T) {
	v, ctx := boot(t, tinyGuest()), patient(t)
	must(t, v.Touch(ctx, 0, 0.5, true))
	must(t, v.Touch(ctx, 1, 0.25, true))
	must(t, v.Touch(ctx, 1, 0.25, false))
	must(t, v.Press(ctx, VolumeUp, time.Millisecond))
	for _, x := range []float64{-0.1, 1.1, math.NaN()} {
		wantError(t, v.Touch(ctx, x, 0, true), "off the screen")
	}
	want := []string{
		"axis x, value 0x0", "axis y, value 0x4000", "button left, down 1",
		"axis x, value 0x7fff", "axis y, value 0x2000",
		"axis x, value 0x7fff", "axis y, value 0x2000", "button left, down 0",
		"key qcode up, down 1", "key qcode up, down 0",
	}
	if got := inputTrace(t, v); !slices.Equal(got, want) {
		t.Errorf("QEMU saw\n%q, want\n%q", got, want)
	}
}

func TestCancelledPressLetsGo(t *testing.T) {
	v := boot(t, tinyGuest())
	ctx, cancel := context.WithCancel(patient(t))
	result := make(chan error)
	go func() { result <- v.Press(ctx, Home, time.Hour) }()
	must(t, poll(ctx, func() (bool, error) { return len(inputTrace(t, v)) > 0, nil }))
	cancel()
	if err := <-result; !errors.Is(err, context.Canceled) {
		t.Errorf("Press returned %v", err)
	}
	if got := inputTrace(t, v); !slices.Equal(got, []string{"key qcode h, down 1", "key qcode h, down 0"}) {
		t.Errorf("QEMU saw %q", got)
	}
}

func TestConsoleTellsPhasesDeadTouchAndPanic(t *testing.T) {
	v, ctx := boot(t, tinyGuest()), patient(t)
	must(t, v.Wait(ctx, "kernel"))
	wantError(t, v.Wait(ctx, "launchd"), `no phase "launchd"`, "running, kernel, ready")
	if got := v.Status(); got.Phase != "ready" || !got.Ready || got.DeadTouch || got.Fault != nil {
		t.Errorf("after the boot: %+v", got)
	}
	must(t, v.Press(ctx, VolumeDown, 0))
	must(t, v.Press(ctx, Lock, 0))
	must(t, poll(ctx, func() (bool, error) { return v.Status().Fault != nil, nil }))
	if got := v.Status(); got.Phase != "ready" || !got.DeadTouch || !errors.Is(got.Fault, ErrPanicked) {
		t.Errorf("after the panic: %+v", got)
	}
	wantError(t, v.Wait(ctx, ""), "panic(cpu 0): locked")
	_, err := v.Save(ctx, Snapshots(t.TempDir()), "broken")
	wantError(t, err, "panicked")
}

func TestProcess(t *testing.T) {
	v := boot(t, tinyGuest())
	for name, want := range map[string]Process{"Web_Kit-2.x": {true, 41, 7}, "gone": {}} {
		if got, err := v.Process(patient(t), name); got != want || err != nil {
			t.Errorf("%s: got %+v, %v", name, got, err)
		}
	}
	_, err := v.Process(patient(t), "a\nb")
	wantError(t, err, "cannot be typed")
}

func TestOnlyOneStartWinsAndIsFoundAgain(t *testing.T) {
	dir, ctx := awkwardDir(t), patient(t)
	if _, err := Find(ctx, dir); !errors.Is(err, ErrNotRunning) {
		t.Fatalf("before the start: %v", err)
	}
	results := make(chan error)
	for range 2 {
		go func() { _, err := Start(ctx, dir, tinyGuest()); results <- err }()
	}
	first, second := <-results, <-results
	v, err := Find(ctx, dir)
	must(t, err)
	stopAtEnd(t, v)
	if first != nil && second != nil || !errors.Is(errors.Join(first, second), ErrRunning) {
		t.Errorf("two starts gave %v and %v", first, second)
	}
	must(t, v.Wait(ctx, ""))
	pressHome(t, v.Monitor, 1)
	if guest := v.Guest(); guest.Token != "secret" || !strings.HasPrefix(guest.Machine, "pc-i440fx-") {
		t.Errorf("found %+v", guest)
	}
	conn, err := new(net.Dialer).DialContext(ctx, "tcp", v.Addr())
	must(t, err)
	must(t, conn.Close())
	wantOwnerOnly(t, dir)

	must(t, v.Stop(ctx))
	if _, err := Find(ctx, dir); v.qemu.id.alive() || err == nil || err.Error() != ErrNotRunning.Error() {
		t.Errorf("after the stop: %v", err)
	}
}

func wantOwnerOnly(t *testing.T, dir string) {
	t.Helper()
	must(t, filepath.Walk(dir, func(path string, info fs.FileInfo, err error) error {
		if err == nil && info.Mode().Perm()&0o077 != 0 && info.Name() != "kernel" { // a link has its source's mode
			t.Errorf("%s has mode %v", path, info.Mode())
		}
		return err
	}))
}

func TestAnotherProcessWithQEMUsIDIsLeftAlone(t *testing.T) {
	bystander := exec.CommandContext(t.Context(), "sleep", "100")
	must(t, bystander.Start())
	id, _ := inspect(bystander.Process.Pid)
	dir := t.TempDir()
	for _, complete := range []bool{true, false} {
		must(t, writeJSON(filepath.Join(dir, recordFile), record{Process: identity{id.PID, "an earlier boot/1"}, Complete: complete}))
		if _, err := Find(patient(t), dir); !errors.Is(err, ErrNotRunning) {
			t.Errorf("Find returned %v", err)
		}
		v, err := Start(patient(t), dir, tinyGuest())
		must(t, err)
		must(t, v.Stop(patient(t)))
	}
	if !id.alive() {
		t.Error("the bystander was killed")
	}
}

func TestFailedStartSaysWhy(t *testing.T) {
	for want, spoil := range map[string]func(*Guest){
		"'no-such-device' is not a valid device":  func(g *Guest) { g.Args = append(g.Args, "-device", "no-such-device") },
		`"qemu-system-none": executable file not`: func(g *Guest) { g.Program = "qemu-system-none" },
		"gather the guest's files":                func(g *Guest) { g.Files[0].Source += "-gone" },
		"leads outside":                           func(g *Guest) { g.Files[0].Name = "../kernel" },
		"memory image":                            func(g *Guest) { g.MemoryImage = filepath.Join(t.TempDir(), "ram.img") },
		"missing closing )":                       func(g *Guest) { g.Console.Panic = "panic(" },
	} {
		guest := tinyGuest()
		spoil(&guest)
		_, err := Start(patient(t), t.TempDir(), guest)
		wantError(t, err, want)
	}
}

func TestFrozenQEMUFailsTheCallAndRecovers(t *testing.T) {
	v := boot(t, tinyGuest())
	freeze(t, v)
	for range 4 { // more than the socket's backlog
		ctx, cancel := context.WithTimeout(t.Context(), 50*time.Millisecond)
		_, err := v.Grab(ctx)
		cancel()
		wantError(t, err, "frozen", "kill -CONT")
	}
	v.qemu.id.signal(syscall.SIGCONT)
	pressHome(t, v.Monitor, 1)

	freeze(t, v)
	must(t, v.Stop(patient(t)))
	if v.qemu.id.alive() {
		t.Error("a frozen QEMU survived Stop")
	}
}

func freeze(t *testing.T, v *VM) {
	v.qemu.id.signal(syscall.SIGSTOP)
	must(t, poll(patient(t), func() (bool, error) { return errors.Is(v.Status().Fault, ErrNoAnswer), nil }))
}

func TestKilledQEMUFailsTheCallInFlight(t *testing.T) {
	v, ctx := boot(t, tinyGuest()), patient(t)
	result := make(chan error)
	go func() {
		for {
			if _, err := v.Grab(ctx); err != nil {
				result <- err
				return
			}
		}
	}()
	v.qemu.id.signal(syscall.SIGKILL)
	if err := <-result; !errors.Is(err, ErrNotRunning) {
		t.Errorf("the call in flight returned %v", err)
	}
	must(t, poll(ctx, func() (bool, error) {
		_, err := Find(ctx, v.qemu.dir)
		return strings.Contains(err.Error(), "signal: killed"), nil
	}))
	again, err := Start(ctx, v.qemu.dir, tinyGuest())
	must(t, err)
	must(t, v.Stop(ctx)) // the old handle must not harm the new VM
	must(t, stopAtEnd(t, again).Wait(ctx, ""))
	pressHome(t, again.Monitor, 1)
}

func TestAttachSharesAQEMUWithItsOwner(t *testing.T) {
	v, ctx := boot(t, tinyGuest()), patient(t)
	attached, err := Attach(ctx, "unix:"+filepath.Join(v.qemu.dir, socketFile), tinyGuest().Screen)
	must(t, err)
	var both errgroup.Group
	for _, m := range []*Monitor{v.Monitor, attached, v.Monitor, attached} {
		both.Go(func() (err error) {
			for i := 0; i < 50 && err == nil; i++ {
				_, err = m.Grab(ctx)
			}
			return err
		})
	}
	must(t, both.Wait())
	pressHome(t, attached, 1)

	_, err = Attach(ctx, filepath.Join(t.TempDir(), "none"), tinyGuest().Screen)
	wantError(t, err, "attach to QMP", "no such file")
}

func TestAttachOverTCP(t *testing.T) {
	listener, err := net.ListenTCP("tcp", &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1)})
	must(t, err)
	defer listener.Close()
	socket, err := listener.File()
	must(t, err)
	defer socket.Close()
	qemu := exec.CommandContext(t.Context(), tinyGuest().Program, "-nodefaults", "-display", "none", "-m", "16", "-device", "VGA",
		"-chardev", "socket,id=qmp,fd=3,server=on,wait=off", "-mon", "qmp,mode=control")
	qemu.ExtraFiles = []*os.File{socket}
	must(t, qemu.Start())
	t.Cleanup(func() { _ = qemu.Wait() })
	m, err := Attach(patient(t), listener.Addr().String(), tinyGuest().Screen)
	must(t, err)
	_, err = m.Grab(patient(t))
	must(t, err)
}
