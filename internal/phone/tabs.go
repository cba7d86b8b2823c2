package phone

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/sync/semaphore"

	"github.com/iossafari/ios-safari/inspector"
	"github.com/iossafari/ios-safari/internal/base/deadline"
	"github.com/iossafari/ios-safari/internal/device"
	"github.com/iossafari/ios-safari/internal/page"
	"github.com/iossafari/ios-safari/internal/phone/journal"
)

// ErrNoTab is in the error when Safari has no tab open.
var ErrNoTab = errors.New("no tab is open in Safari: call safari_ready")

// Tabs lists Safari's tabs and attaches to them. It connects when it has to, and again after the link has dropped.
type Tabs struct {
	phone    *Phone
	settings *page.Settings
	refs     *page.Refs
	// scripted has the address at which each tab was last let go of. That document still has the page scripts.
	scripted sync.Map
	borrowed atomic.Pointer[Place] // the only tab that may be entered, if any

	connecting *semaphore.Weighted
	link       atomic.Pointer[link]
	opening    *semaphore.Weighted // so that two calls that find no tab open one between them
}

func newTabs(ph *Phone, settings *page.Settings, refs *page.Refs) *Tabs {
	return &Tabs{phone: ph, settings: settings, refs: refs, connecting: semaphore.NewWeighted(1), opening: semaphore.NewWeighted(1)}
}

// connect gives the present link, or a new one if that has ended, once Safari has listed its tabs on it.
func (t *Tabs) connect(ctx context.Context) (*link, error) {
	l, err := t.dial(ctx)
	if err != nil {
		return nil, err
	}
	select {
	case <-l.listed:
		return l, l.inspector.Err()
	case <-ctx.Done():
		return nil, fmt.Errorf("waiting for Safari to list its tabs: %w", context.Cause(ctx))
	}
}

func (t *Tabs) dial(ctx context.Context) (*link, error) {
	if err := cmp.Or(t.phone.Spec.Need(device.Pages), t.phone.Err()); err != nil {
		return nil, err
	}
	if t.connecting.Acquire(ctx, 1) != nil {
		return nil, fmt.Errorf("connecting to the phone: %w", context.Cause(ctx))
	}
	defer t.connecting.Release(1)
	if l := t.link.Load(); l != nil && l.inspector.Err() == nil {
		return l, nil
	}
	t.Disconnect()
	ctx, cancel := deadline.Within(ctx, t.phone.Spec.Launch)
	defer cancel()
	if err := t.switchRadio(ctx); err != nil {
		return nil, err
	}
	connection, err := t.phone.run.Connector.Connect(ctx)
	if err != nil {
		return nil, err
	}
	l := newLink(t, connection)
	t.link.Store(l)
	if t.phone.Err() != nil {
		t.Disconnect()
	}
	return l, t.phone.Err()
}

// Disconnect detaches from every tab and drops the link. The next call that needs them makes them again.
func (t *Tabs) Disconnect() {
	if l := t.link.Swap(nil); l != nil {
		l.close()
		t.phone.Screen.markers.forget()
	}
}

// sweep gives the tabs that are attached, once the loss of any other has been told.
func (t *Tabs) sweep() []*page.Tab {
	if l := t.link.Load(); l != nil {
		return l.sweep()
	}
	return nil
}

func webPages(listed []inspector.Page) []inspector.Page {
	return slices.DeleteFunc(slices.Clone(listed), func(p inspector.Page) bool { return p.Type != inspector.WebPage })
}

// List is everything that can be inspected, Safari's tabs first. It waits up to patience for at least the given
// number of tabs, and then gives what there is.
func (t *Tabs) List(ctx context.Context, tabs int, patience time.Duration) ([]inspector.Page, error) {
	l, err := t.connect(ctx)
	if err != nil {
		return nil, err
	}
	waiting, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	listed, err := l.inspector.WaitPages(waiting, func(listed []inspector.Page) bool { return len(webPages(listed)) >= tabs })
	if err != nil && (!errors.Is(err, context.DeadlineExceeded) || ctx.Err() != nil) {
		return nil, err
	}
	others := slices.DeleteFunc(slices.Clone(listed), func(p inspector.Page) bool { return p.Type == inspector.WebPage })
	return l.access.disclose(ctx, append(webPages(listed), others...)), nil
}

// At attaches to the tab at an index of the listing.
func (t *Tabs) At(ctx context.Context, index int) (*page.Tab, error) {
	l, err := t.connect(ctx)
	if err != nil {
		return nil, err
	}
	listed := webPages(l.inspector.Pages())
	switch {
	case len(listed) == 0:
		return nil, l.access.noTab()
	case index >= len(listed):
		return nil, fmt.Errorf("there is no page %d: Safari has %d tabs, counted from 0. See inspector_pages", index, len(listed))
	}
	return l.access.attachChosen(ctx, listed[index])
}

// IDOf is the journal's name for a tab.
func IDOf(tab *page.Tab) journal.TabID { return journal.TabOf(tab.Listed()) }

// Locate finds a tab in Safari's last listing, with the index by which users name it. ok is false if it has been closed.
func (t *Tabs) Locate(id journal.TabID) (index int, entry inspector.Page, ok bool) {
	if l := t.link.Load(); l != nil {
		for index, entry := range webPages(l.inspector.Pages()) {
			if journal.TabOf(entry) == id {
				return index, entry, true
			}
		}
	}
	return 0, entry, false
}

// Configure changes the settings and sends them to every tab, without waiting for a page that is stuck.
func (t *Tabs) Configure(ctx context.Context, change func(*page.Settings)) error {
	change(t.settings)
	l, err := t.connect(ctx)
	if err != nil {
		return err
	}
	if err := t.switchRadio(ctx); err != nil {
		return err
	}
	return l.applySettings(ctx)
}

// switchRadio keeps a phone that has a flight mode in it for as long as it is to be offline.
func (t *Tabs) switchRadio(ctx context.Context) error {
	if radio := t.phone.run.Radio; radio != nil {
		return radio.SetFlightMode(ctx, t.settings.Emulation().Offline)
	}
	return nil
}

// CatchUp waits briefly for a tab that has only just been attached, whose console is still being replayed.
func (t *Tabs) CatchUp(ctx context.Context, tab *page.Tab) {
	ctx, cancel := context.WithTimeout(ctx, t.phone.Spec.Grace())
	defer cancel()
	// For a page that is stuck, the journal has all that there is.
	_ = deadline.Poll(ctx, t.phone.Spec.Poll, func() (bool, error) { return tab.HasAnswered(), nil })
}
