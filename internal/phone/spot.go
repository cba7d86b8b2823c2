package phone

import (
	"context"
	"time"

	"github.com/iossafari/ios-safari/internal/base/deadline"
	"github.com/iossafari/ios-safari/internal/page"
	"github.com/iossafari/ios-safari/keyboard"
)

// A Spot finds the point of a page to touch. It may be asked again if the page could have moved.
type Spot func(context.Context, *page.Tab) (*page.Aim, error)

// At is a point in the page's client coordinates.
func At(point keyboard.Point) Spot {
	return func(ctx context.Context, tab *page.Tab) (*page.Aim, error) { return tab.Aimer.AimAt(ctx, point) }
}

// On is an element, or the middle of what shows if the target names none.
func On(target page.Target) Spot {
	return func(ctx context.Context, tab *page.Tab) (*page.Aim, error) {
		if target.Selector != "" {
			return tab.Aimer.Aim(ctx, target, true)
		}
		viewport, err := tab.Viewport(ctx)
		if err != nil {
			return nil, err
		}
		return tab.Aimer.AimAt(ctx, viewport.Band().Center())
	}
}

// LongPress rests a finger on a spot.
func (f Finger) LongPress(ctx context.Context, tab *page.Tab, spot Spot, hold time.Duration) (Tap, error) {
	return f.touchAimed(ctx, tab, spot, func(ctx context.Context, at keyboard.Point) error { return f.Drag(ctx, at, at, hold) })
}

// DoubleTap taps a spot twice, at a finger's pace.
func (f Finger) DoubleTap(ctx context.Context, tab *page.Tab, spot Spot) (Tap, error) {
	const beat = 60 * time.Millisecond
	return f.touchAimed(ctx, tab, spot, func(ctx context.Context, at keyboard.Point) error {
		if err := f.Drag(ctx, at, at, beat); err != nil {
			return err
		}
		if err := deadline.Pause(ctx, beat); err != nil {
			return err
		}
		return f.Drag(ctx, at, at, beat)
	})
}
