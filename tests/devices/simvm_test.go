//go:build simvm

// What only a VM can do. The script sim-vm in this folder runs these, with a snapshot for every phone to start from.

package devices

import (
	"fmt"
	"math"
	"net/http"
	"os"
	"strings"
	"syscall"
	"testing"
	"time"

	. "github.com/iossafari/ios-safari/internal/testkit/e2e"
)

type vmStatus struct {
	Running bool
	PID     int
}

const counterPage = `<button id="add" style="margin:200px 90px;padding:20px" onclick="taps += event.isTrusted">Add</button>
<script>var taps = 0</script>`

func tapCounts(a *Agent, total int) {
	a.T.Helper()
	a.Call("tap_element", Args{"selector": "#add"})
	a.JS("taps").Is(fmt.Sprint(total))
}

func TestVMRestoresAnOpenPageTwiceAtOnce(t *testing.T) {
	name := NewPhoneName()
	first, second := OwnPhone(t).Show(counterPage), OwnPhone(t)
	tapCounts(first, 1)
	first.Call("vm_save", Args{"name": name}).Has(`"running":true`) // with the inspector attached
	first.Call("vm_snapshots", nil).Has(name)
	tapCounts(first, 2)

	first.Fails("vm_start", Args{"snapshot": name}, "vm_stop first")
	first.Call("vm_stop", nil)
	for _, a := range []*Agent{first, second} {
		a.Call("vm_start", Args{"snapshot": name}).Has(`"restored_from":"` + name)
		a.Call("wait_for", nil)
		a.JS("taps").Is("1")
	}
	first.Call("vm_delete", Args{"name": name})
	first.Call("vm_snapshots", nil).Lacks(name)
	tapCounts(first, 2)
	tapCounts(first, 3)
	tapCounts(second, 2)
	// The page's own server is within reach again without a navigation.
	second.Call("js", Args{"expression": "fetch('/again').then(r => r.status)", "await_promise": true}).Is("200")
}

func TestVMClockIsRightAfterARestore(t *testing.T) {
	a := SharedPhone(t).Show("")
	Eventually(t, func() bool {
		return math.Abs(Decode[float64](a.JS("Date.now() / 1000"))-float64(time.Now().Unix())) < 3
	})
}

func TestVMAnswersAboutItsProcessesAndConsole(t *testing.T) {
	a := SharedPhone(t).Show("")
	a.Call("guest_process", Args{"name": "Xorg"}).Has(`"running":true`, `"pid":`, `"threads":`)
	a.Call("key", Args{"name": "home", "ms": 1, "settle": false}).Has("only ios")
	a.Call("guest_process", Args{"name": "No_such-1.x"}).Has(`"running":false`)
	a.Call("log_tail", Args{"lines": 1, "pattern": "process"}).Is("sim-vm: process No_such-1.x is absent")
}

func TestVMFaultsAreReportedAndRecoveredFrom(t *testing.T) {
	a := OwnPhone(t).Show(counterPage)
	pid := Decode[vmStatus](a.Call("vm_status", nil)).PID
	// inFlight signals QEMU during a call that would never end by itself.
	inFlight := func(signal syscall.Signal) Answer {
		site := signalOnRequest(t, pid, signal)
		a.Open(site)
		return a.Fails("js", Args{"expression": "fetch('/signal').then(() => new Promise(() => {}))", "await_promise": true})
	}

	inFlight(syscall.SIGSTOP).Has("frozen", "vm_stop")
	a.Call("vm_status", nil).Has(`"running":true`, "frozen")
	a.Fails("screenshot", nil, "frozen")
	if err := syscall.Kill(pid, syscall.SIGCONT); err != nil {
		t.Fatal(err)
	}
	a.JS("1 + 1").Is("2")

	if got := inFlight(syscall.SIGKILL).Has("QEMU has ended", "vm_start"); strings.Count(got.Text, "QEMU has ended") != 1 {
		t.Errorf("the error repeats itself: %s", got.Text)
	}
	Eventually(t, func() bool { return strings.Contains(a.Call("vm_status", nil).Has(`"running":false`).Text, "killed") })
	a.Call("vm_start", Args{"snapshot": os.Getenv("IOS_SAFARI_SNAPSHOT")})
	tapCounts(a.Show(counterPage), 1)
}

func signalOnRequest(t *testing.T, pid int, signal syscall.Signal) string {
	site := http.NewServeMux()
	site.Handle("/", HTMLPage(""))
	site.HandleFunc("/signal", func(http.ResponseWriter, *http.Request) {
		if err := syscall.Kill(pid, signal); err != nil {
			t.Error(err)
		}
	})
	return Serve(t, site)
}
