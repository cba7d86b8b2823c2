package rules

import (
	"slices"
)

// The line being typed is behind the keyboard, under one of the page's own bars, or scrolled out of its container. It
// can also come later: an editor grows under the keyboard, or Next leads to a field for which the page makes no room.
//
// Level: error, or a warning if it takes a drag.
//
// Fix: Remove the scroll lock, or follow the viewport and call `scrollIntoView({block: 'nearest'})` on the field. Give
// a scroller `scroll-padding` as high as the bar that lies over it.
//
// Silent for: a tall textarea whose caret shows, an invisible proxy field, a floating label or icon, a page that makes
// room a moment late.
var _ = define(Rule{
	ID: "field-hidden", Topic: Keyboard, Rank: 10, Placement: true,
	Title: "The field is hidden while you type",
	Why:   "Safari scrolls a tapped field into view by itself, so something in the page has blocked or undone that.",
	At:    []Moment{OwnFocus, KeyboardUp, Typed, AfterWriting, AfterDrag, AfterNext},
	Judge: fieldHidden,
})

func fieldHidden(v View) []Finding {
	if v.Moment == AfterDrag {
		if d, ok := v.drift(hidesField); ok {
			return v.drifted(Warning, d, v.field(), "the keyboard hides the field")
		}
		return nil
	}
	caret := v.Field.Caret
	if v.Focus != FocusHeld || v.Subject.Proxy || v.above(caret) > 0.5 {
		return nil // one that has left by the top is pushed-off-top's
	}
	patches := slices.Concat(revealPatch(), v.capPatch(), v.followPatches(v.Field.Box))
	switch cover, clip := v.Field.CoveredBy, v.Field.ClippedBy; {
	case v.below(caret) > 0.5:
		words := "Let Safari scroll the field into view: do not scroll back, or move the field, after focus. If the page must " +
			"hold still, put it in one fixed container, and " + followViewport + ", and scroll the field into view inside it."
		return v.only(Error, v.field(), fix{v.advice() + words + v.Document.futile(), patches},
			"The keyboard hides the field: the caret's line is at %.0f to %.0f px and only the top %.0f px of the page show.%s",
			caret.Y, caret.Bottom(), v.Viewport.Visual.Height, v.grownDialog()+v.when())
	case cover != nil:
		words := "Keep the bar clear of the field: set scroll-padding on the scroller to the bar's height, and call " +
			"scrollIntoView({block: 'nearest'}) on the field after each visualViewport resize."
		margin := "scroll-margin-bottom: " + cssPixels(cover.Rect.Height)
		keepClear := Patch{CSS: cssRule("html[data-keyboard] :focus", margin), Script: followScript}
		return v.only(Error, v.field(), fix{v.advice() + words, append([]Patch{keepClear}, patches...)},
			"The page's own %s, at %.0f to %.0f px, covers the caret's line at %.0f to %.0f px while the keyboard is up.%s",
			cover.Selector, cover.Rect.Y, cover.Rect.Bottom(), caret.Y, caret.Bottom(), v.when())
	case clip != nil:
		words := "After resizing the container for the keyboard, call scrollIntoView({block: 'nearest'}) on the focused field."
		return v.only(Error, v.field(), fix{v.advice() + words, patches},
			"The field is scrolled out of %s, which shows %.0f to %.0f px while the caret's line is at %.0f to %.0f px.%s",
			clip.Selector, clip.Rect.Y, clip.Rect.Bottom(), caret.Y, caret.Bottom(), v.when())
	}
	return nil
}
