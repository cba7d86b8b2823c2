package rules

// The first tap on a link or a button only hovers, because the hover makes something clickable appear. It takes a second
// tap to click.
//
// Level: warning.
//
// Fix: Reveal on hover only under `(hover: hover)`, and show the control always on a touch screen.
//
// Silent for: a change of colour, a plain tooltip, a menu whose trigger has no action of its own.
var _ = define(Rule{
	ID: "tap-hovers", Topic: IPhone, Rank: 330,
	Title: "It takes two taps",
	Why:   "A tap first moves the mouse. If that shows something clickable, iOS takes the tap for a hover and sends no click.",
	At:    []Moment{InUse},
	Judge: func(v View) []Finding {
		return v.eachMishap("hoveredTap", Warning,
			"Put the hiding and the :hover rule under @media (hover: hover), so that a touch screen always shows what they reveal.",
			"The first tap on it only hovers, because that makes something clickable appear. No click follows.")
	},
})
