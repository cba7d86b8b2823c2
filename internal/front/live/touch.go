package live

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"time"

	"github.com/iossafari/ios-safari/internal/base/deadline"
	"github.com/iossafari/ios-safari/internal/device"
	"github.com/iossafari/ios-safari/internal/page"
	"github.com/iossafari/ios-safari/internal/phone"
	"github.com/iossafari/ios-safari/internal/record"
	"github.com/iossafari/ios-safari/internal/tools"
	"github.com/iossafari/ios-safari/keyboard"
)

const (
	tapSlop   = 10 // points that a finger may wander in a tap
	longPress = 500 * time.Millisecond
	// maxRest lifts a finger of which nothing more is heard.
	maxRest = 30 * time.Second
)

// fraction keeps a viewer's number on the screen, and short enough to read in a step.
func fraction(given float64) float64 { return math.Round(min(max(given, 0), 0.999)*1000) / 1000 }

func (in input) point(ph *phone.Phone) keyboard.Point {
	screen := ph.Screen.Handset().Screen
	return keyboard.Point{X: fraction(in.X) * screen.Width, Y: fraction(in.Y) * screen.Height}
}

func (in input) since() time.Duration {
	return time.Duration(min(max(in.MS, 0), 60_000) * float64(time.Millisecond))
}

// stroke is a finger's way, from its landing to its lifting.
type stroke struct {
	from, to input
	dragged  bool
}

// await follows the viewer's finger until it lifts, and tells each of its places to reach.
func (p *person) await(ctx context.Context, ph *phone.Phone, down input, reach func(input) error) (s stroke, err error) {
	s = stroke{from: down, to: down}
	for start := down.point(ph); s.to.Do != "up" && err == nil; {
		in, ok := p.next(ctx, time.After(maxRest))
		if !ok {
			break
		}
		if in.Do != "move" && in.Do != "up" {
			p.putBack = &in
			break
		}
		at := in.point(ph)
		s.to, s.dragged = in, s.dragged || math.Hypot(at.X-start.X, at.Y-start.Y) > tapSlop
		err = reach(in)
	}
	return s, err
}

// follow moves a real finger as the viewer's moves. One that had to wait for its turn is played at its own pace.
func (p *person) follow(ctx context.Context, turn tools.Turn, down input, onKey bool) (stroke, error) {
	ph := turn.Phone
	contact, err := turn.Hands.Finger.Land(ctx, down.point(ph), onKey)
	if contact == nil {
		return stroke{}, err
	}
	landed := time.Now()
	s, followErr := p.await(ctx, ph, down, func(in input) error {
		// A tap need last no longer than the phone asks, however long its button was down.
		due := in.since()
		if in.Do == "up" && contact.To == contact.From && due < longPress {
			due = ph.Spec.Hold
		}
		return cmp.Or(deadline.Pause(ctx, time.Until(landed.Add(due))), contact.Move(ctx, in.point(ph)))
	})
	p.lastTouch = time.Now()
	return s, cmp.Or(err, followErr, contact.Lift(context.WithoutCancel(ctx)))
}

func (p *person) down(ctx context.Context, in input) error {
	ph := p.keeper.Current()
	switch {
	case ph == nil:
		return device.ErrNotRunning
	case ph.Spec.Can(device.Scripting):
		return p.touchByScript(ctx, ph, in)
	}
	switch key := keyAt(ctx, ph, in.point(ph)); key {
	case noKey:
	case textKey:
		return p.typeIn(ctx, in)
	default:
		return p.press(ctx, key, &in)
	}
	p.entry = nil
	return p.byHand(ctx, "tap", args{"x": fraction(in.X), "y": fraction(in.Y)}, func(ctx context.Context, turn tools.Turn) error {
		s, err := p.follow(ctx, turn, in, false)
		switch told, ms := turn.Told, s.to.since().Milliseconds(); {
		case err != nil:
		case s.dragged:
			told.Tool, told.Seen.Touched = "swipe", nil
			told.Args = fmt.Appendf(nil, `{"x0":%g,"y0":%g,"x1":%g,"y1":%g,"ms":%d}`,
				fraction(in.X), fraction(in.Y), fraction(s.to.X), fraction(s.to.Y), ms)
		case s.to.since() >= longPress:
			told.Tool = "hold"
			told.Args = fmt.Appendf(nil, `{"x":%g,"y":%g,"ms":%d}`, fraction(in.X), fraction(in.Y), ms)
		case told.Recorded():
			p.followPicker(ctx, turn)
		}
		return err
	})
}

// touchByScript is for a phone that has only taps and scrolls, and makes them by script.
func (p *person) touchByScript(ctx context.Context, ph *phone.Phone, down input) error {
	s, _ := p.await(ctx, ph, down, func(input) error { return nil })
	p.entry, p.lastTouch = nil, time.Now()
	if !s.dragged {
		return p.call(ctx, "tap", args{"x": fraction(down.X), "y": fraction(down.Y)})
	}
	by, directions := s.to.Y-down.Y, [2]string{"down", "up"}
	if sideways := s.to.X - down.X; math.Abs(sideways) > math.Abs(by) {
		by, directions = sideways, [2]string{"right", "left"}
	}
	if by > 0 {
		directions[0] = directions[1]
	}
	return p.call(ctx, "scroll", args{"direction": directions[0], "amount": min(max(fraction(math.Abs(by)), 0.02), 0.9)})
}

// A picker is a control that Safari edits in a menu or a sheet of its own, where a touch has no element to name.
type picker struct {
	*page.Description
	value string
}

// followPicker has the steps say what was picked, in place of the taps that did it.
func (p *person) followPicker(ctx context.Context, turn tools.Turn) {
	told := turn.Told
	told.Confirm(ctx, turn.Phone)
	ctx, cancel := record.Briefly(ctx, turn.Phone)
	defer cancel()
	if touched := told.Seen.Touched; touched != nil {
		p.picker = nil
		if touched.Picker != "" {
			value, _ := touched.Element.Value(ctx) // then any value is a change
			p.picker, told.Step = &picker{touched, value}, &record.Step{}
		}
		return
	}
	open := p.picker
	if open == nil {
		return
	}
	if open.Picker == page.Menu {
		p.picker = nil // any tap closes it
	}
	_ = deadline.Pause(ctx, turn.Phone.Spec.Moment()) // for the page to hear of it
	told.Step = &record.Step{}
	if value, err := open.Element.Value(ctx); err == nil && value != open.value {
		open.value, told.Step = value, &record.Step{Tool: "fill", Args: args{"selector": open.Selector, "value": value}}
	}
}
