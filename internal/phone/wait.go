package phone

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/iossafari/ios-safari/inspector"
	"github.com/iossafari/ios-safari/internal/base/deadline"
	"github.com/iossafari/ios-safari/internal/page"
)

// ErrRanOut is in the error of a wait whose condition never held.
var ErrRanOut = errors.New("the wait ran out")

// Condition is a state of the page and its network.
type Condition struct {
	page.Condition
	Idle bool // no request has been in flight for a while
}

// WaitFor waits until a condition holds in a tab, or with none in whichever is on screen.
func (ph *Phone) WaitFor(ctx context.Context, tab *page.Tab, wanted Condition, limit time.Duration) error {
	end := time.Now().Add(limit)
	// However short the limit, a slow phone gets the time for one look.
	ctx, cancel := deadline.Within(ctx, max(limit, ph.Spec.Grace()))
	defer cancel()
	const silent = "the page did not answer"
	unmet := silent
	err := deadline.Poll(ctx, ph.Spec.Recheck(), func() (bool, error) {
		seen, err := ph.unmet(ctx, tab, wanted)
		if errors.Is(err, context.DeadlineExceeded) && ctx.Err() == nil {
			seen, err = silent, nil // a page may be busy for longer than one look takes
		}
		if err != nil || seen == "" {
			return true, err
		}
		unmet = seen
		if time.Now().After(end) {
			return false, context.DeadlineExceeded
		}
		return false, nil
	})
	if errors.Is(err, context.DeadlineExceeded) {
		return fmt.Errorf("%w after %s: %s", ErrRanOut, limit, unmet)
	}
	return err
}

func (ph *Phone) unmet(ctx context.Context, chosen *page.Tab, wanted Condition) (unmet string, err error) {
	tab := chosen
	if tab == nil {
		if tab, err = ph.Tabs.Front(ctx); err != nil {
			return "", err
		}
	}
	if wanted.Idle {
		if busy := ph.Network.Busy(tab); busy != "" {
			return busy, nil
		}
		// The network of a page whose process has died is quiet too.
		if _, err := tab.Whereabouts(ctx); err != nil && !errors.Is(err, page.ErrNavigated) {
			return "", err
		}
	}
	unmet, err = tab.Reader.Unmet(ctx, wanted.Condition)
	if errors.Is(err, inspector.ErrDetached) && chosen == nil && tab.Lost() == nil {
		return "the tab on screen was closed", nil
	}
	return unmet, err
}
