package js

// The commands for a viewport that moves over some frames.
var (
	AskEventOrder     = declare("input/order.js", "askEventOrder")
	ListensToViewport = declare("input/order.js", "listensToViewport")
	AwaitScrollEnd    = declare("input/rest.js", "awaitScrollEnd")
)
