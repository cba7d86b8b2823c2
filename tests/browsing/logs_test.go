package browsing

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

	. "github.com/iossafari/ios-safari/internal/testkit/e2e"
)

type logLine struct {
	Level, Text, URL    string
	Count, Dropped, Cut int
	Stack               []string
}

// withEmptyLogs leaves the last page, so that nothing more comes from it, and forgets what it logged.
func withEmptyLogs(a *Agent) *Agent {
	a.T.Helper()
	a.Open("about:blank")
	a.Call("console_messages", Args{"clear": true, "all": true, "limit": 1})
	a.Call("network_log", Args{"clear": true, "all": true, "limit": 1})
	return a
}

func consoleTexts(a *Agent, filter Args) (texts []string) {
	a.T.Helper()
	for _, line := range Decode[[]logLine](a.Call("console_messages", filter)) {
		texts = append(texts, line.Text)
	}
	return texts
}

func TestTheConsoleLosesAndDoublesNothing(t *testing.T) {
	a := withEmptyLogs(SharedPhone(t))
	site := ServePages(t, map[string]string{
		"/first":  `<script>console.log("first line"); location.href = "OTHER/second"</script>`,
		"/second": `<script>console.warn("after the swap")</script><iframe src="/inner"></iframe>`,
		"/inner":  `<script>console.info("in a frame")</script>`,
	})
	a.Open(site + "/first")
	want := []string{"first line", "after the swap", "in a frame"}
	for range 2 {
		if got := consoleTexts(a, nil); !slices.Equal(got, want) {
			t.Errorf("the console has %q", got)
		}
		a.Call("inspector_close", nil)
	}
	a.Call("console_messages", Args{"level": "warning"}).Has("after the swap").Lacks("first line")
	a.Call("console_messages", Args{"text": "FRAME"}).Has("in a frame").Lacks("swap")
	a.Call("console_messages", Args{"limit": 1, "clear": true}).Tells("newest 1 of 3").Has("in a frame")

	a.JS(`for (let i = 0; i < 5; i++) console.log("again")`)
	a.Call("console_messages", Args{"clear": true}).Has(`"count":5`)
	a.JS(`for (let i = 0; i < 2; i++) console.log("again")`)
	a.Call("console_messages", Args{"clear": true}).Has(`"count":2`)
	a.JS(`console.log("%s has %d%c items", "cart", 3, "color: red", {a: 1, b: "two", c: [1, 2]}, new Map([["k", null]]), undefined, NaN)`)
	if got := consoleTexts(a, nil); len(got) != 1 || got[0] != `cart has 3 items {a: 1, b: "two", c: [1, 2]} Map {"k" => null} undefined NaN` {
		t.Errorf("the arguments read %q", got)
	}
}

func TestUncaughtErrorsComeWithStacks(t *testing.T) {
	a := withEmptyLogs(SharedPhone(t)).Show(`<script>
		function explode() { throw new TypeError("thrown") }
		async function reject() { throw new Error("rejected") }
		reject(); explode();
	</script>`)
	Eventually(t, func() bool { return len(consoleTexts(a, nil)) == 2 })
	for i, line := range Decode[[]logLine](a.Call("console_messages", Args{"level": "error"})) {
		want := [][2]string{{"TypeError: thrown", "explode@http"}, {"Error: rejected", "reject@http"}}[i]
		if !strings.Contains(line.Text, want[0]) || !strings.Contains(strings.Join(line.Stack, " "), want[1]) || line.URL == "" {
			t.Errorf("want %q, got %+v", want, line)
		}
	}
}

func TestLoggedObjectsAreNotKeptAlive(t *testing.T) {
	a := SharedPhone(t).Show(``)
	// An object placed in the group that holds logged ones shows when that group is released.
	held := Decode[struct{ Result struct{ ObjectID string } }](a.Call("inspector_raw", Args{
		"method": "Runtime.evaluate", "params": Args{"expression": "({})", "objectGroup": "console"},
	}))
	look := Args{"method": "Runtime.getProperties", "params": Args{"objectId": held.Result.ObjectID}}
	a.Call("inspector_raw", look)
	a.JS(`console.log({big: true})`)
	Eventually(t, func() bool { return a.Try("inspector_raw", look).IsError })
}

func TestAFloodOfLinesIsBoundedAndSaysSo(t *testing.T) {
	a := withEmptyLogs(SharedPhone(t)).Show(``)
	a.Call("js", Args{"timeout": 60 * Slowness, "expression": `console.error("the one error");
		for (let i = 0; i < 6000; i++) console.log("line " + i);
		console.log("é".repeat(1e6))`})
	flood := a.Call("console_messages", Args{"limit": 10000})
	lines := Decode[[]logLine](flood)
	if note := lines[0]; len(flood.Text) > 25000 || note.Dropped != 1001 || note.Cut != 5001-(len(lines)-1) {
		t.Errorf("%d characters and %d lines, starting with %+v", len(flood.Text), len(lines), note)
	}
	flood.Has("line 5999", "cut from 2000000 bytes")
	a.Call("console_messages", Args{"level": "error"}).Has("the one error")
	if few := Decode[[]logLine](a.Call("console_messages", Args{"limit": 3, "clear": true})); len(few) != 3 || few[0].Level != "note" {
		t.Errorf("with a limit of 3: %+v", few)
	}
	a.Call("console_messages", nil).Is("[]")
}

func busySite(t *testing.T) string {
	site := http.NewServeMux()
	site.Handle("/{$}", HTMLPage(`<link rel="stylesheet" href="/cached.css">`))
	site.HandleFunc("/redirect", redirectTo)
	site.HandleFunc("/never", NeverAnswer)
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
	return Serve(t, site)
}

func TestTheNetworkLogTellsHowEachRequestEnded(t *testing.T) {
	a, site := withEmptyLogs(SharedPhone(t)), busySite(t)
	a.Open(OtherSite(site) + "/redirect?to=" + site + "/")
	// WebKit keeps what a page is using, but a VM does not cache the first request to a port that it forwards.
	Eventually(t, func() bool {
		a.JS(`new Promise((onload) => document.body.append(Object.assign(document.createElement("iframe"), {src: "/?framed", onload}))).then(() => 0)`)
		return a.Request("/cached.css").Cache != ""
	})
	a.JS(`fetch("/never");
		const socket = new WebSocket("ws://" + location.host + "/socket");
		socket.onopen = () => socket.send("hello");
		const read = (url, options) => fetch(url, options).then((answer) => answer.text());
		Promise.allSettled([read("/redirect?to=/api"), read("/missing", {method: "DELETE"}), read("/broken"), read("/long"),
			new Promise((done) => socket.onmessage = done)]).then(() => 0)`)
	Eventually(t, func() bool { return !a.Request("/long").Pending && !a.Request(site+"/api").Pending })
	for part, holds := range map[string]func(LoggedRequest) bool{
		"?to=http":    func(r LoggedRequest) bool { return r.Redirect == site+"/" && !r.Failed },
		"?to=/api":    func(r LoggedRequest) bool { return r.Status == 302 && r.Redirect == site+"/api" },
		site + "/api": func(r LoggedRequest) bool { return r.MIME == "application/json" && r.Bytes == 13 && r.Ms > 0 },
		"/missing":    func(r LoggedRequest) bool { return r.Status == 404 && r.Method == http.MethodDelete && !r.Failed },
		"/broken":     func(r LoggedRequest) bool { return r.Failed && r.Error != "" },
		"/never":      func(r LoggedRequest) bool { return r.Pending },
		"/cached.css": func(r LoggedRequest) bool { return r.Status == 200 && strings.HasSuffix(r.Cache, "-cache") },
		"/socket":     func(r LoggedRequest) bool { return r.Status == 101 && r.Frames == 2 },
	} {
		if got := a.Request(part); !holds(got) {
			t.Errorf("%s was logged as %+v", part, got)
		}
	}
	a.Call("network_log", Args{"failed": true}).Has("/missing", "/broken").Lacks("/api", "/never")
	a.Call("network_log", Args{"type": "websocket"}).Has("/socket").Lacks("/api")
	a.Call("network_log", Args{"method": "delete"}).Has("/missing").Lacks("/api")
	a.Call("network_log", Args{"id": a.Request("/socket").ID}).Has(`"type":"send"`, `"data":"hello back"`)
	api := Args{"id": a.Request(site + "/api").ID}
	a.Call("network_log", api).Has(`"body":"{\"answer\":42}"`, "response_headers")
	if long := a.Call("network_log", Args{"id": a.Request("/long").ID}).Has("whole body has 100000").Lacks("truncated"); len(long.Text) > 25000 {
		t.Errorf("a long body made a result of %d characters", len(long.Text))
	}
	a.Fails("network_log", Args{"id": 1 << 30}, "has no request")

	a.Open(OtherSite(site)+"/").Call("network_log", api).Has("only until the tab navigates").Lacks(`"body":`)
	a.Call("wait", Args{"idle": true, "timeout": 5 * Slowness})
}

func TestHARKeepsSecretsOutUnlessAsked(t *testing.T) {
	a, site := withEmptyLogs(SharedPhone(t)), busySite(t)
	a.Open(site + "/").JS(`(async () => { for (const body of ['{"user":"ann","password":"json-secret"}', "user=ann&new_password=form-secret"])
		await (await fetch("/api?q=a+b&access_token=query-secret", {method: "POST", headers: {Authorization: "Bearer header-secret"}, body})).text() })()`)
	a.Call("wait", Args{"idle": true})
	path := filepath.Join(t.TempDir(), "log.har")
	export := func(options Args) Answer {
		options["har"], options["url"] = path, "/api"
		a.Call("network_log", options).Has(`"entries":2`)
		data, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		return Answer{T: t, Text: string(data)}
	}
	secrets := []string{"json-secret", "form-secret", "header-secret", "cookie-secret", "query-secret"}
	export(Args{"secrets": true}).Has(secrets...).Lacks("answer")
	a.Call("network_log", Args{"id": a.Request("/api").ID}).Has("user=ann").Lacks(secrets...)
	har := Decode[struct {
		Log struct {
			Version string
			Entries []struct {
				Time              float64
				Timings           map[string]float64
				Request, Response map[string]json.RawMessage
			}
		}
	}](export(Args{"bodies": true}).Lacks(secrets...).Has("user=ann", `{"name":"q","value":"a b"}`, `"name":"sid","path":"/api"`, `{\"answer\":42}`))
	entry, sum := har.Log.Entries[0], 0.0
	for _, ms := range entry.Timings {
		sum += max(ms, 0)
	}
	if har.Log.Version != "1.2" || entry.Time <= 0 || sum-entry.Time > 0.01 || entry.Time-sum > 0.01 || len(entry.Request) != 9 || len(entry.Response) != 9 {
		t.Errorf("not HAR 1.2: %+v", har)
	}
	a.Fails("network_log", Args{"har": filepath.Join(path, "nowhere", "x.har"), "clear": true}, "writing")
	a.Request("/api")
}

func TestKeyboardEventsAreRecordedWithoutSecrets(t *testing.T) {
	a := SharedPhone(t)
	site := ServePages(t, map[string]string{
		"/":      `<input id="name" style="font-size: 16px"><iframe src="OTHER/inner"></iframe>`,
		"/inner": `<input id="pin" type="password">`,
	})
	a.Open(site+"/").Call("keyboard_events", Args{"action": "start"}).Has(`"total":0`)
	a.Call("keyboard_show", Args{"selector": "#name"})
	a.Call("fill", Args{"selector": "#name", "value": "Ann"})
	a.Call("keyboard_hide", nil)
	first := a.Call("keyboard_events", Args{"action": "read"}).
		Has(`"type":"focusin","target":"#name"`, `"type":"resize","target":"visualViewport"`, `"value":"Ann"`, `"innerHeight":`)
	total := Decode[struct{ Total int }](first).Total

	a.Call("reload", nil)
	a.Call("fill", Args{"selector": "iframe >>> #pin", "value": "hunter2"})
	a.JS(`document.querySelector("input").type = "password";
		document.querySelector("input").dispatchEvent(new KeyboardEvent("keydown", {key: "Ж", code: "KeyZ"}))`)
	a.Call("keyboard_events", Args{"action": "stop", "since": total, "clear": true}).
		Has(`"target":"#pin"`, `"secret":true`, `"type":"keydown"`, "/inner").Lacks("Ann", "hunter2", "Ж", "KeyZ")
	a.Call("fill", Args{"selector": "#name", "value": "unheard"})
	a.Call("keyboard_events", Args{"action": "read"}).Has(`"total":0`, "Nothing is being recorded")

	a.Call("keyboard_events", Args{"action": "start"})
	a.JS(`for (let i = 0; i < 2100; i++) document.body.dispatchEvent(new Event("input"))`)
	a.Call("keyboard_events", Args{"action": "stop"}).Has(`"total":2100`, "first 100 events were dropped", "read on with since").Lacks("truncated")
}
