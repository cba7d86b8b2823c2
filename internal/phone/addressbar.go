package phone

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/iossafari/ios-safari/internal/base/address"
	"github.com/iossafari/ios-safari/internal/page"
	"github.com/iossafari/ios-safari/keyboard"
)

// TypeAddress loads an absolute address by typing it in Safari's address bar. No page hears those keys, so nothing
// can be corrected on the way: what Safari then asks for is compared with what was meant.
func (ph *Phone) TypeAddress(ctx context.Context, tab *page.Page, url string, delay time.Duration) (page.Navigation, error) {
	if tab.Hidden() {
		return page.Navigation{}, errHiddenTab
	}
	traits := keyboard.AddressBarTraits()
	if err := traits.Kind.Refuse(url); err != nil {
		return page.Navigation{}, fmt.Errorf("%w. Open the address without typing", err)
	}
	if err := ph.forwardFor(ctx, url); err != nil {
		return page.Navigation{}, err
	}
	if err := ph.openAddressBar(ctx, tab); err != nil {
		return page.Navigation{}, err
	}
	typist := keyboard.NewTypist(ph.profile.Handset, keyboard.Open(traits, ""))
	for _, c := range url {
		stroke := typist.Plan(string(c))
		if err := ph.touchKeys(ctx, stroke, cmp.Or(delay, 2*ph.profile.Hold)); err != nil {
			return page.Navigation{}, err
		}
		typist.Saw(stroke, string(c))
	}
	mark := tab.LoadMark()
	nav, err := ph.Load(tab, func() (page.Navigation, error) {
		return tab.Follow(ctx, ph.profile.React, func(ctx context.Context) error { return ph.touchKeys(ctx, typist.Plan("\n"), 0) })
	})
	if asked := cmp.Or(tab.FirstRequestAfter(mark), nav.URL); asked != "" && !address.Same(asked, url) {
		return nav, fmt.Errorf("the keys touched for %.200s took Safari to %.200s. Try a longer delay_s, or open it without typing", url, asked)
	}
	return nav, err
}

func (ph *Phone) openAddressBar(ctx context.Context, tab *page.Page) error {
	viewport, err := tab.Viewport(ctx)
	if err == nil && viewport.KeyboardUp() {
		_, err = ph.HideKeyboard(ctx, tab, Dismissal{Method: "blur"})
	}
	if err == nil {
		_, err = ph.Calibrate(ctx, tab) // so that the next picture is of the screen as it is now
	}
	if err != nil {
		return err
	}
	before, err := ph.Screenshot(ctx)
	if err != nil {
		return err
	}
	if err := ph.Tap(ctx, ph.profile.Handset.AddressBar); err != nil {
		return err
	}
	screen, err := ph.Settle(ctx, Stillness{Since: before, Change: ph.profile.React})
	if err == nil && !screen.Changed {
		err = errors.New("a tap on the address bar changed nothing on the screen, so nothing was typed: take a screenshot")
	}
	return err
}
