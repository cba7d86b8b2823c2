// Package phone is a device as the tools see it: its tabs, and a screen on which the page is found by calibration
// and really touched. It is the same code for every device.
//
// A Keeper starts and stops the device, and gives a Phone for each run. A Lease on it gives Hands.
package phone

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"sync"
	"time"

	"github.com/iossafari/ios-safari/inspector"
	"github.com/iossafari/ios-safari/internal/device"
	"github.com/iossafari/ios-safari/internal/page"
	"github.com/iossafari/ios-safari/internal/phone/downloads"
	"github.com/iossafari/ios-safari/internal/phone/journal"
)

// Phone is one run of a device. It dies with that run, and never leads to a later one. It is safe for concurrent use.
type Phone struct {
	Spec      device.Spec
	Journal   *journal.Journal
	Tabs      *Tabs
	Screen    *Screen
	Browser   Browser
	Looks     page.Looks
	Network   Network
	Downloads *downloads.Collector
	Boot      device.Boot
	Machine   device.Machine // with the capabilities Snapshots and Processes

	run        *device.Run
	input      input
	newFetcher func(*page.Tab) Fetcher
	typists    sync.Map // a *keyboard.Typist for each keysOf

	mu sync.Mutex
	// healthy ends with the run, or when the tab on screen is lost. It is then replaced, for the calls that come later.
	healthy context.Context
	fail    context.CancelCauseFunc
}

func newPhone(k *Keeper, run *device.Run) *Phone {
	ph := &Phone{Spec: k.Spec, Journal: k.Journal, Boot: run.Boot, Machine: run.Machine, run: run, newFetcher: k.NewFetcher}
	ph.Spec.Model, ph.Spec.System = cmp.Or(run.Model, k.Spec.Model), run.System
	ph.Tabs, ph.Screen = newTabs(ph, k.Settings, &k.refs), &Screen{phone: ph}
	ph.Screen.display, ph.input = realScreen{ph.Screen}, touches{}
	if ph.Spec.Can(device.Scripting) {
		ph.Screen.display, ph.input = &painting{phone: ph}, scripts{}
	}
	ph.Browser, ph.Network = Browser{ph}, Network{ph}
	ph.Downloads = downloads.New(k.DownloadDir, run.Inbox, k.Spec.Timing)
	ph.healthy, ph.fail = context.WithCancelCause(run.Life)
	context.AfterFunc(run.Life, func() {
		if !errors.Is(ph.Err(), device.ErrStopped) {
			ph.Journal.Note(journal.Lost{Cause: ph.Err()})
		}
		ph.Tabs.Disconnect()
	})
	return ph
}

// Err is nil while the phone runs, and afterwards says that it was stopped, or what died.
func (ph *Phone) Err() error { return context.Cause(ph.run.Life) }

// lose fails the calls in flight, because the tab that they were using or looking at has gone.
func (ph *Phone) lose(cause error) {
	ph.mu.Lock()
	defer ph.mu.Unlock()
	if ph.Err() == nil && errors.Is(cause, inspector.ErrDetached) {
		ph.Journal.Note(journal.Lost{Cause: cause})
	}
	ph.fail(cause)
	ph.healthy, ph.fail = context.WithCancelCause(ph.run.Life)
}

// Guard watches over one call. It aborts the call when the phone, its link or the tab on screen dies.
type Guard struct {
	phone   *Phone
	healthy context.Context
	stop    func() bool
}

// Guard starts watching. End it when the call returns.
func (ph *Phone) Guard(abort context.CancelCauseFunc) *Guard {
	ph.Tabs.sweep() // what was lost before the call is not the call's
	ph.mu.Lock()
	defer ph.mu.Unlock()
	healthy := ph.healthy
	return &Guard{ph, healthy, context.AfterFunc(healthy, func() { abort(context.Cause(healthy)) })}
}

// End gives the call's outcome: what died meanwhile, even if the call noticed nothing, and otherwise err.
func (g *Guard) End(err error) error {
	g.stop()
	g.phone.Tabs.sweep()
	loss := context.Cause(g.healthy)
	if both := errors.Join(loss, err); errors.Is(both, inspector.ErrLinkDown) || errors.Is(both, inspector.ErrDetached) {
		// A socket closes before the death of its process is known, and on a busy machine well before.
		select {
		case <-g.phone.run.Life.Done():
		case <-time.After(time.Second):
		}
	}
	if dead := g.phone.Err(); dead != nil {
		loss = dead
	}
	switch {
	case loss == nil:
		return err
	case err == nil:
		return loss
	case strings.Contains(err.Error(), loss.Error()): // only to keep the message from repeating itself
		return err
	}
	return fmt.Errorf("%w (%w)", loss, err)
}
