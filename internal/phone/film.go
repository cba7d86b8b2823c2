package phone

import (
	"cmp"
	"context"
	"image"
	"iter"
	"time"

	"github.com/iossafari/ios-safari/internal/base/deadline"
	"github.com/iossafari/ios-safari/internal/base/picture"
	"github.com/iossafari/ios-safari/internal/device"
)

// A screen that cannot say when it changes is looked at this often: quickly after a change, and ever more slowly.
const quickestLook, slowestLook = 100 * time.Millisecond, 2 * time.Second

// Film gives the screen at one pixel a point: at once, and then whenever it may have changed. Nothing is queued, so a
// slow caller misses pictures and holds nobody up. Like a Screenshot it never shows a calibration marker. An error is
// the last thing that it gives.
func (s *Screen) Film(ctx context.Context) iter.Seq2[*image.RGBA, error] {
	filmer, ok := s.phone.run.Pictures.(device.Filmer)
	if !ok {
		return s.polledFilm(ctx)
	}
	return func(yield func(*image.RGBA, error) bool) {
		for frame, err := range filmer.Film(ctx) {
			var marked bool
			s.markers.update(func() { marked = s.markers.lingers != nil })
			if marked && err == nil {
				frame, err = s.afterMarker(ctx)
			}
			if !yield(frame, err) || err != nil {
				return
			}
		}
	}
}

// afterMarker leaves the screen to a calibration until that is over.
func (s *Screen) afterMarker(ctx context.Context) (*image.RGBA, error) {
	err := deadline.Poll(ctx, s.phone.Spec.Poll, func() (removed bool, _ error) {
		s.markers.update(func() { removed = !s.markers.drawn })
		return removed, nil
	})
	if err != nil {
		return nil, err
	}
	return s.inPoints(ctx)
}

func (s *Screen) inPoints(ctx context.Context) (*image.RGBA, error) {
	whole, err := s.Screenshot(ctx)
	if err != nil {
		return nil, err
	}
	return picture.Shrink(whole, s.Handset().PixelRatio), nil
}

func (s *Screen) polledFilm(ctx context.Context) iter.Seq2[*image.RGBA, error] {
	return func(yield func(*image.RGBA, error) bool) {
		var last *image.RGBA
		var rest time.Duration
		for {
			happened := s.phone.Journal.Changed()
			frame, err := s.inPoints(ctx)
			rest = min(rest*3/2, slowestLook)
			// A phone that is seen through its page has no picture between two documents.
			passing := err != nil && last != nil && cmp.Or(ctx.Err(), s.phone.Err()) == nil
			if !passing && (err != nil || !picture.Changed(last, frame).Empty()) {
				last, rest = frame, 0
				if !yield(frame, err) || err != nil {
					return
				}
			}
			// The next look tells of ctx's end.
			_ = deadline.Pause(ctx, max(quickestLook, s.phone.Spec.Poll))
			select {
			case <-happened:
				rest = 0
			case <-time.After(rest):
				rest = max(rest, quickestLook/4)
			case <-ctx.Done():
			}
		}
	}
}
