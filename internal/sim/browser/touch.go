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

// Two taps make a pair if they are this near in time and place, and each lasts as long as a real finger's must.
const pairGap, pairReach, pairDwell = 300 * time.Millisecond, 40, 40 * time.Millisecond

// A touch has a number for each of two fingers, and one for a probe.
const numbersPerTouch = 3

type finger struct {
	number   int
	tab      *tab    // the page that it came down on, if any
	scale    float64 // that page's, then
	start    keyboard.Point
	last     keyboard.Point
	since    time.Duration
	dragging bool
	// beside is set if it came down on the blank strip below the document. It then drags the page, which hears nothing.
	beside  bool
	dragged keyboard.Point // so far, in CSS pixels
}

// A tap is kept until the next, with which it may make a pair.
type tap struct {
	at    keyboard.Point
	ended time.Duration
}

func distance(a, b keyboard.Point) float64 { return math.Hypot(a.X-b.X, a.Y-b.Y) }

func (b *Browser) touch(contact gtk.Contact) {
	phase, at, f := contact.Phase, b.pose.Held(contact.At), &b.finger
	if phase == gtk.Begin {
		*f = finger{number: f.number + numbersPerTouch, start: at, since: contact.Time}
		if b.shown.OpenPage().Contains(at) && at.X >= edge {
			f.tab, f.scale = b.front(), b.front().state.Scale
			f.beside = b.spot(at).Y >= f.tab.state.Size.Height
			if !f.beside {
				f.tab.probeTouch(f.number+2, b.spot(at))
			}
		}
	}
	f.dragging = f.dragging || distance(at, f.start) > slop
	// The pointer is placed again as it lifts. Merged with a waiting move, that would turn a rest into a flick.
	isStill := at == f.last
	f.last = at
	switch {
	case contact.Mirror != nil:
		if f.tab != nil {
			b.pinch(phase, at, b.pose.Held(*contact.Mirror))
			if phase == gtk.End {
				f.tab.endTouch()
			}
		}
	case phase == gtk.Update && (isStill || !f.dragging):
	case f.beside:
		b.dragPage(phase, at)
	case f.tab != nil:
		b.touchPage(phase, at, contact.Time)
		if phase == gtk.End {
			b.lift(at, contact.Time)
		}
	case phase == gtk.End && f.start.X < edge && at.X > b.pose.Screen().Width/2:
		b.press(chrome.Control{Kind: chrome.Back})
	case phase == gtk.End && f.dragging:
		if sheet := b.front().sheet; sheet != nil {
			b.shown.Scroll(&sheet.Sheet, f.start.Y-at.Y)
			b.refresh()
		}
	case phase == gtk.End:
		b.press(b.shown.ControlAt(f.start))
		b.refresh()
	}
}

// spot gives a page the screen in its own pixels, so that it scrolls as far as the finger moves.
func (b *Browser) spot(at keyboard.Point) gtk.Spot {
	f := b.finger
	inView := b.pose.InView(f.tab.state, at)
	return gtk.Spot{X: inView.X, Y: inView.Y, ScreenX: at.X / f.scale, ScreenY: at.Y / f.scale}
}

// touchPage sends the page a touch event. Its scripts do the scrolling, since WebKitGTK scrolls only for real hardware.
func (b *Browser) touchPage(phase gtk.Phase, at keyboard.Point, now time.Duration) {
	t, number, spot := b.finger.tab, b.finger.number, b.spot(at)
	spot.Time = now
	t.inTurn(input{move: phase == gtk.Update, send: func(done func()) {
		t.sendTouch(phase, number, spot)
		t.afterTouch(done)
	}})
}

// dragPage moves the page with a finger that is beside it.
func (b *Browser) dragPage(phase gtk.Phase, at keyboard.Point) {
	f := &b.finger
	if !f.dragging {
		return
	}
	way := keyboard.Point{X: math.Round((f.start.X - at.X) / f.scale), Y: math.Round((f.start.Y - at.Y) / f.scale)}
	f.tab.run(shim.DragPage(way.X-f.dragged.X, way.Y-f.dragged.Y))
	f.dragged = way
	if phase == gtk.End {
		f.tab.run(shim.LetGo)
	}
}

// lift does what follows the end of one finger's touch on a page.
func (b *Browser) lift(at keyboard.Point, now time.Duration) {
	t, spot, last, dwell := b.finger.tab, b.spot(at), b.lastTap, now-b.finger.since
	b.lastTap = nil
	defer t.endTouch()
	if b.finger.dragging || dwell >= longPress {
		t.inTurn(input{send: t.dropMouse})
		return
	}
	second := dwell >= pairDwell && last != nil && b.finger.since-last.ended < pairGap && distance(at, last.at) < pairReach
	if dwell >= pairDwell && !second {
		b.lastTap = &tap{at, now}
	}
	t.inTurn(input{send: func(done func()) { t.tap(spot, second, done) }})
}

func (t *tab) endTouch() {
	t.inTurn(input{send: func(done func()) {
		t.content.endTouch()
		done()
	}})
}

// pinch sends the page two fingers, on opposite sides of a middle, and then zooms if the page has let it.
func (b *Browser) pinch(phase gtk.Phase, at, middle keyboard.Point) {
	f, t := b.finger, b.finger.tab
	first, second := b.spot(at), b.spot(keyboard.Point{X: 2*middle.X - at.X, Y: 2*middle.Y - at.Y})
	zoom := shim.Pinch(distance(at, middle) / max(distance(f.start, middle), 1))
	if shown := b.pose.Shown(t.state); phase == gtk.Begin {
		zoom = shim.BeginPinch(middle.X-shown.X, middle.Y-shown.Y)
	}
	t.inTurn(input{move: phase == gtk.Update, send: func(done func()) {
		t.sendTouch(phase, f.number, first)
		t.afterTouch(func() {
			gtk.Touch(t.view, phase, f.number+1, second)
			t.afterTouch(func() {
				if !t.touched.prevented {
					t.run(zoom)
				}
				done()
			})
		})
	}})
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
		t.run(shim.PreviousField)
	case chrome.NextField:
		t.run(shim.NextField)
	case chrome.SafariIcon:
		b.launched = true
	case chrome.Continue:
		b.introduced = true
	case chrome.CollapsedBar:
		t.run(shim.ShowBars)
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
