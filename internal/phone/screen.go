package phone

import (
	"context"
	"fmt"
	"image"
	"image/color"
	"sync/atomic"

	"github.com/iossafari/ios-safari/internal/base/deadline"
	"github.com/iossafari/ios-safari/internal/device"
	"github.com/iossafari/ios-safari/internal/page"
	"github.com/iossafari/ios-safari/keyboard"
)

// Screen is the phone's display: its pictures, and where the page is on it.
type Screen struct {
	phone   *Phone
	markers markers
	// unpainted is set when an action has run since the last Current, and may not be on the screen yet.
	unpainted atomic.Bool
}

// Handset says where the parts of the screen are.
func (s *Screen) Handset() keyboard.Handset { return s.phone.run.Geometry.Handset() }

// Changed notes that an action has run.
func (s *Screen) Changed() { s.unpainted.Store(true) }

// Current is a Screenshot that first gives the last action a moment to be painted.
func (s *Screen) Current(ctx context.Context) (*image.RGBA, error) {
	if s.unpainted.Swap(false) {
		s.askBriefly(ctx, func(ctx context.Context, tab *page.Tab) error { return tab.Painter.Painted(ctx) })
	}
	return s.Screenshot(ctx)
}

// askBriefly waits only a moment for the tab on screen: a stuck page, or none at all, must not hold up a look.
func (s *Screen) askBriefly(ctx context.Context, ask func(context.Context, *page.Tab) error) {
	ctx, cancel := context.WithTimeout(ctx, listingLag+10*s.phone.Spec.Quiet)
	defer cancel()
	if tab := s.phone.Tabs.knownFront(); tab != nil {
		_ = ask(ctx, tab)
	}
}

// Screenshot is the whole screen in device pixels. It never shows a calibration marker.
func (s *Screen) Screenshot(ctx context.Context) (*image.RGBA, error) {
	if err := s.phone.Spec.Need(device.Screen); err != nil {
		return nil, err
	}
	ctx, cancel := deadline.Within(ctx, 2*s.phone.Spec.React)
	defer cancel()
	var picture *image.RGBA
	err := deadline.Poll(ctx, s.phone.Spec.Poll, func() (clean bool, err error) {
		var removed bool
		s.markers.update(func() { removed = !s.markers.drawn })
		if picture, err = s.phone.run.Pictures.Grab(ctx); err != nil {
			return false, err
		}
		s.markers.update(func() { clean = s.markers.absentFrom(picture, removed) })
		return clean, nil
	})
	if err != nil {
		return nil, fmt.Errorf("taking a screenshot: %w", err)
	}
	return picture, nil
}

// IsBlack reports whether a screenshot is of a display that is off.
func IsBlack(screen *image.RGBA) bool {
	for pixel := screen.Pix; len(pixel) >= 4; pixel = pixel[4:] {
		if pixel[0]|pixel[1]|pixel[2] != 0 {
			return false
		}
	}
	return true
}

// isSystemBlue is the colour of iOS's own buttons.
func isSystemBlue(c color.RGBA) bool { return c.R < 30 && c.G > 105 && c.G < 140 && c.B > 240 }
