package daemon

import (
	"net/http"
	"strings"
	"sync"
	"syscall"
	"testing"

	. "github.com/iossafari/ios-safari/internal/testkit/e2e"
)

// stallingPage stops at the event that its address names, on a request that is never answered.
const stallingPage = `<input id="field" style="font-size:16px"><button style="display:block;width:100%;height:500px">Still here</button>
<script>
function stall() { const request = new XMLHttpRequest(); request.open("GET", "/stall", false); request.send() }
addEventListener(location.search.slice(1), stall, true);
fetch("/pending");
</script>`

func TestEveryWaitingToolFailsWithEveryDeath_Slow(t *testing.T) {
	OnlyOnSim(t)
	phone := OwnPhone(t)
	stalled := make(chan struct{}, 100)
	mux := http.NewServeMux()
	mux.Handle("/", HTMLPage(stallingPage))
	mux.HandleFunc("/pending", NeverAnswer)
	mux.HandleFunc("/stall", func(w http.ResponseWriter, r *http.Request) {
		stalled <- struct{}{}
		NeverAnswer(w, r)
	})
	site := Serve(t, mux)

	kill := func(program string) func(*testing.T) {
		return func(t *testing.T) { Send(t, Parts(t, phone, program), syscall.SIGKILL) }
	}
	deaths := map[string]func(*testing.T){
		"process ended":         kill("WebKitWebProcess"),
		"the simulator":         kill("ios-safari-simulator"),
		"the relay":             kill("relay"),
		"the phone was stopped": func(t *testing.T) { NewShell(t, phone.Name).Run(0, "call", "vm_stop") },
	}
	type waiter struct {
		tool     string
		args     Args
		stallsAt string
	}
	// These need no turn, so they wait beside each of the others.
	watchers := []waiter{
		{tool: "settle", args: Args{"stable_for": 60}},
		{tool: "wait", args: Args{"text": "Still here", "gone": true}},
		{tool: "wait", args: Args{"idle": true}},
		{tool: "wait", args: Args{"seconds": 60}},
	}
	for _, action := range []waiter{
		{"js", Args{"expression": "stall()"}, ""},
		{"inspector_raw", Args{"method": "Runtime.evaluate", "params": Args{"expression": "stall()"}}, ""},
		{"open_url", Args{"url": site + "/stall"}, ""},
		{"reload", nil, "pagehide"},
		{"tap", Args{"x": 0.5, "y": 0.5, "stable_for": 60}, "click"},
		{"scroll", Args{"stable_for": 60}, "touchstart"},
		{"tap_element", Args{"selector": "button"}, "click"},
		{"fill", Args{"selector": "#field", "value": "a"}, "input"},
		{"keyboard_show", Args{"selector": "#field"}, "focusin"},
		{"keyboard_check", nil, "focusin"},
		{"type_text", Args{"text": "ab"}, "input"},
		{"keyboard_hide", nil, "focusout"},
		{"assert", Args{"text": "Never here", "timeout": 60}, ""},
	} {
		for named, die := range deaths {
			t.Run(action.tool+" and "+named, func(t *testing.T) {
				a := &Agent{T: t, Client: phone.Client, Name: phone.Name}
				a.Call("navigate", Args{"url": site + "/?" + action.stallsAt}) // open_url would wait for the pending request
				switch action.tool {
				case "type_text", "keyboard_hide":
					a.Call("keyboard_show", Args{"selector": "#field"})
				case "assert":
					a.JS("setTimeout(stall, 500)")
				case "reload":
					// A page may make no blocking request as it goes, so here it is the server that stalls.
					a.JS(`history.replaceState(0, "", "/stall")`)
				}
				for len(stalled) > 0 {
					<-stalled // from the page that Safari loaded again after the last crash
				}
				var calls sync.WaitGroup
				for _, w := range append(watchers[:len(watchers):len(watchers)], action) {
					calls.Go(func() {
						if got := a.Try(w.tool, w.args); !got.IsError || !strings.Contains(got.Text, named) {
							t.Errorf("%s %v gave %s", w.tool, w.args, got.Text)
						}
					})
				}
				<-stalled
				die(t)
				calls.Wait()
				if running := strings.Contains(a.Call("vm_status", nil).Text, `"running":true`); running != (named == "process ended") {
					t.Errorf("afterwards, running is %v", running)
				}
			})
		}
	}
}
