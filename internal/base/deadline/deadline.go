// Package deadline bounds waits. Limits only ever nest: a step's own limit and its caller's both hold.
package deadline

import (
	"context"
	"fmt"
	"time"
)

// grace is how long a clean-up is waited for once its caller's time is up. A page that answers needs far less.
const grace = 250 * time.Millisecond

// exceeded is context.DeadlineExceeded in words that say how long the wait was.
type exceeded time.Duration

func (e exceeded) Error() string { return fmt.Sprintf("gave up after %s", time.Duration(e)) }
func (e exceeded) Unwrap() error { return context.DeadlineExceeded }

// Within bounds ctx by limit, unless that is 0.
func Within(ctx context.Context, limit time.Duration) (context.Context, context.CancelFunc) {
	if limit == 0 {
		return context.WithCancel(ctx)
	}
	return context.WithTimeoutCause(ctx, limit, exceeded(limit))
}

// Share is a part of the time that ctx has left, and at most limit. It leaves a caller time to act on a step's failure.
func Share(ctx context.Context, part float64, limit time.Duration) time.Duration {
	if end, ok := ctx.Deadline(); ok {
		return min(limit, max(time.Millisecond, time.Duration(part*float64(time.Until(end))).Round(time.Millisecond)))
	}
	return limit
}

// CleanUp runs undo within its own limit even if ctx has ended. It does not hold the caller up past the end of ctx:
// undo then finishes in the background, and so must write to nothing of the caller's.
func CleanUp[T any](ctx context.Context, limit time.Duration, undo func(context.Context) (T, error)) (T, error) {
	var value, none T
	var err error
	done := make(chan struct{})
	go func() {
		defer close(done)
		own, cancel := Within(context.WithoutCancel(ctx), limit)
		defer cancel()
		value, err = undo(own)
	}()
	select {
	case <-done:
	case <-ctx.Done():
		select {
		case <-done:
		case <-time.After(grace):
			return none, context.Cause(ctx)
		}
	}
	return value, err
}

// Undo is CleanUp for work that has no result.
func Undo(ctx context.Context, limit time.Duration, undo func(context.Context) error) error {
	_, err := CleanUp(ctx, limit, func(ctx context.Context) (struct{}, error) { return struct{}{}, undo(ctx) })
	return err
}

// Poll is for conditions that no event announces, such as what a screen shows.
func Poll(ctx context.Context, interval time.Duration, done func() (bool, error)) error {
	for {
		if ok, err := done(); ok || err != nil {
			return err
		}
		if err := Pause(ctx, interval); err != nil {
			return err
		}
	}
}

// Pause waits for a time that a user or a gesture asks for.
func Pause(ctx context.Context, d time.Duration) error {
	select {
	case <-time.After(d):
		return nil
	case <-ctx.Done():
		return context.Cause(ctx)
	}
}
