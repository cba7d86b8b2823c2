package browsing

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"golang.org/x/net/websocket"

	. "github.com/iossafari/ios-safari/internal/testkit/e2e"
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
	w.url = Serve(t, http.HandlerFunc(func(out http.ResponseWriter, r *http.Request) {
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
			HTMLPage(`<title>Page</title>`)(out, r)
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
func fetched(a *Agent, url string, options ...string) Answer {
	a.T.Helper()
	return a.JS(fmt.Sprintf(`fetch(%q, {%s}).then(async (r) => [r.status, r.headers.get('content-type'), await r.text()].join(' '), () => 'failed')`,
		url, strings.Join(options, ", ")))
}

func opensSocket(a *Agent, url string) Answer {
	a.T.Helper()
	return a.JS(fmt.Sprintf(`new Promise((done) => {
		window.socket = Object.assign(new WebSocket(%q), {onopen: () => done(true), onerror: () => done(false)}) })`, "ws"+url[len("http"):]))
}

func TestRoutesMockAbortAndDelay(t *testing.T) {
	site := serveWitness(t, map[string]http.HandlerFunc{
		"/opener": HTMLPage(`<a href="/mocked" target=_blank>Open</a>`),
	})
	a := OwnPhone(t)
	a.Call("route", Args{"url": "**/api/early", "body": "before the phone started"})
	fetched(a.Open(site.url), "/api/early").Has("200 text/plain", "before the phone started")
	fetched(a, "/api/users").Has("real")

	a.Call("route", Args{"url": "**/api/users", "status": 500, "body": Args{"error": "böse"}})
	fetched(a, "/api/users").Is(`"500 application/json {\"error\":\"böse\"}"`)
	fetched(a, OtherSite(site.url)+"/api/users?page=2", `method: 'PUT'`, `credentials: 'include'`, `headers: {'X-Own': 'a'}`).Has("500")
	fetched(a, OtherSite(site.url)+"/api/other").Has("real")
	a.Call("network_log", Args{"failed": true}).Has(`"status":500`)

	a.Call("route", Args{"url": "/api/users", "method": "post", "abort": true})
	fetched(a, "/api/users", `method: 'POST'`).Is(`"failed"`)
	a.Call("route", Args{"url": "**/api/*", "delay_ms": 300})
	for path, want := range map[string]string{"/api/slow": "real", "/api/users": "error"} {
		a.JS(`(async (start) => [await (await fetch('`+path+`')).text(), performance.now() - start >= 295])(performance.now())`).Has(want, "true")
	}
	a.Call("route", nil).Has(`{"url":"/api/users","method":"POST","abort":true,"hits":1}`)

	file := filepath.Join(t.TempDir(), "page.html")
	if err := os.WriteFile(file, []byte("<title>Moçk</title>"), 0o600); err != nil {
		t.Fatal(err)
	}
	a.Call("route", Args{"url": "**/mocked", "file": file})
	a.Call("open_url", Args{"url": OtherSite(site.url) + "/mocked"}).Has("Moçk")
	a.Call("tab", Args{"action": "new", "url": site.url + "/mocked"}).Has("Moçk")
	a.Open(site.url+"/opener").Call("tap_element", Args{"selector": "a"})
	a.Call("wait", Args{"url": "/mocked"})
	a.JS("[document.title, document.referrer, opener]").Has("Moçk", "/opener", "null")
	if site.request("localhost/mocked") != nil || site.request("127.0.0.1/mocked") != nil {
		t.Error("a mocked request reached the server")
	}
	a.Call("route", Args{"url": "**/mocked", "abort": true})
	a.Fails("reload", nil, "the route **/mocked aborts it")

	for want, wrong := range map[string]Args{
		"give url":          {"status": 500},
		"say what becomes":  {"url": "**"},
		"gets no answer":    {"url": "**", "abort": true, "status": 500},
		"no such file":      {"url": "**", "file": file + "x"},
		"no redirect":       {"url": "**", "status": 302},
		"there is no route": {"url": "**/none", "remove": true},
	} {
		a.Fails("route", wrong, want)
	}
	a.Call("route", Args{"remove": true}).Is("[]")
	fetched(a.Open(site.url), "/api/users").Has("real")
}

func TestEmulationOutlastsSitesAndTabsUntilReset(t *testing.T) {
	const read = `[matchMedia('(prefers-color-scheme: dark)').matches, matchMedia('(prefers-reduced-motion: reduce)').matches,
		navigator.language, (1234.5).toLocaleString(), Intl.DateTimeFormat().resolvedOptions().timeZone, new Date(0).getHours(),
		navigator.userAgent, window.planted].join('|')`
	const want = `"true|true|de-DE|1.234,5|Asia/Tokyo|9|Robot/1|first"`
	site := serveWitness(t, map[string]http.HandlerFunc{
		"/read": HTMLPage(`<script>var atStart = ` + read + `</script><button onclick="window.open('OTHER/read')">Open</button>
			<a href="/read?named" target=other>Named</a> <form action="/read" target=_blank><input type=submit name=sent></form>`),
	})
	a := OwnPhone(t).Open(site.url + "/read")
	plain, plainHeaders := a.JS("atStart").Has("|en-US|1,234.5|").Text, site.request("localhost/read")
	a.Call("emulate", Args{"color_scheme": "dark", "reduced_motion": "reduce", "locale": "de_DE.UTF-8", "timezone": "asia/tokyo"}).Has("Reload")
	a.JS(read).Has("true|true|de-DE|1.234,5|Asia/Tokyo|9|")
	a.Call("emulate", Args{"user_agent": "Robot/1", "init_script": "var planted = 'first' // a comment", "geolocation": "52.52, -13.4"}).Has(`"dark"`)
	for want, wrong := range map[string]Args{
		"no time zone":        {"timezone": "Mars/Olympus"},
		"not a language tag":  {"locale": "German"},
		"a latitude from -90": {"geolocation": "NaN,0"},
		"init_script: line 2": {"init_script": "1;\n} {"},
		"USER:PASSWORD":       {"credentials": "ann"},
		"line break":          {"headers": Args{"X-A": "a\r\nX-B: b"}},
	} {
		wrong["color_scheme"] = "light"
		a.Fails("emulate", wrong, want)
	}
	a.Open(OtherSite(site.url) + "/read").JS("atStart").Is(want)
	a.Call("tab", Args{"action": "new", "url": site.url + "/read"})
	a.JS("atStart").Is(want)
	a.Call("tap_element", Args{"selector": "button"})
	a.Call("wait", Args{"url": "127.0.0.1", "selector": "button"})
	a.JS("atStart").Is(want)
	if sent := site.request("127.0.0.1/read"); sent.Get("Accept-Language") != "de-DE,de;q=0.9" || sent.Get("User-Agent") != "Robot/1" {
		t.Errorf("the server got %v", sent)
	}
	for _, opener := range [][2]string{{"a", "?named"}, {"input", "?sent"}} {
		a.Tap(opener[0])
		a.Call("wait", Args{"url": opener[1], "selector": "button"})
		a.JS("atStart").Is(want)
	}
	fetched(a, site.url+"/api/across").Has("real")
	a.JS(`new Promise((done) => navigator.geolocation.getCurrentPosition(({coords}) => done([coords.latitude, coords.longitude])))`).Is("[52.52,-13.4]")

	a.Call("emulate", Args{"timezone": "America/New_York"})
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
		a.JS(expression).Is(`"` + want + `"`)
	}

	fetched(a.Open(site.url), "/api").Has("real")
	opensSocket(a, site.url+"/socket").Is("true")
	a.JS(`window.heard = []; onoffline = ononline = socket.onclose = (event) => heard.push(event.type); 0`)
	a.Call("emulate", Args{"offline": true})
	fetched(a, "/api").Is(`"failed"`)
	a.JS(`[navigator.onLine, socket.readyState > 1]`).Is("[false,true]")
	opensSocket(a, site.url+"/socket").Is("false")
	a.Call("emulate", Args{"offline": false})
	fetched(a, "/api").Has("real")
	a.JS("[navigator.onLine, heard]").Has("true", "offline", "online")
	a.Call("emulate", Args{"offline": true})
	a.Fails("open_url", Args{"url": OtherSite(site.url)}, "the phone is offline")

	a.Call("emulate", Args{"reset": true}).Is("{}")
	a.Open(site.url + "/read").JS("atStart").Is(plain)
	a.Call("emulate", Args{"locale": "fr", "user_agent": "Robot/2"})
	a.Call("emulate", Args{"reset": true})
	fetched(a, "/api/plain")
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
			HTMLPage(`<title>In</title><img src="OTHER/image"><img src="/redirect?to=OTHER/redirected"><img src="/own">`)(w, r)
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
	a := OwnPhone(t).Open(site.url)
	a.JS(`document.cookie = 'kept=1'`)
	a.Open(OtherSite(site.url))
	for _, extra := range []Args{{}, {"X-Token": "s3cret"}} {
		a.JS(`setInterval(() => fetch('/poll'), 50)`)
		a.Call("emulate", Args{"user_agent": fmt.Sprint("round ", len(extra)), "credentials": "ann:p:ä", "headers": extra}).Lacks("s3cret", "p:ä")
		// The page that was left open goes on making requests.
		Eventually(t, func() bool {
			return site.request("127.0.0.1/poll").Get("User-Agent") == fmt.Sprint("round ", len(extra))
		})
		if sent := site.request("127.0.0.1/poll"); sent.Get("Authorization")+sent.Get("X-Token") != "" {
			t.Errorf("with %v, the page that was left open got %v", extra, sent)
		}
		a.Call("open_url", Args{"url": site.url + "/private"}).Has(`"In"`)
		a.Call("emulate", nil).Has(`"origin":"` + site.url + `"`)
		fetched(a, "/redirect?to=/private").Has("200")
		a.JS(`(async (body) => (body.set('f', new Blob(['abc'])), (await fetch('/upload', {method: 'POST', body})).text()))(new FormData)`).Is(`"true"`)
		a.Open(site.url + "/redirect?to=" + OtherSite(site.url) + "/landing").Open(OtherSite(site.url) + "/asked")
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
	a.Open(site.url).JS(`document.body.innerHTML = '<a href="/export?all">Export</a>'`)
	a.Tap("a")
	saved := Decode[[]struct{ Path string }](a.Call("downloads", nil).Has(`"name":"export"`))
	FileText(t, saved[0].Path).Is("s3cret")
	if fetched(a, "/export"); !strings.Contains(site.request("localhost/export").Get("Cookie"), `last={"a":1}`) {
		t.Errorf("the server got %v", site.request("localhost/export"))
	}
	a.Open(site.url).Call("cookies", Args{"action": "clear"})
	if fetched(a, "/after"); site.request("localhost/after").Get("Cookie") != "" {
		t.Error("a cookie was sent after it was cleared")
	}
	a.Call("emulate", Args{"reset": true})
	a.Fails("open_url", Args{"url": site.url + "/private"}, "asks for a password")
}
