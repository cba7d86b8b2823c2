package js

// The commands for a viewport that moves over some frames.
var (
	AskEventOrder  = declare("input/order.js", "askEventOrder")
	AwaitScrollEnd = declare("input/rest.js", "awaitScrollEnd")
)
