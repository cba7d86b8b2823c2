// No false success and no stray touch.

package daemon

import (
	"io"
	"net/http"
	"strings"
	"sync"
	"testing"

	. "github.com/iossafari/ios-safari/internal/testkit/e2e"
)

// heldSite has pages whose hold() keeps them from answering until release is called. held tells when one has begun to.
func heldSite(t *testing.T, markup string) (url string, held <-chan struct{}, release func()) {
	holding, released := make(chan struct{}, 100), make(chan struct{})
	site := http.NewServeMux()
	site.Handle("/", HTMLPage(markup+`<script>
function hold() {
	// WebKit gives up on a blocking request after ten seconds.
	for (;;) try { const request = new XMLHttpRequest(); request.open("GET", "/hold", false); return request.send() } catch {}
}
</script>`))
	site.HandleFunc("/hold", func(_ http.ResponseWriter, r *http.Request) {
		holding <- struct{}{}
		select {
		case <-released:
		case <-r.Context().Done():
		}
	})
	release = sync.OnceFunc(func() { close(released) })
	t.Cleanup(release)
	return Serve(t, site), holding, release
}

func TestABusyPagesOwnDialogIsNeverTapped(t *testing.T) {
	OnlyOnSim(t) // on a VM, the page's way to localhost closes with the inspector's link
	url, held, release := heldSite(t, `<body style="margin:0"><script>var taps = 0</script>
<div style="position:fixed;inset:0;background:#0006;display:grid;place-items:center">
<div style="width:270px;background:#f8f8f8;text-align:center;font:17px/44px sans-serif">Remove everything?
<div style="color:#007aff;font-weight:bold" onclick="taps++">Remove</div></div></div>`)
	a := OwnPhone(t).Open(url)
	a.JS("setTimeout(hold)")
	<-held
	a.Call("inspector_close", nil)
	a.Fails("assert", Args{"text": "Remove", "timeout": 1.5}, "did not answer")
	a.Fails("js", Args{"expression": "taps", "timeout": 2}, "gave up")
	release()
	a.JS("taps").Is("0")
}

func TestRunningOutOfTimeLosesNoTabAndNoRef_Slow(t *testing.T) {
	url, held, release := heldSite(t, `<button onclick="this.textContent = 'Pressed'">Press</button>`)
	a := SharedPhone(t).Open(url)
	_, ref, _ := strings.Cut(a.Call("snapshot", nil).Text, "@")
	a.JS("setTimeout(hold)")
	<-held
	// On sim, ten seconds are also the device's own time for an answer.
	a.Fails("wait", Args{"text": "never", "timeout": 10.5}, "ran out", "did not answer")
	a.Fails("keyboard_show", Args{"selector": "button", "timeout": 0.2}, "gave up")
	release()
	a.Tap("@" + strings.Trim(strings.Fields(ref)[0], "]")).Has("Pressed")
}

func TestATimeoutCapsTheCleanUpAndTheWaitForATurn(t *testing.T) {
	url, _, release := heldSite(t, `<script>new MutationObserver(() => window.armed && hold()).observe(document, {subtree: true, childList: true})</script>`)
	a := OwnPhone(t).Open(url)
	a.JS("armed = true")
	// The page is held for good, so the call's return is the proof.
	a.Fails("open_url", Args{"url": url + "/next", "typing": true, "timeout": 2 * Slowness}, "gave up after")
	release()
	a.JS("armed = false")

	beaconURL, begun := Beacon(t)
	holder, output := NewShell(t, a.Name).StartAndAwait(begun, "call", "js", `fetch("`+beaconURL+`", {mode: "no-cors"}); new Promise(() => {})`, "--timeout", "600")
	a.Fails("js", Args{"expression": "1", "timeout": 0.2}, "waiting for another call", "gave up after 200ms")
	if err := holder.Kill(); err != nil {
		t.Fatal(err)
	}
	output()
}

func TestAReadStartsNoPhoneBehindAStoppedOne(t *testing.T) {
	a := OwnPhone(t).Show(`<script>console.log("kept")</script>`)
	a.Call("vm_stop", nil)
	for _, tool := range []string{"snapshot", "screenshot", "settle", "inspector_pages"} {
		a.Fails(tool, nil, "the phone was stopped", "open_url")
	}
	a.Call("console_messages", Args{"all": true}).Has("kept")
	a.Call("vm_status", nil).Has(`"running":false`)
	a.Show("<p>Again").Call("snapshot", nil).Has("Again")
}

func TestAnIdleNetworkIsNotClaimedOfRequestsThatWereLostSightOf(t *testing.T) {
	site := http.NewServeMux()
	site.Handle("/", HTMLPage(""))
	site.HandleFunc("/never", NeverAnswer)
	a := SharedPhone(t).Open(Serve(t, site))
	a.Call("inspector_close", nil)
	a.Call("wait", Args{"idle": true}).Tells("unknown")
	a.JS(`void fetch("/never")`)
	a.Fails("wait", Args{"idle": true, "timeout": 0.1}, "waiting for", "/never")
	a.Call("inspector_close", nil)
	a.Fails("wait", Args{"idle": true, "timeout": 0.1}, "unknown", "/never")
	a.Call("reload", nil)
	if got := a.Call("wait", Args{"idle": true}); got.Notice != "" {
		t.Errorf("a page that was seen from its start has the notice %s", got.Notice)
	}
}

func TestAPageThatAsksForAPasswordOrIsCutShortHasNotLoaded(t *testing.T) {
	site := http.NewServeMux()
	site.HandleFunc("/locked", func(w http.ResponseWriter, r *http.Request) {
		if _, password, _ := r.BasicAuth(); password != "right" {
			w.Header().Set("WWW-Authenticate", r.FormValue("scheme")+` realm="tests"`)
			w.WriteHeader(http.StatusUnauthorized)
		}
		_, _ = io.WriteString(w, "<!doctype html>Locked")
	})
	site.HandleFunc("/cut", func(w http.ResponseWriter, _ *http.Request) {
		conn, _, _ := http.NewResponseController(w).Hijack()
		defer conn.Close()
		_, _ = io.WriteString(conn, "HTTP/1.0 200 OK\r\nContent-Type: text/html\r\nContent-Length: 5000\r\n\r\n<p>The start")
	})
	url := Serve(t, site)
	a := SharedPhone(t)
	a.Fails("open_url", Args{"url": url + "/locked?scheme=Basic"}, "asks for a password")
	a.Navigate(url+"/locked?scheme=Bearer").At(url+"/locked?scheme=Bearer", http.StatusUnauthorized)
	a.Navigate(strings.Replace(url, "//", "//user:right@", 1) + "/locked?scheme=Basic").Has(`"status":200`)
	a.Fails("open_url", Args{"url": url + "/cut"}, "cut short", "12 of its 5000 bytes")
}

func TestEachClientIsToldOfADialogOnce(t *testing.T) {
	first := OwnPhone(t).Show("")
	second := Connect(t, first.Name)
	defer second.Client.Close()
	second.Call("vm_status", nil)
	first.JS(`alert("For both")`).Tells("For both")
	second.Call("snapshot", nil).Tells("For both")
	for _, a := range []*Agent{first, second} {
		if again := a.Call("snapshot", nil); again.Notice != "" {
			t.Errorf("told twice: %s", again.Notice)
		}
	}
}

func TestATabThatClosesItselfIsNoCrash(t *testing.T) {
	site := ServePages(t, map[string]string{
		"/":      `<button onclick="popup = window.open('/popup')">Open</button>`,
		"/popup": `<button onclick="opener.document.body.append('Signed in'); window.close()">Close</button>`,
	})
	a := OwnPhone(t).Open(site + "/")
	a.Tap("button")
	a.Call("wait", Args{"url": "/popup"})
	a.Tap("button").Has(`"role":"tab"`)
	a.Call("wait", Args{"text": "Signed in"})
}
