// Package phone is a device as the tools see it: its tabs, and a screen on which the page is found by calibration
// and really touched. It is the same code for every device.
package phone

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/iossafari/ios-safari/inspector"
	"github.com/iossafari/ios-safari/internal/device"
	"github.com/iossafari/ios-safari/internal/page"
	"github.com/iossafari/ios-safari/internal/page/journal"
)

// Phone is safe for concurrent use, but two actions at once get in each other's way: callers take turns.
type Phone struct {
	device   device.Device
	profile  device.Profile
	refs     page.Refs
	markers  markers
	journal  *journal.Journal
	settings page.Settings
	typists  sync.Map // a *keyboard.Typist for each keyboard.Kind

	dialling sync.Mutex
	link     atomic.Pointer[link] // changed under dialling, which a slow start holds for long
}

// New takes over a device. Nothing starts until it is needed.
func New(d device.Device) *Phone {
	return &Phone{device: d, profile: d.Profile(), journal: journal.New()}
}

// Profile describes the device.
func (ph *Phone) Profile() device.Profile { return ph.profile }

// Device is the device itself, for what only some kinds can do.
func (ph *Phone) Device() device.Device { return ph.device }

// Close detaches from the phone and closes the device.
func (ph *Phone) Close() error {
	ph.Disconnect()
	return ph.device.Close()
}

// Disconnect detaches from every tab and drops the link. The next call that needs them makes them again.
func (ph *Phone) Disconnect() {
	ph.dialling.Lock()
	defer ph.dialling.Unlock()
	ph.dropLink()
}

func (ph *Phone) dropLink() {
	if l := ph.link.Swap(nil); l != nil {
		l.close()
		ph.markers.forget()
	}
}

// connect gives the present link, or a new one if that has ended.
func (ph *Phone) connect(ctx context.Context) (*link, error) {
	ph.dialling.Lock()
	defer ph.dialling.Unlock()
	if l := ph.link.Load(); l != nil && l.inspector.Err() == nil && ph.device.Fault() == nil {
		return l, nil
	}
	ph.dropLink()
	ctx, cancel := page.Within(ctx, ph.profile.Launch)
	defer cancel()
	relay, err := ph.device.Dial(ctx)
	if err != nil {
		return nil, err
	}
	l := newLink(ph, relay)
	ph.link.Store(l)
	return l, l.inspector.RequestPages(ctx)
}

// Explain adds to a failed call's error what died, if something did.
func (ph *Phone) Explain(err error) error {
	fault := ph.device.Fault()
	if fault == nil && (errors.Is(err, inspector.ErrLinkDown) || errors.Is(err, inspector.ErrDetached)) {
		// A socket closes a moment before the death of its process is known.
		ctx, cancel := context.WithTimeout(context.Background(), 200*time.Millisecond)
		defer cancel()
		_ = poll(ctx, 10*time.Millisecond, func() (bool, error) {
			fault = ph.device.Fault()
			return fault != nil, nil
		})
	}
	if fault == nil || strings.Contains(fault.Error(), err.Error()) {
		return err
	}
	return fmt.Errorf("%w (%w)", fault, err)
}

// poll is for conditions that no event announces, such as what the screen shows.
func poll(ctx context.Context, interval time.Duration, done func() (bool, error)) error {
	for {
		if ok, err := done(); ok || err != nil {
			return err
		}
		if err := Pause(ctx, interval); err != nil {
			return err
		}
	}
}

// Pause waits for a time that the user or a gesture asks for.
func Pause(ctx context.Context, d time.Duration) error {
	select {
	case <-time.After(d):
		return nil
	case <-ctx.Done():
		return context.Cause(ctx)
	}
}
