package page

import (
	"context"
	"time"

	"github.com/iossafari/ios-safari/internal/page/js"
	"github.com/iossafari/ios-safari/keyboard"
)

// Scrolled is where an element came to rest.
type Scrolled struct {
	Rect    keyboard.Rect  `json:"rect"`
	Visible bool           `json:"visible"`
	Scroll  keyboard.Point `json:"scroll"`
}

// ScrollIntoView scrolls to an element, and to each iframe around it. block is as for the DOM's scrollIntoView.
func (aimer Aimer) ScrollIntoView(ctx context.Context, t Target, block string) (Scrolled, error) {
	args := Args{"block": block, "quietMs": aimer.tab.timing.Quiet.Milliseconds(), "ms": aimer.tab.timing.React.Milliseconds()}
	var box keyboard.Rect
	element, err := aimer.tab.CallOn(ctx, t, js.ScrollElementIntoView, args, &box)
	if err != nil {
		return Scrolled{}, err
	}
	args["block"] = "nearest"
	for owner, nested := element.Frame.Owner(); nested; owner, nested = owner.Frame.Owner() {
		if err := owner.Call(ctx, js.ScrollElementIntoView, args, nil); err != nil {
			return Scrolled{}, err
		}
	}
	place, err := aimer.tab.Reader.placer(ctx, element.Frame)
	box, visible := place.locate(box)
	return Scrolled{box, visible, place.viewport.Scroll}, err
}

// AwaitRest gives the frame's viewport once a gesture has stopped moving it, or after limit. With scrollers it also
// waits for the boxes that scroll.
func (f *Frame) AwaitRest(ctx context.Context, limit time.Duration, scrollers bool) (v keyboard.Viewport, err error) {
	args := Args{"quietMs": f.tab.timing.Gap().Milliseconds(), "ms": limit.Milliseconds(), "scrollers": scrollers}
	err = f.Patient(limit+f.tab.timing.Answer).Call(ctx, js.AwaitRest, args, &v)
	return v, err
}
