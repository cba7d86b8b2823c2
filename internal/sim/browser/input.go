package browser

import (
	"time"

	"github.com/iossafari/ios-safari/internal/sim/gtk"
)

// An input is sent to a page in one step or several. It calls done once the page has handled it.
type input struct {
	move bool
	send func(done func())
}

// inTurn sends input once the page has handled what came before. WebKit queues mouse events but not touches, which
// would overtake them; and by then the page has said whether it cancelled the touch.
func (t *tab) inTurn(next input) {
	// Moves that wait become one, or a slow page would go on scrolling long after the finger has lifted.
	if last := len(t.input) - 1; last > 0 && next.move && t.input[last].move {
		t.input = t.input[:last]
	}
	t.input = append(t.input, next)
	if len(t.input) == 1 {
		t.sendInput()
	}
}

func (t *tab) sendInput() {
	t.input[0].send(func() {
		t.input = t.input[1:]
		if len(t.input) > 0 {
			t.sendInput()
		}
	})
}

// afterPage calls next once the page has handled the event that was just sent, and the tab has heard what it made of it.
func (t *tab) afterPage(next func()) {
	if t.closed {
		return
	}
	gtk.RoundTrip(t.view, func() {
		if !t.closed {
			next()
		}
	})
}

// afterTouch is afterPage for a touch. From 2.54 on WebKit hands one to the page by way of another thread, so that it
// can be overtaken. The scripts say when it has come. Where they cannot, a page that has long been idle has had it.
func (t *tab) afterTouch(next func()) {
	const pause, mostLooks = 2 * time.Millisecond, 100
	t.touched.arrived = false
	var look func(left int)
	look = func(left int) {
		t.afterPage(func() {
			pointers := t.browser.pointers
			if t.touched.arrived || left == 0 || pointers.known && !pointers.native {
				next()
				return
			}
			time.AfterFunc(pause, func() { gtk.Post(func() { look(left - 1) }) })
		})
	}
	look(mostLooks)
}

// touchPointers is what is known of whether this WebKit's touches make pointer events.
type touchPointers struct{ known, native bool }

// probeTouch finds that out before the first touch, by one that the page's scripts hide and report.
func (t *tab) probeTouch(number int, spot gtk.Spot) {
	if t.browser.pointers.known {
		return
	}
	t.inTurn(input{send: func(done func()) {
		gtk.TouchUnheard(t.view, gtk.Begin, number, spot)
		t.afterTouch(func() {
			gtk.TouchUnheard(t.view, gtk.End, number, spot)
			t.afterTouch(done)
		})
	}})
}

// sendTouch sends one step of the first finger.
func (t *tab) sendTouch(phase gtk.Phase, number int, spot gtk.Spot) {
	if phase == gtk.Begin {
		t.touched = touched{}
	}
	if pointers := t.browser.pointers; pointers.known && !pointers.native {
		gtk.Pointer(t.view, phase, spot) // see finger/standin.js
	}
	gtk.Touch(t.view, phase, number, spot)
}
