package rules

// A pinned header or toolbar, or whatever bar tops a page that does not scroll, leaves by the top of the screen. It may
// be in a frame.
//
// Level: warning; note for site navigation over a form.
//
// Fix: Follow the viewport, or set the bar's `top` to `visualViewport.offsetTop` on its events.
//
// Silent for: a header in the flow, one that hides on scroll by design, one behind a modal.
var _ = define(Rule{
	ID: "top-bar-lost", Topic: Keyboard, Rank: 100, Placement: true,
	Title: "The top bar leaves the screen",
	Why:   "Safari pans the whole page up to show a low field, and pinned elements go with it.",
	At:    []Moment{KeyboardUp, Typed, AfterWriting, AfterDrag},
	Judge: topBarLost,
})

func topBarLost(v View) []Finding {
	if v.Moment == AfterDrag {
		if d, ok := v.drift(leavesByTop); ok {
			return v.drifted(Warning, d, d.Box, "the top bar leaves the screen")
		}
		if d, ok := v.drift(hangsBelowTop); ok {
			return v.drifted(Warning, d, d.Box, "it hangs below the top of the screen")
		}
		return nil
	}
	words := "Put the bar and the scrolling content in one fixed container, and " + followViewport +
		". Or set just the bar's top in that way." + v.Document.futile()
	var findings []Finding
	for _, bar := range v.strandedBars() {
		if v.above(bar.Rect) <= 0.5 {
			continue
		}
		// Every site loses its navigation over a form that scrolls. An app's header is expected to stay.
		level, loses := Note, ""
		if v.Field.Pinned {
			level = Warning
		}
		if bar.TaskControls {
			level, loses = Warning, ", with controls that are needed while typing"
		}
		findings = append(findings, v.finding(level, bar.Box, fix{words, v.followPatches(bar.Box)},
			"The top bar leaves the screen%s: Safari pans the page by %.0f px to show the field, and pinned elements go with it.%s",
			loses, v.pan(), v.when()))
	}
	return findings
}
