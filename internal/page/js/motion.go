package js

// The commands for a viewport that moves over some frames.
var (
	AskEventOrder     = declare("input/order.js", "askEventOrder")
	ListensToViewport = declare("input/order.js", "listensToViewport")
	AwaitRest         = declare("input/rest.js", "awaitRest")
)
