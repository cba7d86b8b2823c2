package record

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/iossafari/ios-safari/internal/page/axe"
	"github.com/iossafari/ios-safari/internal/testkit/chromium"
	. "github.com/iossafari/ios-safari/internal/testkit/e2e"
)

// looksRight holds the page to axe, and to its window's width, in light and dark on a laptop and on a phone.
// With IOS_SAFARI_SHOTS it leaves a picture of each in that folder.
func looksRight(t *testing.T, b *chromium.Browser, name string) {
	t.Helper()
	source, err := axe.Pinned(t.Context(), filepath.Join(StateDir, "cache"), t.TempDir(), func(string) {})
	if err != nil {
		t.Fatal(err)
	}
	if b.Value("typeof axe") == `"undefined"` {
		b.Call("Runtime.evaluate", Args{"expression": source}, nil)
	}
	for _, look := range []struct {
		scheme        string
		width, height int
	}{{"dark", 390, 800}, {"light", 390, 800}, {"dark", 1366, 768}, {"light", 1366, 768}} {
		b.Call("Emulation.setEmulatedMedia", Args{"features": []Args{{"name": "prefers-color-scheme", "value": look.scheme}}}, nil)
		b.Call("Emulation.setDeviceMetricsOverride", Args{"width": look.width, "height": look.height, "deviceScaleFactor": 1, "mobile": false}, nil)
		b.Expect("document.documentElement.scrollWidth <= innerWidth", "true")
		faults := b.Value("axe.run({resultTypes: ['violations']}).then((found) => found.violations.map((v) => v.id + ': ' + v.nodes.map((n) => n.target + ' ' + n.failureSummary)))")
		if faults != "[]" {
			t.Errorf("%s, %v: %s", name, look, faults)
		}
		if folder := os.Getenv("IOS_SAFARI_SHOTS"); folder != "" {
			var shot struct{ Data []byte }
			height := json.RawMessage(b.Value("document.documentElement.scrollHeight"))
			b.Call("Page.captureScreenshot", Args{"captureBeyondViewport": true, "clip": Args{"x": 0, "y": 0, "width": look.width, "height": height, "scale": 1}}, &shot)
			if err := os.WriteFile(filepath.Join(folder, fmt.Sprintf("%s-%s-%d.png", name, look.scheme, look.width)), shot.Data, 0o600); err != nil {
				t.Fatal(err)
			}
		}
	}
}
