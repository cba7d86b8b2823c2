package rules

// Some pinned bar that does not send the field is behind the keyboard.
//
// Level: note.
//
// Fix: None, unless the bar is needed while typing: then follow the viewport.
var _ = define(Rule{
	ID: "bar-covered", Topic: Keyboard, Rank: 160, Placement: true,
	Title: "A pinned bar is behind the keyboard",
	Why:   "The keyboard covers the bottom of the layout viewport. For a tab bar or a consent bar that is usually fine.",
	At:    []Moment{KeyboardUp, Typed, AfterDrag},
	Judge: barCovered,
})

func barCovered(v View) []Finding {
	if v.Moment == AfterDrag {
		if d, ok := v.drift(goesBehindKeyboard); ok {
			return v.drifted(Note, d, d.Box, "it goes behind the keyboard")
		}
		return nil
	}
	words := "Nothing to mend unless the bar is needed while typing. If it is, put it in one fixed container with the " +
		"content, and " + followViewport + "." + v.Document.futile()
	var findings []Finding
	for _, bar := range v.coveredBars() {
		if bar.TypingTools {
			continue
		}
		findings = append(findings, v.finding(Note, bar.Box, fix{words: words},
			"A pinned bar is behind the keyboard: it is at %.0f to %.0f px and only the top %.0f px of the page show.",
			bar.Rect.Y, bar.Rect.Bottom(), v.Viewport.Visual.Height))
	}
	return findings
}
