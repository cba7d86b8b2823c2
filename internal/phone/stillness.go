package phone

import (
	"cmp"
	"context"
	"errors"
	"image"
	"time"

	"github.com/iossafari/ios-safari/internal/base/deadline"
	"github.com/iossafari/ios-safari/internal/base/picture"
	"github.com/iossafari/ios-safari/internal/page"
)

// caretPoints is the widest change that is taken for a blinking caret.
const caretPoints = 3

// Stillness says what to wait for on the screen. A zero time means the device's own.
type Stillness struct {
	Since     *image.RGBA   // if set, first wait for the screen to differ from this picture
	Change    time.Duration // but no longer than this
	StableFor time.Duration
	Timeout   time.Duration
}

// Settling is what the screen did.
type Settling struct {
	Changed bool    `json:"changed"`
	Settled bool    `json:"settled"`
	Seconds float64 `json:"seconds"`
}

// Settle waits until the screen holds still, ignoring the status bar's clock and the caret. A screen that is still
// changing at the timeout is no error: the result says so.
func (s *Screen) Settle(ctx context.Context, want Stillness) (Settling, error) {
	want.Change = cmp.Or(want.Change, s.phone.Spec.React/2)
	want.StableFor = cmp.Or(want.StableFor, s.phone.Spec.Moment())
	limit := cmp.Or(want.Timeout, want.Change+want.StableFor+s.phone.Spec.React)
	limited, cancel := context.WithTimeout(ctx, deadline.Share(ctx, 0.9, limit))
	defer cancel()
	var result Settling
	start := time.Now()
	last, lastChange := want.Since, start
	err := deadline.Poll(limited, max(s.phone.Spec.Poll, want.StableFor/8), func() (bool, error) {
		now, err := s.Screenshot(limited)
		if err != nil {
			return false, err
		}
		if last != nil && s.differ(last, now) {
			result.Changed, lastChange = true, time.Now()
		}
		last = now
		awaitingChange := want.Since != nil && !result.Changed && time.Since(start) < want.Change
		result.Settled = !awaitingChange && time.Since(lastChange) >= want.StableFor
		return result.Settled, nil
	})
	if err == nil {
		// The picture of a page whose process has died is still too. Its silence gives Safari time to tell of it.
		s.askBriefly(ctx, func(ctx context.Context, tab *page.Tab) error {
			_, err := tab.Whereabouts(ctx)
			return err
		})
	}
	result.Seconds = time.Since(start).Round(time.Millisecond).Seconds()
	if errors.Is(err, context.DeadlineExceeded) && ctx.Err() == nil && last != want.Since {
		err = nil
	}
	return result, err
}

func (s *Screen) differ(a, b *image.RGBA) bool {
	handset := s.Handset()
	belowClock := a.Rect
	belowClock.Min.Y += int(handset.Page.Y) * handset.PixelRatio
	return picture.Difference(a, b, belowClock).Dx() > caretPoints*handset.PixelRatio
}
