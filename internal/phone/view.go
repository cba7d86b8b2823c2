package phone

import (
	"context"
	"errors"
	"fmt"
	"math"
	"strings"
	"time"

	"github.com/iossafari/ios-safari/internal/base/deadline"
	"github.com/iossafari/ios-safari/internal/device"
	"github.com/iossafari/ios-safari/internal/page"
	"github.com/iossafari/ios-safari/keyboard"
)

// The gestures that change how much of a page shows: zooming, turning the phone, and bringing Safari's bars back.

// Pose says how the phone differs from one that is upright and in Safari, if it does.
func (s *Screen) Pose() string {
	var ways []string
	handset := s.Handset()
	if handset.Screen.Width > handset.Screen.Height {
		ways = append(ways, "landscape")
	}
	if isStandalone(handset) {
		ways = append(ways, "standalone")
	}
	return strings.Join(ways, ", ")
}

func isStandalone(handset keyboard.Handset) bool { return handset.AddressBar == keyboard.Point{} }

// awaitViewport gives the viewport once it is as wanted and holds still.
func (s *Screen) awaitViewport(ctx context.Context, tab *page.Tab, wanted func(keyboard.Viewport) bool) (v keyboard.Viewport, err error) {
	spec := s.phone.Spec
	ctx, cancel := deadline.Within(ctx, spec.React)
	defer cancel()
	err = deadline.Poll(ctx, spec.Poll, func() (_ bool, err error) {
		v, err = tab.Main().AwaitRest(ctx, spec.React, false)
		if errors.Is(err, page.ErrNavigated) {
			return false, nil // some pages load themselves again when the phone is turned
		}
		return wanted(v), err
	})
	return v, err
}

// Rotate holds the phone on its side or upright, and waits for the page to follow.
func (f Finger) Rotate(ctx context.Context, tab *page.Tab, landscape bool) (keyboard.Viewport, error) {
	if err := f.phone.Spec.Need(device.Rotation); err != nil {
		return keyboard.Viewport{}, err
	}
	if err := f.phone.run.Rotator.Rotate(ctx, landscape); err != nil {
		return keyboard.Viewport{}, err
	}
	viewport, err := f.phone.Screen.awaitViewport(ctx, tab, func(v keyboard.Viewport) bool {
		return v.Layout.Width > v.Layout.Height == landscape
	})
	if err != nil {
		err = fmt.Errorf("the phone was turned, but the page did not follow: %w", err)
	}
	return viewport, err
}

// Pinch puts two fingers on either side of a target, and moves them until they are so many times as far apart.
func (f Finger) Pinch(ctx context.Context, tab *page.Tab, target page.Target, spread float64) (Tap, error) {
	if err := f.phone.Spec.Need(device.Pinching); err != nil {
		return Tap{}, err
	}
	middle, err := On(target)(ctx, tab)
	if err != nil {
		return Tap{}, err
	}
	middle.Release()
	// The finger that is followed goes towards the wider side, where ten times this is still on the screen.
	reach := 15.0
	if middle.Point.X > middle.Viewport.Visual.Width/2 {
		reach = -reach
	}
	from, to := reach/min(spread, 1), reach*max(spread, 1)
	start := keyboard.Point{X: middle.Point.X + from/middle.Viewport.Visual.Scale, Y: middle.Point.Y}
	_, err = f.touchAimed(ctx, tab, At(start), func(ctx context.Context, at keyboard.Point) error {
		centre := keyboard.Point{X: math.Round(at.X - from), Y: math.Round(at.Y)}
		beside := func(by float64) keyboard.Point { return keyboard.Point{X: centre.X + by, Y: centre.Y} }
		return f.phone.run.Pincher.Mirrored(ctx, centre, func() error {
			return f.Drag(ctx, beside(from), beside(to), 150*time.Millisecond)
		})
	})
	return Tap{Element: middle.Element, Selector: middle.Selector, Client: middle.Point}, err
}

// ShowBars brings Safari's bars back if a swipe has collapsed them, since the page then lies where their controls were.
func (f Finger) ShowBars(ctx context.Context, tab *page.Tab) error {
	handset := f.phone.Screen.Handset()
	if isStandalone(handset) {
		return errors.New("a home-screen app has no address bar or back arrow: start the phone without --standalone")
	}
	height := func(v keyboard.Viewport) float64 { return v.Visual.Height * v.Visual.Scale }
	shown := func(v keyboard.Viewport) bool { return height(v) < handset.Page.Height+20 }
	viewport, err := tab.Viewport(ctx)
	if err != nil || shown(viewport) {
		return err
	}
	if x, below := handset.Screen.Width/2, handset.Page.Y+height(viewport)+12; below < handset.Screen.Height {
		err = f.Tap(ctx, keyboard.Point{X: x, Y: below})
	} else { // in landscape nothing is left of them to tap
		err = f.Slide(ctx, keyboard.Point{X: x, Y: 100}, keyboard.Point{X: x, Y: 160}, 150*time.Millisecond)
	}
	if err == nil {
		_, err = f.phone.Screen.awaitViewport(ctx, tab, shown)
	}
	if err != nil {
		return fmt.Errorf("bringing back Safari's collapsed bars: %w", err)
	}
	return nil
}
