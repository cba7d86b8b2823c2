package phone

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/iossafari/ios-safari/inspector"
	"github.com/iossafari/ios-safari/internal/base/deadline"
	"github.com/iossafari/ios-safari/internal/device"
	"github.com/iossafari/ios-safari/internal/page"
	"github.com/iossafari/ios-safari/internal/page/js"
	"github.com/iossafari/ios-safari/internal/phone/journal"
)

// Switch brings a tab to the front. The protocol cannot do that, so Safari is asked to open the tab's address.
func (b Browser) Switch(ctx context.Context, tab *page.Tab) error {
	l, err := b.phone.Tabs.connect(ctx)
	if err != nil {
		return err
	}
	if tab.HasAnswered() && !tab.Hidden() {
		return nil
	}
	if err := b.phone.Spec.Need(device.Switching); err != nil {
		return err
	}
	url, restore, err := l.addressOfOnly(ctx, tab)
	if err != nil {
		return err
	}
	defer restore()
	mark := b.phone.Journal.Mark()
	ctx, cancel := deadline.Within(ctx, b.phone.Spec.React)
	defer cancel()
	if err := l.Opener.OpenURL(ctx, url); err != nil {
		return err
	}
	err = deadline.Poll(ctx, b.phone.Spec.Poll, func() (bool, error) {
		if events, _ := b.phone.Journal.Events(mark); journal.Only[journal.Opened](events) != nil {
			return false, errors.New("the phone opened its address in a new tab instead")
		}
		return tab.HasAnswered() && !tab.Hidden(), nil
	})
	if err != nil {
		return fmt.Errorf("the tab did not come to the front: %w. Tools that do not touch it still reach it with the page argument", err)
	}
	l.setFront(tab)
	return nil
}

// addressOfOnly gives an address that no other tab shows. If need be the tab borrows one, until restore is called.
func (l *link) addressOfOnly(ctx context.Context, tab *page.Tab) (url string, restore func(), err error) {
	here, err := tab.Whereabouts(ctx)
	if err != nil {
		return "", nil, err
	}
	if !strings.HasPrefix(here.URL, "http") {
		return "", nil, fmt.Errorf("only a tab on an http or https address can be brought to the front, "+
			"and that one shows %.40s: navigate it first", here.URL)
	}
	listedTwin := func(p inspector.Page) bool { return p.URL == here.URL && !p.Same(tab.Listed()) }
	newTwin := func(other *page.Tab) bool { return other != tab && other.Navigator.LoadedURL() == here.URL }
	if !slices.ContainsFunc(l.inspector.Pages(), listedTwin) && !slices.ContainsFunc(l.sweep(), newTwin) {
		return here.URL, func() {}, nil
	}
	base, _, _ := strings.Cut(here.URL, "#")
	url = base + "#" + rand.Text()
	// Should the page have gone meanwhile, so has the borrowed address.
	show := func(ctx context.Context, url string) error { return tab.Main().Call(ctx, js.ShowAddress, url, nil) }
	restore = func() { _ = deadline.Undo(ctx, 0, func(ctx context.Context) error { return show(ctx, here.URL) }) }
	return url, restore, show(ctx, url)
}

// CloseTab has the page close its own tab, which is the only way that the protocol leaves.
func (b Browser) CloseTab(ctx context.Context, tab *page.Tab) error {
	ctx, cancel := deadline.Within(ctx, b.phone.Spec.React)
	defer cancel()
	if err := tab.AskToClose(ctx); err != nil {
		return err
	}
	select {
	case <-tab.Done():
	case <-ctx.Done():
		return fmt.Errorf("the tab is still open (%w). Safari lets a page close only a tab that a script opened or that has "+
			"no history, and a stuck page cannot close at all: use Safari's tab overview", context.Cause(ctx))
	}
	if _, _, open := b.phone.Tabs.Locate(IDOf(tab)); open {
		return tab.Err()
	}
	return nil
}
