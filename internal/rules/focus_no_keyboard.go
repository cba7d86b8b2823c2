package rules

// A tap opens a dialog or a search box and the page focuses its field, but no keyboard comes.
//
// Level: warning; note for `autofocus`.
//
// Fix: Show the field and focus it in the tap's own handler, not after a timer, a transition or an `await`. No patch
// from outside can do that.
//
// Silent for: a proxy field that is focused in the tap and hands over later.
var _ = define(Rule{
	ID: "focus-no-keyboard", Topic: Keyboard, Rank: 130,
	Title: "The field has the focus but no keyboard",
	Why:   "iOS opens the keyboard only for a touch, or for a focus() made while one is being handled.",
	At:    []Moment{Opened, KeyboardUp, Typed},
	Judge: focusNoKeyboard,
})

func focusNoKeyboard(v View) []Finding {
	switch {
	case v.Moment == Opened && v.Focus == FocusHeld && !v.Viewport.KeyboardUp():
		words := "Call focus() in the tap's own handler, not after a timer, a frame, a transition or an await. " +
			"If the field is not there yet, show it first in that same handler."
		return v.only(Warning, v.field(), fix{words: words},
			"The page focused the field after the tap on %s was over, so no keyboard opened and the user has to tap again.", v.Control)
	case v.Moment != Opened && v.Subject.Autofocus:
		words := "Nothing to mend unless the page counts on the keyboard being up: iOS opens it only for a touch."
		return v.only(Note, v.field(), fix{words: words},
			"The field has autofocus, which opens no keyboard on iOS: the user still has to tap it.")
	}
	return nil
}
