package daemon

import (
	"io"
	"net"
	"sync/atomic"
	"syscall"
	"testing"

	. "github.com/iossafari/ios-safari/internal/testkit/e2e"
	"github.com/iossafari/ios-safari/keyboard"
)

func TestTheDeathOfAnyPartIsNamedAndRecoveredFrom_Slow(t *testing.T) {
	OnlyOnSim(t)
	phone := OwnPhone(t)
	url := ServePage(t, `<button onclick="this.textContent = 'works'">tap</button>`)
	for program, named := range map[string]string{
		"WebKitWebProcess": "process ended", "ios-safari-simulator": "the simulator", "relay": "the relay", "Xvfb": "Xvfb",
	} {
		t.Run(program, func(t *testing.T) {
			phone := &Agent{T: t, Client: phone.Client, Name: phone.Name}
			beaconURL, begun := Beacon(t)
			phone.Open(url)
			_, output := NewShell(t, phone.Name).StartAndAwait(begun,
				"call", "js", `fetch("`+beaconURL+`", {mode: "no-cors"}); new Promise(() => {})`, "--timeout", "60")
			Send(t, Parts(t, phone, program), syscall.SIGKILL)
			output().Has(`"ok":false`, named).Lacks("gave up")
			phone.Open(url).Tap("button").Has(`"to":"works"`)

			idle := Parts(t, phone, program)
			Send(t, idle, syscall.SIGKILL)
			AwaitDeaths(t, idle)
			// A call that comes before the death is known is one in flight.
			if first := phone.Try("open_url", Args{"url": url}); first.IsError {
				first.Has(named)
			}
			phone.Open(url).Tap("button").Has(`"to":"works"`)
		})
	}
	everything := Family(DaemonPID(t, phone.Name))
	NewShell(t, phone.Name).Run(0, "stop")
	AwaitDeaths(t, everything)
}

func TestAFrozenSimulatorFailsTheCallAndGoesOnAfterwards(t *testing.T) {
	OnlyOnSim(t)
	phone := SharedPhone(t).Show(`<script>kept = 7</script>`)
	frozen := Parts(t, phone, "ios-safari-simulator")
	Send(t, frozen, syscall.SIGSTOP)
	failure := phone.Try("js", Args{"expression": "1", "timeout": 0.5})
	status := phone.Try("vm_status", nil)
	Send(t, frozen, syscall.SIGCONT)
	failure.Has("no answer came from Safari", "frozen")
	status.Has(`"running":true`)
	phone.JS("kept").Is("7")
}

func TestAnEndlessLoopFailsTheCallAndOpenURLGoesOn_Slow(t *testing.T) {
	OnlyOnSim(t)
	phone := OwnPhone(t).Show(`<p>before`)
	phone.Fails("js", Args{"expression": "for (;;);", "timeout": 0.5}, "a script may be running", "open_url")
	phone.Call("screenshot", nil).Picture()
	phone.Show(`<title>after</title>`).JS("document.title").Is(`"after"`)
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
	OnlyOnSim(t)
	elsewhere := StartSimulator(t, keyboard.IPhoneX())
	addr, armed := cuttingProxy(t, elsewhere.RelayAddr())
	phone := OwnPhone(t, "--relay", addr, "--relay-token", elsewhere.Token()).Show(`<script>kept = 7</script>`)
	phone.Fails("screenshot", nil, "--qmp")
	for cut := false; !cut; {
		// A late listing may take the cut before the call does.
		armed.Store(true)
		got := phone.Try("js", Args{"expression": "kept"})
		if cut = got.IsError; cut {
			got.Has("link to the phone is down")
		}
	}
	phone.JS("kept").Is("7")
}
