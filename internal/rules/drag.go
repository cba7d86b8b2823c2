package rules

import (
	"math"
	"slices"
)

// placed is a surface that the page keeps at an edge of what shows, where nothing pinned would be by itself.
type placed struct {
	id          int
	top, bottom bool
}

func placedSurfaces(before, now Scene) (found []placed) {
	layout := now.Viewport.Layout
	for _, surface := range now.Surfaces {
		r := surface.Rect
		if !surface.Pinned || !surface.Exposed || r.Width < layout.Width/2 {
			continue
		}
		was, existed := withID(before.Surfaces, surface.ID)
		wasAtTop := !existed || near(before.laidOut(was.Rect).Y, 0, noticeable)
		wasAtBottom := !existed || before.laidOut(was.Rect).Bottom() >= layout.Height-noticeable
		lifted := now.laidOut(r).Bottom() < layout.Height-noticeable
		top := wasAtTop && now.pan() > noticeable && near(r.Y, 0, slack)
		bottom := wasAtBottom && lifted && near(r.Bottom(), now.Viewport.Visual.Height, noticeable)
		if top || bottom {
			found = append(found, placed{surface.ID, top, bottom})
		}
	}
	return found
}

// WorthDragging reports whether a drag by so much, after the last step, could show a fault: the page has placed
// something for the keyboard, and there is room to pan.
func (t Timeline) WorthDragging(down float64) bool {
	v := t.view(len(t.Steps) - 1)
	room := v.pan()
	if down < 0 {
		room = v.Viewport.Layout.Height - v.Viewport.Visual.Height - v.pan()
	}
	return room >= 2*noticeable && len(placedSurfaces(v.Before, v.Scene)) > 0
}

// InvitesDragPastEnd reports whether, after the last step, the user must scroll a modal to an end that is behind the
// keyboard. The drag then goes on to the page.
func (t Timeline) InvitesDragPastEnd() bool {
	v := t.view(len(t.Steps) - 1)
	_, found := v.unfittedModal()
	return found && v.Before.Field.Travel.Up+v.Before.Field.Travel.Down > noticeable
}

// unfittedModal finds the field's modal, if that fills the layout viewport though the keyboard is up.
func (s Scene) unfittedModal() (Surface, bool) {
	for _, surface := range s.Surfaces {
		r, layout := s.laidOut(surface.Rect), s.Viewport.Layout
		if surface.Modal && surface.Floats && r.Height >= layout.Height-slack && r.Width >= layout.Width*0.9 {
			return surface, true
		}
	}
	return Surface{}, false
}

// A loss is what it costs the user that a surface did not follow a drag.
type loss int

const (
	floatsAboveKeyboard loss = iota
	leavesByTop
	hidesField
	hidesAction
	hangsBelowTop
	goesBehindKeyboard
)

// drift is a surface that went along with a drag, away from the edge at which the page had put it.
type drift struct {
	Surface
	loss   loss
	action Button // that it hides
	moved  float64
}

// drift finds the outermost such surface, if it costs one of these losses. One that moves by some other distance
// than the drag's hides by design.
func (v View) drift(losses ...loss) (drift, bool) {
	moved := v.Previous.pan() - v.pan()
	if v.Focus != FocusHeld || math.Abs(moved) <= noticeable {
		return drift{}, false
	}
	for _, p := range placedSurfaces(v.Before, v.Previous) {
		was, _ := withID(v.Previous.Surfaces, p.id)
		now, stays := withID(v.Surfaces, p.id)
		if stays && near(now.Rect.Y-was.Rect.Y, moved, slack) {
			d := v.driftOf(p, now, moved)
			return d, slices.Contains(losses, d.loss)
		}
	}
	return drift{}, false
}

func (v View) driftOf(p placed, surface Surface, moved float64) drift {
	hidden := func(r Rect) bool { return r.Center().Y > v.Viewport.Visual.Height }
	covered := slices.IndexFunc(v.Actions, func(action Button) bool {
		return hidden(action.Rect) && surface.Rect.Contains(action.Rect.Center())
	})
	d := drift{Surface: surface, loss: goesBehindKeyboard, moved: math.Abs(moved)}
	switch {
	case moved < 0 && p.bottom:
		d.loss = floatsAboveKeyboard
	case moved < 0:
		d.loss = leavesByTop
	case surface.HoldsField && hidden(v.Field.Caret):
		d.loss = hidesField
	case covered >= 0:
		d.loss, d.action = hidesAction, v.Actions[covered]
	case p.top:
		d.loss = hangsBelowTop
	}
	return d
}

// drifted is the finding for a drift, about the element b.
func (v View) drifted(level Level, d drift, b Box, what string) []Finding {
	remedy := fix{
		"Run the same handler on visualViewport's scroll event as on its resize event, and have it add " +
			"visualViewport.offsetTop. A drag changes that value and fires no resize.",
		v.followPatches(d.Box),
	}
	return v.only(level, b, remedy,
		"After a drag of %.0f px with the keyboard up, %s: the page placed it for the keyboard once, and does not follow the pan.",
		d.moved, what)
}
