package phone

import (
	"cmp"
	"context"
	"fmt"
	"image"
	"slices"
	"time"

	"github.com/iossafari/ios-safari/internal/base/address"
	"github.com/iossafari/ios-safari/internal/page"
	"github.com/iossafari/ios-safari/keyboard"
)

// TypeAddress loads an absolute address by typing it in Safari's address bar. No page hears those keys, so nothing
// can be corrected on the way: what Safari then asks for is compared with what was meant.
func (k Keys) TypeAddress(ctx context.Context, tab *page.Tab, visit Visit, delay time.Duration) (page.Navigation, error) {
	ph, url := k.phone, visit.URL
	if tab.Hidden() {
		return page.Navigation{}, errHiddenTab
	}
	traits := keyboard.AddressBarTraits()
	if err := traits.Kind.Refuse(url); err != nil {
		return page.Navigation{}, fmt.Errorf("%w. Open the address without typing", err)
	}
	if err := ph.Network.forwardFor(ctx, url); err != nil {
		return page.Navigation{}, err
	}
	if err := k.openAddressBar(ctx, tab); err != nil {
		return page.Navigation{}, err
	}
	typist := keyboard.NewTypist(ph.Screen.Handset(), keyboard.Open(traits, ""))
	for _, c := range url {
		stroke := typist.Plan(string(c))
		if err := k.touchKeys(ctx, stroke, cmp.Or(delay, ph.Spec.AddressKey)); err != nil {
			return page.Navigation{}, err
		}
		typist.Saw(stroke, string(c))
	}
	mark := tab.LoadMark()
	nav, err := ph.Browser.Load(tab, func() (page.Navigation, error) {
		return tab.Navigator.Patient(visit.Patience).Follow(ctx, ph.Spec.React, func(ctx context.Context) error {
			return k.touchKeys(ctx, typist.Plan("\n"), 0)
		})
	})
	if asked := cmp.Or(tab.Navigator.FirstRequestAfter(mark), nav.URL); asked != "" && !address.Same(asked, url) {
		return nav, fmt.Errorf("the keys touched for %.200s took Safari to %.200s. Try a longer delay_s, "+
			"or open it without typing", url, asked)
	}
	return nav, err
}

func (k Keys) openAddressBar(ctx context.Context, tab *page.Tab) error {
	screen := k.phone.Screen
	viewport, err := tab.Viewport(ctx)
	if err == nil && viewport.KeyboardUp() {
		_, err = k.Hide(ctx, tab, Dismissal{Method: "blur"})
	}
	if err == nil {
		err = k.finger.ShowBars(ctx, tab)
	}
	if err == nil {
		_, err = screen.Calibrate(ctx, tab) // so that the next picture is of the screen as it is now
	}
	if err != nil {
		return err
	}
	shown, err := k.tapAndSettle(ctx, screen.Handset().AddressBar, "the address bar")
	if err != nil {
		return err
	}
	// At its first use after a boot, the address bar shows a sheet about search suggestions.
	if button, ok := continueButton(shown.before, shown.after, screen.Handset().PixelRatio); ok {
		_, err = k.tapAndSettle(ctx, button, "the Continue button of Safari's sheet")
	}
	return err
}

type screenChange struct{ before, after *image.RGBA }

func (k Keys) tapAndSettle(ctx context.Context, at keyboard.Point, what string) (change screenChange, err error) {
	screen := k.phone.Screen
	change.before, err = screen.Screenshot(ctx)
	if err != nil {
		return change, err
	}
	if err := k.finger.Tap(ctx, at); err != nil {
		return change, err
	}
	settled, err := screen.Settle(ctx, Stillness{Since: change.before, Change: k.phone.Spec.React})
	if err != nil {
		return change, err
	}
	if !settled.Changed {
		return change, fmt.Errorf("a tap on %s changed nothing on the screen, so nothing was typed: take a screenshot", what)
	}
	change.after, err = screen.Screenshot(ctx)
	return change, err
}

// continueButton finds a wide button filled with the system's blue. One that was there before is the page's own, even
// if it has moved.
func continueButton(before, after *image.RGBA, ratio int) (at keyboard.Point, ok bool) {
	bars := blueBars(after, ratio)
	known := blueBars(before, ratio)
	for _, bar := range slices.Backward(bars) {
		if !slices.ContainsFunc(known, func(old image.Rectangle) bool { return old.Min.X == bar.Min.X && old.Max.X == bar.Max.X }) {
			return keyboard.Point{X: float64((bar.Min.X + bar.Max.X) / 2 / ratio), Y: float64(bar.Min.Y/ratio - 2)}, true
		}
	}
	return at, false
}

// blueBars are the unbroken rows of the system's blue that are wider than any key, from the top down.
func blueBars(screen *image.RGBA, ratio int) (bars []image.Rectangle) {
	const leastWidth = 150
	for y := range screen.Rect.Dy() {
		start := 0
		for x := range screen.Rect.Dx() + 1 {
			if isSystemBlue(screen.RGBAAt(x, y)) {
				continue
			}
			if x-start >= leastWidth*ratio {
				bars = append(bars, image.Rect(start, y, x, y+1))
			}
			start = x + 1
		}
	}
	return bars
}
