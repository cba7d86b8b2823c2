package rules

// The field loses the focus, is replaced or is disabled as the keyboard opens, on the first key, or as Next reaches it.
//
// Level: error.
//
// Fix: Keep the same node mounted, and leave the focus alone in handlers of `resize`, `scroll` and `input`. No patch
// from outside can do that.
//
// Silent for: code boxes that advance, a full field that lets go, a proxy that hands over.
var _ = define(Rule{
	ID: "keyboard-dismissed", Topic: Keyboard, Rank: 30,
	Title: "The page closes the keyboard",
	Why:   "The keyboard goes when its field is replaced, disabled or blurred, and only another tap brings it back.",
	At:    []Moment{KeyboardUp, Typed, AfterNext},
	Judge: keyboardDismissed,
})

func keyboardDismissed(v View) []Finding {
	var what, words string
	switch v.Focus {
	case FocusRemoved:
		what = "removed or replaced the field"
		words = "Keep the same node mounted: update it in place, and do not rebuild it on input or when the viewport changes."
	case FocusDisabled:
		what = "disabled the field"
		words = "Leave the field enabled while it has the focus; show that the page is busy with aria-busy instead."
	case FocusBlurred:
		what = "took the focus from the field"
		words = "Do not call blur() or move the focus from resize, scroll or input handlers: the keyboard itself fires them."
	default:
		return nil
	}
	if v.Field.Rect.Height == 0 {
		v.Field = v.Before.Field // a node that is gone has no place of its own
	}
	when := "as the keyboard opened"
	switch v.Moment {
	case Typed:
		when = "during typing"
	case AfterNext:
		when = "as Next moved the focus to it"
		words = "Keep the fields mounted when one of them loses the focus, and do not call blur() from a blur or focusout handler."
	default:
	}
	return v.only(Error, v.field(), fix{words: words}, "The page %s %s, so the keyboard closed.", what, when)
}
