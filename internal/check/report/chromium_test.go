package report

import (
	"bufio"
	"encoding/json"
	"os"
	"os/exec"
	"testing"
	"time"
)

// A browser is one tab of a headless Chromium, driven over its debugging pipe.
type browser struct {
	t       *testing.T
	send    *os.File
	receive *bufio.Reader
	session string
	calls   int
	// complaints are the errors that pages threw or logged, a refusal by their own policy included.
	complaints []string
}

func startBrowser(t *testing.T) *browser {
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
	b := &browser{t: t, send: send, receive: bufio.NewReader(receive)}
	var tab struct{ TargetID, SessionID string }
	b.call("Target.createTarget", map[string]any{"url": "about:blank"}, &tab)
	b.call("Target.attachToTarget", map[string]any{"targetId": tab.TargetID, "flatten": true}, &tab)
	b.session = tab.SessionID
	b.call("Runtime.enable", nil, nil)
	b.call("Log.enable", nil, nil)
	return b
}

func (b *browser) call(method string, params map[string]any, result any) {
	b.t.Helper()
	b.calls++
	command := map[string]any{"id": b.calls, "method": method, "params": params}
	if b.session != "" {
		command["sessionId"] = b.session
	}
	text, err := json.Marshal(command)
	must(b.t, err)
	_, err = b.send.Write(append(text, 0))
	must(b.t, err)
	for {
		text, err := b.receive.ReadBytes(0)
		must(b.t, err)
		var message struct {
			ID                    int
			Method                string
			Params, Result, Error json.RawMessage
		}
		must(b.t, json.Unmarshal(text[:len(text)-1], &message))
		switch {
		case message.Method == "Runtime.exceptionThrown", message.Method == "Log.entryAdded":
			b.complaints = append(b.complaints, string(message.Params))
		case message.ID != b.calls:
		case message.Error != nil:
			b.t.Fatalf("%s: %s", method, message.Error)
		case result != nil:
			must(b.t, json.Unmarshal(message.Result, result))
			return
		default:
			return
		}
	}
}

func (b *browser) open(address string, width int) {
	b.t.Helper()
	b.call("Emulation.setDeviceMetricsOverride", map[string]any{"width": width, "height": 700, "deviceScaleFactor": 1, "mobile": false}, nil)
	b.call("Page.navigate", map[string]any{"url": "about:blank"}, nil)
	b.call("Page.navigate", map[string]any{"url": address}, nil)
	b.value(`new Promise((done) => document.readyState === 'complete' ? done() : addEventListener('pageshow', done))`)
}

// value gives an expression as JSON, once the page has drawn.
func (b *browser) value(expression string) string {
	b.t.Helper()
	var answer struct {
		Result           struct{ Value json.RawMessage }
		ExceptionDetails json.RawMessage
	}
	b.call("Runtime.evaluate", map[string]any{
		"awaitPromise": true, "returnByValue": true,
		"expression": `(async ($, $$) => { await new Promise((drawn) => requestAnimationFrame(() => setTimeout(drawn))); return ` + expression + ` })(
			(s) => document.querySelector(s), (s) => [...document.querySelectorAll(s)].filter((e) => e.checkVisibility()))`,
	}, &answer)
	if answer.ExceptionDetails != nil {
		b.t.Fatalf("%s: %s", expression, answer.ExceptionDetails)
	}
	return string(answer.Result.Value)
}

func (b *browser) expect(expression, want string) {
	b.t.Helper()
	if got := b.value(expression); got != want {
		b.t.Errorf("%s is %s, want %s", expression, got, want)
	}
}

// click presses the mouse on the first element that shows.
func (b *browser) click(selector string) {
	b.t.Helper()
	var at struct{ X, Y float64 }
	place := b.value("((e) => { e.scrollIntoView({block: 'center'}); const r = e.getBoundingClientRect(); return {x: r.x + 8, y: r.y + 8} })($$(`" + selector + "`)[0])")
	must(b.t, json.Unmarshal([]byte(place), &at))
	for _, kind := range []string{"mousePressed", "mouseReleased"} {
		b.call("Input.dispatchMouseEvent", map[string]any{"type": kind, "x": at.X, "y": at.Y, "button": "left", "clickCount": 1}, nil)
	}
}

func (b *browser) choose(name, label string) {
	b.t.Helper()
	b.value("((s) => { [...s.options].find((o) => o.text === `" + label + "`).selected = true; s.dispatchEvent(new Event('change', {bubbles: true})) })($('select[name=" + name + "]'))")
}
