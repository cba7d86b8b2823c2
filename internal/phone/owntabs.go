package phone

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/iossafari/ios-safari/inspector"
	"github.com/iossafari/ios-safari/internal/base/deadline"
	"github.com/iossafari/ios-safari/internal/page"
)

// ownTabs is the tabAccess of a phone that is there only for us. Every tab is attached, and answers at any time.
type ownTabs struct{ *link }

// follow attaches to each tab as soon as it is listed, so that its messages and dialogs are caught.
func (l ownTabs) follow() {
	var tried []inspector.Page
	for l.alive.Err() == nil && l.inspector.Err() == nil {
		listed, err := l.inspector.WaitPages(l.alive, func(listed []inspector.Page) bool {
			return !slices.EqualFunc(webPages(listed), tried, inspector.Page.Same)
		})
		if err != nil {
			continue
		}
		tried = webPages(listed)
		for _, tab := range slices.Backward(tried) {
			// A call that needs the tab tries again, and reports what goes wrong.
			_, _ = l.attach(l.alive, tab)
		}
	}
}

// findFront goes by what each tab has said of itself, so a stuck tab cannot hold it up. A tab that has just come to
// the front is listed, and heard from, a moment later. With Safari in the background none is shown.
func (l ownTabs) findFront(ctx context.Context) (*page.Tab, error) {
	timing := l.tabs.phone.Spec.Timing
	var shown, silent, newest *page.Tab
	until := time.Now()
	l.mu.Lock()
	if !l.unseen {
		until = until.Add(listingLag + timing.Brief())
	}
	l.mu.Unlock()
	err := deadline.Poll(ctx, timing.Poll, func() (bool, error) {
		listed := webPages(l.inspector.Pages())
		shown, silent, newest = nil, nil, nil
		failure := ErrNoTab
		for _, entry := range listed {
			tab, err := l.attach(ctx, entry)
			switch {
			case err != nil:
				failure = err
				continue
			case !tab.HasAnswered():
				silent = tab
			case !tab.Hidden():
				shown = tab
			}
			newest = tab
		}
		if newest == nil {
			return false, failure
		}
		return shown != nil || silent != nil && len(listed) == 1 || time.Now().After(until), nil
	})
	if err != nil {
		return nil, err
	}
	front := cmp.Or(shown, silent, newest)
	l.setFront(front)
	return front, nil
}

func (l ownTabs) attachChosen(ctx context.Context, listed inspector.Page) (*page.Tab, error) {
	return l.attach(ctx, listed)
}

func (ownTabs) stillShows(context.Context, *page.Tab) bool                           { return true }
func (ownTabs) disclose(_ context.Context, listed []inspector.Page) []inspector.Page { return listed }
func (ownTabs) awaitCovering(context.Context, int) bool                              { return false }
func (ownTabs) noTab() error                                                         { return ErrNoTab }
func (ownTabs) leave(tab *page.Tab)                                                  { tab.Detach() }
