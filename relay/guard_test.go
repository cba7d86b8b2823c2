package relay

import (
	"context"
	"errors"
	"io"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/iossafari/ios-safari/internal/sim/relaypeer"
)

func TestStrangersGetNothingAndDisplaceNobody(t *testing.T) {
	g := startRelay(t, linuxRelay)
	host := g.host()
	peer, number := g.peer(host)
	roundTrip(t, host, peer, number, message(t, "WIRListingMessage", nil))

	for name, sent := range map[string]string{
		"fetch":             "GET / HTTP/1.1\r\nHost: localhost\r\n\r\n",
		"post of the token": "POST / HTTP/1.1\r\n\r\n" + framed(controlChannel, "hello "+testToken),
		"WebSocket":         "GET / HTTP/1.1\r\nUpgrade: websocket\r\n\r\n",
		"TLS":               "\x16\x03\x01\x02\x00\x01",
		"no hello":          framed(0, "for every peer"),
		"command":           framed(controlChannel, "open-url about:blank"),
		"empty frame":       "\x00\x00\x00\x00",
		"no token":          framed(controlChannel, "hello "),
		"part of the token": framed(controlChannel, "hello "+testToken[:4]),
		"second guess":      framed(controlChannel, "hello x") + framed(controlChannel, "hello "+testToken),
	} {
		conn := connect(t, g.addr)
		_, err := io.WriteString(conn, sent)
		check(t, err)
		if got, err := io.ReadAll(conn); len(got) > 0 || err != nil && !errors.Is(err, syscall.ECONNRESET) {
			t.Errorf("%s: got %q and error %v, want a silent hang-up", name, got, err)
		}
	}
	for range 600 {
		connect(t, g.addr)
	}
	roundTrip(t, host, peer, number, []byte("undisturbed"))
	hostGets(t, g.host(), number, message(t, "WIRListingMessage", nil))
}

func TestWrongTokenIsNamed(t *testing.T) {
	g := startRelay(t, linuxRelay)
	for _, token := range []string{"", "open sesamE", strings.Repeat("long", 1000)} {
		_, err := Dial(deadline(t), g.addr, token)
		wantError(t, err, "the token is wrong")
	}
}

func TestPeerSocketIsOwnerOnly(t *testing.T) {
	info, err := os.Stat(startRelay(t, linuxRelay).socket)
	check(t, err)
	if info.Mode().Perm() != 0o600 {
		t.Fatalf("its mode is %v", info.Mode())
	}
}

func TestHostThatStopsReadingIsDroppedAndDelaysNoPeer(t *testing.T) {
	g := startRelay(t, linuxRelay)
	stuck := connect(t, g.addr)
	_, err := io.WriteString(stuck, framed(controlChannel, "hello "+testToken))
	check(t, err)
	_, err = stuck.Read(make([]byte, 1))
	check(t, err)
	peer, err := relaypeer.Dial(g.socket)
	check(t, err)
	closeInTime(t, peer)
	data := make([]byte, 8<<20)
	for range 30 {
		check(t, peer.Send(data))
	}
	if n, err := io.Copy(io.Discard, stuck); err != nil || n > maxBacklog {
		t.Fatalf("the stuck host was sent %d bytes, and then %v", n, err)
	}
}

func TestFrozenRelayFailsCallsAtTheirDeadline(t *testing.T) {
	g := startRelay(t, linuxRelay)
	host := g.host()
	check(t, g.process.Signal(syscall.SIGSTOP))
	soon := func() context.Context {
		ctx, cancel := context.WithTimeout(t.Context(), 300*time.Millisecond)
		t.Cleanup(cancel)
		return ctx
	}
	wantError(t, host.OpenURL(soon(), "about:blank"), "deadline exceeded")
	wantError(t, host.Send(soon(), Frame{Data: make([]byte, 60<<20)}), "in the middle of a message")
	_, err := host.Receive()
	wantError(t, err, "the link to the relay is down")
	_, err = Dial(soon(), g.addr, testToken)
	wantError(t, err, "no answer to hello")
}

func TestDeadRelayFailsWaitingCalls(t *testing.T) {
	g := startRelay(t, linuxRelay)
	host := g.host()
	opening := openInBackground(deadline(t), host, "about:blank")
	check(t, g.process.Kill())
	wantError(t, <-opening, "the link to the relay is down")
	wantError(t, host.Send(t.Context(), Frame{Data: []byte("x")}), "the link to the relay is down")
}

func TestRelayExplainsBadArguments(t *testing.T) {
	path, err := BuildStatic(t.Context(), buildDir)
	check(t, err)
	dir := t.TempDir()
	check(t, os.WriteFile(filepath.Join(dir, "token"), []byte("t"), 0o600))
	check(t, os.WriteFile(filepath.Join(dir, "blank"), []byte("\r\n"), 0o600))
	busy, err := net.Listen("tcp", "127.0.0.1:0")
	check(t, err)
	defer busy.Close()
	for args, want := range map[string]string{
		"--listen":                            "usage:",
		"--token-file missing":                "read the token from missing: No such file",
		"--token-file blank":                  "blank must hold a token",
		"--listen 127.0.0.1:65536":            "expected an IP address and a port",
		"--listen " + busy.Addr().String():    "Address already in use",
		"--peers token":                       "listen on token", // a file that is no socket is left alone
		"--peers " + strings.Repeat("x", 200): "a socket's path holds 1 to 107 bytes",
	} {
		cmd := exec.CommandContext(deadline(t), path, strings.Fields("--listen 127.0.0.1:0 --peers p --token-file token "+args)...)
		cmd.Dir = dir
		if output, err := cmd.CombinedOutput(); err == nil || !strings.Contains(string(output), want) {
			t.Errorf("%s: got %q and %v, want %q", args, output, err, want)
		}
	}

	t.Setenv("PATH", dir)
	if again, err := BuildStatic(t.Context(), buildDir); again != path || err != nil {
		t.Errorf("with no compiler the cache gave %q, %v", again, err)
	}
	_, err = Build(t.Context(), dir)
	wantError(t, err, "cc is not installed; run: sudo apt-get install gcc")
}
