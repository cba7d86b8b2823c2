package js

// What stands in for a finger, on a phone that takes no touches from outside.
var (
	ScriptTap    = declare("scripted/tap.js", "scriptTap")
	ScriptScroll = declare("scripted/tap.js", "scriptScroll")
	ScrollPageTo = declare("scripted/tap.js", "scrollPageTo")
	PointOut     = declare("scripted/tap.js", "pointOut")
	StopPointing = declare("scripted/tap.js", "stopPointing")
	ScriptKey    = declare("scripted/key.js", "scriptKey")
)
