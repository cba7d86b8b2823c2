// Package device is what the rest of the program knows of a phone: a few small interfaces, and what each device can
// do. The packages below it are the backends, and only cmd and doctor import them.
package device

import (
	"context"
	"errors"
	"image"
	"time"

	"github.com/iossafari/ios-safari/inspector"
	"github.com/iossafari/ios-safari/keyboard"
)

var (
	// ErrNotRunning is in Find's error when there is no run to find.
	ErrNotRunning = errors.New("the phone is not running")
	// ErrStopped is why a run has ended when it was stopped on purpose.
	ErrStopped = errors.New("the phone was stopped")
)

// Device starts, finds and stops one phone. It is safe for concurrent use.
type Device interface {
	Spec() Spec
	// Status starts nothing, and answers at once.
	Status(ctx context.Context) Status
	// Find gives the run under way, the same one for as long as it lives. It starts nothing.
	Find(ctx context.Context) (*Run, error)
	// Start returns without waiting for a boot. A phone that already runs is left as it is, and started is false.
	Start(ctx context.Context, options StartOptions) (started bool, err error)
	// Stop ends the phone, a VM too. It is no error if none runs.
	Stop(ctx context.Context) error
	// Close lets go of the phone. A simulator ends; a VM goes on running.
	Close() error
}

// Run is a handle on a phone from its start to its end. It never leads to a later one. The parts of a capability that
// the device lacks are nil.
type Run struct {
	// Life ends when the phone is stopped or a part of it dies. Its cause says which.
	Life context.Context

	// Model and System are set where they are known only once the phone answers.
	Model, System string

	Boot      Boot
	Geometry  Geometry  // nil on a phone that is seen through its page
	Connector Connector // Pages
	Pictures  Pictures  // Screen
	Gestures  Gestures  // Screen
	Rotator   Rotator   // Rotation
	Pincher   Pincher   // Pinching
	Printer   Printer   // Printing
	Inbox     Inbox     // nil where downloads are out of the host's reach
	Gate      Gate      // nil on a phone that makes its own connections
	Radio     Radio     // FlightMode
	Presser   Presser   // Buttons
	Machine   Machine   // Snapshots and Processes
}

// A Preparer is a Device with work to do before a start, which is rare and so has no part in the time for one.
type Preparer interface {
	Prepare(ctx context.Context) error
}

// Boot follows a phone's start.
type Boot interface {
	// Wait returns once the boot has reached a phase; "" is the last.
	Wait(ctx context.Context, phase string) error
}

// Geometry says where the parts of the screen are. Nothing in it says how a page is laid out.
type Geometry interface {
	Handset() keyboard.Handset
}

// Fixed is the Geometry of a phone that never changes its shape.
type Fixed keyboard.Handset

// Handset is always the same.
func (f Fixed) Handset() keyboard.Handset { return keyboard.Handset(f) }

// Connector reaches Safari.
type Connector interface {
	// Connect makes a new link. An earlier one may end.
	Connect(ctx context.Context) (Link, error)
}

// Link is one connection to Safari. Closing its transport ends all of it.
type Link struct {
	Transport inspector.Transport
	Opener    Opener    // Switching
	Forwarder Forwarder // nil on a phone that shares the host's localhost, or on a link that is OneWay
	// OneWay is set where the phone cannot connect to the host, which must then fetch its own localhost for it.
	OneWay bool
}

// Opener hands an address to the phone's system.
type Opener interface {
	// OpenURL has Safari show an http or https address, in the tab that has it or else in a new one.
	OpenURL(ctx context.Context, url string) error
}

// Forwarder joins the phone's localhost to the host's.
type Forwarder interface {
	Forward(ctx context.Context, port int) error
}

// Pictures shows the screen.
type Pictures interface {
	// Grab returns the whole screen in device pixels. The caller owns the picture.
	Grab(ctx context.Context) (*image.RGBA, error)
}

// Gestures touches the screen, in points.
type Gestures interface {
	// Drag presses at one point, moves to another over a time, and lifts, even if ctx ends first. A tap is a drag that
	// does not move.
	Drag(ctx context.Context, from, to keyboard.Point, over time.Duration) error
}

// Rotator turns the phone. Its geometry, pictures and touches follow.
type Rotator interface {
	Rotate(ctx context.Context, landscape bool) error
}

// Pincher adds a second finger.
type Pincher interface {
	// Mirrored gives each drag that is made meanwhile a twin, opposite it through a point of the screen.
	Mirrored(ctx context.Context, through keyboard.Point, meanwhile func() error) error
}

// Presser presses the hardware buttons: lock, home, volup and voldown.
type Presser interface {
	Press(ctx context.Context, button string, hold time.Duration) error
}

// Machine is a VM as a whole.
type Machine interface {
	Save(ctx context.Context, name string) (Snapshot, error)
	Process(ctx context.Context, name string) (Process, error)
}

// SnapshotStore is a Device that has the capability Snapshots.
type SnapshotStore interface {
	Snapshots() ([]Snapshot, error)
	DeleteSnapshot(ctx context.Context, name string) error
}
