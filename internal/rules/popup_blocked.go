package rules

// A tap leads to `window.open`, but only after a request or a long timer, and no tab opens.
//
// Level: error; note from Safari 27, which is expected to carry a tap across a request.
//
// Fix: Open a blank tab in the tap's handler and set its address later, or use a link.
//
// Silent for: `noopener`, which always gives `null`; `_self`; a fallback to `location`; a call with no tap.
var _ = define(Rule{
	ID: "popup-blocked", Topic: IPhone, Rank: 310,
	Title: "A new tab is blocked",
	Why:   "Safari opens a window only while the tap is being handled, or from a timer of up to a second.",
	At:    []Moment{InUse},
	Judge: func(v View) []Finding {
		return v.eachMishap("blockedWindow", v.unlessMended(),
			"Call window.open('') in the tap's own handler, and set that tab's location once the address is known. Or use a link.",
			"A tap on it calls window.open() after the tap is over, so Safari opens no tab and says nothing.")
	},
})
