package rules

import "slices"

// After the keyboard closes, a pinned element or the shell is over 2 px shorter or out of place, or the pan remains.
//
// Level: warning.
//
// Fix: Run the handler that makes room when the height grows back too, and have it clear what it set.
//
// Silent for: a document left scrolled, a validation message, leftover zoom, Safari's bars collapsing.
var _ = define(Rule{
	ID: "layout-not-restored", Topic: Keyboard, Rank: 120,
	Title: "The layout does not come back",
	Why:   "What a page changes when the keyboard opens stays changed unless the page also listens for its closing.",
	At:    []Moment{AfterClosing},
	Judge: layoutNotRestored,
})

// A change of this size is the keyboard's doing: no validation message or hiding bar comes near it.
const keyboardSized = 100

func layoutNotRestored(v View) []Finding {
	was, now := v.Before.Viewport.Visual, v.Viewport.Visual
	// If Safari's bars have changed, everything pinned has rightly moved with them.
	if v.Viewport.KeyboardUp() || !near(was.Height*was.Scale, now.Height*now.Scale, slack) {
		return nil
	}
	const words = "Undo the adjustment when the keyboard closes: run the same visualViewport resize handler when the " +
		"height grows back, and have it clear the inline styles that it set."
	var findings []Finding
	var reported []Rect
	for _, after := range v.Surfaces {
		before, existed := withID(v.Before.Surfaces, after.ID)
		holds := func(r Rect) bool { return r.Contains(before.Rect.Center()) }
		if !existed || !before.Exposed || slices.ContainsFunc(reported, holds) {
			continue
		}
		if change := v.leftover(before, after); change != "" {
			remedy := fix{words, v.holdPatches(before, after)}
			findings = append(findings, v.finding(Warning, after.Box, remedy, "After the keyboard closed, %s.", change))
			reported = append(reported, before.Rect)
		}
	}
	if len(findings) == 0 && !v.Viewport.Recovered() && v.Before.Viewport.Recovered() {
		const script = "addEventListener('focusout', () => requestAnimationFrame(() => scrollTo(scrollX, scrollY)));\n"
		remedy := fix{"On focusout, call scrollTo(scrollX, scrollY) a frame later.", []Patch{{Script: script}}}
		return v.only(Warning, v.field(), remedy, "After the keyboard closed, the page is still panned by %.0f px.", now.OffsetTop)
	}
	return findings
}

// leftover describes how a surface differs from what it was, or is empty if something innocent explains that.
func (v View) leftover(before, after Surface) string {
	was, now := v.Before.laidOut(before.Rect), v.pinnedAt(after.Rect, before.Rect)
	scrolled := !near(v.scrolled(), v.Before.scrolled(), slack)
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
	case min(top, bottom) > least && now.Y < v.Viewport.Layout.Height:
		return "it is " + pixels(min(top, bottom)) + " lower than it was"
	}
	return ""
}

// holdPatches put a surface back while the keyboard is down. They freeze only what is the same on every phone: a full
// height, a padding, or the distance from the nearer edge.
func (v View) holdPatches(before, after Surface) []Patch {
	hold := func(declarations ...string) []Patch {
		return styledUnder("html:not([data-keyboard])", after.Box, declarations...)
	}
	was, height := v.Before.laidOut(before.Rect), v.Viewport.Layout.Height
	edge := "bottom: " + cssPixels(height-was.Bottom())
	switch {
	case after.PaddingBottom-before.PaddingBottom > keyboardSized:
		return hold("padding-bottom: " + cssPixels(before.PaddingBottom))
	case was.Height >= height-slack:
		return hold("top: 0", "height: 100dvh", "max-height: none")
	case was.Y < height-was.Bottom():
		edge = "top: " + cssPixels(was.Y)
	}
	return slices.Concat(hold(edge), hold(edge, "height: auto"), hold(edge, "transform: none"))
}
