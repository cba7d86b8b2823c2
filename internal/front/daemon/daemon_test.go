package daemon

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/signal"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"github.com/iossafari/ios-safari/internal/base/deadline"
	"github.com/iossafari/ios-safari/internal/base/unixsock"
	"github.com/iossafari/ios-safari/internal/base/version"
	"github.com/iossafari/ios-safari/internal/device"
	"github.com/iossafari/ios-safari/internal/phone"
	"github.com/iossafari/ios-safari/internal/tools"
)

// The daemons here are real processes of this test binary. Only their phone is a stand-in, which
// can hang or panic on request; tests/ has the daemon with a real one.
func TestMain(m *testing.M) {
	if len(os.Args) == 2 && os.Args[1] == "daemon" {
		ctx, stop := signal.NotifyContext(context.Background(), syscall.SIGTERM)
		defer stop()
		if err := Serve(ctx, os.Stdin, os.Stdout, openPuppet); err != nil {
			fmt.Fprintln(os.Stderr, err)
			stop()
			os.Exit(2) //nolint:gocritic // stop has just run.
		}
		return
	}
	silenceLimit = 4 * heartbeat
	os.Exit(m.Run())
}

type puppet struct {
	settings device.Settings
	history  phone.History
	running  atomic.Bool
	hanging  atomic.Int32
}

func openPuppet(settings device.Settings, history phone.History) (Phone, error) {
	if settings.Relay == "broken" {
		return nil, errors.New("no such relay")
	}
	return &puppet{settings: settings, history: history}, nil
}

func (p *puppet) Call(ctx context.Context, call tools.Request, progress func(string)) (tools.Result, error) {
	switch call.Tool {
	case "start":
		p.running.Store(true)
		p.history.Began()
	case "earlier":
		return tools.Result{Text: fmt.Sprint(p.history.Earlier)}, nil
	case "device":
		return tools.Result{Text: p.settings.Device}, nil
	case "echo":
		return tools.Result{Text: call.Dir, PNG: call.Args}, nil
	case "hanging":
		return tools.Result{Text: fmt.Sprint(p.hanging.Load())}, nil
	case "hang":
		p.hanging.Add(1)
		defer p.hanging.Add(-1)
		progress("hanging")
		for !p.left("released") {
			if err := deadline.Pause(ctx, lookAgain); err != nil {
				return tools.Result{}, err
			}
		}
	case "refuse":
		return tools.Result{}, fmt.Errorf("tap: %w", phone.ErrPaused)
	case "panic":
		panic("oops")
	}
	return tools.Result{Text: strconv.Itoa(os.Getpid())}, nil
}

func (p *puppet) Watch(context.Context, *Stream) {}
func (p *puppet) Running(context.Context) bool   { return p.running.Load() }
func (p *puppet) Stop(context.Context) error     { return p.leave("stopped") }
func (p *puppet) Close() error                   { return p.leave("closed") }

func (p *puppet) leave(mark string) error {
	return os.WriteFile(filepath.Join(p.settings.State, mark), nil, 0o600)
}

func (p *puppet) left(mark string) bool {
	_, err := os.Stat(filepath.Join(p.settings.State, mark))
	return err == nil
}

// A bench is a state folder too deep for a socket's address.
type bench struct {
	testing.TB
	*puppet // for the marks that the daemon's leaves
}

func newBench(t testing.TB) bench {
	if t, ok := t.(*testing.T); ok {
		t.Parallel()
	}
	b := bench{t, &puppet{settings: device.Settings{State: filepath.Join(t.TempDir(), strings.Repeat("deep", 30))}}}
	t.Cleanup(func() {
		if _, err := b.client(device.Settings{}).Stop(context.Background()); err != nil {
			t.Error(err)
		}
	})
	return b
}

func (b bench) client(given device.Settings) *Client {
	given.State = b.settings.State
	c, err := NewClient(given, time.Minute)
	if err != nil {
		b.Fatal(err)
	}
	b.Cleanup(func() { c.Close() })
	return c
}

func (b bench) call(c *Client, tool string) string {
	b.Helper()
	result, err := c.Call(b.Context(), tools.Request{Tool: tool}, nil)
	if err != nil {
		b.Errorf("%s: %v", tool, err)
	}
	return result.Text
}

func (b bench) wantError(err error, parts ...string) {
	b.Helper()
	for _, part := range parts {
		if err == nil || !strings.Contains(err.Error(), part) {
			b.Errorf("got %v, want an error with %q", err, part)
		}
	}
}

// hang returns once the daemon is inside a call.
func (b bench) hang(ctx context.Context, c *Client) <-chan error {
	inside, outcome := make(chan struct{}), make(chan error, 1)
	go func() {
		_, err := c.Call(ctx, tools.Request{Tool: "hang"}, func(string) { close(inside) })
		outcome <- err
	}()
	select {
	case <-inside:
	case err := <-outcome:
		b.Fatal(err)
	}
	return outcome
}

func (b bench) signal(pid string, sig syscall.Signal) {
	n, err := strconv.Atoi(pid)
	if err != nil || syscall.Kill(n, sig) != nil {
		b.Fatalf("no daemon %q to signal", pid)
	}
}

func (b bench) await(what string, happened func() bool) {
	b.Helper()
	ctx, cancel := context.WithTimeout(b.Context(), 30*time.Second)
	defer cancel()
	for !happened() {
		if deadline.Pause(ctx, lookAgain) != nil {
			b.Fatalf("waited in vain until %s", what)
		}
	}
}

func gone(pid string) func() bool {
	return func() bool {
		_, err := os.Stat("/proc/" + pid)
		return err != nil
	}
}

func TestClientsThatStartAtOnceShareOneDaemon(t *testing.T) {
	b := newBench(t)
	pids := make([]string, 8)
	var clients sync.WaitGroup
	for i := range pids {
		clients.Go(func() { pids[i] = b.call(b.client(device.Settings{}), "pid") })
	}
	clients.Wait()
	for _, pid := range pids {
		if pid != pids[0] {
			t.Fatalf("the daemons are %v", pids)
		}
	}
	second := b.client(device.Settings{Name: "second"})
	if b.call(second, "pid") == pids[0] {
		t.Error("another name got the same daemon")
	}
	if found, err := second.Stop(t.Context()); !found || err != nil || b.call(b.client(device.Settings{}), "pid") != pids[0] {
		t.Errorf("stopping the second phone gave %v, %v, or ended the first", found, err)
	}
}

func TestEachCallGetsItsOwnAnswer(t *testing.T) {
	b := newBench(t)
	c := b.client(device.Settings{})
	var calls sync.WaitGroup
	for i := range 16 {
		calls.Go(func() {
			data := strings.Repeat(strconv.Itoa(i), 100_000*i)
			result, err := c.Call(t.Context(), tools.Request{Tool: "echo", Args: []byte(data), Dir: strconv.Itoa(i)}, nil)
			if err != nil || result.Text != strconv.Itoa(i) || string(result.PNG) != data {
				t.Errorf("call %d got %q, %d bytes, %v", i, result.Text, len(result.PNG), err)
			}
		})
	}
	calls.Wait()
	if text := b.call(c, "echo"); text != "" {
		t.Errorf("an empty result came back as %q", text)
	}
}

func TestAFailureKeepsItsCause(t *testing.T) {
	_, err := newBench(t).client(device.Settings{}).Call(t.Context(), tools.Request{Tool: "refuse"}, nil)
	if !errors.Is(err, phone.ErrPaused) || errors.Is(err, device.ErrStopped) || !strings.HasPrefix(err.Error(), "tap: ") {
		t.Errorf("got %v", err)
	}
}

func TestStateIsOwnerOnly(t *testing.T) {
	b := newBench(t)
	b.call(b.client(device.Settings{}), "pid")
	seen := 0
	err := filepath.Walk(b.settings.State, func(path string, info fs.FileInfo, err error) error {
		if seen++; err == nil && info.Mode().Perm()&0o077 != 0 {
			t.Errorf("%s has mode %v", path, info.Mode())
		}
		return err
	})
	if err != nil || seen < 6 {
		t.Errorf("saw %d files, %v", seen, err)
	}
}

func TestCancellingACallEndsItInTheDaemon(t *testing.T) {
	b := newBench(t)
	c := b.client(device.Settings{})
	ctx, cancel := context.WithCancel(t.Context())
	outcome := b.hang(ctx, c)
	if hanging := b.call(c, "hanging"); hanging != "1" {
		t.Errorf("%s calls hang", hanging)
	}
	cancel()
	if err := <-outcome; !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
	b.await("the call ends", func() bool { return b.call(c, "hanging") == "0" })
}

func TestADaemonThatEndsInMidCallSaysSoAndIsReplaced(t *testing.T) {
	for sig, want := range map[syscall.Signal]string{syscall.SIGKILL: "daemon died", syscall.SIGTERM: "got a signal"} {
		t.Run(sig.String(), func(t *testing.T) {
			b := newBench(t)
			c := b.client(device.Settings{})
			pid := b.call(c, "pid")
			outcome := b.hang(t.Context(), c)
			b.signal(pid, sig)
			b.wantError(<-outcome, want, "next call starts another")
			if b.call(c, "pid") == pid || b.left("stopped") {
				t.Error("the daemon is the same, or a VM would have been stopped")
			}
		})
	}
}

func TestALongCallIsNotTakenForAFrozenDaemon(t *testing.T) {
	b := newBench(t)
	ctx, cancel := context.WithTimeout(t.Context(), silenceLimit+heartbeat)
	defer cancel()
	if err := <-b.hang(ctx, b.client(device.Settings{})); !errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("got %v", err)
	}
}

func TestAFrozenDaemonFailsCallsAndIsKilledByStop(t *testing.T) {
	b := newBench(t)
	c := b.client(device.Settings{})
	pid := b.call(c, "pid")
	outcome := b.hang(t.Context(), c)
	b.signal(pid, syscall.SIGSTOP)
	b.wantError(<-outcome, "stopped answering", "ios-safari stop")
	if found, err := c.Stop(t.Context()); !found || err != nil {
		t.Errorf("stop gave %v, %v", found, err)
	}
	b.await("the daemon is gone", gone(pid))
}

func TestStopEndsTheDeviceAndTheCallsInFlight(t *testing.T) {
	b := newBench(t)
	c := b.client(device.Settings{})
	if found, err := c.Stop(t.Context()); found || err != nil {
		t.Errorf("with no daemon, stop gave %v, %v", found, err)
	}
	outcome := b.hang(t.Context(), c)
	if found, err := b.client(device.Settings{Device: "ios"}).Stop(t.Context()); !found || err != nil || !b.left("stopped") || !b.left("closed") {
		t.Errorf("stop gave %v, %v, or returned before the device had ended", found, err)
	}
	b.wantError(<-outcome, "ios-safari stop")
}

func TestTheDaemonExitsOnlyOnceItsClientsHaveGone(t *testing.T) {
	b := newBench(t)
	c := b.client(device.Settings{})
	c.idle = heartbeat
	pid := b.call(c, "pid")
	ctx, cancel := context.WithCancel(t.Context())
	outcome := b.hang(ctx, c)
	cancel()
	<-outcome
	<-time.After(3 * heartbeat)
	if b.call(c, "pid") != pid {
		t.Error("it exited under a quiet client")
	}
	c.Close()
	b.await("the daemon is gone", gone(pid))
	if !b.left("stopped") {
		t.Error("it left its device running")
	}
}

func TestTheDaemonExitsWithItsFolder(t *testing.T) {
	b := newBench(t)
	c := b.client(device.Settings{})
	pid := b.call(c, "pid")
	if err := os.RemoveAll(c.dir); err != nil {
		t.Fatal(err)
	}
	b.await("the daemon is gone", gone(pid))
}

func TestAnotherVersionReplacesTheDaemonOnceItsCallsAreDone(t *testing.T) {
	b := newBench(t)
	older := b.client(device.Settings{})
	older.self.Build = "older"
	first := b.client(device.Settings{Device: "sim-vm"})
	pid := b.call(first, "start")
	if b.call(older, "pid") != pid {
		t.Error("a client from before the daemon replaced it")
	}
	older.self.Started, older.self.Age = time.Now(), version.Age{}
	if b.call(older, "pid") != pid {
		t.Error("an older program replaced it")
	}

	outcome := b.hang(t.Context(), first)
	newer := b.client(device.Settings{})
	newer.self.Build = "newer"
	successor := make(chan string)
	go func() { successor <- b.call(newer, "device") }()
	b.await("the daemon retires", func() bool {
		_, found := daemonPid(first.dir)
		return !found
	})
	if err := errors.Join(b.leave("released"), <-outcome); err != nil {
		t.Errorf("the call in flight: %v", err)
	}
	if kind := <-successor; kind != "sim-vm" || b.call(first, "pid") == pid || b.left("stopped") {
		t.Errorf("the successor has the device %q, is the same process, or a VM would have been stopped", kind)
	}
	if earlier := b.call(first, "earlier"); earlier != "which exited because it was replaced by newer" {
		t.Errorf("the successor knows of the last daemon: %s", earlier)
	}
}

func TestTheLossOfAPhoneIsHandedOnUntilAStop(t *testing.T) {
	b := newBench(t)
	c := b.client(device.Settings{})
	for _, step := range []struct{ tool, want string }{{"pid", "<nil>"}, {"start", "which died"}, {"pid", "which died"}} {
		pid := b.call(c, step.tool)
		b.signal(pid, syscall.SIGKILL)
		b.await("the daemon is gone", gone(pid))
		if earlier := b.call(c, "earlier"); earlier != step.want {
			t.Errorf("after %s and a kill, the next daemon knows %q, want %q", step.tool, earlier, step.want)
		}
	}
	if _, err := c.Stop(t.Context()); err != nil || b.call(c, "earlier") != "<nil>" {
		t.Errorf("a stop gave %v, or no fresh start", err)
	}
}

func TestOtherSettingsNeverSilentlyGetTheRunningPhone(t *testing.T) {
	b := newBench(t)
	b.call(b.client(device.Settings{Device: "ios"}), "pid")
	if kind := b.call(b.client(device.Settings{Device: "sim-vm"}), "device"); kind != "sim-vm" {
		t.Errorf("a daemon with no device running did not make way: got %s", kind)
	}
	b.call(b.client(device.Settings{Device: " SIM-VM", HackiOS: "/tree"}), "start")

	for want, given := range map[string]device.Settings{
		"--device sim,":        {Device: "sim"},
		"--device ios":         {HackiOS: "/tree"},
		"--profile /mine":      {Profile: "/mine"},
		"--device ios --relay": {Relay: "127.0.0.1:1", RelayToken: "secret"},
	} {
		_, err := b.client(given).Call(t.Context(), tools.Request{Tool: "pid"}, nil)
		b.wantError(err, "asked for "+want, "running with --device sim-vm", "ios-safari stop")
		if strings.Contains(fmt.Sprint(err), "secret") {
			t.Errorf("the token is in %v", err)
		}
	}

	plain := b.client(device.Settings{})
	for _, want := range []string{`The phone "default" was already running with --device sim-vm --phone iphone-x.`, ""} {
		if result, err := plain.Call(t.Context(), tools.Request{Tool: "device"}, nil); result.Text != "sim-vm" || result.Notice != want {
			t.Errorf("a client with no settings got %+v, %v", result, err)
		}
	}
	pid := b.call(plain, "pid")
	b.signal(pid, syscall.SIGKILL)
	b.await("the daemon is gone", gone(pid))
	if kind := b.call(plain, "device"); kind != "sim-vm" {
		t.Errorf("after the daemon's death that client was moved to %s", kind)
	}
}

func TestADaemonThatCannotStartIsQuoted(t *testing.T) {
	b := newBench(t)
	_, err := b.client(device.Settings{Relay: "broken"}).Call(t.Context(), tools.Request{Tool: "pid"}, nil)
	b.wantError(err, "did not start", "no such relay")
}

func TestTheDaemonSurvivesAPanicAndAGarbledRequest(t *testing.T) {
	b := newBench(t)
	c := b.client(device.Settings{})
	pid := b.call(c, "pid")
	_, err := c.Call(t.Context(), tools.Request{Tool: "panic"}, nil)
	b.wantError(err, "oops", "daemon.log")

	conn, err := unixsock.Dial(socketPath(c.dir))
	if err != nil {
		t.Fatal(err)
	}
	defer conn.Close()
	fmt.Fprint(conn, strings.Repeat("hello\n", 100))
	_, _ = io.Copy(io.Discard, conn)
	if b.call(c, "pid") != pid {
		t.Error("the daemon died")
	}
}

func BenchmarkHop(t *testing.B) {
	for name, size := range map[string]int{"small": 10, "screenshot each way": 100_000} {
		t.Run(name, func(t *testing.B) {
			b := newBench(t)
			c, call := b.client(device.Settings{}), tools.Request{Tool: "echo", Args: make([]byte, size)}
			b.call(c, "pid")
			for t.Loop() {
				if _, err := c.Call(t.Context(), call, nil); err != nil {
					t.Fatal(err)
				}
			}
		})
	}
}
