package device

import "context"

// Printing is the capability of a run that has a Printer.
var Printing = Capability{"way to print a page", "only the device sim has one (--device sim). full_page gives a picture of it"}

// Inbox is where a phone's Safari saves its downloads, on a device that lets the host look there.
type Inbox interface {
	// Arrivals lists every download of this run, in the order of their starts.
	Arrivals() ([]Arrival, error)
}

// Arrival is a file that Safari is saving, or has saved.
type Arrival struct {
	URL     string
	Name    string // as the page or the server suggested it
	File    string // on the host; the caller may move it once it is over
	Over    bool
	Failure string
}

// Printer makes a PDF of the tab on screen.
type Printer interface {
	Print(ctx context.Context) ([]byte, error)
}
