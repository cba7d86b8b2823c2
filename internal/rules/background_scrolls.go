package rules

import "math"

// Focusing a field in a modal scrolls the page behind it, and it stays there once the modal is closed. To learn that,
// the check taps the modal's Close or Cancel button.
//
// Level: note.
//
// Fix: Save `scrollY` when the modal opens, and `scrollTo` it when it closes.
//
// Silent for: a panel that is not modal, a lock that restores the position.
var _ = define(Rule{
	ID: "background-scrolls", Topic: Keyboard, Rank: 150,
	Title: "The page scrolls behind its modal",
	Why:   "overflow: hidden on the body does not stop Safari from scrolling to a field.",
	At:    []Moment{ModalClosed},
	Judge: backgroundScrolls,
})

func backgroundScrolls(v View) []Finding {
	shift := math.Abs(reading[float64](v, "backgroundShift"))
	if shift <= slack {
		return nil
	}
	words := "Save scrollY when the modal opens, and scrollTo it when the modal closes."
	if v.Document.tries("hidden-overflow") {
		words += " The page's overflow: hidden does not help: Safari scrolls to reveal a field regardless."
	}
	return v.only(Note, v.field(), fix{words: words},
		"Focusing the field scrolled the page behind its modal by %.0f px, and it stayed there after the modal closed.", shift)
}
