package phone

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/iossafari/ios-safari/internal/base/deadline"
	"github.com/iossafari/ios-safari/internal/page"
	"github.com/iossafari/ios-safari/internal/page/js"
	"github.com/iossafari/ios-safari/keyboard"
)

// ErrNoKeyboard is in the error for a confirmed tap after which no keyboard came up.
var ErrNoKeyboard = errors.New("no keyboard opened")

// Keys brings up the software keyboard, types on it and puts it away.
type Keys struct {
	phone  *Phone
	finger Finger
}

// Opening is a keyboard that has come up and settled.
type Opening struct {
	Tap      Tap
	Viewport keyboard.Viewport
	Took     time.Duration
}

// Show taps an element and waits for the keyboard. limit is the longest wait; 0 is the device's own.
func (k Keys) Show(ctx context.Context, tab *page.Tab, target page.Target, scroll bool, limit time.Duration) (Opening, error) {
	tap, err := k.finger.TapField(ctx, tab, target, scroll)
	if err != nil {
		return Opening{}, err
	}
	limit = k.within(ctx, limit)
	viewport, took, err := tab.Keyboard.Await(ctx, true, limit)
	opening := Opening{tap, viewport, took}
	if err != nil || viewport.KeyboardUp() {
		return opening, err
	}
	focus, err := tab.Keyboard.Focused(ctx)
	if err != nil {
		return opening, err
	}
	return opening, fmt.Errorf("%w within %s of a tap on %s: %s", ErrNoKeyboard, limit, tap.Selector, whyNoKeyboard(focus))
}

// within is the time to wait for the keyboard. It leaves the call enough to say why none came.
func (k Keys) within(ctx context.Context, limit time.Duration) time.Duration {
	return deadline.Share(ctx, 0.8, cmp.Or(limit, k.phone.Spec.Slide))
}

func whyNoKeyboard(focus *page.Focus) string {
	switch {
	case focus == nil:
		return "nothing has the focus"
	case !focus.TextField:
		return fmt.Sprintf("the focus is on %s, which is not a text field", focus.Selector)
	case focus.NoKeyboard != "":
		return fmt.Sprintf("%s has the focus, but %s", focus.Selector, focus.NoKeyboard)
	}
	return fmt.Sprintf("%s has the focus, but iOS opens the keyboard only for a focus() made during the tap", focus.Selector)
}

// Next presses the arrow above the keys that moves the focus on to the next field.
func (k Keys) Next(ctx context.Context, tab *page.Tab) error {
	// With the keyboard down, the arrow's place belongs to the page.
	if _, err := typingFocus(ctx, tab); err != nil {
		return err
	}
	_, next := k.phone.Screen.Handset().FieldArrows()
	return k.finger.Tap(ctx, next)
}

// Dismissal is a way to put the keyboard away.
type Dismissal struct {
	Method string          // blur, done, return or tap_outside
	At     *keyboard.Point // for tap_outside, in screen points; nil picks a place where nothing reacts
	Limit  time.Duration   // the longest wait; 0 is the device's own
}

// Hide puts away a keyboard that is up, and gives the viewport once it has settled.
func (k Keys) Hide(ctx context.Context, tab *page.Tab, how Dismissal) (keyboard.Viewport, error) {
	if err := k.dismiss(ctx, tab, how); err != nil {
		return keyboard.Viewport{}, err
	}
	limit := k.within(ctx, how.Limit)
	viewport, _, err := tab.Keyboard.Await(ctx, false, limit)
	if err == nil && viewport.KeyboardUp() {
		why := "the page keeps the focus in a text field"
		if how.Method == "tap_outside" {
			why += ", or nothing listens for clicks there, and then iOS leaves the keyboard up: use done"
		}
		err = fmt.Errorf("the keyboard was still up %s after %s: %s", limit, how.Method, why)
	}
	return viewport, err
}

func (k Keys) dismiss(ctx context.Context, tab *page.Tab, how Dismissal) error {
	switch {
	case how.Method == "done":
		return k.finger.Tap(ctx, k.phone.Screen.Handset().Done)
	case how.Method == "return":
		_, err := k.Type(ctx, tab, Typing{Submit: true})
		return err
	case how.Method == "tap_outside" && how.At != nil:
		return k.finger.Tap(ctx, *how.At)
	case how.Method == "tap_outside":
		at, err := tab.Keyboard.InertPoint(ctx)
		if err == nil {
			_, err = k.finger.TapClient(ctx, tab, at)
		}
		return err
	}
	focus, err := tab.Keyboard.Focused(ctx)
	if err != nil || focus == nil {
		return err
	}
	return focus.Element.Call(ctx, js.Blur, nil, nil)
}
