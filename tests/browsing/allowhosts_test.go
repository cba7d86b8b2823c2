package browsing

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/iossafari/ios-safari/internal/device"
	"github.com/iossafari/ios-safari/internal/device/simulated"
	. "github.com/iossafari/ios-safari/internal/testkit/e2e"
	"github.com/iossafari/ios-safari/internal/tools"
)

// reachOut asks a site for one path in each way that a page has, and resolves once every way has ended.
const reachOut = `async (site) => {
	const ended = (source, good) => new Promise((done) => { source['on' + good] = source.onerror = done });
	const add = (tag, properties) => ended(document.body.appendChild(Object.assign(document.createElement(tag), properties)), 'load');
	const sockets = site.replace('http', 'ws'), via = (path) => '/redirect?to=' + site + path;
	const inWorker = (code) => ended(new Worker(URL.createObjectURL(new Blob([code]))), 'message');
	navigator.sendBeacon(site + '/beacon');
	document.body.appendChild(Object.assign(document.createElement('iframe'), {src: site + '/frame'}));
	await Promise.allSettled([
		add('img', {src: site + '/image'}), add('script', {src: site + '/api-script'}), add('link', {rel: 'stylesheet', href: site + '/style'}),
		fetch(site + '/fetch'), fetch(via('/redirected')), ended(new EventSource(site + '/events'), 'open'),
		ended(new WebSocket(sockets + '/socket'), 'open'),
		inWorker('fetch("' + site + '/worker").finally(() => postMessage(0))'),
		inWorker('const s = new WebSocket("' + sockets + '/socket-of-worker"); s.onopen = s.onerror = () => postMessage(0)'),
		navigator.serviceWorker.register('/service.js?' + site, {scope: '/unused/' + Math.random()}).then(({installing}) => ended(installing, 'statechange')),
		(async () => { const request = new XMLHttpRequest(); request.open('GET', site + '/synchronous', false); request.send() })(),
	]);
}`

var waysOut = []string{
	"/api-script", "/beacon", "/events", "/fetch", "/frame", "/image", "/redirected", "/service-worker", "/socket",
	"/socket-of-worker", "/style", "/synchronous", "/worker",
}

func serveWaysOut(t *testing.T) *witness {
	return serveWitness(t, map[string]http.HandlerFunc{
		"/links": HTMLPage(`<a id=same href="OTHER/link">Here</a> <a id=new href="OTHER/tab" target=_blank>There</a>`),
		"/service.js": func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Content-Type", "text/javascript")
			fmt.Fprint(w, `oninstall = (event) => event.waitUntil(fetch(location.search.slice(1) + '/service-worker'))`)
		},
	})
}

// reachedAs lists the paths that were asked for under a host's name.
func (w *witness) reachedAs(host string) (paths []string) {
	w.mu.Lock()
	defer w.mu.Unlock()
	for asked := range w.seen {
		if path, found := strings.CutPrefix(asked, host); found {
			paths = append(paths, path)
		}
	}
	return slices.Sorted(slices.Values(paths))
}

func TestTheSimulatorReachesOnlyAllowedHosts_Slow(t *testing.T) {
	OnlyOnSim(t)
	site := serveWaysOut(t)
	other := OtherSite(site.url)
	a := OwnPhone(t, "--allow-hosts", "LocalHost, *.localhost").Open(site.url + "/links")
	for _, to := range []string{other, strings.Replace(site.url, "localhost", "app.localhost", 1)} {
		a.JS(fmt.Sprintf("(%s)(%q)", reachOut, to))
	}
	Eventually(t, func() bool { return slices.Equal(site.reachedAs("app.localhost"), waysOut) })

	const why = "--allow-hosts admits only *.localhost,localhost, and not 127.0.0.1"
	a.Call("network_log", Args{"url": other + "/fetch"}).Has(why)
	a.Tap("#same").Has(why)
	a.Open(site.url + "/links").Tap("#new")
	a.Fails("open_url", Args{"url": other + "/page"}, why)
	a.Fails("open_url", Args{"url": site.url + "/redirect?to=" + other + "/landing"}, why)
	a.Fails("tab", Args{"action": "new", "url": other + "/new"}, why)

	a.Call("emulate", Args{"reset": true, "headers": Args{"X-Token": "a"}})
	fetched(a.Open(site.url), "/redirect?to="+other+"/carried").Is(`"failed"`)
	a.Call("route", Args{"url": "**/api/mocked", "body": "mocked"})
	fetched(a, other+"/api/mocked").Has("mocked")

	sh := NewShell(t, a.Name)
	sh.Run(2, "call", "--allow-hosts", "127.0.0.1", "snapshot").Has("already running with --allow-hosts *.localhost,localhost")
	sh.Refuses("check", "--allow-hosts", "localhost", "--urls", other+"/sitemap.xml").Has("admits only localhost")
	sh.Refuses("check", "--allow-hosts", "localhost:3000", site.url).Has("no scheme, port or path")
	if reached := site.reachedAs("127.0.0.1"); reached != nil {
		t.Errorf("the host that is not allowed was asked for %v", reached)
	}
}

// The other devices have only the inspector to hold requests with. The manual lists what gets past it.
func TestWhatTheInspectorAloneKeepsFromOtherHosts_Slow(t *testing.T) {
	OnlyOnSim(t)
	settings, err := device.Settings{Device: device.Sim, State: StateDir, Name: NewPhoneName()}.Resolve()
	if err != nil {
		t.Fatal(err)
	}
	unconfined, err := simulated.Open(settings)
	if err != nil {
		t.Fatal(err)
	}
	settings.AllowHosts = "localhost"
	p, site := InProcess{T: t, Session: tools.NewSession(settings, unconfined)}, serveWaysOut(t)
	defer p.Session.Close()
	other := OtherSite(site.url)

	p.Call("open_url", Args{"url": site.url + "/links"})
	p.Call("js", Args{"expression": fmt.Sprintf("(%s)(%q)", reachOut, other)})
	p.Call("tap_element", Args{"selector": "#new"})
	p.Try("open_url", Args{"url": other + "/page"}).Has("admits only localhost")
	p.Try("open_url", Args{"url": site.url + "/redirect?to=" + other + "/landing"}).Has("could not be stopped", "was closed")
	p.Call("js", Args{"expression": "location.href"}).Is(`"about:blank"`)
	want := []string{"/landing", "/redirected", "/service-worker", "/socket-of-worker", "/synchronous"}
	if reached := site.reachedAs("127.0.0.1"); !slices.Equal(reached, want) {
		t.Errorf("the host that is not allowed was asked for %v, not %v", reached, want)
	}
}

func TestOfflineCutsOffEveryWayOutAndAServiceWorkerServesItsCache(t *testing.T) {
	OnlyOnSim(t)
	site := serveWitness(t, map[string]http.HandlerFunc{
		"/app": HTMLPage("<h1>From the server</h1>"),
		"/service.js": func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Content-Type", "text/javascript")
			fmt.Fprint(w, `onactivate = (event) => event.waitUntil(clients.claim());
				const kept = () => new Response('<h1>From the cache</h1>', {headers: {'Content-Type': 'text/html'}});
				onfetch = (event) => event.respondWith(fetch(event.request).catch(kept))`)
		},
	})
	a := OwnPhone(t).Open(site.url + "/app")
	a.JS(`new Promise((done) => { navigator.serviceWorker.oncontrollerchange = () => done(); navigator.serviceWorker.register('/service.js') })`)
	fetched(a, "/app").Has("From the server")

	a.Call("emulate", Args{"offline": true})
	before := site.reachedAs("localhost")
	fetched(a, "/app").Has("From the cache")
	a.JS(fmt.Sprintf("(%s)(%q)", reachOut, site.url))
	a.Call("reload", nil)
	a.JS("document.body.innerText").Has("From the cache")
	if after := site.reachedAs("localhost"); !slices.Equal(before, after) {
		t.Errorf("the server had been asked for %v, and after going offline for %v", before, after)
	}

	a.Call("emulate", Args{"offline": false})
	fetched(a, "/app").Has("From the server")
}
