package rules

// The page counts on a tapped button or link taking the focus. A menu closes on `focusout` before its item's click, or a
// panel that opens on `:focus-within` never does.
//
// Level: error for a lost click; warning for a panel that stays shut.
//
// Fix: Ignore a `focusout` whose `relatedTarget` is null, and close on a `pointerdown` outside. Or give the button
// `tabindex="0"`.
//
// Silent for: an explicit `tabindex`, a cancelled `mousedown`, a handler that calls `focus()`, a mere focus ring.
var _ = define(Rule{
	ID: "button-focus", Topic: IPhone, Rank: 340,
	Title: "A tapped button takes no focus",
	Why:   "On Apple's systems a button or a link gets the focus from a tap only if it has a tabindex.",
	At:    []Moment{AtRest, InUse},
	Judge: buttonFocus,
})

func buttonFocus(v View) []Finding {
	findings := v.eachMishap("lostClick", Error,
		`Ignore a focusout whose relatedTarget is null, and close on a pointerdown outside. Or give each item tabindex="0".`,
		"A tap on it sends the focus nowhere, the page hides it for that, and its click is lost.")
	for _, hidden := range reading[[]unrevealed](v, "focusOnly") {
		remedy := fix{words: `Give the button that opens it tabindex="0", or keep the open state in a script.`}
		findings = append(findings, v.blame(Warning, hidden.culprit, remedy,
			"%s shown only while a button has the focus, which a tap does not give it.", hidden.controlsAre()))
	}
	return findings
}
