package phone

import (
	"context"
	"fmt"
	"sync/atomic"
)

// WaitingForTurn is the progress of a call that has to.
const WaitingForTurn = "waiting for another call on this phone to finish"

// Lease is the sole use of a phone, for as many steps as its holder needs. Looks that need no turn go on beside it.
type Lease struct{ turns []chan struct{} }

// Lease waits until no other is held, and tells progress if it has to.
func (k *Keeper) Lease(ctx context.Context, progress func(string)) (*Lease, error) {
	return awaitTurn(ctx, k.turn, progress)
}

func awaitTurn(ctx context.Context, turn chan struct{}, progress func(string)) (*Lease, error) {
	lease := &Lease{[]chan struct{}{turn}}
	select {
	case turn <- struct{}{}:
		return lease, nil
	default:
		progress(WaitingForTurn)
	}
	select {
	case turn <- struct{}{}:
		return lease, nil
	case <-ctx.Done():
		return nil, fmt.Errorf("%s: %w", WaitingForTurn, context.Cause(ctx))
	}
}

// Release gives the next holder its turn.
func (l *Lease) Release() {
	for _, turn := range l.turns {
		<-turn
	}
}

// Hands are the only way to touch a phone, and come only with a lease. Code that is not given them cannot touch.
type Hands struct {
	Finger Finger
	Keys   Keys
}

// Hands are for as long as the lease is held. ask is told what the phone's owner must do in their place.
func (l *Lease) Hands(ph *Phone, ask func(string)) *Hands {
	finger := Finger{ph, ask, new(atomic.Bool)}
	return &Hands{finger, Keys{ph, finger}}
}
