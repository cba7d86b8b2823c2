package phone

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/iossafari/ios-safari/inspector"
	"github.com/iossafari/ios-safari/internal/page"
	"github.com/iossafari/ios-safari/internal/page/diff"
	"github.com/iossafari/ios-safari/internal/page/journal"
)

// requestRounds is how many requests in a row, each started by the last one's answer, an observation waits for.
const requestRounds = 3

// Observation follows a tab from before an action until the page has finished reacting.
type Observation struct {
	phone *Phone
	tab   *page.Page
	mark  Mark
	watch *page.Watch
}

// Observe notes how a tab is now. Call it just before an action.
func (ph *Phone) Observe(ctx context.Context, tab *page.Page) (*Observation, error) {
	watch, err := tab.Watch(ctx)
	return &Observation{ph, tab, ph.Mark(tab), watch}, err
}

// Diff waits for the requests and the navigation that the action started, and says what has changed.
func (o *Observation) Diff(ctx context.Context) (diff.Diff, error) {
	changed, err := o.settledChanges(ctx)
	switch {
	case errors.Is(err, inspector.ErrDetached) && o.phone.device.Fault() == nil:
		changed, err = only(diff.Change{Kind: diff.Removed, Role: "tab", Name: o.watch.URL}), nil
	case errors.Is(err, page.ErrNavigated), err == nil && o.phone.Since(o.mark).Navigating:
		changed, err = o.navigation(ctx)
	}
	since := o.phone.Since(o.mark)
	for _, dialog := range since.Dialogs {
		changed.Changes = append(changed.Changes, diff.Change{Kind: diff.Added, Role: "alertdialog", Name: fmt.Sprintf("%.200s", dialog.Message)})
	}
	if o.tab.Hidden() != o.watch.Hidden {
		changed.Changes = append(changed.Changes, diff.Change{Kind: diff.Navigation, Role: "tab", Name: "another tab is on screen"})
	}
	for _, message := range since.Errors {
		changed.ConsoleErrors = append(changed.ConsoleErrors, fmt.Sprintf("%.300s", message.Text))
	}
	for _, request := range since.Failed {
		changed.FailedRequests = append(changed.FailedRequests, describeFailure(request))
	}
	return changed, err
}

func only(change diff.Change) diff.Diff {
	return diff.Diff{Settled: true, Changes: []diff.Change{change}}
}

func (o *Observation) settledChanges(ctx context.Context) (diff.Diff, error) {
	// A slow server is no reason to hold the result back: it then says that the page was still changing.
	patience, cancel := context.WithTimeout(ctx, 40*o.phone.profile.Quiet)
	defer cancel()
	for round := 0; ; round++ {
		looked := time.Now()
		changed, err := o.watch.Changes(ctx)
		since := o.phone.Since(o.mark)
		answered := o.phone.journal.LastTraffic(JournalTab(o.tab)).After(looked)
		if err != nil || since.Navigating || len(since.InFlight) == 0 && !answered {
			return changed, err
		}
		if round == requestRounds || patience.Err() != nil {
			changed.Settled = false
			return changed, nil
		}
		// If this runs out, the next round finds the request still in flight.
		_ = poll(patience, o.phone.profile.Poll, func() (bool, error) { return len(o.phone.Since(o.mark).InFlight) == 0, nil })
	}
}

// navigation reports a load that failed as a change too, since the action that started it did work.
func (o *Observation) navigation(ctx context.Context) (diff.Diff, error) {
	nav, err := o.phone.Load(o.tab, func() (page.Navigation, error) { return o.tab.AwaitNavigation(ctx, o.mark.Load) })
	change := diff.Change{Kind: diff.Navigation, Role: "document", Name: nav.Title, From: &o.watch.URL, To: &nav.URL}
	if err == nil {
		return only(change), nil
	}
	if ctx.Err() != nil || o.tab.Session().Err() != nil {
		return diff.Diff{}, err
	}
	change.Name, change.To = "not loaded: "+err.Error(), nil
	changed := only(change)
	changed.Settled = !errors.Is(err, page.ErrStillLoading)
	return changed, nil
}

func describeFailure(request journal.Request) string {
	outcome := request.Error
	if request.Status != 0 {
		outcome = fmt.Sprint(request.Status)
	}
	return fmt.Sprintf("%s %.300s: %s", request.Method, request.URL, outcome)
}
