package tests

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
func mixedCall(phone *agent, client, n int) {
	own := fmt.Sprintf("c%d-%d", client, n)
	switch {
	case n%250 == 0:
		phone.try("tap_element", args{"selector": fmt.Sprint("#b", client)}).has(fmt.Sprintf(`"to":"%d"`, n/250+1))
	case n%250 == 1:
		phone.try("screenshot", args{"scale": 6}).has(`"width":187`)
	case n%50 == 2:
		phone.try("fill", args{"selector": fmt.Sprint("#f", client), "value": own}).has(`"to":"` + own + `"`)
	case n%10 == 3:
		phone.try("snapshot", args{"selector": fmt.Sprint("#f", client)}).has(fmt.Sprintf(`textbox "Field %d"`, client))
	case n%10 == 4:
		phone.try("dom", args{"selector": fmt.Sprint("#b", client)}).has(fmt.Sprintf(`"id":"b%d"`, client))
	case n%10 == 5:
		phone.try("js", args{"expression": "Promise.reject(new Error('" + own + "'))"}).has("Error: " + own)
	case n%10 == 6:
		phone.try("vm_status", nil).has(`"running":true`)
	case n%10 == 7:
		phone.try("console_messages", args{"limit": 1}).has("loaded")
	default:
		phone.try("js", args{"expression": "'" + own + "'"}).is(`"` + own + `"`)
	}
}

// goroutinesOf ends a Go process with the signal that makes it list its goroutines in its log.
func goroutinesOf(t *testing.T, phone *agent) int {
	pid := daemonPid(t, phone.name)
	send(t, []int{pid}, syscall.SIGQUIT)
	awaitDeaths(t, []int{pid})
	log, _ := os.ReadFile(stateDir + "/phones/" + phone.name + "/daemon.log")
	return len(regexp.MustCompile(`(?m)^goroutine \d+ `).FindAll(log, -1))
}

func TestEightClientsMakeTenThousandCallsWithNoWrongAnswerOrGrowth_Slow(t *testing.T) {
	onlyOnSim(t)
	const clients = 8
	callsEach, warmUp := 1250, 300
	if testing.Short() { // under the race detector
		callsEach, warmUp = 260, 130
	}
	markup := []string{"<script>console.log('loaded')</script>"}
	for client := range clients {
		markup = append(markup, fmt.Sprintf(`<p><input id="f%d" aria-label="Field %[1]d"><button id="b%[1]d" onclick="this.textContent++">0</button>`, client))
	}
	phone := ownPhone(t).show(strings.Join(markup, ""))
	var others []*agent
	for range clients {
		other := connect(t, phone.name)
		defer other.client.Close()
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
		return footprintOf(t, daemonPid(t, phone.name))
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
	onlyOnSim(t)
	site := http.NewServeMux()
	site.Handle("/{$}", htmlPage(""))
	site.HandleFunc("/n", func(http.ResponseWriter, *http.Request) {})
	phone := ownPhone(t).open(serve(t, site))
	flood := func(script string) { phone.call("js", args{"expression": script, "timeout": 300}) }
	flood(`for (let n = 1; n <= 100000; n++) console.log('line ' + n)`)
	phone.call("console_messages", args{"limit": 1}).has("line 100000")
	flood(`(async () => { for (let n = 0; n < 10000; n += 50) await Promise.all(Array.from({length: 50}, (_, i) => fetch('/n?' + (n + i)))) })()`)
	phone.call("network_log", args{"limit": 50}).has("/n?9999")
	flood(`'x'.repeat(50e6)`)
	if held := footprintOf(t, daemonPid(t, phone.name)); held.megabytes > 150 {
		t.Errorf("the daemon holds %+v", held)
	}
}
