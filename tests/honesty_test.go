// No false success and no stray touch.

package tests

import (
	"io"
	"net/http"
	"strings"
	"sync"
	"testing"
)

// heldSite has pages whose hold() keeps them from answering until release is called. held tells when one has begun to.
func heldSite(t *testing.T, markup string) (url string, held <-chan struct{}, release func()) {
	holding, released := make(chan struct{}, 100), make(chan struct{})
	site := http.NewServeMux()
	site.Handle("/", htmlPage(markup+`<script>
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
	return serve(t, site), holding, release
}

func TestABusyPagesOwnDialogIsNeverTapped(t *testing.T) {
	onlyOnSim(t) // on a VM, the page's way to localhost closes with the inspector's link
	url, held, release := heldSite(t, `<body style="margin:0"><script>var taps = 0</script>
<div style="position:fixed;inset:0;background:#0006;display:grid;place-items:center">
<div style="width:270px;background:#f8f8f8;text-align:center;font:17px/44px sans-serif">Remove everything?
<div style="color:#007aff;font-weight:bold" onclick="taps++">Remove</div></div></div>`)
	a := ownPhone(t).open(url)
	a.js("setTimeout(hold)")
	<-held
	a.call("inspector_close", nil)
	a.fails("assert", args{"text": "Remove", "timeout": 1.5}, "did not answer")
	a.fails("js", args{"expression": "taps", "timeout": 2}, "gave up")
	release()
	a.js("taps").is("0")
}

func TestRunningOutOfTimeLosesNoTabAndNoRef_Slow(t *testing.T) {
	url, held, release := heldSite(t, `<button onclick="this.textContent = 'Pressed'">Press</button>`)
	a := sharedPhone(t).open(url)
	_, ref, _ := strings.Cut(a.call("snapshot", nil).text, "@")
	a.js("setTimeout(hold)")
	<-held
	// On sim, ten seconds are also the device's own time for an answer.
	a.fails("wait", args{"text": "never", "timeout": 10.5}, "ran out", "did not answer")
	a.fails("keyboard_show", args{"selector": "button", "timeout": 0.2}, "gave up")
	release()
	a.tap("@" + strings.Trim(strings.Fields(ref)[0], "]")).has("Pressed")
}

func TestATimeoutCapsTheCleanUpAndTheWaitForATurn(t *testing.T) {
	url, _, release := heldSite(t, `<script>new MutationObserver(() => window.armed && hold()).observe(document, {subtree: true, childList: true})</script>`)
	a := ownPhone(t).open(url)
	a.js("armed = true")
	// The page is held for good, so the call's return is the proof.
	a.fails("open_url", args{"url": url + "/next", "typing": true, "timeout": 2 * slowness}, "gave up after")
	release()
	a.js("armed = false")

	beaconURL, begun := beacon(t)
	holder, output := newShell(t, a.name).startAndAwait(begun, "call", "js", `fetch("`+beaconURL+`", {mode: "no-cors"}); new Promise(() => {})`, "--timeout", "600")
	a.fails("js", args{"expression": "1", "timeout": 0.2}, "waiting for another call", "gave up after 200ms")
	if err := holder.Kill(); err != nil {
		t.Fatal(err)
	}
	output()
}

func TestAReadStartsNoPhoneBehindAStoppedOne(t *testing.T) {
	a := ownPhone(t).show(`<script>console.log("kept")</script>`)
	a.call("vm_stop", nil)
	for _, tool := range []string{"snapshot", "screenshot", "settle", "inspector_pages"} {
		a.fails(tool, nil, "the phone was stopped", "open_url")
	}
	a.call("console_messages", args{"all": true}).has("kept")
	a.call("vm_status", nil).has(`"running":false`)
	a.show("<p>Again").call("snapshot", nil).has("Again")
}

func TestAnIdleNetworkIsNotClaimedOfRequestsThatWereLostSightOf(t *testing.T) {
	site := http.NewServeMux()
	site.Handle("/", htmlPage(""))
	site.HandleFunc("/never", neverAnswer)
	a := sharedPhone(t).open(serve(t, site))
	a.call("inspector_close", nil)
	a.call("wait", args{"idle": true}).tells("unknown")
	a.js(`void fetch("/never")`)
	a.fails("wait", args{"idle": true, "timeout": 0.1}, "waiting for", "/never")
	a.call("inspector_close", nil)
	a.fails("wait", args{"idle": true, "timeout": 0.1}, "unknown", "/never")
	a.call("reload", nil)
	if got := a.call("wait", args{"idle": true}); got.notice != "" {
		t.Errorf("a page that was seen from its start has the notice %s", got.notice)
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
	url := serve(t, site)
	a := sharedPhone(t)
	a.fails("open_url", args{"url": url + "/locked?scheme=Basic"}, "asks for a password")
	a.navigate(url+"/locked?scheme=Bearer").at(url+"/locked?scheme=Bearer", http.StatusUnauthorized)
	a.navigate(strings.Replace(url, "//", "//user:right@", 1) + "/locked?scheme=Basic").has(`"status":200`)
	a.fails("open_url", args{"url": url + "/cut"}, "cut short", "12 of its 5000 bytes")
}

func TestEachClientIsToldOfADialogOnce(t *testing.T) {
	first := ownPhone(t).show("")
	second := connect(t, first.name)
	defer second.client.Close()
	second.call("vm_status", nil)
	first.js(`alert("For both")`).tells("For both")
	second.call("snapshot", nil).tells("For both")
	for _, a := range []*agent{first, second} {
		if again := a.call("snapshot", nil); again.notice != "" {
			t.Errorf("told twice: %s", again.notice)
		}
	}
}

func TestATabThatClosesItselfIsNoCrash(t *testing.T) {
	site := servePages(t, map[string]string{
		"/":      `<button onclick="popup = window.open('/popup')">Open</button>`,
		"/popup": `<button onclick="opener.document.body.append('Signed in'); window.close()">Close</button>`,
	})
	a := ownPhone(t).open(site + "/")
	a.tap("button")
	a.call("wait", args{"url": "/popup"})
	a.tap("button").has(`"role":"tab"`)
	a.call("wait", args{"text": "Signed in"})
}
