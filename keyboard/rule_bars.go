package keyboard

import (
	"math"
	"slices"
)

// A distance that a user sees as a gap, or as two things that do not belong together.
const noticeable = 24

// isBar tells a strip across the screen from a backdrop, a side panel or a floating button.
func (s Scene) isBar(r Rect) bool {
	layout := s.Viewport.Layout
	return r.Width >= layout.Width/2 && r.Height >= noticeable/2 && r.Height <= layout.Height/2
}

// strandedBars are the bars that the user could see and touch, and that the keyboard has put out of view. A bar
// that the page moved itself hides by design.
func (o Observation) strandedBars(s Scene) []Surface {
	var bars []Surface
	for _, bar := range s.Surfaces {
		before, ok := same(o.Before.Surfaces, bar.Box)
		// A sticky toolbar is no surface until it sticks, and then it sticks to an edge that the pan has taken away.
		if !ok && bar.TaskControls && bar.Pinned && s.isBar(bar.Rect) && s.above(bar.Rect) > 0.5 && s.laidOut(bar.Rect).Y >= -slack {
			bars = append(bars, bar)
		}
		covered := !before.Exposed && o.Before.shows(before.Rect)
		if !ok || covered || bar.HoldsField || !s.isBar(before.Rect) || !o.Before.offers(before.Box) {
			continue
		}
		if !s.shows(bar.Rect) && math.Abs(o.pinnedAt(s, bar.Rect, before.Rect).Y-o.Before.laidOut(before.Rect).Y) <= slack {
			bars = append(bars, bar)
		}
	}
	return bars
}

// topBarLost: Safari's pan has carried a header off the screen.
func topBarLost(o Observation, s Scene) []Finding {
	var findings []Finding
	for _, bar := range o.strandedBars(s) {
		if s.above(bar.Rect) <= 0.5 {
			continue
		}
		// Every site loses its navigation over a form that scrolls. An app's header is expected to stay.
		level, loses := Note, ""
		if s.Field.Pinned {
			level = Warning
		}
		if bar.TaskControls {
			level, loses = Warning, ", with controls that are needed while typing"
		}
		findings = append(findings, finding(level, bar.Box,
			"Put the bar and the scrolling content in one fixed container, and "+followViewport+
				". Or set just the bar's top in that way."+o.Document.futile(),
			"The top bar leaves the screen%s: Safari pans the page by %.0f px to show the field, and pinned elements go with it.",
			loses, s.pan()))
	}
	return findings
}

// coveredActions are the pinned controls for sending the field that the keyboard has covered.
func (o Observation) coveredActions(s Scene) []Button {
	var covered []Button
	for _, action := range s.Actions {
		if !action.Pinned || s.below(action.Rect) <= 0.5 {
			continue
		}
		if action.InFlow && o.reachable(s, action.Box, action.Rect) {
			continue
		}
		// One that was not there before came with the focus or the text, and is surely meant to be seen.
		if before, ok := same(o.Before.Actions, action.Box); !ok || o.Before.offers(before.Box) {
			covered = append(covered, action)
		}
	}
	return covered
}

// actionCovered: the button that finishes the job is behind the keyboard.
func actionCovered(o Observation, s Scene) []Finding {
	var findings []Finding
	for _, action := range o.coveredActions(s) {
		level, way := Warning, ""
		if !o.reachable(s, action.Box, action.Rect) && !o.Field.returnSubmits() {
			level, way = Error, " Dragging does not bring it into view and the return key does not submit."
		}
		findings = append(findings, finding(level, action.Box,
			"Put the button in the flow of the form, after the last field. Or put it in one fixed container with the form, and "+
				followViewport+"."+o.Document.futile(),
			"The %s is behind the keyboard: it is pinned at %.0f to %.0f px and only the top %.0f px of the page show.%s",
			action.words(), action.Rect.Y, action.Rect.Bottom(), s.Viewport.Visual.Height, way))
	}
	return findings
}

// barCovered: some other bar is behind the keyboard, which is often what its author wants.
func barCovered(o Observation, s Scene) []Finding {
	actions := o.coveredActions(s)
	var findings []Finding
	for _, bar := range o.strandedBars(s) {
		reported := slices.ContainsFunc(actions, func(a Button) bool { return bar.Rect.Contains(a.Rect.Center()) })
		if reported || s.below(bar.Rect) <= 0.5 {
			continue
		}
		findings = append(findings, finding(Note, bar.Box,
			"Nothing to mend unless the bar is needed while typing. If it is, put it in one fixed container with the content, and "+followViewport+"."+o.Document.futile(),
			"A pinned bar is behind the keyboard: it is at %.0f to %.0f px and only the top %.0f px of the page show.",
			bar.Rect.Y, bar.Rect.Bottom(), s.Viewport.Visual.Height))
	}
	return findings
}
