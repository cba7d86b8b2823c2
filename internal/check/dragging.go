package check

import (
	"context"
	"fmt"
	"math"
	"time"

	"github.com/iossafari/ios-safari/internal/page"
	"github.com/iossafari/ios-safari/internal/page/js"
	"github.com/iossafari/ios-safari/internal/rules"
	"github.com/iossafari/ios-safari/keyboard"
)

const (
	dragLength = 120
	dragTime   = 150 * time.Millisecond
	// leastPan is how far a page must follow a finger to count as free.
	leastPan = 8
)

// dragger moves the page under the keyboard.
type dragger struct {
	*recorder
	thorough bool
	endSeen  bool // a drag has gone past the end of the modal
}

// dragAbout moves the page up and down. Whatever the page has placed for the keyboard must follow.
func (d *dragger) dragAbout(ctx context.Context) error {
	for _, down := range []float64{-dragLength, dragLength} {
		if !d.thorough || !d.touches() || !d.timeline.CanGoOn() || !d.timeline.WorthDragging(down) {
			continue
		}
		// Past the layout viewport's end lies a blank strip, which any page shows.
		v := d.now().Viewport
		if _, err := d.drag(ctx, max(down, v.Visual.OffsetTop+v.Visual.Height-v.Layout.Height), false); err != nil {
			return err
		}
		if _, err := d.look(ctx, rules.AfterDrag); err != nil {
			return err
		}
		if len(d.news()) > 0 {
			return d.photographNews(ctx)
		}
	}
	return nil
}

// dragPastEnd does what a user does who scrolls a modal to its end and goes on: the page behind it follows to its own
// end, and then further. A script goes the long way, and a finger the rest.
func (d *dragger) dragPastEnd(ctx context.Context) error {
	if !d.thorough || d.endSeen || !d.touches() || d.timeline.PanLocked || !d.timeline.CanGoOn() || !d.timeline.InvitesDragPastEnd() {
		return nil
	}
	var from float64
	if err := d.Tab.Main().Call(ctx, js.MovePage, page.Args{}, &from); err != nil {
		return err
	}
	dragged, err := d.drag(ctx, -dragLength, true)
	if dragged {
		d.touchedOutside, d.endSeen = true, true
		_, err = d.look(ctx, rules.AfterDrag)
	}
	if dragged && err == nil && len(d.news()) > 0 {
		err = d.photographNews(ctx)
	}
	if err != nil {
		return err
	}
	return d.Tab.Main().Call(ctx, js.MovePage, page.Args{"top": from}, nil)
}

// testPan learns whether the page follows a finger, if the findings depend on that. It comes late, since the drag may
// close a sheet.
func (d *dragger) testPan(ctx context.Context) error {
	from := d.now().Viewport
	if !d.touches() || !from.KeyboardUp() || !d.timeline.TurnsOnPan() {
		return nil
	}
	down := -dragLength / 2.0
	if roomBelow := from.Layout.Height - from.Visual.Height - from.Visual.OffsetTop; roomBelow < 2*leastPan {
		down = -down
	}
	if dragged, err := d.drag(ctx, down, true); !dragged {
		return err
	}
	d.touchedOutside = true
	// A page may take the pan back a moment later.
	seen, err := d.observe(ctx, d.args(page.Args{"quietMs": max(d.Quiet, secondLook).Milliseconds()}))
	to := seen.Scene.Viewport
	d.timeline.PanLocked = to.KeyboardUp() && math.Abs(to.Visual.PageTop-from.Visual.PageTop) < leastPan
	return err
}

// drag reports whether there was anywhere to take hold. With through, no scroller takes the drag for itself.
func (d *dragger) drag(ctx context.Context, down float64, through bool) (bool, error) {
	var grip *keyboard.Point
	if err := d.Tab.Main().Call(ctx, js.GripPoint, page.Args{"down": down, "through": through}, &grip); err != nil || grip == nil {
		return false, err
	}
	mapping, err := d.Phone.Screen.Mapping(ctx, d.Tab, d.now().Viewport)
	if err != nil {
		return false, err
	}
	from := mapping.Point(*grip)
	if err := d.Hands.Finger.Slide(ctx, from, keyboard.Point{X: from.X, Y: from.Y + down}, dragTime); err != nil {
		return false, fmt.Errorf("dragging the page: %w", err)
	}
	return true, nil
}
