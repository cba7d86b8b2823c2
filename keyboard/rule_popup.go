package keyboard

import (
	"math"
	"slices"
)

// popupMisplaced: the list of options is not at its field.
func popupMisplaced(o Observation, s Scene) []Finding {
	var findings []Finding
	for _, popup := range s.Popups {
		if where := o.misplacement(s, popup); where != "" {
			findings = append(findings, finding(Error, popup.Box,
				"Position the popup absolutely, at the field's rectangle plus scrollY. If it must be fixed, add "+
					"visualViewport.offsetTop to its top, and place it again on visualViewport's resize and scroll events.",
				"The popup %s.%s", where, s.panExplains(popup)))
		}
	}
	return findings
}

// misplacement says what is wrong with where popup is, or nothing.
func (o Observation) misplacement(s Scene, popup Popup) string {
	if !popup.Overlay || s.Focus != FocusHeld || o.Field.Proxy || s.isSheet(popup.Rect) {
		return ""
	}
	caret, frame := s.Field.Caret, s.Field.Frame
	if over := popup.Rect.Intersect(caret); over.Height > caret.Height/2 && over.Width > caret.Width/2 {
		return "lies on top of the line being typed"
	}
	// Without ARIA, only lining up with the field shows that the two belong together.
	if !popup.Linked && math.Abs(popup.Rect.X-frame.X) > noticeable && math.Abs(popup.Rect.X-s.Field.Rect.X) > noticeable {
		return ""
	}
	gap := distance(frame, popup.Rect)
	if gap > noticeable && o.keyboardMadeGap(s, popup) {
		if popup.Rect.Y < frame.Y {
			return "ends " + pixels(gap) + " above its field"
		}
		return "starts " + pixels(gap) + " below its field"
	}
	if earlier, ok := same(o.Up.Popups, popup.Box); ok && !o.Field.multiline() {
		if drift := gap - distance(o.Up.Field.Frame, earlier.Rect); drift > noticeable/2 {
			return "drifted " + pixels(drift) + " away from its field during typing"
		}
	}
	return ""
}

// keyboardMadeGap reports whether the popup would be at its field, but for a distance that came with the keyboard.
// Any other gap is the page's design, and is there on a desktop too.
func (o Observation) keyboardMadeGap(s Scene, popup Popup) bool {
	was, now := o.Before.Field.Rect, s.Field.Rect
	scrolled := s.Viewport.Visual.PageTop
	for _, by := range []float64{s.pan(), was.Y - now.Y, o.Before.laidOut(was).Y - s.laidOut(now).Y, s.Viewport.KeyboardHeight(), scrolled} {
		if math.Abs(by) > noticeable/2 && (s.fitsField(popup, by) || s.fitsField(popup, -by)) {
			return true
		}
	}
	return false
}

// fitsField reports whether the popup, moved down by so much, would start under its field or end above it.
func (s Scene) fitsField(popup Popup, down float64) bool {
	moved := popup.Rect.Offset(Point{Y: down})
	return slices.ContainsFunc([]Rect{s.Field.Frame, s.Field.Rect, s.Field.Caret}, func(field Rect) bool {
		return math.Abs(moved.Y-field.Bottom()) <= noticeable || math.Abs(moved.Bottom()-field.Y) <= noticeable
	})
}

// distance is the height of the empty space between two boxes.
func distance(a, b Rect) float64 { return max(b.Y-a.Bottom(), a.Y-b.Bottom(), 0) }

// isSheet reports whether r spans the screen and rests on its bottom edge or on the keyboard.
func (s Scene) isSheet(r Rect) bool {
	layout := s.Viewport.Layout
	return r.Width >= layout.Width-slack && (math.Abs(s.laidOut(r).Bottom()-layout.Height) <= slack ||
		math.Abs(r.Bottom()-s.Viewport.Band().Bottom()) <= slack)
}

// panExplains names the cause when the popup is off by as much as Safari panned.
func (s Scene) panExplains(popup Popup) string {
	if s.pan() <= noticeable || !s.fitsField(popup, s.pan()) && !s.fitsField(popup, -s.pan()) {
		return ""
	}
	return " It is off by Safari's pan of " + pixels(s.pan()) + ", which client rectangles include and fixed positions do not."
}

// popupCovered: the user cannot get at the options.
func popupCovered(o Observation, s Scene) []Finding {
	fix := "Limit the popup to the room that shows: on visualViewport's resize and scroll events, set its max-height to " +
		"visualViewport.height minus the field's getBoundingClientRect().bottom, with overflow-y: auto."
	if over, under := s.Field.Rect.Y, s.Viewport.Band().Bottom()-s.Field.Rect.Bottom(); under < over/2 {
		fix = "Open the popup above the field, where " + pixels(over) + " show, with a max-height of the field's " +
			"getBoundingClientRect().top and overflow-y: auto."
	}
	var findings []Finding
	for _, popup := range s.Popups {
		if len(popup.Options) == 0 || o.misplacement(s, popup) != "" {
			continue
		}
		if level, what := o.coverage(s, popup); what != "" {
			findings = append(findings, finding(level, popup.Box, fix+o.Document.futile(),
				"%s: the popup is at %.0f to %.0f px and only the top %.0f px of the page show.",
				what, popup.Rect.Y, popup.Rect.Bottom(), s.Viewport.Visual.Height))
		}
	}
	return findings
}

func (o Observation) coverage(s Scene, popup Popup) (Level, string) {
	first, last := popup.Options[0], popup.Options[len(popup.Options)-1]
	if popup.Scrollable {
		last.Y = popup.Rect.Bottom() - last.Height // where the last option is once the list is scrolled to its end
	}
	shown := 0
	for _, option := range popup.Options {
		if s.shows(option) {
			shown++
		}
	}
	reachable := o.reachable(s, popup.Box, first) && o.reachable(s, popup.Box, last)
	switch {
	case s.shows(first) && s.shows(last):
		return "", ""
	case !popup.Overlay && reachable && (!popup.Pinned || !popup.Scrollable):
		return "", "" // results in the flow, which the user scrolls to like any other content
	case shown == 0:
		return Error, "No option can be seen"
	case popup.Scrollable && !s.shows(last):
		return Error, "The last options stay behind the keyboard even with the list scrolled to its end"
	case !reachable:
		return Error, "Some options are out of view and dragging does not reach them"
	case popup.Pinned:
		return Warning, "Some options are out of view, and the popup does not scroll"
	}
	return Note, "Some options are out of view until the page is scrolled"
}
