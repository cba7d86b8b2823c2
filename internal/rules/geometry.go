package rules

import (
	"math"

	"github.com/iossafari/ios-safari/keyboard"
)

const (
	// slack absorbs rounding, borders and shadows.
	slack = 2
	// noticeable is a distance that a user sees as a gap, or as two things that do not belong together.
	noticeable = 24
)

func near(a, b, within float64) bool { return math.Abs(a-b) <= within }

// distance is the height of the empty space between two boxes.
func distance(a, b Rect) float64 { return max(b.Y-a.Bottom(), a.Y-b.Bottom(), 0) }

// above is the share of r's height that lies above the band. Width plays no part in this or in below, so that
// focus zoom, which crops the sides, changes no verdict.
func (s Scene) above(r Rect) float64 { return share(-r.Y, r.Height) }

// below is the share of r's height that lies below the band.
func (s Scene) below(r Rect) float64 { return share(r.Bottom()-s.Viewport.Band().Bottom(), r.Height) }

// shows reports whether at least half of r's height is in the band.
func (s Scene) shows(r Rect) bool { return r.Height > 0 && s.above(r)+s.below(r) <= 0.5 }

func share(part, whole float64) float64 {
	if whole <= 0 {
		return 0
	}
	return min(max(part/whole, 0), 1)
}

// pan is how far Safari has slid the layout viewport up to show the field. Client rectangles include it.
func (s Scene) pan() float64 { return s.Viewport.Visual.OffsetTop }

// laidOut is r against the layout viewport, where a pinned element stays put unless the page moves it.
func (s Scene) laidOut(r Rect) Rect {
	return r.Offset(keyboard.Point{X: s.Viewport.Visual.OffsetLeft, Y: s.pan()})
}

// fit is the scale at which the layout just fills the screen's width.
func (s Scene) fit() float64 {
	v := s.Viewport
	if v.Layout.Width == 0 {
		return 1
	}
	return v.Visual.Scale * v.Visual.Width / v.Layout.Width
}

// isOneLargeScreen tells a document that is 100vh high. It scrolls, but only by the height of Safari's bars, and a
// swipe that collapses those shows all of it.
func (s Scene) isOneLargeScreen() bool {
	beyond := s.DocumentHeight - s.Viewport.Layout.Height
	return beyond > slack && beyond*s.fit() < keyboard.LeastHeight
}

// offers reports whether b shows, or is a part of a 100vh shell that only Safari's bars keep out of view.
func (s Scene) offers(b Box) bool {
	middle := b.Rect.Center().Y + s.Viewport.Visual.PageTop
	return s.shows(b.Rect) || b.Pinned && s.isOneLargeScreen() && b.Rect.Height > 0 && middle > 0 && middle < s.DocumentHeight
}

// isBar tells a strip across the screen from a backdrop, a side panel or a floating button.
func (s Scene) isBar(r Rect) bool {
	layout := s.Viewport.Layout
	return r.Width >= layout.Width/2 && r.Height >= noticeable/2 && r.Height <= layout.Height/2
}

// pinnedAt is where a pinned box is, to compare with laidOut of where it was before. A 100vh shell scrolls with
// its document and a fixed box does not, so the reading by which it has moved less is taken.
func (v View) pinnedAt(now, before Rect) Rect {
	was, fixed := v.Before.laidOut(before), v.laidOut(now)
	carried := fixed.Offset(keyboard.Point{Y: v.scrolled() - v.Before.scrolled()})
	if v.Before.isOneLargeScreen() && math.Abs(carried.Y-was.Y) < math.Abs(fixed.Y-was.Y) {
		return carried
	}
	return fixed
}

// scrolled is how far the document has moved under the layout viewport.
func (s Scene) scrolled() float64 { return s.Viewport.Visual.PageTop - s.pan() }

// reach is how far the user can move b by dragging its scrollers and the page.
func (v View) reach(b Box) Travel {
	if v.PanLocked {
		return b.Travel
	}
	visual := v.Viewport.Visual
	passed, whole := visual.PageTop, v.DocumentHeight
	if b.Pinned && !v.isOneLargeScreen() {
		passed, whole = visual.OffsetTop, v.Viewport.Layout.Height
	}
	return Travel{b.Travel.Up + max(whole-passed-visual.Height, 0), b.Travel.Down + passed}
}

// reachable reports whether dragging can bring the middle of r, a part of b, into the band.
func (v View) reachable(b Box, r Rect) bool {
	reach, y := v.reach(b), r.Center().Y
	return y-reach.Up <= v.Viewport.Band().Bottom() && y+reach.Down >= 0
}

// strandedBars are the bars that the user could see and touch, and that the keyboard has put out of view. A bar
// that the page moved itself hides by design.
func (v View) strandedBars() []Surface {
	var bars []Surface
	for _, bar := range v.Surfaces {
		before, existed := withID(v.Before.Surfaces, bar.ID)
		// A modal's own bar may be drawn outside it, and on top.
		if bar.BehindModal && !before.Exposed {
			continue
		}
		if !existed {
			// A sticky toolbar is no surface until it sticks, and then it sticks to an edge that the pan has taken away.
			if bar.TaskControls && bar.Pinned && v.isBar(bar.Rect) && v.above(bar.Rect) > 0.5 && v.laidOut(bar.Rect).Y >= -slack {
				bars = append(bars, bar)
			}
			continue
		}
		covered := !before.Exposed && v.Before.shows(before.Rect)
		if covered || bar.HoldsField || !v.isBar(before.Rect) || !v.Before.offers(before.Box) {
			continue
		}
		if !v.shows(bar.Rect) && near(v.pinnedAt(bar.Rect, before.Rect).Y, v.Before.laidOut(before.Rect).Y, slack) {
			bars = append(bars, bar)
		}
	}
	return bars
}
