package rules

import "slices"

// The pinned button that submits or sends the field is behind the keyboard. Or a row of tools for typing is: extra keys,
// or an editor's toolbar.
//
// Level: warning; error if neither a drag nor the return key gets there.
//
// Fix: Put the button in the flow after the last field, or follow the viewport.
//
// Silent for: consent bars, tab bars and chat launchers, a button further down a form that scrolls.
var _ = define(Rule{
	ID: "action-covered", Topic: Keyboard, Rank: 60, Placement: true,
	Title: "The form's button is behind the keyboard",
	Why:   "What is fixed to the bottom stays at the bottom of the layout viewport, which the keyboard covers.",
	At:    []Moment{OwnFocus, KeyboardUp, Typed, AfterWriting, AfterDrag},
	Judge: actionCovered,
})

func actionCovered(v View) []Finding {
	if v.Moment == AfterDrag {
		if d, ok := v.drift(hidesAction); ok {
			return v.drifted(Warning, d, d.action.Box, "the "+d.action.words()+" is behind the keyboard")
		}
		return nil
	}
	words := v.advice() + "Put the button in the flow of the form, after the last field. Or put it in one fixed container " +
		"with the form, and " + followViewport + "." + v.Document.futile()
	var findings []Finding
	for _, action := range v.coveredActions() {
		level, way := Warning, ""
		if !v.reachable(action.Box, action.Rect) && !v.Subject.returnSubmits() {
			level, way = Error, " Dragging does not bring it into view and the return key does not submit."
		}
		findings = append(findings, v.finding(level, action.Box, fix{words, v.followPatches(action.Box)},
			"The %s is behind the keyboard: it is pinned at %.0f to %.0f px and only the top %.0f px of the page show.%s%s",
			action.words(), action.Rect.Y, action.Rect.Bottom(), v.Viewport.Visual.Height, way, v.when()))
	}
	for _, bar := range v.coveredTools() {
		words := "Put the bar in one fixed container with the field, and " + followViewport + "." + v.Document.futile()
		findings = append(findings, v.finding(Warning, bar.Box, fix{words, v.followPatches(bar.Box)},
			"A row of tools for typing is behind the keyboard: it is at %.0f to %.0f px and only the top %.0f px of the page show.%s",
			bar.Rect.Y, bar.Rect.Bottom(), v.Viewport.Visual.Height, v.when()))
	}
	return findings
}

// coveredBars are those behind the keyboard, but for any that has a button for sending the field.
func (v View) coveredBars() []Surface {
	actions := v.coveredActions()
	return slices.DeleteFunc(v.strandedBars(), func(bar Surface) bool {
		holds := func(action Button) bool { return bar.Rect.Contains(action.Rect.Center()) }
		return v.below(bar.Rect) <= 0.5 || slices.ContainsFunc(actions, holds)
	})
}

func (v View) coveredTools() []Surface {
	return slices.DeleteFunc(v.coveredBars(), func(bar Surface) bool { return !bar.TypingTools })
}

// coveredActions are the pinned controls for sending the field that the keyboard has covered.
func (v View) coveredActions() []Button {
	var covered []Button
	for _, action := range v.Actions {
		if !action.Pinned || action.ComesLater || v.below(action.Rect) <= 0.5 || action.InFlow && v.reachable(action.Box, action.Rect) {
			continue
		}
		// One that was not there before came with the focus or the text, and is surely meant to be seen.
		if before, existed := withID(v.Before.Actions, action.ID); !existed || v.Before.offers(before.Box) {
			covered = append(covered, action)
		}
	}
	return covered
}
