package phone

import (
	"context"
	"slices"
	"time"

	"github.com/iossafari/ios-safari/internal/base/deadline"
	"github.com/iossafari/ios-safari/internal/page"
	"github.com/iossafari/ios-safari/internal/phone/journal"
)

// Progress is what one look at a page found.
type Progress int

// The answers of a look.
const (
	Working  Progress = iota // the page has more to do
	Idle                     // it has finished, unless a request is yet to be answered
	Finished                 // no request is worth waiting for either
)

// Budget says what a page must have finished, and how long it gets.
type Budget struct {
	Limit time.Duration
	// Since and Counts choose the requests to wait for. A nil Counts takes all.
	Since  journal.Mark
	Counts func(journal.Request) bool
	// Calm is how long the network must have been silent, since one answer often leads to the next request.
	Calm time.Duration
	// Look, if set, asks the page itself. It is not cut short by Limit.
	Look func(context.Context) (Progress, error)
	// Every is the time between two looks. Without it the next comes when the requests have been answered.
	Every time.Duration
	// MostLooks, if set, ends the wait for a page whose every answer leads to another request.
	MostLooks int
}

// Settled is how a wait for a page ended.
type Settled struct {
	InTime  bool
	Waiting []journal.Request // still in flight
}

// Draws reports whether a page may draw something new by the answer to a request.
func Draws(r journal.Request) bool {
	return slices.Contains([]string{"Document", "Script", "StyleSheet", "XHR", "Fetch"}, r.Type)
}

// InFlight lists a tab's requests since a mark that have yet to end. A nil counts takes all.
func (ph *Phone) InFlight(tab *page.Tab, since journal.Mark, counts func(journal.Request) bool) []journal.Request {
	return slices.DeleteFunc(ph.Journal.Since(since, IDOf(tab)).InFlight, func(r journal.Request) bool {
		return counts != nil && !counts(r)
	})
}

// Settle waits until a page has finished: it looks idle, and its network has been silent from before that look.
// A page that is still at work when the budget runs out is no error.
func (ph *Phone) Settle(ctx context.Context, tab *page.Tab, b Budget) (Settled, error) {
	end := time.Now().Add(b.Limit)
	for looks := 1; ; looks++ {
		looked, progress := time.Now(), Idle
		if b.Look != nil {
			var err error
			if progress, err = b.Look(ctx); err != nil {
				return Settled{}, err
			}
		}
		waiting := ph.InFlight(tab, b.Since, b.Counts)
		silent := len(waiting) == 0 && !ph.Journal.LastTraffic(IDOf(tab)).After(looked.Add(-b.Calm))
		done := progress == Finished || progress == Idle && silent
		if done || looks == b.MostLooks || time.Now().After(end) {
			return Settled{done, waiting}, nil
		}
		if err := deadline.Pause(ctx, max(b.Every, ph.Spec.Poll)); err != nil {
			return Settled{}, err
		}
		err := deadline.Poll(ctx, ph.Spec.Poll, func() (bool, error) {
			return b.Every > 0 || len(ph.InFlight(tab, b.Since, b.Counts)) == 0 || time.Now().After(end), nil
		})
		if err != nil {
			return Settled{}, err
		}
	}
}
