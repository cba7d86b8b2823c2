package report

import (
	"encoding/xml"
	"image"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/iossafari/ios-safari/internal/check"
	"github.com/iossafari/ios-safari/keyboard"
)

const hostile = "x\x1b]0;title\a\u009b2J\u202e\r</textarea><script>]]>"

// hostileRun has a page's text in every place that a page can reach.
func hostileRun() check.Run {
	page := check.Page{
		URL: hostile, LoadedURL: "/" + hostile[1:], Error: hostile,
		Unchecked: []check.Omission{{Element: hostile, Reason: hostile}}, Skipped: []check.Omission{{Element: hostile, Reason: hostile}},
	}
	for _, selector := range []string{"a" + hostile, "b" + hostile} {
		page.Add(check.Result{
			Field:    check.Field{Selector: selector, Label: hostile},
			Findings: []keyboard.Finding{{Rule: "action-covered", Level: keyboard.Error, Element: hostile, Message: hostile, Fix: "Mend it."}},
		})
	}
	var run check.Run
	run.Add(page)
	return run
}

func TestAPagesTextStaysText(t *testing.T) {
	var text strings.Builder
	if err := Text(&text, hostileRun(), Terminal{Width: 40}); err != nil || strings.ContainsAny(text.String(), "\x1b\a\u009b\u202e\r") {
		t.Errorf("the terminal got %q, %v", text.String(), err)
	}

	html, err := render(hostileRun(), [][]screens{make([]screens, 2)})
	if err != nil || strings.Contains(string(html), "<script") || strings.Count(string(html), "Mend it.") != 1 {
		t.Errorf("the HTML is %s, %v", html, err)
	}

	path := filepath.Join(t.TempDir(), "junit.xml")
	if err := WriteJUnit(path, hostileRun(), keyboard.Warning); err != nil {
		t.Fatal(err)
	}
	var suites junitSuites
	written, _ := os.ReadFile(path)
	if err := xml.Unmarshal(written, &suites); err != nil || suites.junitCounts != (junitCounts{5, 2, 2, 1}) {
		t.Errorf("JUnit counts %+v, %v", suites.junitCounts, err)
	}
	if got := slug("../../" + hostile); strings.ContainsAny(got, "./\x1b") {
		t.Errorf("a file would be named %q", got)
	}
}

func TestOutlinesFollowTheZoomAndStayOnThePicture(t *testing.T) {
	screen := image.NewRGBA(image.Rect(0, 0, 375, 812))
	zoomed := keyboard.Mapping{Origin: keyboard.Point{Y: 44}, Scale: 1.25}
	findings := []keyboard.Finding{
		{Rule: "input-zoom", Level: keyboard.Error, Rect: keyboard.Rect{X: 80, Y: 160, Width: 80, Height: 40}},
		{Rule: "top-bar-lost", Level: keyboard.Warning, Rect: keyboard.Rect{Y: -269, Width: 375, Height: 50}},
		{Rule: "popup-covered", Level: keyboard.Note, Rect: keyboard.Rect{X: 290, Y: 1e6, Width: 1e6, Height: 1e6}},
	}
	if err := Outline(screen, 375, zoomed, keyboard.Rect{Width: 300, Height: 293}, findings); err != nil {
		t.Fatal(err)
	}
	for at, level := range map[image.Point]keyboard.Level{{199, 293}: keyboard.Error, {1, 45}: keyboard.Warning, {373, 409}: keyboard.Note} {
		if got := screen.RGBAAt(at.X, at.Y); got != levelColour(level) {
			t.Errorf("%v is %v, want the colour of a %s", at, got, level)
		}
	}
}
