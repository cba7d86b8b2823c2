package js

// What recordings, and a person's typing, must know of a page.
var (
	Describe   = declare("visit/lasting.js", "describe")
	TouchedAt  = declare("visit/lasting.js", "touchedAt")
	SawTouch   = declare("visit/lasting.js", "sawTouch")
	HeldValue  = declare("visit/lasting.js", "heldValue")
	InsertText = declare("visit/lasting.js", "insertText")
)
