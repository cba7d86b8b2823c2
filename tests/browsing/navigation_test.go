package browsing

import (
	"net/http"
	"strings"
	"testing"

	. "github.com/iossafari/ios-safari/internal/testkit/e2e"
)

func redirectTo(w http.ResponseWriter, r *http.Request) {
	http.Redirect(w, r, r.FormValue("to"), http.StatusFound)
}

func awkwardSite(t *testing.T) string {
	site := http.NewServeMux()
	for path, markup := range map[string]string{
		"/end":     `<title>The end</title>`,
		"/script":  `<script>location.replace("OTHER/end")</script>`,
		"/onload":  `<script>onload = () => location.href = "/end"</script>`,
		"/refresh": `<meta http-equiv="refresh" content="0; url=/end">`,
		"/routed":  `<script>history.replaceState(0, "", "/routed/home")</script>`,
		"/frames":  `<iframe src="/missing"></iframe><iframe src="OTHER/empty"></iframe><iframe src="/file"></iframe>`,
		"/slow":    `<h1>Partly here</h1><img src="/never">`,
		"/thanks":  `<script>onload = () => location.href = "/file"</script>`,
	} {
		site.Handle(path, HTMLPage(markup))
	}
	site.HandleFunc("/redirect", redirectTo)
	site.HandleFunc("/never", NeverAnswer)
	site.HandleFunc("/loop", func(w http.ResponseWriter, r *http.Request) { http.Redirect(w, r, "/loop", http.StatusFound) })
	site.HandleFunc("/empty", func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusNoContent) })
	site.HandleFunc("/file", func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Disposition", "attachment; filename=report.html")
		HTMLPage("a report")(w, r)
	})
	site.HandleFunc("/scriptless", func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Security-Policy", "sandbox")
		HTMLPage("no scripts here")(w, r)
	})
	return Serve(t, site)
}

func TestNavigationGivesTheFinalAddressAndStatus(t *testing.T) {
	a, site := SharedPhone(t), awkwardSite(t)
	other := OtherSite(site)
	if got := a.Call("open_url", Args{"url": " " + strings.TrimPrefix(site, "http://") + "/end\n"}).At(site+"/end", 200); got.Title != "The end" {
		t.Errorf("the title is %q", got.Title)
	}
	a.Navigate(site+"/missing").At(site+"/missing", 404)
	a.Navigate(site+"/routed").At(site+"/routed/home", 200)
	a.Navigate(site+"/frames").At(site+"/frames", 200)
	a.Navigate(site+"/scriptless").At(site+"/scriptless", 200)
	a.Navigate(site+"/thanks").Has("is a download").At(site+"/thanks", 200)
	for _, hop := range [][2]string{
		{"/redirect?to=/end", site}, {"/onload", site}, {"/refresh", site}, {"/script", other}, {"/redirect?to=" + other + "/end", other},
	} {
		if got := a.Navigate(site+hop[0]).At(hop[1]+"/end", 200); len(got.Redirects) != 1 || got.Redirects[0] != site+hop[0] {
			t.Errorf("%s came by way of %q", hop[0], got.Redirects)
		}
	}
	a.JS(`window.kept = true`)
	a.Navigate(other+"/end#part").Has(`"same_document":true`).At(other+"/end#part", 0)
	a.JS(`window.kept`).Is("true")
	a.Call("reload", Args{"ignore_cache": true}).At(other+"/end#part", 200)
	a.JS(`window.kept`).Is(`"undefined"`)
	a.Call("safari_ready", nil).At("about:blank", 0)
}

func TestAFailedLoadIsAnErrorWithItsCause(t *testing.T) {
	a, site := SharedPhone(t), awkwardSite(t)
	// WebKit reports a failure in the tab's own process differently from one in a new process.
	for _, base := range []string{site, OtherSite(site)} {
		a.Open(site + "/end")
		a.Fails("navigate", Args{"url": base + "/file"}, "is a download", "stays where it was")
		a.Fails("navigate", Args{"url": base + "/empty"}, "answered 204")
		a.Fails("navigate", Args{"url": base + "/never", "timeout": 1 * Slowness}, "the server has not answered")
		a.JS(`location.href`).Is(`"` + site + `/end"`)
		a.Fails("navigate", Args{"url": base + "/loop"}, "failed to load", "redirect")
	}
	if DeviceName == "sim" {
		// In a VM the relay accepts the connection before the host refuses it.
		a.Fails("open_url", Args{"url": ClosedPort()}, "failed to load", "refused")
	}
	a.Navigate(site+"/end").At(site+"/end", 200)
	a.Fails("navigate", Args{"url": site + "/slow", "timeout": 1 * Slowness}, "has not finished loading", "waiting for "+site+"/never")
	a.JS(`document.body.innerText.trim()`).Is(`"Partly here"`)
	a.Fails("navigate", Args{"url": "file:///index.html"}, "not file")
	a.Fails("open_url", Args{"url": site, "ports": []int{70000}}, "70000", "not a port")
}

func TestBackAndForwardFollowTheHistory(t *testing.T) {
	a := SharedPhone(t)
	site := ServePages(t, map[string]string{
		"/first":  `<iframe src="OTHER/inner"></iframe>`,
		"/inner":  `<p id="inside">in the frame</p>`,
		"/second": `<button onclick="history.pushState(0, '', '/pushed')">Push</button>`,
	})
	other := OtherSite(site)
	a.Open(site + "/first").Open(other + "/second")
	a.Call("tap_element", Args{"selector": "button"})
	a.Call("back", nil).Has(`"same_document":true`).At(other+"/second", 0)
	a.Call("dialog", Args{"action": "accept"})
	a.Call("back", Args{"method": "button", "settle": false}).Has(site + "/first")
	// A page from the back-forward cache has frames that WebKit does not announce again, and older settings.
	a.Call("wait", Args{"selector": "iframe >>> #inside", "timeout": 5 * Slowness})
	a.JS(`confirm("Still?")`).Is("true")
	a.Call("tab", Args{"action": "forward"}).Has(other + "/second")
	a.Call("tab", Args{"action": "forward"}).At(other+"/pushed", 0)
	a.Fails("tab", Args{"action": "forward"}, "no entry in that direction")
}

func TestWaitHoldsUntilItsConditionAndFailsWhenItRunsOut(t *testing.T) {
	a := SharedPhone(t)
	site := http.NewServeMux()
	release := make(chan struct{})
	site.HandleFunc("/held", func(_ http.ResponseWriter, r *http.Request) {
		select {
		case <-release:
		case <-r.Context().Done():
		}
	})
	site.Handle("/", HTMLPage(`<p class="row" hidden>Secret</p><div id="spinner">Loading</div>`))
	site.Handle("/next", HTMLPage(`<iframe src="OTHER/inner"></iframe>`))
	site.Handle("/inner", HTMLPage(`<div id="host"></div><script>
		setTimeout(() => host.attachShadow({mode: "open"}).innerHTML = "<b>All\n  DONE</b>", 100)</script>`))
	a.Open(Serve(t, site))

	briefly := func(condition Args, phrases ...string) {
		t.Helper()
		condition["timeout"] = 0.1
		a.Fails("wait", condition, append(phrases, "ran out after 100ms")...)
	}
	briefly(Args{"selector": ".row"}, "is there, but hidden")
	briefly(Args{"text": "Secret"}, `does not show the text "Secret"`)
	briefly(Args{"selector": "#spinner", "gone": true}, "is still there")
	briefly(Args{"selector": "#spinner", "text": "Ready"}, "#spinner does not show")
	briefly(Args{"url": "/next"}, "the address is http")
	a.Fails("wait", Args{"selector": "p["}, "not a valid CSS selector")
	a.Fails("wait", nil, "say what to wait for")
	if waited := Decode[map[string]float64](a.Call("wait", Args{"seconds": 0.05}))["waited_s"]; waited < 0.05 {
		t.Errorf("paused for only %g s", waited)
	}

	a.JS(`void fetch("/held").then(() => window.fetched = true)`)
	briefly(Args{"idle": true}, "waiting for", "/held")
	close(release)
	a.Call("wait", Args{"idle": true})
	a.JS(`window.fetched`).Is("true")

	a.JS(`setTimeout(() => spinner.outerHTML = "<div class=row></div>", 100)`)
	a.Call("wait", Args{"selector": ".row"})
	a.Call("wait", Args{"text": "Loading", "gone": true})
	a.JS(`setTimeout(() => location.href = "/next", 100)`)
	a.Call("wait", Args{"text": "all done", "url": "localhost:*/next"})
	a.JS(`location.pathname`).Is(`"/next"`)
}

func TestAStuckPageLeavesLogsAndOtherTabsWorking_Slow(t *testing.T) {
	a := OwnPhone(t)
	site := ServePages(t, map[string]string{"/": `<h1>Fine</h1>`})
	a.Open(site + "/")
	a.JS(`setTimeout(() => { console.log("before the loop"); for (;;); })`)
	Eventually(t, func() bool { return strings.Contains(a.Call("console_messages", nil).Text, "before the loop") })
	a.Call("network_log", nil).Has(site)
	a.Call("dialog", Args{"action": "accept"})
	a.Call("screenshot", nil).Picture()
	a.Fails("reload", Args{"timeout": 0.4 * Slowness}, "does not answer", "open_url")
	a.Call("open_url", Args{"url": site + "/again", "timeout": 15 * Slowness}).Has("new tab").At(site+"/again", 200)
	a.JS(`confirm("In the new tab?")`).Is("true")
}
