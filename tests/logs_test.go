package tests

import (
	"encoding/json"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/coder/websocket"
)

type logLine struct {
	Level, Text, URL    string
	Count, Dropped, Cut int
	Stack               []string
}

type loggedRequest struct {
	ID, Status, Bytes, Frames, Dropped        int
	URL, Method, MIME, Redirect, Cache, Error string
	Failed, Pending                           bool
	Ms                                        float64
}

// withEmptyLogs leaves the last page, so that nothing more comes from it, and forgets what it logged.
func (a *agent) withEmptyLogs() *agent {
	a.t.Helper()
	a.open("about:blank")
	a.call("console_messages", args{"clear": true, "all": true, "limit": 1})
	a.call("network_log", args{"clear": true, "all": true, "limit": 1})
	return a
}

func (a *agent) consoleTexts(filter args) (texts []string) {
	a.t.Helper()
	for _, line := range decode[[]logLine](a.call("console_messages", filter)) {
		texts = append(texts, line.Text)
	}
	return texts
}

// request finds the last logged request whose address has this part.
func (a *agent) request(part string) loggedRequest {
	a.t.Helper()
	found := decode[[]loggedRequest](a.call("network_log", args{"url": part}))
	if len(found) == 0 {
		a.t.Fatalf("no request for %s in %s", part, a.call("network_log", nil).text)
	}
	return found[len(found)-1]
}

func TestTheConsoleLosesAndDoublesNothing(t *testing.T) {
	a := sharedPhone(t).withEmptyLogs()
	site := servePages(t, map[string]string{
		"/first":  `<script>console.log("first line"); location.href = "OTHER/second"</script>`,
		"/second": `<script>console.warn("after the swap")</script><iframe src="/inner"></iframe>`,
		"/inner":  `<script>console.info("in a frame")</script>`,
	})
	a.open(site + "/first")
	want := []string{"first line", "after the swap", "in a frame"}
	for range 2 {
		if got := a.consoleTexts(nil); !slices.Equal(got, want) {
			t.Errorf("the console has %q", got)
		}
		a.call("inspector_close", nil)
	}
	a.call("console_messages", args{"level": "warning"}).has("after the swap").lacks("first line")
	a.call("console_messages", args{"text": "FRAME"}).has("in a frame").lacks("swap")
	a.call("console_messages", args{"limit": 1, "clear": true}).tells("newest 1 of 3").has("in a frame")

	a.js(`for (let i = 0; i < 5; i++) console.log("again")`)
	a.call("console_messages", args{"clear": true}).has(`"count":5`)
	a.js(`for (let i = 0; i < 2; i++) console.log("again")`)
	a.call("console_messages", args{"clear": true}).has(`"count":2`)
	a.js(`console.log("%s has %d%c items", "cart", 3, "color: red", {a: 1, b: "two", c: [1, 2]}, new Map([["k", null]]), undefined, NaN)`)
	if got := a.consoleTexts(nil); len(got) != 1 || got[0] != `cart has 3 items {a: 1, b: "two", c: [1, 2]} Map {"k" => null} undefined NaN` {
		t.Errorf("the arguments read %q", got)
	}
}

func TestUncaughtErrorsComeWithStacks(t *testing.T) {
	a := sharedPhone(t).withEmptyLogs().show(`<script>
		function explode() { throw new TypeError("thrown") }
		async function reject() { throw new Error("rejected") }
		reject(); explode();
	</script>`)
	eventually(t, func() bool { return len(a.consoleTexts(nil)) == 2 })
	for i, line := range decode[[]logLine](a.call("console_messages", args{"level": "error"})) {
		want := [][2]string{{"TypeError: thrown", "explode@http"}, {"Error: rejected", "reject@http"}}[i]
		if !strings.Contains(line.Text, want[0]) || !strings.Contains(strings.Join(line.Stack, " "), want[1]) || line.URL == "" {
			t.Errorf("want %q, got %+v", want, line)
		}
	}
}

func TestLoggedObjectsAreNotKeptAlive(t *testing.T) {
	a := sharedPhone(t).show(``)
	// An object placed in the group that holds logged ones shows when that group is released.
	held := decode[struct{ Result struct{ ObjectID string } }](a.call("inspector_raw", args{
		"method": "Runtime.evaluate", "params": args{"expression": "({})", "objectGroup": "console"},
	}))
	look := args{"method": "Runtime.getProperties", "params": args{"objectId": held.Result.ObjectID}}
	a.call("inspector_raw", look)
	a.js(`console.log({big: true})`)
	eventually(t, func() bool { return a.try("inspector_raw", look).isError })
}

func TestAFloodOfLinesIsBoundedAndSaysSo(t *testing.T) {
	a := sharedPhone(t).withEmptyLogs().show(``)
	a.call("js", args{"timeout": 60 * slowness, "expression": `console.error("the one error");
		for (let i = 0; i < 6000; i++) console.log("line " + i);
		console.log("é".repeat(1e6))`})
	flood := a.call("console_messages", args{"limit": 10000})
	lines := decode[[]logLine](flood)
	if note := lines[0]; len(flood.text) > 25000 || note.Dropped != 1001 || note.Cut != 5001-(len(lines)-1) {
		t.Errorf("%d characters and %d lines, starting with %+v", len(flood.text), len(lines), note)
	}
	flood.has("line 5999", "cut from 2000000 bytes")
	a.call("console_messages", args{"level": "error"}).has("the one error")
	if few := decode[[]logLine](a.call("console_messages", args{"limit": 3, "clear": true})); len(few) != 3 || few[0].Level != "note" {
		t.Errorf("with a limit of 3: %+v", few)
	}
	a.call("console_messages", nil).is("[]")
}

func busySite(t *testing.T) string {
	site := http.NewServeMux()
	site.Handle("/{$}", htmlPage(`<link rel="stylesheet" href="/cached.css">`))
	site.HandleFunc("/redirect", redirectTo)
	site.HandleFunc("/never", neverAnswer)
	site.HandleFunc("/cached.css", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "text/css")
		w.Header().Set("Cache-Control", "max-age=600")
		_, _ = io.WriteString(w, "p {}")
	})
	site.HandleFunc("/broken", func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) })
	site.HandleFunc("/long", func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, strings.Repeat(`"ab" `, 20000)) })
	site.HandleFunc("/api", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "application/json")
		w.Header().Set("Set-Cookie", "sid=cookie-secret; Path=/api")
		_, _ = io.WriteString(w, `{"answer":42}`)
	})
	site.HandleFunc("/socket", func(w http.ResponseWriter, r *http.Request) {
		if conn, err := websocket.Accept(w, r, nil); err == nil {
			defer func() { _ = conn.CloseNow() }()
			kind, data, _ := conn.Read(r.Context())
			_ = conn.Write(r.Context(), kind, append(data, " back"...))
			_, _, _ = conn.Read(r.Context())
		}
	})
	return serve(t, site)
}

func TestTheNetworkLogTellsHowEachRequestEnded(t *testing.T) {
	a, site := sharedPhone(t).withEmptyLogs(), busySite(t)
	a.open(otherSite(site) + "/redirect?to=" + site + "/")
	// WebKit keeps what a page is using, but a VM does not cache the first request to a port that it forwards.
	eventually(t, func() bool {
		a.js(`new Promise((onload) => document.body.append(Object.assign(document.createElement("iframe"), {src: "/?framed", onload}))).then(() => 0)`)
		return a.request("/cached.css").Cache != ""
	})
	a.js(`fetch("/never");
		const socket = new WebSocket("ws://" + location.host + "/socket");
		socket.onopen = () => socket.send("hello");
		const read = (url, options) => fetch(url, options).then((answer) => answer.text());
		Promise.allSettled([read("/redirect?to=/api"), read("/missing", {method: "DELETE"}), read("/broken"), read("/long"),
			new Promise((done) => socket.onmessage = done)]).then(() => 0)`)
	eventually(t, func() bool { return !a.request("/long").Pending && !a.request(site+"/api").Pending })
	for part, holds := range map[string]func(loggedRequest) bool{
		"?to=http":    func(r loggedRequest) bool { return r.Redirect == site+"/" && !r.Failed },
		"?to=/api":    func(r loggedRequest) bool { return r.Status == 302 && r.Redirect == site+"/api" },
		site + "/api": func(r loggedRequest) bool { return r.MIME == "application/json" && r.Bytes == 13 && r.Ms > 0 },
		"/missing":    func(r loggedRequest) bool { return r.Status == 404 && r.Method == http.MethodDelete && !r.Failed },
		"/broken":     func(r loggedRequest) bool { return r.Failed && r.Error != "" },
		"/never":      func(r loggedRequest) bool { return r.Pending },
		"/cached.css": func(r loggedRequest) bool { return r.Status == 200 && strings.HasSuffix(r.Cache, "-cache") },
		"/socket":     func(r loggedRequest) bool { return r.Status == 101 && r.Frames == 2 },
	} {
		if got := a.request(part); !holds(got) {
			t.Errorf("%s was logged as %+v", part, got)
		}
	}
	a.call("network_log", args{"failed": true}).has("/missing", "/broken").lacks("/api", "/never")
	a.call("network_log", args{"type": "websocket"}).has("/socket").lacks("/api")
	a.call("network_log", args{"method": "delete"}).has("/missing").lacks("/api")
	a.call("network_log", args{"id": a.request("/socket").ID}).has(`"type":"send"`, `"data":"hello back"`)
	api := args{"id": a.request(site + "/api").ID}
	a.call("network_log", api).has(`"body":"{\"answer\":42}"`, "response_headers")
	if long := a.call("network_log", args{"id": a.request("/long").ID}).has("whole body has 100000").lacks("truncated"); len(long.text) > 25000 {
		t.Errorf("a long body made a result of %d characters", len(long.text))
	}
	a.fails("network_log", args{"id": 1 << 30}, "has no request")

	a.open(otherSite(site)+"/").call("network_log", api).has("only until the tab navigates").lacks(`"body":`)
	a.call("wait", args{"idle": true, "timeout": 5 * slowness})
}

func TestHARKeepsSecretsOutUnlessAsked(t *testing.T) {
	a, site := sharedPhone(t).withEmptyLogs(), busySite(t)
	a.open(site + "/").js(`(async () => { for (const body of ['{"user":"ann","password":"json-secret"}', "user=ann&new_password=form-secret"])
		await (await fetch("/api?q=a+b&access_token=query-secret", {method: "POST", headers: {Authorization: "Bearer header-secret"}, body})).text() })()`)
	a.call("wait", args{"idle": true})
	path := filepath.Join(t.TempDir(), "log.har")
	export := func(options args) answer {
		options["har"], options["url"] = path, "/api"
		a.call("network_log", options).has(`"entries":2`)
		data, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		return answer{t: t, text: string(data)}
	}
	secrets := []string{"json-secret", "form-secret", "header-secret", "cookie-secret", "query-secret"}
	export(args{"secrets": true}).has(secrets...).lacks("answer")
	a.call("network_log", args{"id": a.request("/api").ID}).has("user=ann").lacks(secrets...)
	har := decode[struct {
		Log struct {
			Version string
			Entries []struct {
				Time              float64
				Timings           map[string]float64
				Request, Response map[string]json.RawMessage
			}
		}
	}](export(args{"bodies": true}).lacks(secrets...).has("user=ann", `{"name":"q","value":"a b"}`, `"name":"sid","path":"/api"`, `{\"answer\":42}`))
	entry, sum := har.Log.Entries[0], 0.0
	for _, ms := range entry.Timings {
		sum += max(ms, 0)
	}
	if har.Log.Version != "1.2" || entry.Time <= 0 || sum-entry.Time > 0.01 || entry.Time-sum > 0.01 || len(entry.Request) != 9 || len(entry.Response) != 9 {
		t.Errorf("not HAR 1.2: %+v", har)
	}
	a.fails("network_log", args{"har": filepath.Join(path, "nowhere", "x.har"), "clear": true}, "writing")
	a.request("/api")
}

func TestKeyboardEventsAreRecordedWithoutSecrets(t *testing.T) {
	a := sharedPhone(t)
	site := servePages(t, map[string]string{
		"/":      `<input id="name" style="font-size: 16px"><iframe src="OTHER/inner"></iframe>`,
		"/inner": `<input id="pin" type="password">`,
	})
	a.open(site+"/").call("keyboard_events", args{"action": "start"}).has(`"total":0`)
	a.call("keyboard_show", args{"selector": "#name"})
	a.call("fill", args{"selector": "#name", "value": "Ann"})
	a.call("keyboard_hide", nil)
	first := a.call("keyboard_events", args{"action": "read"}).
		has(`"type":"focusin","target":"#name"`, `"type":"resize","target":"visualViewport"`, `"value":"Ann"`, `"innerHeight":`)
	total := decode[struct{ Total int }](first).Total

	a.call("reload", nil)
	a.call("fill", args{"selector": "iframe >>> #pin", "value": "hunter2"})
	a.js(`document.querySelector("input").type = "password";
		document.querySelector("input").dispatchEvent(new KeyboardEvent("keydown", {key: "Ж", code: "KeyZ"}))`)
	a.call("keyboard_events", args{"action": "stop", "since": total, "clear": true}).
		has(`"target":"#pin"`, `"secret":true`, `"type":"keydown"`, "/inner").lacks("Ann", "hunter2", "Ж", "KeyZ")
	a.call("fill", args{"selector": "#name", "value": "unheard"})
	a.call("keyboard_events", args{"action": "read"}).has(`"total":0`, "Nothing is being recorded")

	a.call("keyboard_events", args{"action": "start"})
	a.js(`for (let i = 0; i < 2100; i++) document.body.dispatchEvent(new Event("input"))`)
	a.call("keyboard_events", args{"action": "stop"}).has(`"total":2100`, "first 100 events were dropped", "read on with since").lacks("truncated")
}
