package phone

import (
	"context"
	"time"

	"github.com/iossafari/ios-safari/internal/page"
	"github.com/iossafari/ios-safari/keyboard"
)

// These are for a caller that has found its own place to touch, in the page's client coordinates.

// HoldClient rests a finger on a point.
func (f Finger) HoldClient(ctx context.Context, tab *page.Tab, at keyboard.Point, hold time.Duration) (Tap, error) {
	takeAim := func() (*page.Aim, error) { return tab.Aimer.AimAt(ctx, at) }
	return f.touchAimed(ctx, tab, takeAim, func(ctx context.Context, at keyboard.Point) error { return f.Drag(ctx, at, at, hold) })
}

// DoubleTapClient taps a point twice.
func (f Finger) DoubleTapClient(ctx context.Context, tab *page.Tab, at keyboard.Point) (Tap, error) {
	return f.touchAimed(ctx, tab, func() (*page.Aim, error) { return tab.Aimer.AimAt(ctx, at) }, f.tapTwice)
}

// CarryClient rests a finger on one point, and moves it to another.
func (f Finger) CarryClient(ctx context.Context, tab *page.Tab, from, to keyboard.Point, rest time.Duration) (Tap, error) {
	var aim *page.Aim
	takeAim := func() (_ *page.Aim, err error) {
		aim, err = tab.Aimer.AimAt(ctx, from)
		return aim, err
	}
	return f.touchAimed(ctx, tab, takeAim, func(ctx context.Context, start keyboard.Point) error {
		scale := aim.Viewport.Visual.Scale
		return f.carry(ctx, start, keyboard.Point{X: start.X + (to.X-from.X)*scale, Y: start.Y + (to.Y-from.Y)*scale}, rest, carrySteps)
	})
}
