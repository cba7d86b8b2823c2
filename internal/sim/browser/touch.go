package browser

import (
	"math"
	"time"

	"github.com/iossafari/ios-safari/internal/sim/chrome"
	"github.com/iossafari/ios-safari/internal/sim/gtk"
	"github.com/iossafari/ios-safari/internal/sim/shim"
	"github.com/iossafari/ios-safari/keyboard"
)

// A finger that has moved this many points is dragging.
const slop = 10

// A drag that starts this near the left edge goes back. The strip is too narrow to hold the middle of any control.
const edge = 1.5

// A finger that rests this long on a page does not click.
const longPress = 500 * time.Millisecond

type finger struct {
	number   int
	tab      *tab // the page that it came down on, if any
	start    keyboard.Point
	since    time.Duration
	dragging bool
}

func (b *Browser) touch(contact gtk.Contact) {
	phase, at, f := contact.Phase, contact.At, &b.finger
	x, y := at.X, at.Y
	if phase == gtk.Begin {
		*f = finger{number: f.number + 1, start: at, since: contact.Time}
		if b.shown.OpenPage().Contains(at) && x >= edge {
			f.tab = b.front()
		}
	}
	f.dragging = f.dragging || math.Hypot(x-f.start.X, y-f.start.Y) > slop
	switch {
	case phase == gtk.Update && !f.dragging:
	case f.tab != nil:
		b.touchPage(phase, at, !f.dragging && contact.Time-f.since < longPress)
	case phase == gtk.End && f.start.X < edge && x > b.handset.Screen.Width/2:
		b.press(chrome.Control{Kind: chrome.Back})
	case phase == gtk.End && f.dragging:
		b.front().sheet.scroll(f.start.Y - y)
		b.refresh()
	case phase == gtk.End:
		b.press(b.shown.ControlAt(f.start))
		b.refresh()
	}
}

// touchPage sends the page a touch event. Its scripts do the scrolling, since WebKitGTK scrolls only for real hardware.
func (b *Browser) touchPage(phase gtk.Phase, at keyboard.Point, tap bool) {
	t, page, number := b.finger.tab, b.handset.Page, b.finger.number
	spot := gtk.Spot{X: at.X - page.X, Y: at.Y - page.Y + t.pan, ScreenX: at.X, ScreenY: at.Y}
	t.inTurn(input{move: phase == gtk.Update, send: func() {
		t.prevented = t.prevented && phase != gtk.Begin
		gtk.Pointer(t.view, phase, spot)
		gtk.Touch(t.view, phase, number, spot)
	}})
	if phase == gtk.End && tap {
		t.inTurn(input{send: func() {
			if !t.prevented {
				gtk.Click(t.view, spot)
			}
		}})
	}
}

type input struct {
	move bool
	send func()
}

// inTurn sends input once the page has handled what came before. WebKit queues mouse events but not touches, which
// would overtake them; and by then the page has said whether it cancelled the touch.
func (t *tab) inTurn(next input) {
	// Moves that wait become one, or a slow page would go on scrolling long after the finger has lifted.
	if last := len(t.input) - 1; last > 0 && next.move && t.input[last].move {
		t.input = t.input[:last]
	}
	if t.input = append(t.input, next); len(t.input) == 1 {
		t.sendInput()
	}
}

func (t *tab) sendInput() {
	t.input[0].send()
	gtk.Evaluate(t.view, "0", func() {
		if t.input = t.input[1:]; len(t.input) > 0 && !t.closed {
			t.sendInput()
		}
	})
}

func (b *Browser) press(control chrome.Control) {
	t := b.front()
	switch control.Kind {
	case chrome.Key:
		b.pressKey(control.Key)
	case chrome.Choice:
		t.choose(control.Choice)
	case chrome.Done:
		t.dismissKeyboard()
	case chrome.PreviousField:
		gtk.Evaluate(t.view, shim.PreviousField, func() {})
	case chrome.NextField:
		gtk.Evaluate(t.view, shim.NextField, func() {})
	case chrome.Address:
		b.address = &addressBar{keyboard: keyboard.Open(keyboard.AddressBarTraits(), "")}
	case chrome.CancelAddress:
		b.address = nil
	case chrome.Back:
		gtk.Call("webkit_web_view_go_back", t.view)
	case chrome.Forward:
		gtk.Call("webkit_web_view_go_forward", t.view)
	}
}
