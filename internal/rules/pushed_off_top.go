package rules

import "slices"

// The field is above the top of the screen, or its dialog's title or close button is and no drag brings it back.
//
// Level: error.
//
// Fix: If the page lifts its dialog too, make room once: remove that lift, or follow the viewport. Cap the height of a
// dialog that grows.
//
// Silent for: a title that is only scrolled inside its dialog, or that a drag brings back; a page that shrinks the
// focused field to keep Safari still and then scrolls to it, as Ionic does.
var _ = define(Rule{
	ID: "pushed-off-top", Topic: Keyboard, Rank: 20, Placement: true,
	Title: "The field or its dialog is pushed off the top",
	Why:   "Safari pans the page to make room for the keyboard. What is fixed goes up with it, and no scrolling brings that back.",
	At:    []Moment{OwnFocus, KeyboardUp, Typed, AfterWriting, AfterNext},
	Judge: pushedOffTop,
})

func pushedOffTop(v View) []Finding {
	if v.Focus != FocusHeld {
		return nil
	}
	cause, words := v.whyPushed()
	cause += v.when()
	remedy := fix{v.advice() + words, slices.Concat(v.followPatches(v.Field.Box), revealPatch())}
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

// whyPushed gives the cause as a sentence, if one was seen, and the fix that goes with it.
func (v View) whyPushed() (cause, words string) {
	if cause := v.grownDialog(); cause != "" {
		return cause, "Give the dialog a max-height of visualViewport.height, with overflow-y: auto."
	}
	// A field that has only grown has not been lifted, so both of its edges must have gone up.
	was, now := v.Before.laidOut(v.Before.Field.Rect), v.laidOut(v.Field.Rect)
	lifted := min(was.Y-now.Y, was.Bottom()-now.Bottom()) - (v.Field.Travel.Down - v.Before.Field.Travel.Down)
	if v.Field.Pinned && v.pan() > slack && lifted > slack {
		return " The keyboard is compensated for twice: Safari panned by " + pixels(v.pan()) +
				" and the page moved the field up by another " + pixels(lifted) + ".",
			"Make room for the keyboard once. Either remove the page's own adjustment and leave it to Safari, " +
				"or use one fixed container and, " + followViewport + "."
	}
	return "", "Put it in one fixed container that scrolls, and " + followViewport + "."
}

// grownDialog says so if the field is in a centred box that has grown with its text.
func (v View) grownDialog() string {
	for _, id := range v.Field.Holders {
		was, existed := withID(v.Before.Surfaces, id)
		now, _ := withID(v.Surfaces, id)
		centred := near(v.Before.laidOut(was.Rect).Center().Y, v.laidOut(now.Rect).Center().Y, slack)
		if existed && centred && now.Rect.Height > was.Rect.Height+slack {
			return " Its dialog is centred and has grown to " + pixels(now.Rect.Height) + ", so it overflows at both ends."
		}
	}
	return ""
}
