package rules

import (
	"slices"
	"strings"
	"testing"

	"github.com/evanw/esbuild/pkg/api"
)

func TestAPatchMustLeaveItsTargetWholeAndUsable(t *testing.T) {
	timeline := func(change func(*stage)) Timeline {
		s := newStage(1, 20)
		s.popup(dropdown, 64, 4)
		s.Up.Popups[0].Lasting = "#list"
		change(s)
		return Timeline{Steps: []Step{{Moment: BeforeTap, Scene: s.Before}, {Moment: KeyboardUp, Scene: s.Up}}}
	}
	original := timeline(func(*stage) {})
	keeps := func(after Timeline) bool {
		return after.Keeps(original, Finding{Rule: "popup-covered", Element: "#list"}, Patch{Target: "#list"})
	}
	if !keeps(original) {
		t.Error("a list that is whole does not pass")
	}
	for name, spoil := range map[string]func(*stage){
		"hidden":         func(s *stage) { s.Up.Popups = nil },
		"squeezed":       func(s *stage) { s.Up.Popups[0].Rect.Height = 8 },
		"narrowed":       func(s *stage) { s.Up.Popups[0].Rect.Width = 100 },
		"off the side":   func(s *stage) { s.Up.Popups[0].Rect.X = 238 },
		"off the top":    func(s *stage) { s.Up.Popups[0].Rect.Y, s.Up.Popups[0].Rect.Height = -183, 407 },
		"with no typing": func(s *stage) { s.Up.Focus = FocusBlurred },
	} {
		if keeps(timeline(spoil)) {
			t.Errorf("a list that is %s passes", name)
		}
	}
}

func TestAPatchIsNotBlamedForAListThatWasOutOfSightAlready(t *testing.T) {
	listAt := func(y float64) Timeline {
		s := newStage(1, 20)
		s.popup(dropdown, y, 4)
		return Timeline{Steps: []Step{{Moment: BeforeTap, Scene: s.Before}, {Moment: KeyboardUp, Scene: s.Up}}}
	}
	shown, covered := listAt(64), listAt(500)
	bar := Finding{Rule: "top-bar-lost", Element: "#bar"}
	if !covered.Keeps(covered, bar, Patch{Target: "#app"}) {
		t.Error("a bar's patch is refused for a list that it did not move")
	}
	if covered.Keeps(shown, bar, Patch{Target: "#app"}) {
		t.Error("a bar's patch may put a list out of sight")
	}
	if covered.Keeps(covered, Finding{Rule: "popup-covered", Element: "#list"}, Patch{Target: "#app"}) {
		t.Error("a list's own patch may leave it out of sight")
	}
}

func TestAllCandidatesTogetherParseAndShareOneScript(t *testing.T) {
	all := []Patch{{Attributes: map[string]string{"title": `</script>"`}, Target: `[name="'"]`}}
	for _, page := range savedPages(t) {
		for _, timeline := range page.Timelines {
			for _, found := range timeline.Findings() {
				all = slices.Concat(all, found.Candidates)
			}
		}
	}
	files := Files(all...)
	for loader, text := range map[api.Loader]string{api.LoaderCSS: files.CSS, api.LoaderJS: files.Script} {
		if parsed := api.Transform(text, api.TransformOptions{Loader: loader}); text == "" || len(parsed.Errors)+len(parsed.Warnings) > 0 {
			t.Errorf("%+v %+v in:\n%s", parsed.Errors, parsed.Warnings, text)
		}
	}
	if strings.Count(files.Script, followScript) != 1 || strings.Contains(files.Script, "</script") {
		t.Errorf("the script is:\n%s", files.Script)
	}
}

func TestAJoinOfJoinsHasEachRuleOnce(t *testing.T) {
	font, dock := styled(Box{Lasting: "#a"}, "font-size: 16px")[0], withKeyboard(Box{Lasting: "#b"}, "top: 0")[0]
	both := Join(font, dock)
	if again := Join(font, both, dock); again.Key() != both.Key() || !again.changes("#a") || !again.changes("#b") || again.changes("#") {
		t.Errorf("got %+v, want %+v", again, both)
	}
}
