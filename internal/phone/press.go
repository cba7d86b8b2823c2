package phone

import (
	"context"
	"fmt"
	"time"

	"github.com/iossafari/ios-safari/internal/base/deadline"
	"github.com/iossafari/ios-safari/internal/page"
	"github.com/iossafari/ios-safari/internal/page/js"
	"github.com/iossafari/ios-safari/keyboard"
)

// Pressed is a key that the page has answered each time.
type Pressed struct {
	Key   string  `json:"pressed"`
	Times int     `json:"times"`
	Field string  `json:"field"`           // the one that it was pressed in, or that an arrow led to
	Value *string `json:"value,omitempty"` // what a backspace left
}

// Press touches a key that types no text: backspace, return, or next, previous or done on the bar above the keys.
func (k Keys) Press(ctx context.Context, tab *page.Tab, key string, times int) (Pressed, error) {
	pressed := Pressed{Key: key, Times: times}
	focus, err := typingFocus(ctx, tab)
	if err != nil {
		return pressed, err
	}
	pressed.Field = focus.Selector
	previous, next := k.phone.Screen.Handset().FieldArrows()
	switch key {
	case "backspace":
		typed, err := k.Type(ctx, tab, Typing{Deletes: times})
		pressed.Value = &typed.Value
		return pressed, err
	case "done":
		_, err := k.Hide(ctx, tab, Dismissal{Method: key})
		return pressed, err
	}
	for done := range times {
		switch key {
		case "return":
			_, err = k.Type(ctx, tab, Typing{Submit: true})
		case "next":
			focus, err = k.moveFocus(ctx, tab, focus, next)
		case "previous":
			focus, err = k.moveFocus(ctx, tab, focus, previous)
		}
		if err != nil {
			return pressed, fmt.Errorf("%s worked %d of %d times: %w", key, done, times, err)
		}
	}
	pressed.Field = focus.Selector
	return pressed, nil
}

// moveFocus taps an arrow, and gives the field that the keyboard then serves.
func (k Keys) moveFocus(ctx context.Context, tab *page.Tab, from *page.Focus, arrow keyboard.Point) (to *page.Focus, err error) {
	if !from.KeyboardUp {
		return nil, fmt.Errorf("the keyboard went away at %s", from.Selector)
	}
	if err := k.finger.Tap(ctx, arrow); err != nil {
		return nil, err
	}
	moved := func() bool { return to != nil && !to.Element.Same(from.Element) }
	end := time.Now().Add(k.within(ctx, 0))
	err = deadline.Poll(ctx, k.phone.Spec.Poll, func() (bool, error) {
		to, err = tab.Keyboard.Focused(ctx)
		return moved() || time.Now().After(end), err
	})
	switch {
	case err != nil:
		return nil, err
	case !moved():
		return nil, fmt.Errorf("the focus did not move on from %s: there may be no field that way", from.Selector)
	}
	_, _, err = tab.Keyboard.Await(ctx, to.TextField, k.within(ctx, 0))
	return to, err
}

// Focus taps a field, waits for the keyboard, and leaves the caret after the field's text. limit is as for Show.
func (k Keys) Focus(ctx context.Context, tab *page.Tab, target page.Target, scroll bool, limit time.Duration) (Opening, error) {
	opening, err := k.Show(ctx, tab, target, scroll, limit)
	if err != nil {
		return opening, err
	}
	focus, err := tab.Keyboard.Focused(ctx)
	if err != nil || focus == nil {
		return opening, err
	}
	return opening, focus.Element.Call(ctx, js.CaretToEnd, nil, nil)
}
