package phone

import (
	"context"
	"errors"
	"sync"

	"github.com/iossafari/ios-safari/internal/phone/journal"
)

// ErrPaused is in the error of a client's action while a person has the phone.
var ErrPaused = errors.New("a person has the phone, " +
	"so actions are refused until they resume it in the live view or with `ios-safari resume`. " +
	"Reads and screenshots still work")

// takeover is whether a person has paused the phone's clients. The zero value is not paused.
type takeover struct {
	mu      sync.Mutex
	running context.Context // ends with the next pause
	pause   context.CancelCauseFunc
}

func (t *takeover) state() context.Context {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.running == nil {
		t.running, t.pause = context.WithCancelCause(context.Background())
	}
	return t.running
}

// Unpaused is over while the phone is paused, with ErrPaused as its cause. Resuming makes a new one.
func (k *Keeper) Unpaused() context.Context { return k.takeover.state() }

// Paused reports whether a person has the phone.
func (k *Keeper) Paused() bool { return k.Unpaused().Err() != nil }

// SetPaused takes the phone from its clients or gives it back, and reports whether that changed anything.
func (k *Keeper) SetPaused(paused bool) (changed bool) {
	t := &k.takeover
	t.mu.Lock()
	defer t.mu.Unlock()
	changed = paused != (t.running != nil && t.running.Err() != nil)
	if t.running == nil || changed && !paused {
		t.running, t.pause = context.WithCancelCause(context.Background())
	}
	if paused {
		t.pause(ErrPaused)
	}
	k.Journal.Note(journal.Shift{})
	return changed
}

// PersonsLease is Lease for a person. On a paused phone it waits for no client, since those only read.
func (k *Keeper) PersonsLease(ctx context.Context, progress func(string)) (*Lease, error) {
	own, err := awaitTurn(ctx, k.personsTurn, progress)
	if err != nil || k.Paused() {
		return own, err
	}
	waiting, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	defer context.AfterFunc(k.Unpaused(), func() { cancel(ErrPaused) })()
	switch clients, err := k.Lease(waiting, progress); {
	case err == nil:
		own.turns = append(own.turns, clients.turns...)
	case !errors.Is(err, ErrPaused):
		own.Release()
		return nil, err
	}
	return own, nil
}
