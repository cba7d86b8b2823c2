package tests

import (
	"net/http"
	"strings"
	"sync"
	"syscall"
	"testing"
)

// stallingPage stops at the event that its address names, on a request that is never answered.
const stallingPage = `<input id="field" style="font-size:16px"><button style="display:block;width:100%;height:500px">Still here</button>
<script>
function stall() { const request = new XMLHttpRequest(); request.open("GET", "/stall", false); request.send() }
addEventListener(location.search.slice(1), stall, true);
fetch("/pending");
</script>`

func TestEveryWaitingToolFailsWithEveryDeath_Slow(t *testing.T) {
	onlyOnSim(t)
	phone := ownPhone(t)
	stalled := make(chan struct{}, 100)
	mux := http.NewServeMux()
	mux.Handle("/", htmlPage(stallingPage))
	mux.HandleFunc("/pending", neverAnswer)
	mux.HandleFunc("/stall", func(w http.ResponseWriter, r *http.Request) {
		stalled <- struct{}{}
		neverAnswer(w, r)
	})
	site := serve(t, mux)

	kill := func(program string) func(*testing.T) {
		return func(t *testing.T) { send(t, parts(t, phone, program), syscall.SIGKILL) }
	}
	deaths := map[string]func(*testing.T){
		"process ended":         kill("WebKitWebProcess"),
		"the simulator":         kill("ios-safari-simulator"),
		"the relay":             kill("relay"),
		"the phone was stopped": func(t *testing.T) { newShell(t, phone.name).run(0, "call", "vm_stop") },
	}
	type waiter struct {
		tool     string
		args     args
		stallsAt string
	}
	// These need no turn, so they wait beside each of the others.
	watchers := []waiter{
		{tool: "settle", args: args{"stable_for": 60}},
		{tool: "wait", args: args{"text": "Still here", "gone": true}},
		{tool: "wait", args: args{"idle": true}},
		{tool: "wait", args: args{"seconds": 60}},
	}
	for _, action := range []waiter{
		{"js", args{"expression": "stall()"}, ""},
		{"inspector_raw", args{"method": "Runtime.evaluate", "params": args{"expression": "stall()"}}, ""},
		{"open_url", args{"url": site + "/stall"}, ""},
		{"reload", nil, "pagehide"},
		{"tap", args{"x": 0.5, "y": 0.5, "stable_for": 60}, "click"},
		{"scroll", args{"stable_for": 60}, "touchstart"},
		{"tap_element", args{"selector": "button"}, "click"},
		{"fill", args{"selector": "#field", "value": "a"}, "input"},
		{"keyboard_show", args{"selector": "#field"}, "focusin"},
		{"keyboard_check", nil, "focusin"},
		{"type_text", args{"text": "ab"}, "input"},
		{"keyboard_hide", nil, "focusout"},
		{"assert", args{"text": "Never here", "timeout": 60}, ""},
	} {
		for named, die := range deaths {
			t.Run(action.tool+" and "+named, func(t *testing.T) {
				a := &agent{t, phone.client, phone.name}
				a.call("navigate", args{"url": site + "/?" + action.stallsAt}) // open_url would wait for the pending request
				switch action.tool {
				case "type_text", "keyboard_hide":
					a.call("keyboard_show", args{"selector": "#field"})
				case "assert":
					a.js("setTimeout(stall, 500)")
				case "reload":
					// A page may make no blocking request as it goes, so here it is the server that stalls.
					a.js(`history.replaceState(0, "", "/stall")`)
				}
				for len(stalled) > 0 {
					<-stalled // from the page that Safari loaded again after the last crash
				}
				var calls sync.WaitGroup
				for _, w := range append(watchers[:len(watchers):len(watchers)], action) {
					calls.Go(func() {
						if got := a.try(w.tool, w.args); !got.isError || !strings.Contains(got.text, named) {
							t.Errorf("%s %v gave %s", w.tool, w.args, got.text)
						}
					})
				}
				<-stalled
				die(t)
				calls.Wait()
				if running := strings.Contains(a.call("vm_status", nil).text, `"running":true`); running != (named == "process ended") {
					t.Errorf("afterwards, running is %v", running)
				}
			})
		}
	}
}
