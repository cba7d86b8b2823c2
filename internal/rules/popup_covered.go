package rules

import "slices"

// No option shows, or the last ones stay behind the keyboard with the list scrolled to its end.
//
// Level: error, or less if a drag reaches every option.
//
// Fix: Set `max-height` from `visualViewport.height` on its events, and open upwards when there is more room there.
//
// Silent for: a scrolling list that ends above the keyboard, results in the flow of the page or of a dialog that
// scrolls.
var _ = define(Rule{
	ID: "popup-covered", Topic: Keyboard, Rank: 50, Placement: true,
	Title: "The list of options is behind the keyboard",
	Why:   "The keyboard does not resize the page, so innerHeight and vh promise room that it covers.",
	At:    []Moment{KeyboardUp, Typed},
	Judge: popupCovered,
})

func popupCovered(v View) []Finding {
	words := "Limit the popup to the room that shows: on visualViewport's resize and scroll events, set its max-height to " +
		"visualViewport.height minus the field's getBoundingClientRect().bottom, with overflow-y: auto."
	if v.roomAbove() > 2*v.roomBelow() {
		words = "Open the popup above the field, where " + pixels(v.roomAbove()) + " show, with a max-height of the field's " +
			"getBoundingClientRect().top and overflow-y: auto."
	}
	var findings []Finding
	for _, popup := range v.Popups {
		if len(popup.Options) == 0 || v.misplacement(popup) != "" {
			continue
		}
		if level, what := v.coverage(popup); what != "" {
			findings = append(findings, v.finding(level, popup.Box, fix{words + v.Document.futile(), v.popupPatches(popup)},
				"%s: the popup is at %.0f to %.0f px and only the top %.0f px of the page show.",
				what, popup.Rect.Y, popup.Rect.Bottom(), v.Viewport.Visual.Height))
		}
	}
	return findings
}

func (v View) coverage(popup Popup) (Level, string) {
	first, last := popup.Options[0], popup.Options[len(popup.Options)-1]
	if popup.Scrollable {
		last.Y = popup.Rect.Bottom() - last.Height // where the last option is once the list is scrolled to its end
	}
	reachable := v.reachable(popup.Box, first) && v.reachable(popup.Box, last)
	switch {
	case v.shows(first) && v.shows(last):
		return "", ""
	case !popup.Overlay && last.Center().Y-popup.Travel.Up <= v.Viewport.Band().Bottom() && first.Center().Y+popup.Travel.Down >= 0:
		return "", "" // the dialog that it is in scrolls to the rest
	case !popup.Overlay && reachable && (!popup.Pinned || !popup.Scrollable):
		return "", "" // results in the flow, which the user scrolls to like any other content
	case !slices.ContainsFunc(popup.Options, v.shows):
		return Error, "No option can be seen"
	case popup.Scrollable && !v.shows(last):
		return Error, "The last options stay behind the keyboard even with the list scrolled to its end"
	case !reachable:
		return Error, "Some options are out of view and dragging does not reach them"
	case popup.Pinned:
		return Warning, "Some options are out of view, and the popup does not scroll"
	}
	return Note, "Some options are out of view until the page is scrolled"
}
