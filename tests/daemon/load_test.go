package daemon

import (
	"fmt"
	"net/http"
	"os"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"testing"

	. "github.com/iossafari/ios-safari/internal/testkit/e2e"
)

// footprint is what a process holds.
type footprint struct{ megabytes, descriptors int }

func footprintOf(t *testing.T, pid int) footprint {
	t.Helper()
	status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", pid))
	resident := regexp.MustCompile(`RssAnon:\s+(\d+) kB`).FindSubmatch(status)
	descriptors, err := os.ReadDir(fmt.Sprintf("/proc/%d/fd", pid))
	if resident == nil || err != nil {
		t.Fatalf("process %d is gone: %v", pid, err)
	}
	kilobytes, _ := strconv.Atoi(string(resident[1]))
	return footprint{kilobytes >> 10, len(descriptors)}
}

// mixedCall makes call number n of a client, and checks that the answer is its own.
func mixedCall(phone *Agent, client, n int) {
	own := fmt.Sprintf("c%d-%d", client, n)
	switch {
	case n%250 == 0:
		phone.Try("tap_element", Args{"selector": fmt.Sprint("#b", client)}).Has(fmt.Sprintf(`"to":"%d"`, n/250+1))
	case n%250 == 1:
		phone.Try("screenshot", Args{"scale": 6}).Has(`"width":187`)
	case n%50 == 2:
		phone.Try("fill", Args{"selector": fmt.Sprint("#f", client), "value": own}).Has(`"to":"` + own + `"`)
	case n%10 == 3:
		phone.Try("snapshot", Args{"selector": fmt.Sprint("#f", client)}).Has(fmt.Sprintf(`textbox "Field %d"`, client))
	case n%10 == 4:
		phone.Try("dom", Args{"selector": fmt.Sprint("#b", client)}).Has(fmt.Sprintf(`"id":"b%d"`, client))
	case n%10 == 5:
		phone.Try("js", Args{"expression": "Promise.reject(new Error('" + own + "'))"}).Has("Error: " + own)
	case n%10 == 6:
		phone.Try("vm_status", nil).Has(`"running":true`)
	case n%10 == 7:
		phone.Try("console_messages", Args{"limit": 1}).Has("loaded")
	default:
		phone.Try("js", Args{"expression": "'" + own + "'"}).Is(`"` + own + `"`)
	}
}

// goroutinesOf ends a Go process with the signal that makes it list its goroutines in its log.
func goroutinesOf(t *testing.T, phone *Agent) int {
	pid := DaemonPID(t, phone.Name)
	Send(t, []int{pid}, syscall.SIGQUIT)
	AwaitDeaths(t, []int{pid})
	log, _ := os.ReadFile(StateDir + "/phones/" + phone.Name + "/daemon.log")
	return len(regexp.MustCompile(`(?m)^goroutine \d+ `).FindAll(log, -1))
}

func TestEightClientsMakeTenThousandCallsWithNoWrongAnswerOrGrowth_Slow(t *testing.T) {
	OnlyOnSim(t)
	const clients = 8
	callsEach, warmUp := 1250, 300
	if testing.Short() { // under the race detector
		callsEach, warmUp = 260, 130
	}
	markup := []string{"<script>console.log('loaded')</script>"}
	for client := range clients {
		markup = append(markup, fmt.Sprintf(`<p><input id="f%d" aria-label="Field %[1]d"><button id="b%[1]d" onclick="this.textContent++">0</button>`, client))
	}
	phone := OwnPhone(t).Show(strings.Join(markup, ""))
	var others []*Agent
	for range clients {
		other := Connect(t, phone.Name)
		defer other.Client.Close()
		others = append(others, other)
	}
	run := func(from, to int) footprint {
		var all sync.WaitGroup
		for client, other := range others {
			all.Go(func() {
				for n := from; n < to && !t.Failed(); n++ {
					mixedCall(other, client, n)
				}
			})
		}
		all.Wait()
		return footprintOf(t, DaemonPID(t, phone.Name))
	}
	early, late := run(0, warmUp), run(warmUp, callsEach)
	goroutines := goroutinesOf(t, phone)
	t.Logf("after %d calls %+v, after %d %+v and %d goroutines", clients*warmUp, early, clients*callsEach, late, goroutines)
	// The margin in memory is for screenshots that the collector has not yet returned.
	if late.megabytes > 2*early.megabytes+50 || late.descriptors > early.descriptors+2 || goroutines == 0 || goroutines > 80 {
		t.Error("the daemon has grown")
	}
}

func TestAPageThatFloodsUsLeavesUsAnsweringAndBounded_Slow(t *testing.T) {
	OnlyOnSim(t)
	site := http.NewServeMux()
	site.Handle("/{$}", HTMLPage(""))
	site.HandleFunc("/n", func(http.ResponseWriter, *http.Request) {})
	phone := OwnPhone(t).Open(Serve(t, site))
	flood := func(script string) { phone.Call("js", Args{"expression": script, "timeout": 300}) }
	flood(`for (let n = 1; n <= 100000; n++) console.log('line ' + n)`)
	phone.Call("console_messages", Args{"limit": 1}).Has("line 100000")
	flood(`(async () => { for (let n = 0; n < 10000; n += 50) await Promise.all(Array.from({length: 50}, (_, i) => fetch('/n?' + (n + i)))) })()`)
	phone.Call("network_log", Args{"limit": 50}).Has("/n?9999")
	flood(`'x'.repeat(50e6)`)
	if held := footprintOf(t, DaemonPID(t, phone.Name)); held.megabytes > 150 {
		t.Errorf("the daemon holds %+v", held)
	}
}
