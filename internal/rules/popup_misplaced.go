package rules

import (
	"math"
	"slices"

	"github.com/iossafari/ios-safari/keyboard"
)

// A list of options lies over the caret, or the keyboard has put it more than 24 px from its field, or it drifts during
// typing. Or a popover that holds the field jumps at the first key.
//
// Level: error.
//
// Fix: Position it absolutely at the field's rectangle plus `scrollY`, or add `visualViewport.offsetTop`.
//
// Silent for: a list that flips above its field or becomes a sheet, a gap that is there by design, a toast, a hint.
var _ = define(Rule{
	ID: "popup-misplaced", Topic: Keyboard, Rank: 40, Placement: true,
	Title: "The list of options is away from its field",
	Why:   "A field's client rectangle includes Safari's pan, and a fixed position does not.",
	At:    []Moment{KeyboardUp, Typed},
	Judge: popupMisplaced,
})

func popupMisplaced(v View) []Finding {
	const words = "Position the popup absolutely, at the field's rectangle plus scrollY. If it must be fixed, add " +
		"visualViewport.offsetTop to its top, and place it again on visualViewport's resize and scroll events."
	var findings []Finding
	for _, popup := range v.Popups {
		if where := v.misplacement(popup); where != "" {
			remedy := fix{words, v.popupPatches(popup)}
			findings = append(findings, v.finding(Error, popup.Box, remedy, "The popup %s.%s", where, v.panExplains(popup)))
		}
	}
	return append(findings, v.jumpedPopover()...)
}

// jumpedPopover finds a popover around the field that a key has sent up by Safari's pan: the page placed it again from
// its opener's client rectangle.
func (v View) jumpedPopover() []Finding {
	for _, id := range v.Field.Holders {
		was, existed := withID(v.Up.Surfaces, id)
		now, _ := withID(v.Surfaces, id)
		before, _ := withID(v.Before.Surfaces, id)
		climbed := v.Up.laidOut(was.Rect).Y - v.laidOut(now.Rect).Y
		stoodStill := near(v.Before.laidOut(before.Rect).Y, v.Up.laidOut(was.Rect).Y, slack)
		isPopover := now.Floats && now.Rect.Width < v.Viewport.Layout.Width-slack && near(now.Rect.Height, was.Rect.Height, slack)
		if existed && stoodStill && isPopover && climbed > noticeable && near(climbed, v.Up.pan(), slack) {
			words := "Add visualViewport.offsetTop to the top that is worked out from the opener's getBoundingClientRect()."
			return v.only(Error, now.Box, fix{words, v.followPatches(now.Box)},
				"The popover jumped up by %.0f px at the first key, which is Safari's pan: client rectangles include that, "+
					"and fixed positions do not.", climbed)
		}
	}
	return nil
}

// misplacement says what is wrong with where popup is, or nothing.
func (v View) misplacement(popup Popup) string {
	if !popup.Overlay || v.Focus != FocusHeld || v.Subject.Proxy || v.isSheet(popup.Rect) {
		return ""
	}
	caret, frame := v.Field.Caret, v.Field.Frame
	if over := popup.Rect.Intersect(caret); over.Height > caret.Height/2 && over.Width > caret.Width/2 {
		return "lies on top of the line being typed"
	}
	// Without ARIA, only lining up with the field shows that the two belong together.
	if !popup.Linked && !near(popup.Rect.X, frame.X, noticeable) && !near(popup.Rect.X, v.Field.Rect.X, noticeable) {
		return ""
	}
	gap := distance(frame, popup.Rect)
	if gap > noticeable && v.keyboardMadeGap(popup) {
		if popup.Rect.Y < frame.Y {
			return "ends " + pixels(gap) + " above its field"
		}
		return "starts " + pixels(gap) + " below its field"
	}
	if earlier, existed := withID(v.Up.Popups, popup.ID); existed && !v.Subject.Multiline() {
		if drift := gap - distance(v.Up.Field.Frame, earlier.Rect); drift > noticeable/2 {
			return "drifted " + pixels(drift) + " away from its field during typing"
		}
	}
	return ""
}

// keyboardMadeGap reports whether the popup would be at its field, but for a distance that came with the keyboard.
// Any other gap is the page's design, and is there on a desktop too.
func (v View) keyboardMadeGap(popup Popup) bool {
	was, now := v.Before.Field.Rect, v.Field.Rect
	lifted := v.Before.laidOut(was).Y - v.laidOut(now).Y
	for _, by := range []float64{v.pan(), was.Y - now.Y, lifted, v.Viewport.KeyboardHeight(), v.Viewport.Visual.PageTop} {
		if math.Abs(by) > noticeable/2 && (v.fitsField(popup, by) || v.fitsField(popup, -by)) {
			return true
		}
	}
	return false
}

// fitsField reports whether the popup, moved down by so much, would start under its field or end above it.
func (s Scene) fitsField(popup Popup, down float64) bool {
	moved := popup.Rect.Offset(keyboard.Point{Y: down})
	return slices.ContainsFunc([]Rect{s.Field.Frame, s.Field.Rect, s.Field.Caret}, func(field Rect) bool {
		return near(moved.Y, field.Bottom(), noticeable) || near(moved.Bottom(), field.Y, noticeable)
	})
}

// isSheet reports whether r spans the screen and rests on its bottom edge or on the keyboard.
func (s Scene) isSheet(r Rect) bool {
	layout := s.Viewport.Layout
	rests := near(s.laidOut(r).Bottom(), layout.Height, slack) || near(r.Bottom(), s.Viewport.Band().Bottom(), slack)
	return rests && r.Width >= layout.Width-slack
}

// panExplains names the cause when the popup is off by as much as Safari panned.
func (s Scene) panExplains(popup Popup) string {
	if s.pan() <= noticeable || !s.fitsField(popup, s.pan()) && !s.fitsField(popup, -s.pan()) {
		return ""
	}
	return " It is off by Safari's pan of " + pixels(s.pan()) + ", which client rectangles include and fixed positions do not."
}
