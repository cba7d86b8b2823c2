package tests

import (
	"fmt"
	"io"
	"net"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"

	"github.com/iossafari/ios-safari/keyboard"
)

// procFile is empty for a process that has gone.
func procFile(pid int, name string) string {
	text, _ := os.ReadFile(fmt.Sprintf("/proc/%d/%s", pid, name))
	return string(text)
}

// parts gives the processes under a phone's daemon whose program's name starts so.
func parts(t *testing.T, phone *agent, program string) []int {
	t.Helper()
	pids := slices.DeleteFunc(family(daemonPid(t, phone.name)), func(pid int) bool {
		first, _, _ := strings.Cut(procFile(pid, "cmdline"), "\x00")
		return !strings.HasPrefix(filepath.Base(first), program)
	})
	if len(pids) == 0 {
		t.Fatalf("the phone has no process named %s", program)
	}
	return pids
}

func send(t *testing.T, pids []int, signal syscall.Signal) {
	t.Helper()
	for _, pid := range pids {
		if err := syscall.Kill(pid, signal); err != nil {
			t.Fatal(err)
		}
	}
}

func TestTheDeathOfAnyPartIsNamedAndRecoveredFrom_Slow(t *testing.T) {
	onlyOnSim(t)
	phone := ownPhone(t)
	url := servePage(t, `<button onclick="this.textContent = 'works'">tap</button>`)
	for program, named := range map[string]string{
		"WebKitWebProcess": "process ended", "ios-safari-simulator": "the simulator", "relay": "the relay", "Xvfb": "Xvfb",
	} {
		t.Run(program, func(t *testing.T) {
			phone := &agent{t, phone.client, phone.name}
			beaconURL, begun := beacon(t)
			phone.open(url)
			_, output := newShell(t, phone.name).startAndAwait(begun,
				"call", "js", `fetch("`+beaconURL+`", {mode: "no-cors"}); new Promise(() => {})`, "--timeout", "60")
			send(t, parts(t, phone, program), syscall.SIGKILL)
			output().has(`"ok":false`, named).lacks("gave up")
			phone.open(url).tap("button").has(`"to":"works"`)

			idle := parts(t, phone, program)
			send(t, idle, syscall.SIGKILL)
			awaitDeaths(t, idle)
			// A call that comes before the death is known is one in flight.
			if first := phone.try("open_url", args{"url": url}); first.isError {
				first.has(named)
			}
			phone.open(url).tap("button").has(`"to":"works"`)
		})
	}
	everything := family(daemonPid(t, phone.name))
	newShell(t, phone.name).run(0, "stop")
	awaitDeaths(t, everything)
}

func TestAFrozenSimulatorFailsTheCallAndGoesOnAfterwards(t *testing.T) {
	onlyOnSim(t)
	phone := sharedPhone(t).show(`<script>kept = 7</script>`)
	frozen := parts(t, phone, "ios-safari-simulator")
	send(t, frozen, syscall.SIGSTOP)
	failure := phone.try("js", args{"expression": "1", "timeout": 0.5})
	status := phone.try("vm_status", nil)
	send(t, frozen, syscall.SIGCONT)
	failure.has("no answer came from Safari", "frozen")
	status.has(`"running":true`)
	phone.js("kept").is("7")
}

func TestAnEndlessLoopFailsTheCallAndOpenURLGoesOn_Slow(t *testing.T) {
	onlyOnSim(t)
	phone := ownPhone(t).show(`<p>before`)
	phone.fails("js", args{"expression": "for (;;);", "timeout": 0.5}, "a script may be running", "open_url")
	phone.call("screenshot", nil).picture()
	phone.show(`<title>after</title>`).js("document.title").is(`"after"`)
}

// cuttingProxy stands before a relay. Once armed, it ends the link after a few more bytes, which is inside a frame.
func cuttingProxy(t *testing.T, relayAddr string) (addr string, armed *atomic.Bool) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = listener.Close() })
	armed = new(atomic.Bool)
	pass := func(host, guest net.Conn) {
		defer host.Close()
		defer guest.Close()
		go func() { _, _ = io.Copy(guest, host) }()
		for buffer := make([]byte, 1<<16); ; {
			n, err := guest.Read(buffer)
			if armed.Swap(false) {
				n, err = min(n, 20), io.EOF
			}
			if _, failed := host.Write(buffer[:n]); failed != nil || err != nil {
				return
			}
		}
	}
	go func() {
		for {
			host, err := listener.Accept()
			if err != nil {
				return
			}
			if guest, err := net.Dial("tcp", relayAddr); err == nil {
				go pass(host, guest)
			}
		}
	}()
	return listener.Addr().String(), armed
}

func TestAnAttachedRelayWorksAndSurvivesALinkCutInsideAFrame(t *testing.T) {
	onlyOnSim(t)
	elsewhere := startSimulator(t, keyboard.IPhoneX())
	addr, armed := cuttingProxy(t, elsewhere.RelayAddr())
	phone := ownPhone(t, "--relay", addr, "--relay-token", elsewhere.Token()).show(`<script>kept = 7</script>`)
	phone.fails("screenshot", nil, "--qmp")
	for cut := false; !cut; {
		// A late listing may take the cut before the call does.
		armed.Store(true)
		got := phone.try("js", args{"expression": "kept"})
		if cut = got.isError; cut {
			got.has("link to the phone is down")
		}
	}
	phone.js("kept").is("7")
}
