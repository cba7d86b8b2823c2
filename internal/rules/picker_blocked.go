package rules

// A tap leads to `click()` on a file field, but only after a request or a long timer, and no file chooser opens.
//
// Level: error; note from Safari 27, which is expected to carry a tap across a request.
//
// Fix: Open the chooser in the tap's handler, and make the request once a file is chosen.
//
// Silent for: a label, a click from a short timer, a call with no tap.
var _ = define(Rule{
	ID: "picker-blocked", Topic: IPhone, Rank: 312,
	Title: "The file chooser does not open",
	Why:   "Safari opens its file chooser only while the tap is being handled, or from a timer of up to a second.",
	At:    []Moment{InUse},
	Judge: func(v View) []Finding {
		return v.eachMishap("blockedPicker", v.unlessMended(),
			"Call the file field's click() in the tap's own handler, and make the request in its change event.",
			"A tap on it clicks a file field after the tap is over, so Safari opens no chooser and says nothing.")
	},
})
