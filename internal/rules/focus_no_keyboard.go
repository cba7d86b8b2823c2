package rules

import "github.com/iossafari/ios-safari/internal/base/words"

// A tap opens a dialog or a search box and the page focuses its field, but no keyboard comes. Or the page focuses a
// one-time code, or a field for which it draws its own caret, as it loads.
//
// Level: warning; note for `autofocus` on any other field.
//
// Fix: Show the field and focus it in the tap's own handler, not after a timer, a transition or an `await`. No patch
// from outside can do that.
//
// Silent for: a proxy field that is focused in the tap and hands over later.
var _ = define(Rule{
	ID: "focus-no-keyboard", Topic: Keyboard, Rank: 130,
	Title: "The field has the focus but no keyboard",
	Why:   "iOS opens the keyboard only for a touch, or for a focus() made while one is being handled.",
	At:    []Moment{Opened, OwnFocus, KeyboardUp, Typed},
	Judge: focusNoKeyboard,
})

func focusNoKeyboard(v View) []Finding {
	switch {
	case v.Moment == Opened && v.Focus == FocusHeld && !v.Viewport.KeyboardUp():
		advice := "Call focus() in the tap's own handler, not after a timer, a frame, a transition or an await. " +
			"If the field is not there yet, show it first in that same handler."
		return v.only(Warning, v.field(), fix{words: advice},
			"The page focused the field after the tap on %s was over, so no keyboard opened and the user has to tap again.", v.Control)
	case v.Moment == OwnFocus && v.Focus == FocusHeld && !v.Viewport.KeyboardUp() && v.Subject.looksReady():
		advice := "Show the field as active only after a touch, or focus it in the handler of the tap that leads to this screen."
		return v.only(Warning, v.field(), fix{words: advice},
			"The page focuses the field by itself and shows it as ready for typing, but with no touch iOS opens no keyboard.")
	case v.Moment.OfTap() && v.Subject.Autofocus:
		advice := "Nothing to mend unless the page counts on the keyboard being up: iOS opens it only for a touch."
		return v.only(Note, v.field(), fix{words: advice},
			"The field has autofocus, which opens no keyboard on iOS: the user still has to tap it.")
	}
	return nil
}

// looksReady reports whether a focus alone makes the user wait for a keyboard: the page draws a caret of its own for
// the field, or asks for nothing but a code.
func (f Subject) looksReady() bool { return f.Empty && (f.Proxy || f.speaksOf(words.OneTimeCode)) }
