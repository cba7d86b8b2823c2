package device

import "context"

// FlightMode is the capability of a run that has a Radio.
var FlightMode = Capability{"flight mode that we can switch", "only the device sim has one (--device sim)"}

// Radio is a phone's connection to the network.
type Radio interface {
	// SetFlightMode stops all that the phone sends, which the inspector cannot do for a service worker or a redirect.
	SetFlightMode(ctx context.Context, on bool) error
}

// Gate is the one way out of a phone: every connection of every page, frame and worker goes through it.
type Gate interface {
	// Failure says why the last connection to an address's server could not be made, and is nil if it was.
	Failure(url string) error
}

// Screener is a Gate that reads what goes through it.
type Screener interface {
	Gate
	// Screen asks holds about all that is leaving the phone, until stop is called. What it holds is never sent.
	Screen(holds func(Outgoing) bool) (stop func())
}

// SocketMessage is the method of an Outgoing that is a WebSocket's message.
const SocketMessage = "MESSAGE"

// Outgoing is a request or a message on its way to a server.
type Outgoing struct {
	Method, URL string
	Body        string // empty for a message, and for a body of over a megabyte
}
