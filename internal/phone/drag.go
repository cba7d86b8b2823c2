package phone

import (
	"context"
	"errors"
	"fmt"
	"math"
	"time"

	"github.com/iossafari/ios-safari/internal/base/deadline"
	"github.com/iossafari/ios-safari/internal/page"
	"github.com/iossafari/ios-safari/keyboard"
)

const (
	// leastTravel is how many points a finger must move for it not to be a tap.
	leastTravel = 12
	// swipeShare is how much of the screen a finger crosses unless it is told how far to go.
	swipeShare = 0.6
	swipeTime  = 160 * time.Millisecond
	// longestGlide is how long the fastest flick goes on.
	longestGlide = 4 * time.Second
	carrySteps   = 25
	carryBeat    = 16 * time.Millisecond
)

// Move is where a finger takes an element: to another, or some way in a direction.
type Move struct {
	To       page.Target
	Way      keyboard.Point // of length 1, if there is no To
	Distance float64        // in CSS pixels; 0 is most of the screen
	Rest     time.Duration  // before it moves; a finger that does not rest swipes
}

// Move puts a finger on a target, moves it and lifts it. It also gives the client point at which it lifted.
func (f Finger) Move(ctx context.Context, tab *page.Tab, target page.Target, move Move) (tap Tap, end keyboard.Point, err error) {
	var aim *page.Aim
	spot := func(ctx context.Context, tab *page.Tab) (_ *page.Aim, err error) {
		aim, end, err = move.plan(ctx, tab, target)
		return aim, err
	}
	tap, err = f.touchAimed(ctx, tab, spot, func(ctx context.Context, from keyboard.Point) error {
		scale, screen := aim.Viewport.Visual.Scale, f.phone.Screen.Handset().Screen
		to := keyboard.Point{
			X: min(max(from.X+(end.X-aim.Point.X)*scale, 1), screen.Width-1),
			Y: min(max(from.Y+(end.Y-aim.Point.Y)*scale, 1), screen.Height-1),
		}
		end = keyboard.Point{X: aim.Point.X + (to.X-from.X)/scale, Y: aim.Point.Y + (to.Y-from.Y)/scale}
		if travel := math.Hypot(to.X-from.X, to.Y-from.Y); travel < leastTravel {
			return fmt.Errorf("the finger would move %.0f points, and under %d is a tap. Nothing was touched", travel, leastTravel)
		}
		if move.Rest == 0 {
			return f.Drag(ctx, from, to, swipeTime)
		}
		return f.carry(ctx, from, to, move.Rest, carrySteps)
	})
	if err == nil {
		// The swipe may have led away from the document, which is then at rest too.
		_, _ = tap.Element.Frame.AwaitRest(ctx, longestGlide, true)
	}
	return tap, end, err
}

// Slide is a Drag that stops before it lifts, so that what it scrolls goes no further than the finger.
func (f Finger) Slide(ctx context.Context, from, to keyboard.Point, over time.Duration) error {
	return f.carry(ctx, from, to, carryBeat, max(1, float64(over/carryBeat)))
}

// carry rests at both ends: a page picks a thing up only under a finger that stays, and needs a moment to see where it
// is put down.
func (f Finger) carry(ctx context.Context, from, to keyboard.Point, rest time.Duration, steps float64) (err error) {
	const restAtEnd = 300 * time.Millisecond // well over the rest that ends a flick
	contact, err := f.Land(ctx, from, false)
	if contact == nil {
		return err
	}
	defer func() { err = errors.Join(err, contact.Lift(ctx)) }()
	for step := 1.0; step <= steps && err == nil; step, rest = step+1, carryBeat {
		if err = deadline.Pause(ctx, rest); err == nil {
			err = contact.Move(ctx, keyboard.Point{X: from.X + (to.X-from.X)*step/steps, Y: from.Y + (to.Y-from.Y)*step/steps})
		}
	}
	if err != nil {
		return err
	}
	return deadline.Pause(ctx, restAtEnd)
}

// plan aims at the start of the move, and gives its end in client coordinates.
func (m Move) plan(ctx context.Context, tab *page.Tab, target page.Target) (*page.Aim, keyboard.Point, error) {
	if m.To.Selector == "" {
		aim, err := m.grip(ctx, tab, target)
		if err != nil {
			return nil, keyboard.Point{}, err
		}
		distance, band := m.Distance, aim.Viewport.Band()
		if distance == 0 {
			distance = swipeShare * math.Abs(m.Way.X*band.Width+m.Way.Y*band.Height)
		}
		return aim, keyboard.Point{X: aim.Point.X + m.Way.X*distance, Y: aim.Point.Y + m.Way.Y*distance}, nil
	}
	for _, block := range []string{"", "nearest"} {
		if block != "" {
			if _, err := tab.Aimer.ScrollIntoView(ctx, m.To, block); err != nil {
				return nil, keyboard.Point{}, err
			}
		}
		aim, err := m.grip(ctx, tab, target)
		if err != nil {
			return nil, keyboard.Point{}, err
		}
		end, err := tab.Aimer.DropPoint(ctx, m.To)
		if err == nil && aim.Viewport.Band().Contains(end) {
			return aim, end, nil
		}
		aim.Release()
		if err != nil {
			return nil, end, err
		}
	}
	return nil, keyboard.Point{}, fmt.Errorf("%s is not on screen together with where the finger starts: "+
		"drag part of the way, with direction", m.To.Selector)
}

func (m Move) grip(ctx context.Context, tab *page.Tab, target page.Target) (*page.Aim, error) {
	var sweep keyboard.Point
	if m.Rest == 0 {
		sweep = m.Way
	}
	if target.Selector != "" {
		return tab.Aimer.Grip(ctx, target, sweep)
	}
	viewport, err := tab.Viewport(ctx)
	if err != nil {
		return nil, err
	}
	band := viewport.Band()
	middle := band.Center()
	return tab.Aimer.AimAt(ctx, keyboard.Point{
		X: middle.X - sweep.X*band.Width*swipeShare/2, Y: middle.Y - sweep.Y*band.Height*swipeShare/2,
	})
}

// CarryClient rests a finger on one point, and moves it to another.
func (f Finger) CarryClient(ctx context.Context, tab *page.Tab, from, to keyboard.Point, rest time.Duration) (Tap, error) {
	var aim *page.Aim
	spot := func(ctx context.Context, tab *page.Tab) (_ *page.Aim, err error) {
		aim, err = tab.Aimer.AimAt(ctx, from)
		return aim, err
	}
	return f.touchAimed(ctx, tab, spot, func(ctx context.Context, start keyboard.Point) error {
		scale := aim.Viewport.Visual.Scale
		return f.carry(ctx, start, keyboard.Point{X: start.X + (to.X-from.X)*scale, Y: start.Y + (to.Y-from.Y)*scale}, rest, carrySteps)
	})
}
