package phone

import (
	"context"
	"slices"
	"sync"

	"github.com/iossafari/ios-safari/inspector"
	"github.com/iossafari/ios-safari/internal/device"
	"github.com/iossafari/ios-safari/internal/page"
	"github.com/iossafari/ios-safari/internal/page/journal"
)

// link is one connection to the relay, with the tabs attached through it.
type link struct {
	phone     *Phone
	relay     device.Relay
	inspector *inspector.Client
	// alive bounds the work that no call waits for.
	alive context.Context
	end   context.CancelFunc

	attaching sync.Mutex
	known     []inspector.Page // the tabs that are not news; guarded by attaching

	tappingDialog sync.Mutex

	mu     sync.Mutex
	tabs   []*page.Page
	front  *page.Page // the tab last known to be on screen
	unseen bool       // the last search found no tab on screen
}

func newLink(ph *Phone, relay device.Relay) *link {
	l := &link{phone: ph, relay: relay, inspector: inspector.NewClient(relay)}
	l.alive, l.end = context.WithCancel(context.Background())
	go l.attachEveryTab()
	return l
}

func (l *link) close() {
	l.end()
	for _, tab := range l.attachedTabs() {
		tab.Session().Close()
	}
	// The link is being thrown away, so a failure to close it changes nothing.
	_ = l.inspector.Close()
}

// attachEveryTab attaches to each tab as soon as it is listed, so that its messages and dialogs are caught.
func (l *link) attachEveryTab() {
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

func (l *link) attachedTabs() []*page.Page {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.tabs = slices.DeleteFunc(l.tabs, func(tab *page.Page) bool { return tab.Session().Err() != nil })
	return slices.Clone(l.tabs)
}

func (l *link) attached(listed inspector.Page) *page.Page {
	for _, tab := range l.attachedTabs() {
		if tab.Session().Page().Same(listed) {
			return tab
		}
	}
	return nil
}

// attach gives the attached tab for an entry of the listing, attaching first if need be.
func (l *link) attach(ctx context.Context, listed inspector.Page) (*page.Page, error) {
	if tab := l.attached(listed); tab != nil {
		return tab, nil
	}
	l.attaching.Lock()
	defer l.attaching.Unlock()
	if tab := l.attached(listed); tab != nil {
		return tab, nil
	}
	l.noteIfNew(listed)
	ph := l.phone
	ctx, cancel := page.Within(ctx, ph.profile.Answer)
	defer cancel()
	recorder := ph.journal.Recorder(journal.TabOf(listed))
	tab, err := page.Attach(ctx, l.inspector, listed, page.Config{
		Timing: ph.profile.Timing, Refs: &ph.refs, Settings: &ph.settings,
		Listener: func(event inspector.Event) {
			recorder.Record(event)
			if ph.settings.Spend(event) {
				// A tab that misses this has ended, and its next attachment starts from the settings as they are.
				go func() { _ = l.applySettings(l.alive) }()
			}
		},
	})
	if err != nil {
		return nil, err
	}
	go func() {
		<-tab.Session().Done()
		recorder.Close()
	}()
	go l.closeNativeDialogs(tab)
	l.serveLocalhost(ctx, tab)
	l.mu.Lock()
	defer l.mu.Unlock()
	l.tabs = append(l.tabs, tab)
	return tab, nil
}

// noteIfNew records a tab that was not in the link's first listing.
func (l *link) noteIfNew(listed inspector.Page) {
	now := webPages(l.inspector.Pages())
	if l.known == nil {
		l.known = now
	}
	if !slices.ContainsFunc(l.known, listed.Same) {
		closed := func(tab inspector.Page) bool { return !slices.ContainsFunc(now, tab.Same) }
		l.known = append(slices.DeleteFunc(l.known, closed), listed)
		l.phone.journal.Opened(journal.TabOf(listed))
	}
}

func (l *link) applySettings(ctx context.Context) error {
	for _, tab := range l.attachedTabs() {
		if err := tab.ApplySettings(ctx); err != nil && tab.Session().Err() == nil {
			return err
		}
	}
	return nil
}
