package tests

import (
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
)

// slowness multiplies the timeouts that a test gives, for the device in use.
var slowness = map[string]float64{"sim": 1, "sim-vm": 10, "ios": 60}[deviceName]

type arrival struct {
	URL, Title, Note string
	Status, Page     int
	Redirects        []string `json:"redirected_from"`
	SameDocument     bool     `json:"same_document"`
}

// at requires a navigation's final address and status.
func (r answer) at(url string, status int) arrival {
	r.t.Helper()
	got := decode[arrival](r)
	if got.URL != url || got.Status != status {
		r.t.Errorf("want %s with status %d, got %s", url, status, r.text)
	}
	return got
}

func (a *agent) navigate(url string) answer {
	a.t.Helper()
	return a.call("navigate", args{"url": url})
}

// neverAnswer holds a request until its client gives up.
func neverAnswer(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() }

func redirectTo(w http.ResponseWriter, r *http.Request) {
	http.Redirect(w, r, r.FormValue("to"), http.StatusFound)
}

// closedPort is an address on which a server of ours has just stopped listening.
func closedPort() string {
	server := httptest.NewServer(nil)
	server.Close()
	return server.URL + "/"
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
		site.Handle(path, htmlPage(markup))
	}
	site.HandleFunc("/redirect", redirectTo)
	site.HandleFunc("/never", neverAnswer)
	site.HandleFunc("/loop", func(w http.ResponseWriter, r *http.Request) { http.Redirect(w, r, "/loop", http.StatusFound) })
	site.HandleFunc("/empty", func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusNoContent) })
	site.HandleFunc("/file", func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Disposition", "attachment; filename=report.html")
		htmlPage("a report")(w, r)
	})
	site.HandleFunc("/scriptless", func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Security-Policy", "sandbox")
		htmlPage("no scripts here")(w, r)
	})
	return serve(t, site)
}

func TestNavigationGivesTheFinalAddressAndStatus(t *testing.T) {
	a, site := sharedPhone(t), awkwardSite(t)
	other := otherSite(site)
	if got := a.call("open_url", args{"url": " " + strings.TrimPrefix(site, "http://") + "/end\n"}).at(site+"/end", 200); got.Title != "The end" {
		t.Errorf("the title is %q", got.Title)
	}
	a.navigate(site+"/missing").at(site+"/missing", 404)
	a.navigate(site+"/routed").at(site+"/routed/home", 200)
	a.navigate(site+"/frames").at(site+"/frames", 200)
	a.navigate(site+"/scriptless").at(site+"/scriptless", 200)
	a.navigate(site+"/thanks").has("is a download").at(site+"/thanks", 200)
	for _, hop := range [][2]string{
		{"/redirect?to=/end", site}, {"/onload", site}, {"/refresh", site}, {"/script", other}, {"/redirect?to=" + other + "/end", other},
	} {
		if got := a.navigate(site+hop[0]).at(hop[1]+"/end", 200); len(got.Redirects) != 1 || got.Redirects[0] != site+hop[0] {
			t.Errorf("%s came by way of %q", hop[0], got.Redirects)
		}
	}
	a.js(`window.kept = true`)
	a.navigate(other+"/end#part").has(`"same_document":true`).at(other+"/end#part", 0)
	a.js(`window.kept`).is("true")
	a.call("reload", args{"ignore_cache": true}).at(other+"/end#part", 200)
	a.js(`window.kept`).is(`"undefined"`)
	a.call("safari_ready", nil).at("about:blank", 0)
}

func TestAFailedLoadIsAnErrorWithItsCause(t *testing.T) {
	a, site := sharedPhone(t), awkwardSite(t)
	// WebKit reports a failure in the tab's own process differently from one in a new process.
	for _, base := range []string{site, otherSite(site)} {
		a.open(site + "/end")
		a.fails("navigate", args{"url": base + "/file"}, "is a download", "stays where it was")
		a.fails("navigate", args{"url": base + "/empty"}, "answered 204")
		a.fails("navigate", args{"url": base + "/never", "timeout": 1 * slowness}, "the server has not answered")
		a.js(`location.href`).is(`"` + site + `/end"`)
		a.fails("navigate", args{"url": base + "/loop"}, "failed to load", "redirect")
	}
	if deviceName == "sim" {
		// In a VM the relay accepts the connection before the host refuses it.
		a.fails("open_url", args{"url": closedPort()}, "failed to load", "refused")
	}
	a.navigate(site+"/end").at(site+"/end", 200)
	a.fails("navigate", args{"url": site + "/slow", "timeout": 1 * slowness}, "has not finished loading", "waiting for "+site+"/never")
	a.js(`document.body.innerText.trim()`).is(`"Partly here"`)
	a.fails("navigate", args{"url": "file:///index.html"}, "not file")
	a.fails("open_url", args{"url": site, "ports": []int{70000}}, "70000", "not a port")
}

func TestBackAndForwardFollowTheHistory(t *testing.T) {
	a := sharedPhone(t)
	site := servePages(t, map[string]string{
		"/first":  `<iframe src="OTHER/inner"></iframe>`,
		"/inner":  `<p id="inside">in the frame</p>`,
		"/second": `<button onclick="history.pushState(0, '', '/pushed')">Push</button>`,
	})
	other := otherSite(site)
	a.open(site + "/first").open(other + "/second")
	a.call("tap_element", args{"selector": "button"})
	a.call("back", nil).has(`"same_document":true`).at(other+"/second", 0)
	a.call("dialog", args{"action": "accept"})
	a.call("back", args{"method": "button", "settle": false}).has(site + "/first")
	// A page from the back-forward cache has frames that WebKit does not announce again, and older settings.
	a.call("wait", args{"selector": "iframe >>> #inside", "timeout": 5 * slowness})
	a.js(`confirm("Still?")`).is("true")
	a.call("tab", args{"action": "forward"}).has(other + "/second")
	a.call("tab", args{"action": "forward"}).at(other+"/pushed", 0)
	a.fails("tab", args{"action": "forward"}, "no entry in that direction")
}

func TestWaitHoldsUntilItsConditionAndFailsWhenItRunsOut(t *testing.T) {
	a := sharedPhone(t)
	site := http.NewServeMux()
	release := make(chan struct{})
	site.HandleFunc("/held", func(_ http.ResponseWriter, r *http.Request) {
		select {
		case <-release:
		case <-r.Context().Done():
		}
	})
	site.Handle("/", htmlPage(`<p class="row" hidden>Secret</p><div id="spinner">Loading</div>`))
	site.Handle("/next", htmlPage(`<iframe src="OTHER/inner"></iframe>`))
	site.Handle("/inner", htmlPage(`<div id="host"></div><script>
		setTimeout(() => host.attachShadow({mode: "open"}).innerHTML = "<b>All\n  DONE</b>", 100)</script>`))
	a.open(serve(t, site))

	briefly := func(condition args, phrases ...string) {
		t.Helper()
		condition["timeout"] = 0.1
		a.fails("wait", condition, append(phrases, "ran out after 100ms")...)
	}
	briefly(args{"selector": ".row"}, "is there, but hidden")
	briefly(args{"text": "Secret"}, `does not show the text "Secret"`)
	briefly(args{"selector": "#spinner", "gone": true}, "is still there")
	briefly(args{"selector": "#spinner", "text": "Ready"}, "#spinner does not show")
	briefly(args{"url": "/next"}, "the address is http")
	a.fails("wait", args{"selector": "p["}, "not a valid CSS selector")
	a.fails("wait", nil, "say what to wait for")
	if waited := decode[map[string]float64](a.call("wait", args{"seconds": 0.05}))["waited_s"]; waited < 0.05 {
		t.Errorf("paused for only %g s", waited)
	}

	a.js(`void fetch("/held").then(() => window.fetched = true)`)
	briefly(args{"idle": true}, "waiting for", "/held")
	close(release)
	a.call("wait", args{"idle": true})
	a.js(`window.fetched`).is("true")

	a.js(`setTimeout(() => spinner.outerHTML = "<div class=row></div>", 100)`)
	a.call("wait", args{"selector": ".row"})
	a.call("wait", args{"text": "Loading", "gone": true})
	a.js(`setTimeout(() => location.href = "/next", 100)`)
	a.call("wait", args{"text": "all done", "url": "localhost:*/next"})
	a.js(`location.pathname`).is(`"/next"`)
}

func TestAStuckPageLeavesLogsAndOtherTabsWorking_Slow(t *testing.T) {
	a := ownPhone(t)
	site := servePages(t, map[string]string{"/": `<h1>Fine</h1>`})
	a.open(site + "/")
	a.js(`setTimeout(() => { console.log("before the loop"); for (;;); })`)
	eventually(t, func() bool { return strings.Contains(a.call("console_messages", nil).text, "before the loop") })
	a.call("network_log", nil).has(site)
	a.call("dialog", args{"action": "accept"})
	a.call("screenshot", nil).picture()
	a.fails("reload", args{"timeout": 0.4 * slowness}, "does not answer", "open_url")
	a.call("open_url", args{"url": site + "/again", "timeout": 15 * slowness}).has("new tab").at(site+"/again", 200)
	a.js(`confirm("In the new tab?")`).is("true")
}
