package browser

import (
	"time"

	"github.com/iossafari/ios-safari/internal/sim/gtk"
	"github.com/iossafari/ios-safari/internal/sim/shim"
	"github.com/iossafari/ios-safari/keyboard"
)

// A frame that goes away while it watches a tap never says how that ended.
const longestWatch = 3 * time.Second

// Menus that open by hovering are taken to nest no deeper than this.
const deepestMenu = 4

// touched is what the page has said of the present touch. A frame that runs no scripts says nothing, and gets a click.
type touched struct {
	arrived    bool // the step of it that was last sent
	prevented  bool
	unanswered bool
	by         keyboard.Point
	watching   bool
	hovers     bool
	resume     func() // the rest of the tap, which waits for the watch to end
}

// mouse is where taps have put the page's mouse. On iOS it stays there, and so does :hover. WebKitGTK clears :hover at
// the end of each touch, so the mouse goes the same way again.
type mouse struct {
	menus []gtk.Spot // the taps whose hovering holds something open
	last  *gtk.Spot
}

var offThePage = gtk.Spot{X: -1, Y: -1}

func (t *tab) hearOfTouch(m shim.Message) {
	switch m.Kind {
	case shim.Probed:
		if pointers := &t.browser.pointers; !pointers.known {
			*pointers = touchPointers{known: true, native: m.Native}
		}
	case shim.Touched:
		t.touched.arrived = true
	case shim.Prevented:
		t.touched.prevented = true
	case shim.Aimed:
		t.touched.by = m.By
	case shim.Unanswered:
		t.touched.unanswered = true
	case shim.Watching:
		t.touched.watching = true
	case shim.Watched:
		if !m.Holds {
			t.mouse.menus = nil
		}
		t.touched.hovers = m.Hovers
		t.endWatch()
	}
}

func (t *tab) endWatch() {
	resume := t.touched.resume
	t.touched.watching, t.touched.resume = false, nil
	if resume != nil {
		resume()
	}
}

// forgetTouch keeps a tap on one document from clicking in the next.
func (t *tab) forgetTouch() {
	t.mouse = mouse{}
	t.touched.prevented = true
	t.endWatch()
}

// tap sends the mouse events that follow a tap, which may be the second of a pair.
func (t *tab) tap(spot gtk.Spot, second bool, done func()) {
	t.retrace(t.mouse.way(), func() {
		switch {
		case t.touched.prevented, t.touched.unanswered && !second:
			done()
		case t.touched.unanswered:
			gtk.PressUnheard(t.view, spot)
			t.afterPage(func() {
				gtk.Click(t.view, spot, true) // which the scripts take for a double tap, and zoom
				t.afterPage(done)
			})
		default:
			by := t.touched.by
			aimed := gtk.Spot{X: spot.X + by.X, Y: spot.Y + by.Y, ScreenX: spot.ScreenX + by.X, ScreenY: spot.ScreenY + by.Y}
			t.moveAndClick(aimed, second, done)
		}
	})
}

func (t *tab) moveAndClick(spot gtk.Spot, second bool, done func()) {
	t.mouse.last = &spot
	gtk.Move(t.view, spot)
	t.afterWatch(func() {
		switch {
		case t.touched.prevented:
			t.dropMouse(done)
			return
		case t.touched.hovers:
			t.mouse.menus = append(t.mouse.menus[max(0, len(t.mouse.menus)-deepestMenu+1):], spot)
			t.mouse.last = nil
			gtk.Move(t.view, spot) // as iOS does, so that the mouse is on what has appeared
		default:
			gtk.Click(t.view, spot, second)
		}
		t.afterPage(done)
	})
}

func (t *tab) afterWatch(next func()) {
	t.afterPage(func() {
		if !t.touched.watching {
			next()
			return
		}
		var over bool
		t.touched.resume = func() {
			over = true
			next()
		}
		time.AfterFunc(longestWatch, func() {
			gtk.Post(func() {
				if !over && !t.closed {
					t.endWatch()
				}
			})
		})
	})
}

func (m mouse) way() []gtk.Spot {
	way := append([]gtk.Spot{}, m.menus...)
	if m.last != nil {
		way = append(way, *m.last)
	}
	if len(way) == 0 {
		return []gtk.Spot{offThePage}
	}
	return way
}

func (t *tab) retrace(way []gtk.Spot, done func()) {
	if len(way) == 0 {
		done()
		return
	}
	gtk.MoveUnheard(t.view, way[0])
	t.afterPage(func() { t.retrace(way[1:], done) })
}

// dropMouse takes the mouse off a page that may have scrolled, so that it hovers over nothing that passes under it.
func (t *tab) dropMouse(done func()) {
	t.mouse = mouse{}
	t.retrace(t.mouse.way(), done)
}
