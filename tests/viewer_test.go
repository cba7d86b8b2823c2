package tests

import (
	"bufio"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/iossafari/ios-safari/internal/page/axe"
	"github.com/iossafari/ios-safari/internal/testkit/chromium"
)

// startView gives the first line that `view` prints.
func (s shell) startView(flags ...string) (address string, process *os.Process) {
	s.t.Helper()
	cmd := s.command(append([]string{"view"}, flags...)...)
	out, err := cmd.StdoutPipe()
	if err == nil {
		err = cmd.Start()
	}
	if err != nil {
		s.t.Fatal(err)
	}
	s.t.Cleanup(func() { _, _ = cmd.Process.Signal(os.Interrupt), cmd.Wait() })
	address, err = bufio.NewReader(out).ReadString('\n')
	if err != nil {
		s.t.Fatal(err)
	}
	return strings.TrimSpace(address), cmd.Process
}

// A viewer is a person with the live view open in Chromium.
type viewer struct {
	*chromium.Browser
	t      testing.TB
	server *os.Process
}

func (s shell) watch() viewer {
	t := s.t
	address, server := s.startView("--no-open")
	v := viewer{chromium.Start(t), t, server}
	v.Open(address, 1280)
	t.Cleanup(func() {
		for _, complaint := range v.Complaints {
			// A test may end the server, and reads the canvas.
			if !strings.Contains(complaint, "WebSocket connection") && !strings.Contains(complaint, "getImageData") {
				t.Errorf("the browser complained: %s", complaint)
			}
		}
	})
	return v
}

// says waits for words in an element.
func (v viewer) says(selector string, phrases ...string) {
	v.t.Helper()
	for _, phrase := range phrases {
		v.Await(fmt.Sprintf("$$(%q).some((e) => e.innerText.includes(%q))", selector, phrase))
	}
}

// shows waits for a colour, such as 0,255,0, at a point of the phone's screen.
func (v viewer) shows(x, y int, colour string) {
	v.t.Helper()
	v.Await(fmt.Sprintf("[%s].every((want, i) => Math.abs(want - $('#patches').getContext('2d').getImageData(%d, %d, 1, 1).data[i]) < 12)", colour, x, y))
}

// over is where a point of the phone's screen is in the window.
func (v viewer) over(x, y float64) (float64, float64) {
	v.t.Helper()
	v.Await("$('#veil').hidden && $('#patches').height !== 150")
	at := decode[[2]float64](answer{t: v.t, text: v.Value(fmt.Sprintf(
		"((c, r) => [r.x + %g * r.width / c.width, r.y + %g * r.height / c.height])($('#patches'), $('#patches').getBoundingClientRect())", x, y))})
	return at[0], at[1]
}

func (v viewer) tap(x, y float64) {
	v.t.Helper()
	x, y = v.over(x, y)
	v.Mouse("mousePressed", x, y)
	v.Mouse("mouseReleased", x, y)
}

// looksRight holds the page to axe, and to its window's width, in light and dark on a laptop and on a phone.
// With IOS_SAFARI_SHOTS it leaves a picture of each in that folder.
func looksRight(t *testing.T, b *chromium.Browser, name string) {
	t.Helper()
	source, err := axe.Pinned(t.Context(), filepath.Join(stateDir, "cache"), t.TempDir(), func(string) {})
	if err != nil {
		t.Fatal(err)
	}
	if b.Value("typeof axe") == `"undefined"` {
		b.Call("Runtime.evaluate", args{"expression": source}, nil)
	}
	for _, look := range []struct {
		scheme        string
		width, height int
	}{{"dark", 390, 800}, {"light", 390, 800}, {"dark", 1366, 768}, {"light", 1366, 768}} {
		b.Call("Emulation.setEmulatedMedia", args{"features": []args{{"name": "prefers-color-scheme", "value": look.scheme}}}, nil)
		b.Call("Emulation.setDeviceMetricsOverride", args{"width": look.width, "height": look.height, "deviceScaleFactor": 1, "mobile": false}, nil)
		b.Expect("document.documentElement.scrollWidth <= innerWidth", "true")
		faults := b.Value("axe.run({resultTypes: ['violations']}).then((found) => found.violations.map((v) => v.id + ': ' + v.nodes.map((n) => n.target + ' ' + n.failureSummary)))")
		if faults != "[]" {
			t.Errorf("%s, %v: %s", name, look, faults)
		}
		if folder := os.Getenv("IOS_SAFARI_SHOTS"); folder != "" {
			var shot struct{ Data []byte }
			height := json.RawMessage(b.Value("document.documentElement.scrollHeight"))
			b.Call("Page.captureScreenshot", args{"captureBeyondViewport": true, "clip": args{"x": 0, "y": 0, "width": look.width, "height": height, "scale": 1}}, &shot)
			if err := os.WriteFile(filepath.Join(folder, fmt.Sprintf("%s-%s-%d.png", name, look.scheme, look.width)), shot.Data, 0o600); err != nil {
				t.Fatal(err)
			}
		}
	}
}
