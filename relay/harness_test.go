package relay

import (
	"bufio"
	"bytes"
	"context"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"go.uber.org/goleak"

	"github.com/iossafari/ios-safari/inspector/bplist15"
	"github.com/iossafari/ios-safari/internal/sim/relaypeer"
)

const (
	testToken = "open sesame"
	patience  = time.Minute
)

var (
	buildDir        string
	sanitizerReport = regexp.MustCompile(`Sanitizer|runtime error`)

	strictFlags    = []string{"-Wall", "-Wextra", "-Wconversion", "-Wshadow", "-Werror"}
	sanitizerFlags = []string{"-g", "-fsanitize=address,undefined", "-fno-sanitize-recover=all"}

	linuxRelay  = compileOnce("linux", "cc", append(cFiles("csrc", "linux"), "../testdata/leak_check.c")...)
	darwinRelay = compileOnce("darwin", "clang", append(cFiles("csrc", "darwin"), "../testdata/leak_check.c",
		"../testdata/fake_darwin.c", "-fblocks", "-Wl,--wrap=dlopen,--wrap=dlsym")...)
)

func TestMain(m *testing.M) {
	var err error
	if buildDir, err = os.MkdirTemp("", "relay"); err != nil {
		panic(err)
	}
	goleak.VerifyTestMain(m, goleak.Cleanup(func(status int) {
		_ = os.RemoveAll(buildDir)
		os.Exit(status)
	}))
}

// program builds a relay under ASan and UBSan on first use.
type program func() (string, error)

func compileOnce(name, compiler string, args ...string) program {
	return sync.OnceValues(func() (string, error) {
		out := filepath.Join(buildDir, name)
		all := slices.Concat(strictFlags, sanitizerFlags, []string{"-o", out}, args)
		return out, runTool(context.Background(), "csrc", "gcc clang libclang-rt-dev", compiler, all...)
	})
}

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func wantError(t testing.TB, err error, text string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), text) {
		t.Fatalf("got error %v, want one with %q", err, text)
	}
}

func deadline(t testing.TB) context.Context {
	ctx, cancel := context.WithTimeout(t.Context(), patience)
	t.Cleanup(cancel)
	return ctx
}

// guest is a running relay. The test fails if it has died by the end.
type guest struct {
	t            testing.TB
	addr, socket string
	process      *os.Process
	exited       chan struct{}
}

func startRelay(t testing.TB, build program) *guest {
	t.Helper()
	path, err := build()
	check(t, err)
	dir, err := os.MkdirTemp(buildDir, "") // shorter than t.TempDir, for the socket's sake
	check(t, err)
	g := &guest{t: t, socket: filepath.Join(dir, "peers")}
	tokenFile := filepath.Join(dir, "token")
	check(t, os.WriteFile(tokenFile, []byte("\ufeff"+testToken+"\r\n"), 0o600))

	cmd := exec.Command(path, "--listen", "127.0.0.1:0", "--peers", g.socket, "--token-file", tokenFile)
	cmd.SysProcAttr = &syscall.SysProcAttr{Pdeathsig: syscall.SIGKILL}
	var stderr bytes.Buffer
	cmd.Stderr = &stderr
	stdout, err := cmd.StdoutPipe()
	check(t, err)
	check(t, cmd.Start())
	var port int
	_, err = fmt.Fscanf(bufio.NewReader(stdout), "listening %d\n", &port)
	g.process, g.exited = cmd.Process, make(chan struct{})
	go func() {
		defer close(g.exited)
		_ = cmd.Wait()
	}()
	t.Cleanup(func() {
		_ = cmd.Process.Kill()
		<-g.exited
		killed := cmd.ProcessState.Sys().(syscall.WaitStatus).Signal() == syscall.SIGKILL
		if !killed && !cmd.ProcessState.Success() || sanitizerReport.Match(stderr.Bytes()) {
			t.Errorf("the relay failed: %v\n%s", cmd.ProcessState, &stderr)
		}
	})
	check(t, err)
	g.addr = fmt.Sprint("127.0.0.1:", port)
	return g
}

// closeInTime closes at the end of the test, or sooner to fail a call that hangs.
func closeInTime(t testing.TB, closer interface{ Close() error }) {
	timer := time.AfterFunc(patience, func() { _ = closer.Close() })
	t.Cleanup(func() {
		timer.Stop()
		_ = closer.Close()
	})
}

func (g *guest) host() *Client {
	g.t.Helper()
	c, err := Dial(deadline(g.t), g.addr, testToken)
	check(g.t, err)
	closeInTime(g.t, c)
	return c
}

// peer joins the relay and returns the number that host knows it by.
func (g *guest) peer(host *Client) (*relaypeer.Peer, uint32) {
	g.t.Helper()
	p, err := relaypeer.Dial(g.socket)
	check(g.t, err)
	closeInTime(g.t, p)
	check(g.t, p.Send([]byte("syn")))
	f, err := host.Receive()
	check(g.t, err)
	if string(f.Data) != "syn" {
		g.t.Fatalf("the host got %.40q before the new peer's first message", f.Data)
	}
	return p, f.Peer
}

func connect(t testing.TB, addr string) *net.TCPConn {
	t.Helper()
	conn, err := net.Dial("tcp", addr)
	check(t, err)
	closeInTime(t, conn)
	return conn.(*net.TCPConn)
}

func hostGets(t testing.TB, c *Client, peer uint32, data []byte) {
	t.Helper()
	f, err := c.Receive()
	check(t, err)
	if f.Peer != peer || !bytes.Equal(f.Data, data) {
		t.Fatalf("the host got %d bytes %.60q from peer %d, want %d bytes %.60q from %d",
			len(f.Data), f.Data, f.Peer, len(data), data, peer)
	}
}

func peerGets(t testing.TB, p *relaypeer.Peer, kind relaypeer.Kind, data []byte) {
	t.Helper()
	gotKind, got, err := p.Receive()
	check(t, err)
	if gotKind != kind || !bytes.Equal(got, data) {
		t.Fatalf("the peer got kind %d, %d bytes %.60q; want kind %d, %d bytes %.60q",
			gotKind, len(got), got, kind, len(data), data)
	}
}

func roundTrip(t testing.TB, c *Client, p *relaypeer.Peer, number uint32, data []byte) {
	t.Helper()
	check(t, c.Send(t.Context(), Frame{Peer: number, Data: data}))
	peerGets(t, p, relaypeer.Message, data)
	check(t, p.Send(data))
	hostGets(t, c, number, data)
}

// message is an inspector message with padding after it, as Safari sends them.
func message(t testing.TB, name string, userInfo map[string]any) []byte {
	t.Helper()
	data, err := bplist15.Marshal(map[string]any{"info": userInfo, "messageName": name, "userInfo": userInfo})
	check(t, err)
	return append(data, make([]byte, 50)...)
}
