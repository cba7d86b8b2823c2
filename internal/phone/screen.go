package phone

import (
	"context"
	"fmt"
	"image"
	"image/color"
	"sync/atomic"
	"time"

	"github.com/iossafari/ios-safari/internal/base/deadline"
	"github.com/iossafari/ios-safari/internal/device"
	"github.com/iossafari/ios-safari/internal/page"
	"github.com/iossafari/ios-safari/keyboard"
)

// Screen is the phone's display: its pictures, and where the page is on it.
type Screen struct {
	phone   *Phone
	display display
	markers markers
	// unpainted is set when an action has run since the last Current, and may not be on the screen yet.
	unpainted atomic.Bool
}

// display is where pictures come from: the phone's own screen, or else what its page paints.
type display interface {
	device.Geometry
	device.Pictures
	// locate finds the page in the pictures.
	locate(ctx context.Context, tab *page.Tab) (keyboard.Mapping, error)
	// limit is the longest wait for a picture.
	limit() time.Duration
	caveat() string
}

// realScreen is the display of a phone whose screen can be seen.
type realScreen struct{ *Screen }

func (g realScreen) Handset() keyboard.Handset { return g.phone.run.Geometry.Handset() }

func (g realScreen) Grab(ctx context.Context) (*image.RGBA, error) {
	if err := g.phone.Spec.Need(device.Screen); err != nil {
		return nil, err
	}
	return g.phone.run.Pictures.Grab(ctx)
}

func (g realScreen) limit() time.Duration { return 2 * g.phone.Spec.React }

func (realScreen) caveat() string { return "" }

// Caveat is what a reader of a screenshot must know about how it was made, if anything.
func (s *Screen) Caveat() string { return s.display.caveat() }

// Handset says where the parts of the screen are.
func (s *Screen) Handset() keyboard.Handset { return s.display.Handset() }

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
	ctx, cancel := context.WithTimeout(ctx, listingLag+s.phone.Spec.Brief())
	defer cancel()
	if tab := s.phone.Tabs.knownFront(); tab != nil {
		_ = ask(ctx, tab)
	}
}

// Screenshot is the whole screen in device pixels. It never shows a calibration marker.
func (s *Screen) Screenshot(ctx context.Context) (*image.RGBA, error) {
	ctx, cancel := deadline.Within(ctx, s.display.limit())
	defer cancel()
	var picture *image.RGBA
	err := s.lookUntil(ctx, func() (clean bool, err error) {
		var removed bool
		s.markers.update(func() { removed = !s.markers.drawn })
		if picture, err = s.display.Grab(ctx); err != nil {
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

// lookUntil repeats a look at the screen. Where the phone tells of changes, it looks only after one: a look takes the
// processor from the painting that it waits for.
func (s *Screen) lookUntil(ctx context.Context, look func() (done bool, err error)) error {
	filmer, tells := s.phone.run.Pictures.(device.Filmer)
	if !tells {
		return deadline.Poll(ctx, s.phone.Spec.Poll, look)
	}
	done, err := look()
	if done || err != nil {
		return err
	}
	for _, err = range filmer.Film(ctx) {
		if err == nil {
			done, err = look()
		}
		if done || err != nil {
			break
		}
	}
	return err
}

// Print gives the tab on screen as a PDF.
func (s *Screen) Print(ctx context.Context) ([]byte, error) {
	if err := s.phone.Spec.Need(device.Printing); err != nil {
		return nil, err
	}
	ctx, cancel := deadline.Within(ctx, s.phone.Spec.Load)
	defer cancel()
	pdf, err := s.phone.run.Printer.Print(ctx)
	if err != nil {
		return nil, fmt.Errorf("printing the page: %w", err)
	}
	return pdf, nil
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

// isSystemBlue is the colour of iOS's own buttons. Its bounds have not been confirmed on iOS.
func isSystemBlue(c color.RGBA) bool { return c.R < 30 && c.G > 105 && c.G < 140 && c.B > 240 }
