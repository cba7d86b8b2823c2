package keyboard

import "math"

// gapAboveKeyboard: what sat on the bottom edge now floats above the keyboard.
func gapAboveKeyboard(o Observation, s Scene) []Finding {
	if s.Focus != FocusHeld || s.above(s.Field.Caret) > 0.5 {
		return nil // a field that has left the screen is pushedOffTop's, and has the same cause
	}
	const fix = "Make room for the keyboard once. Safari's pan is part of that room, so the inset is " +
		"document.documentElement.clientHeight - visualViewport.height - visualViewport.offsetTop, " +
		"updated on visualViewport's resize and scroll events."
	bottom := s.Viewport.Band().Bottom()
	for _, surface := range s.Surfaces {
		before, ok := same(o.Before.Surfaces, surface.Box)
		if !ok || !surface.HoldsField || !o.Before.restsOnBottom(before.Rect) {
			continue
		}
		gap := bottom - surface.Rect.Bottom() + max(surface.PaddingBottom-before.PaddingBottom, 0)
		if gap > noticeable && !s.filled(surface) {
			return []Finding{finding(Warning, surface.Box, fix+o.Document.futile(),
				"It touched the bottom of the screen, and now ends %.0f px above the keyboard with the page panned by %.0f px.",
				gap, s.pan())}
		}
		if surface.SafeArea && o.Document.meta()["viewport-fit"] == "cover" && gap >= -slack {
			return []Finding{finding(Note, surface.Box,
				"Drop the safe-area padding while typing, with a :focus-within rule that sets padding-bottom without env().",
				"It keeps its safe-area padding while the keyboard is up, which leaves about 34 px empty above the keys "+
					"when Safari's bars are collapsed or the page is installed.")}
		}
	}
	return nil
}

// restsOnBottom reports whether r ends with the screen, or would once Safari's bars were collapsed or the zoom undone.
func (s Scene) restsOnBottom(r Rect) bool {
	v := s.Viewport
	return math.Abs(r.Bottom()-v.Band().Bottom()) <= slack || math.Abs(s.laidOut(r).Bottom()-v.Layout.Height) <= slack ||
		s.isOneLargeScreen() && math.Abs(r.Bottom()+v.Visual.PageTop-s.DocumentHeight) <= slack
}

// filled reports whether another bar, such as a toolbar shown for typing, takes up the room under surface.
func (s Scene) filled(surface Surface) bool {
	for _, other := range s.Surfaces {
		if other.ID != surface.ID && s.isBar(other.Rect) && s.shows(other.Rect) &&
			math.Abs(other.Rect.Y-surface.Rect.Bottom()) <= noticeable &&
			other.Rect.Bottom() >= s.Viewport.Band().Bottom()-noticeable {
			return true
		}
	}
	return false
}

// A change of this size is the keyboard's doing: no validation message or hiding bar comes near it.
const keyboardSized = 100

// layoutNotRestored: the keyboard has gone and the room made for it has not.
func layoutNotRestored(o Observation, s Scene) []Finding {
	if o.After == nil || o.After.Viewport.KeyboardUp() {
		return nil
	}
	was, now := o.Before.Viewport.Visual, o.After.Viewport.Visual
	if math.Abs(was.Height*was.Scale-now.Height*now.Scale) > slack {
		return nil // Safari's bars changed, and everything pinned has rightly moved with them
	}
	const fix = "Undo the adjustment when the keyboard closes: run the same visualViewport resize handler when the " +
		"height grows back, and have it clear the inline styles that it set."
	var findings []Finding
	var reported []Rect
	for _, after := range o.After.Surfaces {
		before, ok := same(o.Before.Surfaces, after.Box)
		if !ok || !before.Exposed || containsAny(reported, before.Rect.Center()) {
			continue
		}
		if change := o.leftover(before, after); change != "" {
			f := finding(Warning, after.Box, fix, "After the keyboard closed, %s.", change)
			up, _ := same(s.Surfaces, after.Box)
			f.Rect = up.Rect
			findings, reported = append(findings, f), append(reported, before.Rect)
		}
	}
	if len(findings) == 0 && !o.After.Viewport.Recovered() && o.Before.Viewport.Recovered() {
		findings = append(findings, finding(Warning, o.subject(*o.After), "On focusout, call scrollTo(scrollX, scrollY) a frame later.",
			"After the keyboard closed, the page is still panned by %.0f px.", now.OffsetTop))
	}
	return findings
}

// leftover describes how a surface differs from what it was, or is empty if something innocent explains that.
func (o Observation) leftover(before, after Surface) string {
	was, now := o.Before.laidOut(before.Rect), o.pinnedAt(*o.After, after.Rect, before.Rect)
	scrolled := math.Abs(o.After.Viewport.Scroll.Y-o.After.pan()-o.Before.Viewport.Scroll.Y+o.Before.pan()) > slack
	least := float64(slack)
	if before.TextLength != after.TextLength || (scrolled && !after.HoldsField) {
		least = keyboardSized
	}
	top, bottom := now.Y-was.Y, now.Bottom()-was.Bottom()
	switch {
	case was.Height-now.Height > least:
		return "it is " + pixels(now.Height) + " high instead of " + pixels(was.Height)
	case after.PaddingBottom-before.PaddingBottom > keyboardSized:
		return "it still has " + pixels(after.PaddingBottom) + " of bottom padding instead of " + pixels(before.PaddingBottom)
	case max(top, bottom) < -least && now.Bottom() > 0:
		return "it is " + pixels(-max(top, bottom)) + " higher than it was"
	case min(top, bottom) > least && now.Y < o.After.Viewport.Layout.Height:
		return "it is " + pixels(min(top, bottom)) + " lower than it was"
	}
	return ""
}

func containsAny(rects []Rect, p Point) bool {
	for _, r := range rects {
		if r.Contains(p) {
			return true
		}
	}
	return false
}
