package rules

import "github.com/iossafari/ios-safari/internal/compat"

// A tap leads to a write to the clipboard, but only after a request or a long timer, and Safari refuses it.
//
// Level: error; note from Safari 27, which is expected to allow a late write.
//
// Fix: Call `write` in the tap's handler, with a promise inside the `ClipboardItem`, or fetch the text before the tap.
//
// Silent for: a write that starts in the tap and is cancelled, as Monaco's;
// a fallback that succeeds, a write with no tap.
var _ = define(Rule{
	ID: "clipboard-denied", Topic: IPhone, Rank: 300,
	Title: "Copying is refused",
	Why:   "Safari allows a write to the clipboard only while the tap is still being handled.",
	At:    []Moment{InUse},
	Judge: clipboardDenied,
})

// unlessMended is the level of a fault that Safari is expected to have mended by compat.LateGestures.
func (v View) unlessMended() Level {
	if v.Document.safari() >= compat.LateGestures {
		return Note
	}
	return Error
}

func clipboardDenied(v View) []Finding {
	return v.eachMishap("clipboardDenied", v.unlessMended(),
		"Call navigator.clipboard.write() in the tap's own handler, with a promise for the text inside the ClipboardItem. "+
			"Or fetch the text before the tap.",
		"A tap on it writes to the clipboard after the tap is over, and Safari refuses that with a NotAllowedError.")
}
