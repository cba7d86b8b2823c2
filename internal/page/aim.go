package page

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"sync"
	"sync/atomic"

	"github.com/iossafari/ios-safari/inspector"
	"github.com/iossafari/ios-safari/internal/base/deadline"
	"github.com/iossafari/ios-safari/internal/page/js"
	"github.com/iossafari/ios-safari/keyboard"
)

// ErrMissed is in the error for a touch that did not reach its target.
var ErrMissed = errors.New("the touch missed")

var lastTicket atomic.Int64

// Aimer finds where on a tab's page a touch must land.
type Aimer struct{ tab *Tab }

// Aim is a point that is known to reach an element, with the page watching for the touch. Release it afterwards.
type Aim struct {
	Element  Element
	Selector string
	Point    keyboard.Point // in the top frame's client coordinates
	Viewport keyboard.Viewport

	ticket   int64
	document lifetime
	over     chan struct{}
	Release  func()

	mu      sync.Mutex
	touches []touchReport
}

type touchReport struct {
	Ticket   int64
	Document string
	Over     bool
	Reached  bool
	On       string
	Point    keyboard.Point

	Hovered        bool
	ClickedInstead string
}

type aimReply struct {
	Point    keyboard.Point
	Selector string
	Viewport keyboard.Viewport
	OnFrame  bool // the point is on an iframe
	Inside   *struct {
		Frame childFrame
		Point keyboard.Point
	}
}

func (aimer Aimer) newAim(scroll bool) (*Aim, Args) {
	a := &Aim{ticket: lastTicket.Add(1), over: make(chan struct{}, 1)}
	a.Release = aimer.tab.Listen(func(event inspector.Event) {
		var touch touchReport
		if event.Method == "signal:touch" && json.Unmarshal(event.Params, &touch) == nil && touch.Ticket == a.ticket {
			a.mu.Lock()
			defer a.mu.Unlock()
			a.touches = append(a.touches, touch)
			if touch.Over && len(a.over) == 0 {
				a.over <- struct{}{}
			}
		}
	})
	return a, Args{
		"ticket": a.ticket, "scroll": scroll,
		"quietMs": aimer.tab.timing.Quiet.Milliseconds(), "ms": aimer.tab.timing.React.Milliseconds(),
	}
}

// Aim finds a point at which a touch reaches the target, scrolling to it if allowed. If there is none, the error
// names what is in the way.
func (aimer Aimer) Aim(ctx context.Context, t Target, scroll bool) (*Aim, error) {
	return aimer.aim(ctx, t, scroll, nil)
}

// Grip is Aim for a finger that will move the target. One that sweeps across it in a direction starts at the far side.
func (aimer Aimer) Grip(ctx context.Context, t Target, sweep keyboard.Point) (*Aim, error) {
	return aimer.aim(ctx, t, true, &sweep)
}

// DropPoint is the middle of the target in the top frame's client coordinates, whatever covers it.
func (aimer Aimer) DropPoint(ctx context.Context, t Target) (point keyboard.Point, err error) {
	element, err := aimer.tab.CallOn(ctx, t, js.DropPoint, nil, &point)
	if err != nil {
		return point, err
	}
	placement, err := element.Frame.Placement(ctx)
	return placement.Point(point), err
}

func (aimer Aimer) aim(ctx context.Context, t Target, scroll bool, sweep *keyboard.Point) (*Aim, error) {
	if err := aimer.closePicker(ctx); err != nil {
		return nil, err
	}
	a, args := aimer.newAim(scroll)
	args["sweep"] = sweep
	var r aimReply
	var err error
	a.Element, err = aimer.tab.CallOn(ctx, t, js.Aim, args, &r)
	if err != nil {
		a.Release()
		return nil, err
	}
	a.Selector, a.document = r.Selector, a.Element.Frame.lifetime()
	onFrame := r.OnFrame
	for owner, nested := a.Element.Frame.Owner(); nested; owner, nested = owner.Frame.Owner() {
		args["point"] = r.Point
		if err := owner.Call(ctx, js.AimThrough, args, &r); err != nil {
			a.Release()
			return nil, err
		}
		a.Selector = r.Selector + " >>> " + a.Selector
	}
	if onFrame { // only the document inside it will see the touch
		a.Release()
		return aimer.AimAt(ctx, r.Point)
	}
	a.Point, a.Viewport = r.Point, r.Viewport
	return a, nil
}

// AimAt aims at whatever is at a point of the top frame's client area.
func (aimer Aimer) AimAt(ctx context.Context, point keyboard.Point) (*Aim, error) {
	if err := aimer.closePicker(ctx); err != nil {
		return nil, err
	}
	a, args := aimer.newAim(false)
	a.Point = point
	for frame := aimer.tab.main; ; {
		var r aimReply
		var err error
		args["point"] = point
		a.Element, err = frame.CallForElements(ctx, js.AimAtPoint, args, &r)
		if err != nil {
			a.Release()
			return nil, err
		}
		if frame == aimer.tab.main {
			a.Viewport = r.Viewport
		}
		a.Selector, a.document = a.Selector+r.Selector, frame.lifetime()
		if r.Inside == nil {
			return a, nil
		}
		if frame, err = frame.enter(ctx, a.Element.document, r.Inside.Frame); err != nil {
			a.Release()
			return nil, fmt.Errorf("a touch on %s could not be confirmed: %w", a.Selector, err)
		}
		a.Selector, point = a.Selector+" >>> ", r.Inside.Point
	}
}

// Outcome says how a confirmed tap fell short of a click on its target: it only hovered, or iOS moved it to a control
// nearby, which is then named.
func (a *Aim) Outcome() (hovered bool, clickedInstead string) {
	a.mu.Lock()
	defer a.mu.Unlock()
	if len(a.touches) == 0 {
		return false, ""
	}
	last := a.touches[len(a.touches)-1]
	return last.Hovered, last.ClickedInstead
}

// Confirm waits until the page has seen the whole touch, and fails unless a trusted event reached the target. It
// goes by the page's signals, which cost no round trip and arrive even when the touch ends the document.
func (a *Aim) Confirm(ctx context.Context) error {
	session := a.Element.Frame.tab.session
	waiting, cancel := deadline.Within(ctx, a.Element.Frame.tab.timing.React)
	defer cancel()
	select {
	case <-a.over:
	case <-a.document.alive.Done():
	case <-session.Done():
	case <-waiting.Done():
	}
	a.mu.Lock()
	defer a.mu.Unlock()
	for _, touch := range a.touches {
		if touch.Reached && touch.Document == a.Element.document {
			return nil
		}
	}
	if len(a.touches) > 0 {
		touch := a.touches[0]
		return fmt.Errorf("%w %s: aimed at %.0f, %.0f, it landed at %.0f, %.0f on %s. It was not repeated",
			ErrMissed, a.Selector, a.Point.X, a.Point.Y, touch.Point.X, touch.Point.Y, touch.On)
	}
	if err := cmp.Or(context.Cause(ctx), session.Err(), context.Cause(a.document.alive)); err != nil {
		return fmt.Errorf("the touch on %s could not be confirmed: %w", a.Selector, err)
	}
	return fmt.Errorf("%w %s: the page saw no touch. It may be busy, or something of the phone's may be in front: take a screenshot",
		ErrMissed, a.Selector)
}
