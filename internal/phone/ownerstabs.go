package phone

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/iossafari/ios-safari/inspector"
	"github.com/iossafari/ios-safari/internal/base/address"
	"github.com/iossafari/ios-safari/internal/base/deadline"
	"github.com/iossafari/ios-safari/internal/device"
	"github.com/iossafari/ios-safari/internal/page"
)

// ownersTabs is the tabAccess of someone's own phone. Only the tab on screen is attached: the others are private, and
// they sleep. Nothing of ours stays in it.
type ownersTabs struct{ *link }

// scriptsStay is how long our scripts outlast a link that was cut.
const scriptsStay = 30 * time.Second

var errNoneAwake = &device.MissingStep{
	Step: device.StepTab, Seen: "Safari's tabs are asleep, and none says that it is on screen",
	Cure: "Unlock the iPhone, bring Safari to the front with a page showing, and close any dialog on it. " + device.KeepAwake,
}

var errAsleep = &device.MissingStep{
	Step: device.StepTab, Seen: "that tab sleeps behind another, and iOS does not let it answer",
	Cure: "Bring it to the front on the phone",
}

func settingsFor(spec device.Spec) *page.Settings {
	if !spec.Can(device.OwnTabs) {
		return &page.Settings{Stay: scriptsStay}
	}
	return &page.Settings{}
}

func (ownersTabs) follow() {}

func (ownersTabs) leave(tab *page.Tab) {
	tab.Guest.RemoveScripts()
	tab.Detach()
}

func (l ownersTabs) awaitCovering(ctx context.Context, tabs int) bool {
	_, err := l.inspector.WaitPages(ctx, func(listed []inspector.Page) bool { return len(webPages(listed)) > tabs })
	return err == nil
}

func (ownersTabs) noTab() error {
	return &device.MissingStep{
		Step: device.StepTab, Seen: "no tab is open in Safari, or the iPhone is locked",
		Cure: "Unlock it, and open any web page in Safari. The start page does not count. " + device.KeepAwake,
	}
}

// waking bounds the wait for a tab to say that it is on screen.
func (l *link) waking(ctx context.Context) (context.Context, context.CancelFunc) {
	return context.WithTimeout(ctx, l.tabs.phone.Spec.React/2)
}

// stillShows asks, since a tab may be put to sleep before it can tell of it.
func (l ownersTabs) stillShows(ctx context.Context, tab *page.Tab) bool {
	ctx, cancel := l.waking(ctx)
	defer cancel()
	return tab.Guest.IsShown(ctx)
}

func (l *link) awaitShown(ctx context.Context, listed inspector.Page) error {
	every := l.tabs.phone.Spec.Quiet
	if tab := l.find(listed); tab != nil {
		return deadline.Poll(ctx, every, func() (bool, error) { return tab.Guest.IsShown(ctx), tab.Err() })
	}
	return page.AwaitShown(ctx, l.inspector, listed, every)
}

// firstShown asks the wanted tabs at once, those that are listed meanwhile too, and has let go of all when it returns.
func (l *link) firstShown(ctx context.Context, wanted func(inspector.Page) bool) (shown inspector.Page, found bool) {
	if l.attaching.Acquire(ctx, 1) != nil {
		return shown, false
	}
	defer l.attaching.Release(1)
	ctx, cancel := l.waking(ctx)
	defer cancel()
	var asking sync.WaitGroup
	var first sync.Once
	var asked []inspector.Page
	// The wait always ends in an error: by an answer, or by its time.
	_, _ = l.inspector.WaitPages(ctx, func(listed []inspector.Page) bool {
		for _, entry := range webPages(listed) {
			if wanted(entry) && !slices.ContainsFunc(asked, entry.Same) {
				asked = append(asked, entry)
				asking.Go(func() {
					if l.awaitShown(ctx, entry) == nil {
						first.Do(func() { shown, found = entry, true })
						cancel()
					}
				})
			}
		}
		return false
	})
	cancel()
	asking.Wait()
	return shown, found
}

func (l ownersTabs) findFront(ctx context.Context) (*page.Tab, error) {
	if len(webPages(l.inspector.Pages())) == 0 {
		return nil, l.noTab()
	}
	if shown, found := l.firstShown(ctx, l.tabs.borrowed.Load().holds); found {
		return l.enter(ctx, shown)
	}
	if busy := l.knownFront(); busy != nil {
		return busy, nil
	}
	if l.tabs.borrowed.Load() != nil {
		return nil, l.whySilent(ctx, nil, errAsleep)
	}
	return nil, l.whySilent(ctx, webPages(l.inspector.Pages()), errNoneAwake)
}

func (l ownersTabs) attachChosen(ctx context.Context, chosen inspector.Page) (*page.Tab, error) {
	if _, found := l.firstShown(ctx, chosen.Same); found {
		return l.enter(ctx, chosen)
	}
	return nil, l.whySilent(ctx, []inspector.Page{chosen}, errAsleep)
}

// disclose leaves, of each tab that has not been in use, only its site.
func (l ownersTabs) disclose(ctx context.Context, listed []inspector.Page) []inspector.Page {
	_, _ = l.tabs.Front(ctx) // with none on screen, the list is still of use
	for i, entry := range listed {
		if l.find(entry) == nil {
			listed[i].URL, listed[i].Title = address.Origin(entry.URL), ""
		}
	}
	return listed
}

func (l *link) whySilent(ctx context.Context, tabs []inspector.Page, asleep error) error {
	if err := errors.Join(context.Cause(ctx), l.inspector.Err()); err != nil {
		return fmt.Errorf("looking for the tab on screen: %w", err)
	}
	if slices.ContainsFunc(tabs, func(p inspector.Page) bool { return p.Holder != "" && p.Holder != l.Transport.Connection() }) {
		return &device.MissingStep{
			Step: device.StepTab, Seen: "no tab answers, and another inspector is attached to one",
			Cure: "Close that inspector, or open the page in a new tab, and keep the tab in front",
		}
	}
	return asleep
}

// enter attaches to a tab that is on screen.
func (l *link) enter(ctx context.Context, shown inspector.Page) (*page.Tab, error) {
	tab, err := l.attach(ctx, shown)
	if err != nil {
		return nil, err
	}
	l.setFront(tab)
	// This learns the screen's size. If it fails, so does the first picture, which says why.
	_, _ = l.tabs.phone.Screen.Calibrate(ctx, tab)
	return tab, nil
}

// openFromPage is the only way to a new tab on a phone that takes no address from outside.
func (l *link) openFromPage(ctx context.Context) (*page.Tab, error) {
	front, err := l.tabs.Front(ctx)
	if err != nil {
		return nil, err
	}
	before := l.inspector.Pages()
	if err := front.Guest.OpenTab(ctx); err != nil {
		return nil, err
	}
	fresh, found := l.firstShown(ctx, func(p inspector.Page) bool { return !slices.ContainsFunc(before, p.Same) })
	if !found {
		return nil, errors.New("no new tab came to the front when the page asked for one: open one on the phone")
	}
	tab, err := l.enter(ctx, fresh)
	if err == nil {
		l.tabs.phone.Journal.Forget(IDOf(tab))
	}
	return tab, err
}
