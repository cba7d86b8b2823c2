package rules

import "slices"

// The field is above the top of the screen, or its dialog's title or close button is and no drag brings it back.
//
// Level: error.
//
// Fix: Make room once: remove the page's own lift, or follow the viewport.
//
// Silent for: a title that is only scrolled inside its dialog, or that a drag brings back; a page that shrinks the
// focused field to keep Safari still and then scrolls to it, as Ionic does.
var _ = define(Rule{
	ID: "pushed-off-top", Topic: Keyboard, Rank: 20, Placement: true,
	Title: "The field or its dialog is pushed off the top",
	Why:   "Safari pans the page to make room for the keyboard. A page that also lifts its dialog makes room twice.",
	At:    []Moment{OwnFocus, KeyboardUp, Typed, AfterWriting, AfterNext},
	Judge: pushedOffTop,
})

func pushedOffTop(v View) []Finding {
	if v.Focus != FocusHeld {
		return nil
	}
	remedy := fix{
		v.advice() + "Make room for the keyboard once. Either remove the page's own adjustment and leave it to Safari, " +
			"or use one fixed container and, " + followViewport + ".",
		slices.Concat(v.followPatches(v.Field.Box), revealPatch()),
	}
	cause := v.doubleCompensation() + v.when()
	if caret := v.Field.Caret; !v.Subject.Proxy && v.above(caret) > 0.5 {
		return v.only(Error, v.field(), remedy,
			"The field is pushed off the top of the screen: the caret's line is at %.0f px.%s", caret.Y, cause)
	}
	for _, part := range v.DialogTop {
		before, existed := withID(v.Before.DialogTop, part.ID)
		if existed && v.Before.shows(before.Rect) && v.above(part.Rect) > 0.5 && !v.reachable(part, part.Rect) {
			return v.only(Error, part, remedy,
				"The top of the dialog is pushed off the screen, to %.0f px, and dragging brings it down by only %.0f px.%s",
				part.Rect.Y, v.reach(part).Down, cause)
		}
	}
	return nil
}

// doubleCompensation names the usual cause: the page lifted the field although Safari had lifted it already.
func (v View) doubleCompensation() string {
	lifted := v.Before.laidOut(v.Before.Field.Rect).Y - v.laidOut(v.Field.Rect).Y
	if !v.Field.Pinned || v.pan() <= slack || lifted <= slack {
		return ""
	}
	return " The keyboard is compensated for twice: Safari panned by " + pixels(v.pan()) +
		" and the page moved the field up by another " + pixels(lifted) + "."
}
