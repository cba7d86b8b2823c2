package page

import (
	"context"

	"github.com/iossafari/ios-safari/internal/base/deadline"
	"github.com/iossafari/ios-safari/internal/page/js"
	"github.com/iossafari/ios-safari/keyboard"
)

// Marker is the calibration marker as the page reads it.
type Marker struct {
	Rect     keyboard.Rect
	Viewport keyboard.Viewport
}

// DrawMarker draws stripes of these relative widths, white first, in the visible part of the page.
func (aimer Aimer) DrawMarker(ctx context.Context, stripes []int) (marker Marker, err error) {
	err = aimer.tab.main.Call(ctx, js.DrawMarker, Args{"stripes": stripes, "lifeMs": 2 * aimer.tab.timing.React.Milliseconds()}, &marker)
	return marker, err
}

// RemoveMarker removes the marker, even if ctx has ended, and tells where it was at the end.
func (aimer Aimer) RemoveMarker(ctx context.Context) (Marker, error) {
	return deadline.CleanUp(ctx, 0, func(ctx context.Context) (marker Marker, err error) {
		err = aimer.tab.main.Call(ctx, js.RemoveMarker, nil, &marker)
		return marker, err
	})
}
