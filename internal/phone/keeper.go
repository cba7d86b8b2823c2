package phone

import (
	"context"
	"errors"
	"fmt"
	"sync"

	"github.com/iossafari/ios-safari/internal/base/deadline"
	"github.com/iossafari/ios-safari/internal/device"
	"github.com/iossafari/ios-safari/internal/page"
	"github.com/iossafari/ios-safari/internal/phone/journal"
)

// Keeper owns a device across its runs, and what outlasts them. It is safe for concurrent use.
type Keeper struct {
	Spec    device.Spec
	Journal *journal.Journal
	// Settings is what the page scripts are told in every tab. Change it through Tabs.Configure.
	Settings *page.Settings
	// DownloadDir is where the runs save what their pages download. Set it before the first.
	DownloadDir string
	// NewFetcher is for the tabs of a phone that cannot connect to this machine. Set it before the first run.
	NewFetcher func(*page.Tab) Fetcher
	// History joins this keeper to those before and after it, in other processes. Set it before the first run.
	History History

	device   device.Device
	onDemand device.StartOptions
	refs     page.Refs
	takeover takeover
	// A person has a turn of their own, for when the clients are paused.
	turn, personsTurn chan struct{}

	mu       sync.Mutex
	last     *Phone
	starting *start
}

// History has the loss of a phone outlive the process that had it.
type History struct {
	// Earlier says how the last keeper of a phone ended. That phone is lost, unless it is found still running.
	Earlier error
	// Began is called with each run.
	Began func()
}

// ErrEarlier is in the cause of a loss that came before this keeper.
var ErrEarlier = errors.New("the phone ended with its daemon")

// start is a start on demand. It belongs to no caller, so one that gives up leaves a phone for the next.
type start struct {
	done   chan struct{}
	cancel context.CancelCauseFunc
	err    error
}

// NewKeeper takes over a device. onDemand is how to start it when a call needs it.
func NewKeeper(d device.Device, onDemand device.StartOptions) *Keeper {
	return &Keeper{
		Spec: d.Spec(), Journal: journal.New(), Settings: settingsFor(d.Spec()),
		device: d, onDemand: onDemand, turn: make(chan struct{}, 1), personsTurn: make(chan struct{}, 1),
	}
}

// Starting says whether a call may start the phone.
type Starting int

const (
	// Never leaves a phone that is not running as it is.
	Never Starting = iota
	// FirstOnly starts a phone, but none behind one that was stopped or has died: a look at a new, blank phone would
	// pass for a look at the old one.
	FirstOnly
	// Always starts one whenever none runs.
	Always
)

// Phone gives the run under way, and first starts one if that is allowed and the device starts on demand.
func (k *Keeper) Phone(ctx context.Context, starting Starting) (ph *Phone, started bool, err error) {
	ph, err = k.find(ctx)
	if !errors.Is(err, device.ErrNotRunning) || starting == Never || !k.Spec.StartsOnDemand {
		return ph, false, err
	}
	s, err := k.joinStart(starting)
	if err != nil {
		return nil, false, err
	}
	select {
	case <-s.done:
	case <-ctx.Done():
		return nil, false, fmt.Errorf("the phone is still starting: %w", context.Cause(ctx))
	}
	if s.err != nil {
		return nil, false, s.err
	}
	ph, err = k.find(ctx)
	return ph, true, err
}

func (k *Keeper) find(ctx context.Context) (*Phone, error) {
	run, err := k.device.Find(ctx)
	if err != nil {
		return nil, err
	}
	k.mu.Lock()
	defer k.mu.Unlock()
	if k.last == nil || k.last.run != run {
		k.last = newPhone(k, run)
		if k.History.Began != nil {
			k.History.Began()
		}
	}
	return k.last, nil
}

func (k *Keeper) joinStart(starting Starting) (*start, error) {
	k.mu.Lock()
	defer k.mu.Unlock()
	if k.starting != nil {
		return k.starting, nil
	}
	if ended := k.ended(); starting == FirstOnly && ended != nil {
		return nil, fmt.Errorf("%w. A call that only reads starts no new phone: call open_url or vm_start", ended)
	}
	ctx, cancel := context.WithCancelCause(context.Background())
	s := &start{done: make(chan struct{}), cancel: cancel}
	k.starting = s
	k.Journal.Note(journal.Shift{})
	go func() {
		defer close(s.done)
		_, s.err = k.Start(ctx, k.onDemand)
		if ctx.Err() != nil {
			s.err = context.Cause(ctx)
		}
		k.mu.Lock()
		defer k.mu.Unlock()
		k.starting = nil
		k.Journal.Note(journal.Shift{})
	}()
	return s, nil
}

// Current is the phone that calls have been using, if it still runs, and otherwise nil. It asks the device nothing.
func (k *Keeper) Current() *Phone {
	k.mu.Lock()
	defer k.mu.Unlock()
	if k.last == nil || k.last.Err() != nil {
		return nil
	}
	return k.last
}

// StartOrEnd says whether a start on demand is under way, and why the last phone ended, if one has.
func (k *Keeper) StartOrEnd() (starting bool, ended error) {
	k.mu.Lock()
	defer k.mu.Unlock()
	return k.starting != nil, k.ended()
}

// ended needs the lock. A phone that this program cannot stop does not end with it either.
func (k *Keeper) ended() error {
	switch {
	case k.last != nil:
		return k.last.Err()
	case k.History.Earlier != nil && k.Spec.Need(device.Lifecycle) == nil:
		return fmt.Errorf("%w, %w", ErrEarlier, k.History.Earlier)
	}
	return nil
}

// Start boots the phone or restores a snapshot, as device.Device has it.
func (k *Keeper) Start(ctx context.Context, options device.StartOptions) (started bool, err error) {
	if preparer, ok := k.device.(device.Preparer); ok {
		if err := preparer.Prepare(ctx); err != nil {
			return false, err
		}
	}
	ctx, cancel := deadline.Within(ctx, k.Spec.Launch)
	defer cancel()
	_, ended := k.StartOrEnd()
	if started, err = k.device.Start(ctx, options); err != nil {
		return started, err
	}
	if started && errors.Is(ended, ErrEarlier) {
		k.Journal.Note(journal.Lost{Cause: ended})
	}
	_, err = k.find(ctx)
	return started, err
}

// Status starts nothing, and answers at once.
func (k *Keeper) Status(ctx context.Context) device.Status { return k.device.Status(ctx) }

// Snapshots is the device's saved VMs.
func (k *Keeper) Snapshots() (device.SnapshotStore, error) {
	store, _ := k.device.(device.SnapshotStore)
	return store, k.Spec.Need(device.Snapshots)
}

// Stop ends the phone, a VM too. Calls in flight fail.
func (k *Keeper) Stop(ctx context.Context) error {
	k.cancelStart()
	return k.device.Stop(ctx)
}

// Close detaches from the phone and lets go of the device.
func (k *Keeper) Close() error {
	k.cancelStart()
	if ph := k.Current(); ph != nil {
		ph.Tabs.Disconnect()
	}
	return k.device.Close()
}

func (k *Keeper) cancelStart() {
	k.mu.Lock()
	s := k.starting
	k.mu.Unlock()
	if s != nil {
		s.cancel(device.ErrStopped)
		<-s.done
	}
}
