package phone

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"sync"

	"golang.org/x/sync/semaphore"

	"github.com/iossafari/ios-safari/inspector"
	"github.com/iossafari/ios-safari/internal/base/deadline"
	"github.com/iossafari/ios-safari/internal/device"
	"github.com/iossafari/ios-safari/internal/page"
	"github.com/iossafari/ios-safari/internal/phone/journal"
)

// link is one connection to Safari, with the tabs attached through it.
type link struct {
	device.Link
	tabs      *Tabs
	access    tabAccess
	inspector *inspector.Client
	// alive bounds the work that no call waits for.
	alive context.Context
	end   context.CancelFunc
	// listed is closed once Safari has had its time to say which tabs it has.
	listed chan struct{}

	attaching *semaphore.Weighted
	known     []inspector.Page // the tabs that are not news; guarded by attaching

	mu       sync.Mutex
	attached []attachment
	front    *page.Tab // the tab last known to be on screen
	unseen   bool      // the last search found no tab on screen
}

// tabAccess is how a link gets into Safari's tabs. It differs with whose they are.
type tabAccess interface {
	// follow attaches to what must be watched without being asked for, until the link ends.
	follow()
	// findFront attaches to the tab on screen.
	findFront(ctx context.Context) (*page.Tab, error)
	// stillShows confirms that the tab last known to be on screen is so now.
	stillShows(ctx context.Context, tab *page.Tab) bool
	// attachChosen attaches to a tab that the user named.
	attachChosen(ctx context.Context, listed inspector.Page) (*page.Tab, error)
	// disclose gives as much of a listing as a caller may see.
	disclose(ctx context.Context, listed []inspector.Page) []inspector.Page
	// awaitCovering reports whether a new tab has put to sleep the one that was in front of so many. It waits until ctx ends.
	awaitCovering(ctx context.Context, tabs int) bool
	// noTab says what to do about a Safari that has no tab.
	noTab() error
	leave(tab *page.Tab)
}

type attachment struct {
	*page.Tab
	recorder *journal.Recorder
}

func newLink(tabs *Tabs, connection device.Link) *link {
	l := &link{
		Link: connection, tabs: tabs, inspector: inspector.NewClient(connection.Transport),
		listed: make(chan struct{}), attaching: semaphore.NewWeighted(1),
	}
	l.access = ownersTabs{l}
	if tabs.phone.Spec.Can(device.OwnTabs) {
		l.access = ownTabs{l}
	}
	if l.OneWay {
		tabs.settings.SetOneWay()
	}
	l.alive, l.end = context.WithCancel(context.Background())
	go func() {
		l.awaitFirstListing()
		l.access.follow()
	}()
	return l
}

func (l *link) close() {
	l.end()
	for _, tab := range l.sweep() {
		l.tabs.noteScripted(tab, l.inspector.Pages())
		l.access.leave(tab)
	}
	l.sweep()
	// The link is being thrown away, so a failure to close it changes nothing.
	_ = l.inspector.Close()
}

// awaitFirstListing ends at the first tab. Without one it cannot tell a Safari that has none from one that has not
// answered yet, unless only one process answers.
func (l *link) awaitFirstListing() {
	defer close(l.listed)
	timing := l.tabs.phone.Spec.Timing
	ctx, cancel := deadline.Within(l.alive, cmp.Or(timing.List, timing.React))
	defer cancel()
	asked := false
	// Whatever went wrong, the call that needs a tab finds it out.
	_, _ = l.inspector.WaitPages(ctx, func(listed []inspector.Page) bool {
		if !asked {
			asked = true
			return l.inspector.RequestPages(ctx) != nil
		}
		return timing.List == 0 || len(webPages(listed)) > 0
	})
	l.known = webPages(l.inspector.Pages())
}

// sweep lets go of the attachments that have ended, and gives the rest.
func (l *link) sweep() (live []*page.Tab) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.attached = slices.DeleteFunc(l.attached, func(a attachment) bool {
		if a.Err() == nil {
			live = append(live, a.Tab)
			return false
		}
		a.recorder.Close()
		if lost := a.Lost(); lost != nil && (a.Tab == l.front || l.front == nil && !a.Hidden()) {
			l.tabs.phone.lose(lost)
		}
		return true
	})
	return live
}

func (l *link) find(listed inspector.Page) *page.Tab {
	for _, tab := range l.sweep() {
		if tab.Listed().Same(listed) {
			return tab
		}
	}
	return nil
}

// attach gives the attached tab for an entry of the listing, attaching first if need be.
func (l *link) attach(ctx context.Context, listed inspector.Page) (*page.Tab, error) {
	if tab := l.find(listed); tab != nil {
		return tab, nil
	}
	if l.attaching.Acquire(ctx, 1) != nil {
		return nil, fmt.Errorf("attaching to a tab: %w", context.Cause(ctx))
	}
	defer l.attaching.Release(1)
	if tab := l.find(listed); tab != nil {
		return tab, nil
	}
	l.noteIfNew(listed)
	ph, settings := l.tabs.phone, l.tabs.settings
	ctx, cancel := deadline.Within(ctx, ph.Spec.Answer)
	defer cancel()
	recorder := ph.Journal.Recorder(journal.TabOf(listed))
	tab, err := page.Attach(ctx, l.inspector, listed, page.Config{
		Timing: ph.Spec.Timing, Refs: l.tabs.refs, Settings: settings, Forwarder: l.Forwarder, Prepare: l.carryLocalhost,
		Listener: func(event inspector.Event) {
			recorder.Record(event)
			if settings.Spend(event) {
				// A tab that misses this has ended, and its next attachment starts from the settings as they are.
				go func() { _ = l.applySettings(l.alive) }()
			}
		},
	})
	if err != nil {
		return nil, err
	}
	tab.OnDownload(ph.Downloads.Want)
	l.mu.Lock()
	defer l.mu.Unlock()
	l.attached = append(l.attached, attachment{tab, recorder})
	go func() {
		<-tab.Done()
		l.sweep()
	}()
	return tab, nil
}

// noteIfNew records a tab that was not in the link's first listing.
func (l *link) noteIfNew(listed inspector.Page) {
	if !slices.ContainsFunc(l.known, listed.Same) {
		now := l.inspector.Pages()
		closed := func(tab inspector.Page) bool { return !slices.ContainsFunc(now, tab.Same) }
		l.known = append(slices.DeleteFunc(l.known, closed), listed)
		l.tabs.phone.Journal.Note(journal.Opened{Tab: journal.TabOf(listed)})
	}
}

func (l *link) applySettings(ctx context.Context) error {
	for _, tab := range l.sweep() {
		if err := tab.ApplySettings(ctx); err != nil && tab.Err() == nil {
			return err
		}
	}
	return nil
}
