package phone

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/iossafari/ios-safari/inspector"
	"github.com/iossafari/ios-safari/internal/base/deadline"
	"github.com/iossafari/ios-safari/internal/page"
)

// listingLag is how long Safari takes to list a change, with some to spare.
// See WebKit's RemoteInspectorCocoa.mm, which pushes a listing 0.2 s after a change.
const listingLag = 300 * time.Millisecond

// Front attaches to the tab that is on screen.
func (t *Tabs) Front(ctx context.Context) (*page.Tab, error) {
	l, err := t.connect(ctx)
	if err != nil {
		return nil, err
	}
	if front := l.knownFront(); front != nil && l.access.stillShows(ctx, front) {
		return front, nil
	}
	return l.access.findFront(ctx)
}

// Glance gives the tabs that Safari last listed, and the one on screen if that is known. It asks the phone nothing, so
// an onlooker cannot disturb a call.
func (t *Tabs) Glance() (listed []inspector.Page, front *page.Tab) {
	if l := t.link.Load(); l != nil {
		return webPages(l.inspector.Pages()), l.knownFront()
	}
	return nil, nil
}

// knownFront is the tab on screen if that is known without asking the phone, and otherwise nil.
func (t *Tabs) knownFront() *page.Tab {
	if l := t.link.Load(); l != nil {
		return l.knownFront()
	}
	return nil
}

func (l *link) knownFront() *page.Tab {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.front == nil || l.front.Err() != nil || l.front.Hidden() {
		return nil
	}
	return l.front
}

// AwaitOpening waits, if the tab in front has just left the screen, until the one that took its place is attached.
func (t *Tabs) AwaitOpening(ctx context.Context) {
	l := t.link.Load()
	if l == nil {
		return
	}
	l.mu.Lock()
	left := l.front != nil && l.front.Hidden() && !l.unseen
	l.mu.Unlock()
	if !left {
		return
	}
	// The next call reports whatever went wrong.
	front, err := l.access.findFront(ctx)
	if err != nil || front.Hidden() {
		return
	}
	// A new tab is listed before it has an address, and one that a script opened may never get one.
	listing, cancel := context.WithTimeout(ctx, listingLag+t.phone.Spec.Brief())
	defer cancel()
	_, err = l.inspector.WaitPages(listing, func(listed []inspector.Page) bool {
		return !slices.ContainsFunc(listed, func(p inspector.Page) bool {
			return p.Same(front.Listed()) && (p.URL == "" || p.URL == "about:blank")
		})
	})
	if err == nil {
		loading, cancel := context.WithTimeout(ctx, t.phone.Spec.React)
		defer cancel()
		_ = t.awaitFirstDocument(loading, front)
	}
}

// AwaitClosing is for after a download. A tab that opened only for that has closed, but is listed a moment longer.
func (t *Tabs) AwaitClosing(ctx context.Context) {
	if front := t.knownFront(); front != nil && front.Adopted() {
		ctx, cancel := context.WithTimeout(ctx, t.phone.Spec.React)
		defer cancel()
		_, _ = front.Whereabouts(ctx) // it ends with an answer, or with the news that the tab has gone
	}
}

// awaitFirstDocument waits until a new tab has left its empty document. A tab that is starting may be slow to answer.
func (t *Tabs) awaitFirstDocument(ctx context.Context, tab *page.Tab) error {
	return deadline.Poll(ctx, t.phone.Spec.Poll, func() (bool, error) {
		here, err := tab.Whereabouts(ctx)
		if errors.Is(err, page.ErrNavigated) || errors.Is(err, context.DeadlineExceeded) && ctx.Err() == nil {
			return false, nil
		}
		return here.URL != "about:blank" || here.Title != "", err // the page for a failed load has only a title
	})
}

func (l *link) setFront(tab *page.Tab) {
	l.sweep() // the loss of the last one must be told while it is still known to have been in front
	l.mu.Lock()
	defer l.mu.Unlock()
	l.front, l.unseen = tab, tab.Hidden()
}
