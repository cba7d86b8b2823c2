package phone

import (
	"context"
	"time"

	"github.com/iossafari/ios-safari/internal/device"
	"github.com/iossafari/ios-safari/internal/phone/journal"
	"github.com/iossafari/ios-safari/keyboard"
)

// Contact is a finger that is on the screen, and that a person moves. A device that cannot follow it gets the whole
// stroke when it lifts.
type Contact struct {
	journal.Touch
	phone   *Phone
	tracker device.Tracker
	landed  time.Time
}

// Land presses at a point of the screen. Lift the finger whatever happens.
func (f Finger) Land(ctx context.Context, at keyboard.Point, onKey bool) (*Contact, error) {
	if err := f.phone.Spec.Need(device.Screen); err != nil {
		return nil, err
	}
	c := &Contact{Touch: journal.Touch{From: at, To: at, Key: onKey}, phone: f.phone, landed: time.Now()}
	c.tracker, _ = f.phone.run.Gestures.(device.Tracker)
	return c, c.Move(ctx, at)
}

// Move drags the finger to a point.
func (c *Contact) Move(ctx context.Context, to keyboard.Point) error {
	c.To = to
	if c.tracker == nil {
		return nil
	}
	return c.tracker.Track(ctx, to, true)
}

// Lift ends the touch.
func (c *Contact) Lift(ctx context.Context) error {
	c.Over, c.Lifted = time.Since(c.landed), true
	c.phone.Journal.Note(c.Touch)
	defer c.phone.Screen.Changed()
	if c.tracker == nil {
		return c.phone.run.Gestures.Drag(ctx, c.From, c.To, c.Over)
	}
	return c.tracker.Track(ctx, c.To, false)
}

// tapKey is a Tap that recordings do not mark, since the marks would spell the text.
func (f Finger) tapKey(ctx context.Context, at keyboard.Point) error {
	if err := f.phone.Spec.Need(device.Screen); err != nil {
		return err
	}
	f.phone.Journal.Note(journal.Touch{From: at, To: at, Over: f.phone.Spec.Hold, Key: true})
	return f.phone.run.Gestures.Drag(ctx, at, at, f.phone.Spec.Hold)
}
