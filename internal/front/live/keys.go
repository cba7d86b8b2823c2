package live

import (
	"context"
	"errors"
	"math"
	"strings"
	"time"

	"github.com/iossafari/ios-safari/internal/base/deadline"
	"github.com/iossafari/ios-safari/internal/device"
	"github.com/iossafari/ios-safari/internal/page"
	"github.com/iossafari/ios-safari/internal/phone"
	"github.com/iossafari/ios-safari/internal/record"
	"github.com/iossafari/ios-safari/internal/tools"
	"github.com/iossafari/ios-safari/keyboard"
)

// What a touch can land on, beside the keys that the press tool names.
const noKey, textKey = "", "text"

var errNoKeyboard = errors.New("there is no keyboard to type on: tap a field first")

// keyAt says which key of an open keyboard is at a point of the screen.
func keyAt(ctx context.Context, ph *phone.Phone, at keyboard.Point) string {
	handset := ph.Screen.Handset()
	_, front := ph.Tabs.Glance()
	if at.Y < handset.Page.Y+handset.Band || front == nil {
		return noKey
	}
	ctx, cancel := record.Briefly(ctx, ph)
	defer cancel()
	focus, err := front.Keyboard.Focused(ctx)
	if errors.Is(err, context.DeadlineExceeded) {
		return textKey // a busy page must not make a password's keys into steps
	}
	if err != nil || focus == nil || !focus.KeyboardUp || !focus.TextField {
		return noKey
	}
	const reach = 24
	previous, next := handset.FieldArrows()
	for key, middle := range map[string]keyboard.Point{"previous": previous, "next": next, "done": handset.Done} {
		if math.Abs(at.X-middle.X) < reach && math.Abs(at.Y-middle.Y) < reach {
			return key
		}
	}
	field, err := front.Reader.Describe(ctx, page.Target{Element: focus.Element})
	if err != nil {
		return textKey
	}
	for _, key := range handset.Layout(field.Attributes.Traits().Kind, keyboard.Letters) {
		if key.Action == keyboard.Return && key.Area.Contains(at) {
			return "return"
		}
	}
	return textKey
}

// awaitKeyboard lets the keyboard of the last touch slide in, since a person types before it has.
func (p *person) awaitKeyboard(ctx context.Context) (front *page.Tab, focus *page.Focus, err error) {
	ph := p.keeper.Current()
	if ph == nil {
		return nil, nil, device.ErrNotRunning
	}
	ctx, cancel := deadline.Within(ctx, ph.Spec.Slide+ph.Spec.React)
	defer cancel()
	err = deadline.Poll(ctx, ph.Spec.Poll, func() (up bool, err error) {
		if front, err = ph.Tabs.Front(ctx); err == nil {
			focus, err = front.Keyboard.Focused(ctx)
		}
		up = focus != nil && focus.KeyboardUp && focus.TextField
		if err == nil && !up && time.Since(p.lastTouch) > ph.Spec.Slide {
			err = errNoKeyboard
		}
		return up, err
	})
	return front, focus, err
}

// press is for a key that types no text. touch is the finger that is on it, unless it is the computer's.
func (p *person) press(ctx context.Context, key string, touch *input) error {
	front, focus, err := p.awaitKeyboard(ctx)
	if errors.Is(err, errNoKeyboard) && key == "done" {
		return nil
	} else if err != nil {
		return err
	}
	return p.byHand(ctx, "press", args{"key": key}, func(ctx context.Context, turn tools.Turn) (err error) {
		lines := func() int {
			value, _ := focus.Element.Value(ctx) // a field that has gone has none
			return strings.Count(value, "\n")
		}
		before := lines()
		if touch != nil {
			_, err = p.follow(ctx, turn, *touch, false)
		} else {
			_, err = turn.Hands.Keys.Press(ctx, front, key, 1)
		}
		p.lastTouch = time.Now()
		// A new line is a part of the field's text, which one step sets.
		if key == "return" && p.entry != nil && p.entry.Multiline && deadline.Pause(ctx, turn.Phone.Spec.Quiet) == nil && lines() > before {
			turn.Told.Step = &record.Step{}
		} else {
			p.entry = nil
		}
		return err
	})
}

// edit moves the caret or the selection. To erase is to select and then to tap the phone's delete key, its only one.
func (p *person) edit(ctx context.Context, in input) error {
	var selected bool
	err := p.byHand(ctx, "caret", nil, func(ctx context.Context, turn tools.Turn) error {
		turn.Told.Step = &record.Step{} // the field's step has its whole text
		// The last tap may have yet to place the caret, in another field.
		_ = deadline.Pause(ctx, time.Until(p.lastTouch.Add(turn.Phone.Spec.Moment()))) // the edit tells of the end
		_, focus, err := p.awaitKeyboard(ctx)
		if err != nil {
			return err
		}
		selected, err = focus.Element.Edit(ctx, in.Edit)
		return err
	})
	if err != nil || in.Do != "erase" || !selected {
		return err
	}
	return p.typeIn(ctx, input{Do: "backspace"})
}
