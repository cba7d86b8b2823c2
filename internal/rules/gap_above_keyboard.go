package rules

import "slices"

// A composer or sheet that touched the bottom of the screen ends more than 24 px above the keyboard, at once or after a
// drag. A drag past the end of a scrolling modal shows a blank strip there. Or a sheet keeps
// `env(safe-area-inset-bottom)`, which is predicted from its styles.
//
// Level: warning; note for safe-area padding.
//
// Fix: Lift it by `clientHeight - visualViewport.height - visualViewport.offsetTop`. Drop safe-area padding under
// `:focus-within`.
//
// Silent for: a centred dialog, a bar that floats by design, a toolbar that fills the gap, a popover that flips
// to the other side of its opener.
var _ = define(Rule{
	ID: "gap-above-keyboard", Topic: Keyboard, Rank: 110, Placement: true,
	Title: "There is a gap above the keyboard",
	Why:   "Safari's pan already covers part of the keyboard's height, and the safe area is behind the keys.",
	At:    []Moment{KeyboardUp, Typed, AfterWriting, AfterDrag},
	Judge: gapAboveKeyboard,
})

func gapAboveKeyboard(v View) []Finding {
	if v.Moment == AfterDrag {
		if d, ok := v.drift(floatsAboveKeyboard); ok {
			return v.drifted(Warning, d, d.Box, "it floats above the keyboard")
		}
		return blankStrip(v)
	}
	if v.Focus != FocusHeld || v.above(v.Field.Caret) > 0.5 {
		return nil // a field that has left the screen is pushed-off-top's, and has the same cause
	}
	for _, surface := range v.Surfaces {
		before, existed := withID(v.Before.Surfaces, surface.ID)
		if !existed || !surface.HoldsField || !v.Before.restsOnBottom(before.Rect) || v.isPopover(surface) {
			continue
		}
		gap := v.Viewport.Band().Bottom() - surface.Rect.Bottom() + max(surface.PaddingBottom-before.PaddingBottom, 0)
		if gap > noticeable && !v.filled(surface) {
			words := v.advice() + "Make room for the keyboard once. Safari's pan is part of that room, so the inset is " +
				"document.documentElement.clientHeight - visualViewport.height - visualViewport.offsetTop, " +
				"updated on visualViewport's resize and scroll events." + v.Document.futile()
			unpadded := withKeyboard(surface.Box, "padding-bottom: "+cssPixels(before.PaddingBottom))
			return v.only(Warning, surface.Box, fix{words, slices.Concat(v.followPatches(surface.Box), unpadded)},
				"It touched the bottom of the screen, and now ends %.0f px above the keyboard with the page panned by %.0f px.%s",
				gap, v.pan(), v.when())
		}
		if surface.SafeArea && v.Document.meta()["viewport-fit"] == "cover" && gap >= -slack {
			words := "Drop the safe-area padding while typing, with a :focus-within rule that sets padding-bottom without env()."
			return v.only(Note, surface.Box, fix{words: words},
				"It keeps its safe-area padding while the keyboard is up, which leaves about 34 px empty above the keys "+
					"when Safari's bars are collapsed or the page is installed.")
		}
	}
	return nil
}

func blankStrip(v View) []Finding {
	modal, found := v.unfittedModal()
	gap := v.Viewport.Band().Bottom() - modal.Rect.Bottom()
	if !found || v.Focus != FocusHeld || gap <= noticeable {
		return nil
	}
	words := "While the keyboard is up, give the modal the top and height of visualViewport, on its resize and scroll events."
	return v.only(Warning, modal.Box, fix{words, v.followPatches(modal.Box)},
		"A drag past the end of this modal moves the whole page on, and shows a blank strip of %.0f px above the keyboard.", gap)
}

// isPopover tells a panel that keeps to its opener, and reached the bottom of the screen only by chance, from a sheet.
func (s Scene) isPopover(surface Surface) bool {
	r, width := s.laidOut(surface.Rect), s.Viewport.Layout.Width
	return surface.Anchored || r.Width < 0.8*width && !near(r.Center().X, width/2, slack) && r.Right() < width-noticeable
}

// restsOnBottom reports whether r ends with the screen, or would once Safari's bars were collapsed or the zoom undone.
func (s Scene) restsOnBottom(r Rect) bool {
	v := s.Viewport
	return near(r.Bottom(), v.Band().Bottom(), slack) || near(s.laidOut(r).Bottom(), v.Layout.Height, slack) ||
		s.isOneLargeScreen() && near(r.Bottom()+v.Visual.PageTop, s.DocumentHeight, slack)
}

// filled reports whether another bar, such as a toolbar shown for typing, takes up the room under surface.
func (s Scene) filled(surface Surface) bool {
	return slices.ContainsFunc(s.Surfaces, func(other Surface) bool {
		return other.ID != surface.ID && s.isBar(other.Rect) && s.shows(other.Rect) &&
			near(other.Rect.Y, surface.Rect.Bottom(), noticeable) && other.Rect.Bottom() >= s.Viewport.Band().Bottom()-noticeable
	})
}
