package phone

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/iossafari/ios-safari/inspector"
	"github.com/iossafari/ios-safari/internal/base/deadline"
	"github.com/iossafari/ios-safari/internal/page"
	"github.com/iossafari/ios-safari/internal/page/diff"
	"github.com/iossafari/ios-safari/internal/phone/journal"
)

// requestRounds is how many requests in a row, each started by the last one's answer, an observation waits for.
const requestRounds = 3

// Observation follows a tab from before an action until the page has finished reacting.
type Observation struct {
	phone *Phone
	tab   *page.Tab
	mark  journal.Mark
	load  page.LoadMark
	watch *page.Watch

	scheduled  int
	tabs       int
	downloaded int  // how many downloads had ended
	stayed     bool // the action asked for a document, and the answer was no page
}

// Observe notes how a tab is now. Call it just before an action.
func (ph *Phone) Observe(ctx context.Context, tab *page.Tab, look page.Look) (*Observation, error) {
	watch, err := tab.Reader.Watch(ctx, look)
	listed, _ := ph.Tabs.Glance()
	return &Observation{
		phone: ph, tab: tab, mark: ph.Journal.Mark(), load: tab.LoadMark(), watch: watch,
		scheduled: tab.Navigator.Scheduled(), tabs: len(listed), downloaded: len(ph.Downloads.Ended()),
	}, err
}

// Diff waits for the requests and the navigation that the action started, and says what has changed.
func (o *Observation) Diff(ctx context.Context) (diff.Diff, error) {
	awake, stop := o.whileAwake(ctx)
	changed, err := o.settledChanges(awake)
	asleep := errors.Is(context.Cause(awake), errCovered)
	stop()
	switch {
	case asleep:
		changed, err = diff.Diff{Settled: true, Partial: true}, nil
	case errors.Is(err, inspector.ErrDetached) && o.tab.Lost() == nil:
		changed, err = only(diff.Change{Kind: diff.Removed, Role: "tab", Name: o.watch.URL}), nil
	case errors.Is(err, page.ErrNavigated), err == nil && o.navigating():
		changed, err = o.navigation(ctx)
	}
	if err == nil {
		err = o.addDownloads(ctx, &changed)
	}
	since := o.since()
	for _, dialog := range journal.Only[journal.Dialog](since.Events) {
		changed.Changes = append(changed.Changes, diff.Change{
			Kind: diff.Added, Role: "alertdialog", Name: fmt.Sprintf("%.200s", dialog.Message),
		})
	}
	if asleep || o.tab.Hidden() != o.watch.Hidden {
		changed.Changes = append(changed.Changes, diff.Change{Kind: diff.Navigation, Role: "tab", Name: "another tab is on screen"})
	}
	for _, message := range since.Errors {
		changed.ConsoleErrors = append(changed.ConsoleErrors, fmt.Sprintf("%.300s", message.Text))
	}
	for _, request := range since.Writes {
		changed.Writes = append(changed.Writes, describeRequest(request))
	}
	for _, request := range since.Failed {
		// To WebKit, a load that turns into a download has been interrupted.
		if !o.isDownload(request) {
			changed.FailedRequests = append(changed.FailedRequests, describeRequest(request))
		}
	}
	return changed, err
}

var errCovered = errors.New("a new tab has opened in front")

// whileAwake ends once a new tab has put this one to sleep, since it then answers nothing.
func (o *Observation) whileAwake(ctx context.Context) (_ context.Context, stop func()) {
	ctx, cancel := context.WithCancelCause(ctx)
	go func() {
		if l := o.phone.Tabs.link.Load(); l != nil && l.access.awaitCovering(ctx, o.tabs) {
			cancel(errCovered)
		}
	}()
	return ctx, func() { cancel(nil) }
}

// addDownloads waits for them as for any request.
func (o *Observation) addDownloads(ctx context.Context, changed *diff.Diff) error {
	underWay, err := o.phone.Downloads.Collect(ctx, o.phone.Spec.Reply())
	var found []diff.Change
	for _, download := range o.phone.Downloads.Ended()[o.downloaded:] {
		change := diff.Change{Kind: diff.Added, Role: "download", Name: download.Name, Note: "failed: " + download.Error}
		if download.Error == "" {
			change.To, change.Note = &download.Path, fmt.Sprintf("saved, %d bytes", download.Bytes)
		}
		found = append(found, change)
	}
	for _, url := range underWay {
		found = append(found, diff.Change{
			Kind: diff.Added, Role: "download", Name: fmt.Sprintf("%.200s", url), Note: "under way: call downloads",
		})
	}
	if found != nil && o.stayed {
		changed.Changes = nil
	}
	changed.Changes = append(found, changed.Changes...)
	return err
}

func (o *Observation) isDownload(request journal.Request) bool {
	return o.stayed && request.Type == "Document" && request.Status/100 == 2
}

func (o *Observation) since() journal.Activity { return o.phone.Journal.Since(o.mark, IDOf(o.tab)) }

// navigating is whether a new document has been asked for in the top frame. It may have arrived already.
func (o *Observation) navigating() bool { return o.tab.LoadMark() != o.load }

func only(change diff.Change) diff.Diff {
	return diff.Diff{Settled: true, Changes: []diff.Change{change}}
}

func (o *Observation) settledChanges(ctx context.Context) (changed diff.Diff, err error) {
	look := func(ctx context.Context) (Progress, error) {
		if changed, err = o.watch.Changes(ctx); err != nil {
			return Working, err
		}
		o.awaitScheduled(ctx)
		if o.navigating() {
			return Finished, nil
		}
		return Idle, nil
	}
	// A slow server is no reason to hold the result back: it then says that the page was still changing.
	settled, err := o.phone.Settle(ctx, o.tab, Budget{Limit: o.phone.Spec.Reply(), Since: o.mark, Look: look, MostLooks: requestRounds + 1})
	changed.Settled = changed.Settled && settled.InTime
	return changed, err
}

// awaitScheduled waits for a navigation that the page has announced. It never comes for an address such as mailto:.
func (o *Observation) awaitScheduled(ctx context.Context) {
	scheduled := o.tab.Navigator.Scheduled()
	if scheduled == o.scheduled {
		return
	}
	o.scheduled = scheduled
	ctx, cancel := context.WithTimeout(ctx, o.phone.Spec.Reply())
	defer cancel()
	_ = deadline.Poll(ctx, o.phone.Spec.Poll, func() (bool, error) { return o.navigating() || o.tab.Hidden() || o.tab.Err() != nil, nil })
}

// navigation reports a load that failed as a change too, since the action that started it did work.
func (o *Observation) navigation(ctx context.Context) (diff.Diff, error) {
	nav, err := o.phone.Browser.Load(o.tab, func() (page.Navigation, error) { return o.tab.Navigator.Await(ctx, o.load) })
	change := diff.Change{Kind: diff.Navigation, Role: "document", Name: nav.Title, From: &o.watch.URL, To: &nav.URL}
	if err == nil {
		return only(change), nil
	}
	if ctx.Err() != nil || o.tab.Err() != nil {
		return diff.Diff{}, err
	}
	o.stayed = errors.Is(err, page.ErrNoPage)
	change.Name, change.To = "not loaded: "+err.Error(), nil
	changed := only(change)
	changed.Settled = !errors.Is(err, page.ErrStillLoading)
	return changed, nil
}

func describeRequest(request journal.Request) string {
	outcome := cmp.Or(request.Error, "no answer yet")
	if request.Status != 0 {
		outcome = fmt.Sprint(request.Status)
	}
	return fmt.Sprintf("%s %.300s: %s", request.Method, request.URL, outcome)
}
