package tests

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"golang.org/x/net/websocket"
)

// witness is a site that remembers its requests. /redirect?to= redirects, /socket echoes, /api answers "real", and any
// other path is a page.
type witness struct {
	url  string
	mu   sync.Mutex
	seen map[string]http.Header // by host name and path
}

func serveWitness(t *testing.T, pages map[string]http.HandlerFunc) *witness {
	w := &witness{seen: map[string]http.Header{}}
	echo := websocket.Handler(func(socket *websocket.Conn) { _, _ = socket.Read(make([]byte, 1)) })
	w.url = serve(t, http.HandlerFunc(func(out http.ResponseWriter, r *http.Request) {
		host, _, _ := strings.Cut(r.Host, ":")
		w.mu.Lock()
		w.seen[host+r.URL.Path] = r.Header
		w.mu.Unlock()
		out.Header().Set("Access-Control-Allow-Origin", "*")
		switch path := r.URL.Path; {
		case pages[path] != nil:
			pages[path](out, r)
		case path == "/redirect":
			http.Redirect(out, r, r.URL.Query().Get("to"), http.StatusFound)
		case strings.HasPrefix(path, "/socket"):
			echo.ServeHTTP(out, r)
		case strings.HasPrefix(path, "/api"):
			out.Header().Set("Cache-Control", "max-age=600")
			fmt.Fprint(out, "real")
		default:
			htmlPage(`<title>Page</title>`)(out, r)
		}
	}))
	return w
}

// request is nil if none came.
func (w *witness) request(hostAndPath string) http.Header {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.seen[hostAndPath]
}

// fetched gives the status, type and text of an answer, or "failed".
func (a *agent) fetched(url string, options ...string) answer {
	a.t.Helper()
	return a.js(fmt.Sprintf(`fetch(%q, {%s}).then(async (r) => [r.status, r.headers.get('content-type'), await r.text()].join(' '), () => 'failed')`,
		url, strings.Join(options, ", ")))
}

func (a *agent) opensSocket(url string) answer {
	a.t.Helper()
	return a.js(fmt.Sprintf(`new Promise((done) => {
		window.socket = Object.assign(new WebSocket(%q), {onopen: () => done(true), onerror: () => done(false)}) })`, "ws"+url[len("http"):]))
}

func TestRoutesMockAbortAndDelay(t *testing.T) {
	site := serveWitness(t, map[string]http.HandlerFunc{
		"/opener": htmlPage(`<a href="/mocked" target=_blank>Open</a>`),
	})
	a := ownPhone(t)
	a.call("route", args{"url": "**/api/early", "body": "before the phone started"})
	a.open(site.url).fetched("/api/early").has("200 text/plain", "before the phone started")
	a.fetched("/api/users").has("real")

	a.call("route", args{"url": "**/api/users", "status": 500, "body": args{"error": "böse"}})
	a.fetched("/api/users").is(`"500 application/json {\"error\":\"böse\"}"`)
	a.fetched(otherSite(site.url)+"/api/users?page=2", `method: 'PUT'`, `credentials: 'include'`, `headers: {'X-Own': 'a'}`).has("500")
	a.fetched(otherSite(site.url) + "/api/other").has("real")
	a.call("network_log", args{"failed": true}).has(`"status":500`)

	a.call("route", args{"url": "/api/users", "method": "post", "abort": true})
	a.fetched("/api/users", `method: 'POST'`).is(`"failed"`)
	a.call("route", args{"url": "**/api/*", "delay_ms": 300})
	for path, want := range map[string]string{"/api/slow": "real", "/api/users": "error"} {
		a.js(`(async (start) => [await (await fetch('`+path+`')).text(), performance.now() - start >= 295])(performance.now())`).has(want, "true")
	}
	a.call("route", nil).has(`{"url":"/api/users","method":"POST","abort":true,"hits":1}`)

	file := filepath.Join(t.TempDir(), "page.html")
	if err := os.WriteFile(file, []byte("<title>Moçk</title>"), 0o600); err != nil {
		t.Fatal(err)
	}
	a.call("route", args{"url": "**/mocked", "file": file})
	a.call("open_url", args{"url": otherSite(site.url) + "/mocked"}).has("Moçk")
	a.call("tab", args{"action": "new", "url": site.url + "/mocked"}).has("Moçk")
	a.open(site.url+"/opener").call("tap_element", args{"selector": "a"})
	a.call("wait", args{"url": "/mocked"})
	a.js("[document.title, document.referrer, opener]").has("Moçk", "/opener", "null")
	if site.request("localhost/mocked") != nil || site.request("127.0.0.1/mocked") != nil {
		t.Error("a mocked request reached the server")
	}
	a.call("route", args{"url": "**/mocked", "abort": true})
	a.fails("reload", nil, "the route **/mocked aborts it")

	for want, wrong := range map[string]args{
		"give url":          {"status": 500},
		"say what becomes":  {"url": "**"},
		"gets no answer":    {"url": "**", "abort": true, "status": 500},
		"no such file":      {"url": "**", "file": file + "x"},
		"no redirect":       {"url": "**", "status": 302},
		"there is no route": {"url": "**/none", "remove": true},
	} {
		a.fails("route", wrong, want)
	}
	a.call("route", args{"remove": true}).is("[]")
	a.open(site.url).fetched("/api/users").has("real")
}

func TestEmulationOutlastsSitesAndTabsUntilReset(t *testing.T) {
	const read = `[matchMedia('(prefers-color-scheme: dark)').matches, matchMedia('(prefers-reduced-motion: reduce)').matches,
		navigator.language, (1234.5).toLocaleString(), Intl.DateTimeFormat().resolvedOptions().timeZone, new Date(0).getHours(),
		navigator.userAgent, window.planted].join('|')`
	const want = `"true|true|de-DE|1.234,5|Asia/Tokyo|9|Robot/1|first"`
	site := serveWitness(t, map[string]http.HandlerFunc{
		"/read": htmlPage(`<script>var atStart = ` + read + `</script><button onclick="window.open('OTHER/read')">Open</button>
			<a href="/read?named" target=other>Named</a> <form action="/read" target=_blank><input type=submit name=sent></form>`),
	})
	a := ownPhone(t).open(site.url + "/read")
	plain, plainHeaders := a.js("atStart").has("|en-US|1,234.5|").text, site.request("localhost/read")
	a.call("emulate", args{"color_scheme": "dark", "reduced_motion": "reduce", "locale": "de_DE.UTF-8", "timezone": "asia/tokyo"}).has("Reload")
	a.js(read).has("true|true|de-DE|1.234,5|Asia/Tokyo|9|")
	a.call("emulate", args{"user_agent": "Robot/1", "init_script": "var planted = 'first' // a comment", "geolocation": "52.52, -13.4"}).has(`"dark"`)
	for want, wrong := range map[string]args{
		"no time zone":        {"timezone": "Mars/Olympus"},
		"not a language tag":  {"locale": "German"},
		"a latitude from -90": {"geolocation": "NaN,0"},
		"init_script: line 2": {"init_script": "1;\n} {"},
		"USER:PASSWORD":       {"credentials": "ann"},
		"line break":          {"headers": args{"X-A": "a\r\nX-B: b"}},
	} {
		wrong["color_scheme"] = "light"
		a.fails("emulate", wrong, want)
	}
	a.open(otherSite(site.url) + "/read").js("atStart").is(want)
	a.call("tab", args{"action": "new", "url": site.url + "/read"})
	a.js("atStart").is(want)
	a.call("tap_element", args{"selector": "button"})
	a.call("wait", args{"url": "127.0.0.1", "selector": "button"})
	a.js("atStart").is(want)
	if sent := site.request("127.0.0.1/read"); sent.Get("Accept-Language") != "de-DE,de;q=0.9" || sent.Get("User-Agent") != "Robot/1" {
		t.Errorf("the server got %v", sent)
	}
	for _, opener := range [][2]string{{"a", "?named"}, {"input", "?sent"}} {
		a.tap(opener[0])
		a.call("wait", args{"url": opener[1], "selector": "button"})
		a.js("atStart").is(want)
	}
	a.fetched(site.url + "/api/across").has("real")
	a.js(`new Promise((done) => navigator.geolocation.getCurrentPosition(({coords}) => done([coords.latitude, coords.longitude])))`).is("[52.52,-13.4]")

	a.call("emulate", args{"timezone": "America/New_York"})
	for expression, want := range map[string]string{
		`new Date(2024, 6, 1, 12).toISOString()`:                               "2024-07-01T16:00:00.000Z",
		`new Date(2024, 2, 10, 2, 30).toISOString()`:                           "2024-03-10T07:30:00.000Z", // skipped by the clocks
		`new Date(2024, 10, 3, 1, 30).toISOString()`:                           "2024-11-03T05:30:00.000Z", // shown twice
		`new Date('2024-01-15T08:00').toISOString()`:                           "2024-01-15T13:00:00.000Z",
		`new Date('2024-01-15').toString()`:                                    "Sun Jan 14 2024 19:00:00 GMT-0500 (Eastern Standard Time)",
		`new Date(Date.parse('2024-01-15T08:00+01:00')).toJSON()`:              "2024-01-15T07:00:00.000Z",
		`new Date(new Date(2024, 0, 1).setMonth(6)).toJSON()`:                  "2024-07-01T04:00:00.000Z",
		`[new Date(0).getTimezoneOffset(), new Date(NaN)].join()`:              "300,Invalid Date",
		`String(new (class extends Date {})(0) instanceof Date)`:               "true",
		`new Date(0).toLocaleTimeString(undefined, {timeZone: 'UTC'})`:         "00:00:00",
		`new Date(0).toLocaleDateString() + (new Date().constructor === Date)`: "31.12.1969true",
	} {
		a.js(expression).is(`"` + want + `"`)
	}

	a.open(site.url).fetched("/api").has("real")
	a.opensSocket(site.url + "/socket").is("true")
	a.js(`window.heard = []; onoffline = ononline = socket.onclose = (event) => heard.push(event.type); 0`)
	a.call("emulate", args{"offline": true})
	a.fetched("/api").is(`"failed"`)
	a.js(`[navigator.onLine, socket.readyState > 1]`).is("[false,true]")
	a.opensSocket(site.url + "/socket").is("false")
	a.call("emulate", args{"offline": false})
	a.fetched("/api").has("real")
	a.js("[navigator.onLine, heard]").has("true", "offline", "online")
	a.call("emulate", args{"offline": true})
	a.fails("open_url", args{"url": otherSite(site.url)}, "the phone is offline")

	a.call("emulate", args{"reset": true}).is("{}")
	a.open(site.url + "/read").js("atStart").is(plain)
	a.call("emulate", args{"locale": "fr", "user_agent": "Robot/2"})
	a.call("emulate", args{"reset": true})
	a.fetched("/api/plain")
	for _, name := range []string{"Accept-Language", "User-Agent"} {
		if sent := site.request("localhost/api/plain").Get(name); sent != plainHeaders.Get(name) {
			t.Errorf("after a reset, %s is %s", name, sent)
		}
	}
}

func TestHeadersAndCredentialsGoToOneOrigin(t *testing.T) {
	site := serveWitness(t, map[string]http.HandlerFunc{
		"/private": func(w http.ResponseWriter, r *http.Request) {
			if user, password, _ := r.BasicAuth(); user != "ann" || password != "p:ä" {
				w.Header().Set("WWW-Authenticate", `Basic realm="test"`)
				w.WriteHeader(http.StatusUnauthorized)
				return
			}
			htmlPage(`<title>In</title><img src="OTHER/image"><img src="/redirect?to=OTHER/redirected"><img src="/own">`)(w, r)
		},
		"/export": func(w http.ResponseWriter, r *http.Request) {
			w.Header().Set("Set-Cookie", `last={"a":1}; Path=/export`)
			w.Header().Set("Content-Type", "text/csv; charset=utf-8")
			fmt.Fprint(w, r.Header.Get("X-Token"))
		},
		"/upload": func(w http.ResponseWriter, r *http.Request) {
			_, file, _ := r.FormFile("f")
			fmt.Fprint(w, file != nil && file.Size == 3)
		},
	})
	a := ownPhone(t).open(site.url)
	a.js(`document.cookie = 'kept=1'`)
	a.open(otherSite(site.url))
	for _, extra := range []args{{}, {"X-Token": "s3cret"}} {
		a.call("emulate", args{"credentials": "ann:p:ä", "headers": extra}).lacks("s3cret", "p:ä")
		a.call("open_url", args{"url": site.url + "/private"}).has(`"In"`)
		a.call("emulate", nil).has(`"origin":"` + site.url + `"`)
		a.fetched("/redirect?to=/private").has("200")
		a.js(`(async (body) => (body.set('f', new Blob(['abc'])), (await fetch('/upload', {method: 'POST', body})).text()))(new FormData)`).is(`"true"`)
		a.open(site.url + "/redirect?to=" + otherSite(site.url) + "/landing").open(otherSite(site.url) + "/asked")
		for _, path := range []string{"/image", "/redirected", "/landing", "/asked"} {
			if sent := site.request("127.0.0.1" + path); sent == nil || sent.Get("Authorization")+sent.Get("X-Token") != "" {
				t.Errorf("with %v, the other origin's %s got %v", extra, path, sent)
			}
		}
		for _, path := range []string{"/private", "/own"} {
			if sent := site.request("localhost" + path); sent.Get("Authorization") == "" || sent.Get("Cookie") != "kept=1" || len(sent["X-Token"]) != len(extra) {
				t.Errorf("with %v, %s got %v", extra, path, sent)
			}
		}
	}
	a.open(site.url).js(`document.body.innerHTML = '<a href="/export?all">Export</a>'`)
	a.tap("a")
	saved := decode[[]struct{ Path string }](a.call("downloads", nil).has(`"name":"export"`))
	fileText(t, saved[0].Path).is("s3cret")
	if a.fetched("/export"); !strings.Contains(site.request("localhost/export").Get("Cookie"), `last={"a":1}`) {
		t.Errorf("the server got %v", site.request("localhost/export"))
	}
	a.open(site.url).call("cookies", args{"action": "clear"})
	if a.fetched("/after"); site.request("localhost/after").Get("Cookie") != "" {
		t.Error("a cookie was sent after it was cleared")
	}
	a.call("emulate", args{"reset": true})
	a.fails("open_url", args{"url": site.url + "/private"}, "asks for a password")
}
