// Package chromium drives a real browser, for the tests of the pages that this program gives to a person.
package chromium

import (
	"bufio"
	"encoding/json"
	"os"
	"os/exec"
	"strings"
	"time"
)

// Test is a testing.TB, or the benchmark's stand-in for one.
type Test interface {
	Helper()
	Cleanup(func())
	Skip(...any)
	Errorf(string, ...any)
	Fatalf(string, ...any)
}

// Browser is one tab of a headless Chromium, driven over its debugging pipe.
type Browser struct {
	T       Test // a subtest may put its own here
	send    *os.File
	receive *bufio.Reader
	session string
	calls   int
	folders map[string]string // the servers of local files, by their folders
	// Complaints are the errors that pages threw or logged, a refusal by their own policy included.
	Complaints []string
}

// Start gives a browser that ends with the test.
func Start(t Test) *Browser {
	t.Helper()
	program, err := exec.LookPath("chromium")
	if err != nil && os.Getenv("CI") == "" {
		t.Skip("chromium is not installed; `make test` installs it")
	}
	must(t, err)
	commands, send, err := os.Pipe()
	must(t, err)
	receive, answers, err := os.Pipe()
	must(t, err)
	profile, err := os.MkdirTemp("", "chromium") // its helpers write there a moment after it has ended
	must(t, err)
	cmd := exec.Command(program, "--headless", "--remote-debugging-pipe", "--user-data-dir="+profile, "--disable-gpu", "--disable-quic",
		"--no-first-run", "--disable-background-networking", "--disable-component-update", "--disable-sync")
	if os.Geteuid() == 0 {
		cmd.Args = append(cmd.Args, "--no-sandbox")
	}
	cmd.ExtraFiles = []*os.File{commands, answers}
	must(t, cmd.Start())
	_, _ = commands.Close(), answers.Close()
	must(t, receive.SetReadDeadline(time.Now().Add(5*time.Minute)))
	t.Cleanup(func() {
		_ = send.Close() // which ends it
		_, _, _ = cmd.Wait(), receive.Close(), os.RemoveAll(profile)
	})
	b := &Browser{T: t, send: send, receive: bufio.NewReader(receive), folders: map[string]string{}}
	var tab struct{ TargetID, SessionID string }
	b.Call("Target.createTarget", map[string]any{"url": "about:blank"}, &tab)
	b.Call("Target.attachToTarget", map[string]any{"targetId": tab.TargetID, "flatten": true}, &tab)
	b.session = tab.SessionID
	b.Call("Runtime.enable", nil, nil)
	b.Call("Log.enable", nil, nil)
	return b
}

// Call sends a command of the DevTools protocol, and decodes its result unless that is nil.
func (b *Browser) Call(method string, params map[string]any, result any) {
	b.T.Helper()
	b.calls++
	command := map[string]any{"id": b.calls, "method": method, "params": params}
	if b.session != "" {
		command["sessionId"] = b.session
	}
	text, err := json.Marshal(command)
	must(b.T, err)
	_, err = b.send.Write(append(text, 0))
	must(b.T, err)
	for {
		text, err := b.receive.ReadBytes(0)
		must(b.T, err)
		var message struct {
			ID                    int
			Method                string
			Params, Result, Error json.RawMessage
		}
		must(b.T, json.Unmarshal(text[:len(text)-1], &message))
		switch {
		case message.Method == "Runtime.exceptionThrown", message.Method == "Log.entryAdded":
			b.Complaints = append(b.Complaints, string(message.Params))
		case message.ID != b.calls:
		case message.Error != nil:
			b.T.Fatalf("%s: %s", method, message.Error)
		case result != nil:
			must(b.T, json.Unmarshal(message.Result, result))
			return
		default:
			return
		}
	}
}

// Open loads an address in a window of that width.
func (b *Browser) Open(address string, width int) {
	b.T.Helper()
	metrics := map[string]any{"width": width, "height": 700, "deviceScaleFactor": 1, "mobile": false}
	b.Call("Emulation.setDeviceMetricsOverride", metrics, nil)
	b.Call("Page.navigate", map[string]any{"url": "about:blank"}, nil)
	b.Call("Page.navigate", map[string]any{"url": b.served(address)}, nil)
	b.Value(`new Promise((done) => document.readyState === 'complete' ? done() : addEventListener('pageshow', done))`)
}

// Value gives an expression as JSON, once the page has drawn. In it $ finds an element, and $$ all those that show.
func (b *Browser) Value(expression string) string {
	b.T.Helper()
	var answer struct {
		Result           struct{ Value json.RawMessage }
		ExceptionDetails json.RawMessage
	}
	b.Call("Runtime.evaluate", map[string]any{
		"awaitPromise": true, "returnByValue": true,
		"expression": `(async ($, $$) => { await new Promise((drawn) => requestAnimationFrame(() => setTimeout(drawn)));
			return ` + expression + ` })(
			(s) => document.querySelector(s), (s) => [...document.querySelectorAll(s)].filter((e) => e.checkVisibility()))`,
	}, &answer)
	if answer.ExceptionDetails != nil {
		b.T.Fatalf("%s: %s", expression, answer.ExceptionDetails)
	}
	return string(answer.Result.Value)
}

// Expect requires the Value of an expression.
func (b *Browser) Expect(expression, want string) {
	b.T.Helper()
	if got := b.Value(expression); got != want {
		b.T.Errorf("%s is %s, want %s", expression, got, want)
	}
}

// Click presses the mouse on the first element that shows.
func (b *Browser) Click(selector string) {
	b.T.Helper()
	var at struct{ X, Y float64 }
	place := b.Value("((e) => { e.scrollIntoView({block: 'center'}); const r = e.getBoundingClientRect(); " +
		"return {x: r.x + 8, y: r.y + 8} })($$(`" + selector + "`)[0])")
	must(b.T, json.Unmarshal([]byte(place), &at))
	b.Mouse("mousePressed", at.X, at.Y)
	b.Mouse("mouseReleased", at.X, at.Y)
}

// Choose picks an option of a select, by its name.
func (b *Browser) Choose(name, label string) {
	b.T.Helper()
	b.Value("((s) => { [...s.options].find((o) => o.text === `" + label + "`).selected = true; " +
		"s.dispatchEvent(new Event('change', {bubbles: true})) })($('select[name=" + name + "]'))")
}

// Await waits until an expression is true. If it never is, the failure has the page's text.
func (b *Browser) Await(expression string) {
	b.T.Helper()
	for end := time.Now().Add(time.Minute); b.Value("!!("+expression+")") != "true"; time.Sleep(30 * time.Millisecond) {
		if time.Now().After(end) {
			b.T.Fatalf("%s did not come true within a minute, on a page that says %s", expression, b.Value("document.body.innerText"))
		}
	}
}

// Mouse sends one event, such as mousePressed, at a point of the window.
func (b *Browser) Mouse(kind string, x, y float64) {
	b.T.Helper()
	b.Call("Input.dispatchMouseEvent", map[string]any{"type": kind, "x": x, "y": y, "button": "left", "buttons": 1, "clickCount": 1}, nil)
}

// Type presses the key of each character.
func (b *Browser) Type(text string) {
	b.T.Helper()
	for character := range strings.SplitSeq(text, "") {
		b.key(map[string]any{"key": character, "text": character})
	}
}

var keyCodes = map[string]int{
	"Backspace": 8, "Tab": 9, "Enter": 13, "Escape": 27, "PageDown": 34, "End": 35, "Home": 36,
	"ArrowLeft": 37, "ArrowUp": 38, "ArrowRight": 39, "ArrowDown": 40, "Delete": 46,
}

// Press presses keys that have names, such as Tab or Ctrl+a.
func (b *Browser) Press(names ...string) {
	b.T.Helper()
	for _, name := range names {
		modifiers := 0
		if held, key, found := strings.Cut(name, "+"); found {
			name, modifiers = key, map[string]int{"Ctrl": 2, "Shift": 8}[held]
		}
		text := map[string]string{"Enter": "\r"}[name]
		b.key(map[string]any{"key": name, "code": name, "windowsVirtualKeyCode": keyCodes[name], "text": text, "modifiers": modifiers})
	}
}

func (b *Browser) key(event map[string]any) {
	b.T.Helper()
	for _, event["type"] = range []string{"keyDown", "keyUp"} {
		b.Call("Input.dispatchKeyEvent", event, nil)
	}
}

func must(t Test, err error) {
	t.Helper()
	if err != nil {
		t.Fatalf("%v", err)
	}
}
