package check

import (
	"context"
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/iossafari/ios-safari/internal/page/js"
	"github.com/iossafari/ios-safari/keyboard"
)

const (
	// noticeable is a distance that a user sees as a gap.
	noticeable = 24
	dragLength = 120
	dragTime   = 150 * time.Millisecond
)

// drag moves the page up and down under the keyboard. Whatever the page has placed for the keyboard must follow.
func (f *fieldCheck) drag(ctx context.Context) error {
	for _, down := range []float64{-dragLength, dragLength} {
		from := f.now
		v := from.Viewport.Visual
		room := v.OffsetTop
		if down < 0 {
			room = from.Viewport.Layout.Height - v.Height - v.OffsetTop
		}
		placed := placedSurfaces(f.seen.Before, from)
		if !f.Thorough || !f.touches() || room < 2*noticeable || len(placed) == 0 || !f.usable() {
			continue
		}
		if err := f.dragPage(ctx, down); err != nil {
			return fmt.Errorf("dragging the page: %w", err)
		}
		known := f.findings()
		found, err := f.lookFor(ctx, func(to keyboard.Scene) []keyboard.Finding {
			return slices.DeleteFunc(leftBehind(placed, from, to, f.seen.Field.Selector), func(found keyboard.Finding) bool {
				return slices.ContainsFunc(known, isSame(found))
			})
		})
		if err != nil {
			return err
		}
		if len(found) > 0 {
			return f.note(ctx, AfterDrag, found)
		}
	}
	return nil
}

func (f *fieldCheck) dragPage(ctx context.Context, down float64) error {
	var grip *keyboard.Point
	if err := f.Tab.Main().Call(ctx, js.GripPoint, nil, &grip); err != nil || grip == nil {
		return err
	}
	mapping, err := f.Phone.Screen.Mapping(ctx, f.Tab, f.now.Viewport)
	if err != nil {
		return err
	}
	from := mapping.Point(*grip)
	return f.Hands.Finger.Drag(ctx, from, keyboard.Point{X: from.X, Y: from.Y + down}, dragTime)
}

// placed is a surface that the page keeps at an edge of what shows, where nothing pinned would be by itself.
type placed struct {
	id          int
	top, bottom bool
}

func placedSurfaces(before, now keyboard.Scene) (found []placed) {
	near := func(a, b float64) bool { return math.Abs(a-b) <= noticeable }
	pan, layout := now.Viewport.Visual.OffsetTop, now.Viewport.Layout
	for _, surface := range now.Surfaces {
		was, existed := surfaceIn(before, surface.ID)
		r, wasPan := surface.Rect, before.Viewport.Visual.OffsetTop
		if !surface.Pinned || !surface.Exposed || r.Width < layout.Width/2 {
			continue
		}
		top := pan > noticeable && math.Abs(r.Y) <= 2 && (!existed || near(was.Rect.Y+wasPan, 0))
		bottom := r.Bottom()+pan < layout.Height-noticeable && near(r.Bottom(), now.Viewport.Visual.Height) &&
			(!existed || was.Rect.Bottom()+wasPan >= layout.Height-noticeable)
		if top || bottom {
			found = append(found, placed{surface.ID, top, bottom})
		}
	}
	return found
}

func surfaceIn(scene keyboard.Scene, id int) (keyboard.Surface, bool) {
	at := slices.IndexFunc(scene.Surfaces, func(surface keyboard.Surface) bool { return surface.ID == id })
	if at < 0 {
		return keyboard.Surface{}, false
	}
	return scene.Surfaces[at], true
}

// leftBehind finds the outermost surface that went along with a drag, away from the edge at which the page had put it.
// One that moves by some other distance hides by design.
func leftBehind(surfaces []placed, from, to keyboard.Scene, field string) []keyboard.Finding {
	moved := from.Viewport.Visual.OffsetTop - to.Viewport.Visual.OffsetTop
	if to.Focus != keyboard.FocusHeld || !to.Viewport.KeyboardUp() || math.Abs(moved) <= noticeable {
		return nil
	}
	for _, p := range surfaces {
		was, _ := surfaceIn(from, p.id)
		now, stays := surfaceIn(to, p.id)
		if !stays || math.Abs(now.Rect.Y-was.Rect.Y-moved) > 2 {
			continue
		}
		rule, level, box, what := driftOf(p, now, to, moved)
		if box.ID == to.Field.ID {
			box.Selector = field
		}
		ignored := slices.Concat(box.Ignore, to.Field.Ignore)
		return []keyboard.Finding{{
			Rule: rule, Level: level, Element: box.Selector, Rect: box.Rect,
			Message: fmt.Sprintf("After a drag of %.0f px with the keyboard up, %s: the page placed it for the keyboard once, and does not follow the pan.", math.Abs(moved), what),
			Fix: "Run the same handler on visualViewport's scroll event as on its resize event, and have it add visualViewport.offsetTop. " +
				"A drag changes that value and fires no resize.",
			Silenced: slices.Contains(ignored, rule) || slices.Contains(ignored, "*"),
		}}
	}
	return nil
}

// driftOf says what the user loses by a surface that has moved down by so much.
func driftOf(p placed, surface keyboard.Surface, to keyboard.Scene, moved float64) (rule string, level keyboard.Level, box keyboard.Box, what string) {
	hidden := func(r keyboard.Rect) bool { return r.Center().Y > to.Viewport.Visual.Height }
	covered := slices.IndexFunc(to.Actions, func(action keyboard.Button) bool {
		return hidden(action.Rect) && surface.Rect.Contains(action.Rect.Center())
	})
	switch {
	case moved < 0 && p.bottom:
		return "gap-above-keyboard", keyboard.Warning, surface.Box, "it floats above the keyboard"
	case moved < 0:
		return "top-bar-lost", keyboard.Warning, surface.Box, "the top bar leaves the screen"
	case surface.HoldsField && hidden(to.Field.Caret):
		return "field-hidden", keyboard.Warning, to.Field.Box, "the keyboard hides the field"
	case covered >= 0:
		return "action-covered", keyboard.Warning, to.Actions[covered].Box, fmt.Sprintf("the %q button is behind the keyboard", to.Actions[covered].Name)
	case p.top:
		return "top-bar-lost", keyboard.Warning, surface.Box, "it hangs below the top of the screen"
	}
	return "bar-covered", keyboard.Note, surface.Box, "it goes behind the keyboard"
}
