package record

import (
	"encoding/base64"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	. "github.com/iossafari/ios-safari/internal/testkit/e2e"
)

const tallControls = `<style>input, button, a { display: block; width: 300px; height: 50px; margin: 0; font-size: 16px } body { margin: 0 }</style>`

// talkativeLogin repeats its password and its tokens wherever it can, some before anything shows them to be secrets.
const talkativeLogin = tallControls + `<form onsubmit="signIn(); return false">
	<input id=u aria-label=Name autocapitalize=none autocorrect=off>
	<input id=p type=password aria-label=Kennwort oninput="console.log('holds', this.value)">
	<button>Sign in</button></form><p id=o></p><script>
	const session = 'SESSION' + 'hdr123';
	console.log('restored', session);
	async function signIn() {
		console.log('login', JSON.stringify({ p: p.value }));
		await fetch('/api', { method: 'POST', headers: { 'X-Session-Id': session }, body: new URLSearchParams({ log: u.value, k: p.value }) });
		await fetch('/api?b=' + btoa(u.value + ':' + p.value));
		await (await fetch('/api?access_token=URL' + 'token123')).text();
		o.textContent = 'Welcome';
		setTimeout(() => form);
	}</script>`

const quotedPassword = `Zq7"x&y z/`

var loginSecrets = []string{"Zq7", "SESSIONhdr123", "URLtoken123", "PAGEtoken456", base64.StdEncoding.EncodeToString([]byte("form:Zq7\""))[:11]}

func harOf(a *Agent, withSecrets bool) Answer {
	path := filepath.Join(a.T.TempDir(), "log.har")
	a.Call("network_log", Args{"har": path, "bodies": true, "secrets": withSecrets})
	return FileText(a.T.(*testing.T), path)
}

func TestNoOutputHasWhatALoginRepeats(t *testing.T) {
	site := ServePages(t, map[string]string{"/{$}": talkativeLogin, "/api": "ok"})
	a := OwnPhone(t)
	trace := startRecording(a, "trace.html")
	a.Call("open_url", Args{"url": site + "/?token=PAGEtoken456"}).Has("?token=***")
	a.Call("fill", Args{"selector": "#u", "value": "form"})
	a.TypeIn("#p", quotedPassword+"x")
	a.Call("press", Args{"key": "backspace"})
	a.Call("press", Args{"key": "return"}).Lacks(loginSecrets...)
	a.Call("wait", Args{"text": "Welcome"})
	stopRecording(a)
	tracedData(t, trace).Has("POST " + site + "/api").Lacks(loginSecrets...)
	a.Call("console_messages", nil).Has("holds ***", "restored ***", "variable: form").Lacks(loginSecrets...).Lacks("holds Z")
	a.Call("network_log", nil).Lacks(loginSecrets...)
	harOf(a, false).Has("log=form").Lacks(loginSecrets...)
	harOf(a, true).Has(loginSecrets...)
}

func TestWhatAPersonTypesIsMaskedAndAWordIsNot_Slow(t *testing.T) {
	OnlyOnSim(t)
	a := OwnPhone(t).Open(ServePages(t, map[string]string{"/{$}": talkativeLogin, "/api": "ok"}))
	v := NewShell(t, a.Name).Watch()
	v.Says("#phase", "running")
	trace := startRecording(a, "trace.html")
	v.Tap(150, 44+25)
	v.Type("form")
	v.Press("Tab")
	v.Type("Zq7xyzw")
	v.Press("Backspace")
	v.Press("Enter")
	Eventually(t, func() bool { return a.JS("o.textContent").Text == `"Welcome"` })
	a.Call("console_messages", nil).Has("variable: form", `{\"p\":\"${PASSWORD}\"}`).Lacks("Zq")
	stopRecording(a)
	for _, kept := range []Answer{tracedData(t, trace), harOf(a, false), a.Call("network_log", nil)} {
		kept.Has("/api").Lacks("Zq7", base64.StdEncoding.EncodeToString([]byte("form:Zq7x")))
	}
}

func TestStepsWithSecretsAndAWrongPasswordReplay_Slow(t *testing.T) {
	OnlyOnSim(t)
	const password = "Zq7&x y"
	var loads atomic.Int32
	mux := http.NewServeMux()
	mux.HandleFunc("/{$}", func(w http.ResponseWriter, r *http.Request) {
		loads.Add(1)
		page := `<form><input name=user aria-label=User autocapitalize=none autocorrect=off><input name=k type=password aria-label=Password>
			<button>Sign in</button></form>`
		if r.FormValue("user") == "admin" && r.FormValue("k") == password {
			page = `<a href="#" onclick="this.textContent = 'All users'">admin users</a>`
		}
		HTMLPage(tallControls+page)(w, r)
	})
	site := Serve(t, mux)
	a := OwnPhone(t).Open(site)
	sh := NewShell(t, a.Name)
	v := sh.Watch()
	v.Says("#phase", "running")
	byHand := startRecording(a, "by-hand.yaml")
	for i, attempt := range []string{"wrong-one", password} {
		v.Tap(150, 44+25)
		v.Type("admin")
		v.Press("Tab")
		v.Type(attempt)
		v.Press("Enter")
		Eventually(t, func() bool { return int(loads.Load()) == i+2 })
		a.Call("snapshot", nil)
	}
	a.Tap("text=admin users")
	a.Call("wait", Args{"text": "All users"})
	stopRecording(a).Has(`"variables":["TYPED_USER","PASSWORD"]`)
	FileText(t, byHand).Has("text=admin users", "${WRONG_PASSWORD:-000000000}").Lacks("Zq7", "wrong-one")

	// This one starts on an address that has the password.
	afterwards := startRecording(a, "afterwards.yaml")
	a.Call("wait", Args{"text": "users"})
	a.Call("open_url", Args{"url": site + "/?access_token=URLtoken123"})
	stopRecording(a).Has(`"variables":["PASSWORD","ACCESS_TOKEN"]`)
	FileText(t, afterwards).Has("k=${PASSWORD|url}", "access_token=${ACCESS_TOKEN}").Lacks("Zq7", "URLtoken123")

	sh.Env = append(sh.Env, "TYPED_USER=admin", "PASSWORD="+password, "ACCESS_TOKEN=another")
	sh.Run(0, "run", "--shared", byHand)
	sh.Run(0, "run", "--shared", afterwards)
}

func TestAFailedAssertionDoesNotQuoteItsVariable(t *testing.T) {
	sh := NewShell(t, SharedPhone(t).Show("<p>Other words").Name)
	sh.Env = append(sh.Env, `CODE=Jv4"<k>\é`)
	file := SaveFile(t, "steps.yaml", `- assert: {text: "${CODE}"}`)
	sh.Run(1, "run", "--shared", file, "--trace", "trace.html", "--junit", "junit.xml").Has("${CODE}").Lacks("Jv4")
	tracedData(t, filepath.Join(sh.Dir, "trace.html")).Has("${CODE}").Lacks("Jv4")
	FileText(t, filepath.Join(sh.Dir, "junit.xml")).Lacks("Jv4")
}

func TestNoReportHasATokenAndAnOlderBaselineStillMatches(t *testing.T) {
	site := ServePages(t, map[string]string{"/": `<title>For URLtoken123 and SESSIONhdr123</title>
		<input aria-label="Note SESSIONhdr123" style="font-size: 12px"><script>fetch('/api', { headers: { 'X-Session-Id': 'SESSIONhdr123' } })</script>`})
	out := t.TempDir()
	baseline := filepath.Join(out, "baseline.json")
	flags := []string{site + "/in/URLtoken123?access_token=URLtoken123", "--quick", "--baseline", baseline, "--out", out,
		"--junit", filepath.Join(out, "junit.xml"), "--markdown", filepath.Join(out, "summary.md"), "--save-screens", filepath.Join(out, "screens.yaml")}
	CheckCLI(t, []int{0}, append(flags, "--update-baseline")...).Has("access_token=***").Lacks(loginSecrets...)
	for _, name := range []string{"report.json", "report.html", "junit.xml", "summary.md", "baseline.json"} {
		FileText(t, filepath.Join(out, name)).Lacks("URLtoken123", "SESSIONhdr123")
	}
	FileText(t, filepath.Join(out, "screens.yaml")).Has("/in/${SECRET}?access_token=${ACCESS_TOKEN}")
	older := FileText(t, baseline).Has(`"/in/***"`, "Note ***").Text
	older = strings.NewReplacer("/in/***", "/in/URLtoken123", "Note ***", "Note SESSIONhdr123").Replace(older)
	if err := os.WriteFile(baseline, []byte(older), 0o600); err != nil {
		t.Fatal(err)
	}
	CheckCLI(t, []int{0}, flags...)
}
