package phone

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/iossafari/ios-safari/internal/base/deadline"
	"github.com/iossafari/ios-safari/internal/device"
	"github.com/iossafari/ios-safari/internal/page"
	"github.com/iossafari/ios-safari/internal/page/js"
	"github.com/iossafari/ios-safari/keyboard"
)

// scripts is the input of a phone that cannot be touched: its page sends the events, under a user gesture.
type scripts struct{}

// ownerLimit is the wait for a person's tap. It is under the minute that MCP clients give a call.
const ownerLimit = 45 * time.Second

// Scripted reports whether these hands have had the page stand in for a touch.
func (h *Hands) Scripted() bool { return h.Finger.scripted.Load() }

func (scripts) tap(ctx context.Context, f Finger, tab *page.Tab, spot Spot) (Tap, error) {
	if tab.Hidden() {
		return Tap{}, errHiddenTab
	}
	aim, err := spot(ctx, tab)
	if err != nil {
		return Tap{}, err
	}
	defer aim.Release()
	f.scripted.Store(true)
	keyboardDue, err := aim.Script(ctx)
	if err == nil {
		err = aim.Confirm(ctx)
	}
	if err == nil && keyboardDue {
		err = f.getKeyboard(ctx, tab)
	}
	return tapOf(aim), err
}

// getKeyboard sees to the keyboard that a real tap would have brought. If Safari gives a script none, it takes a finger.
func (f Finger) getKeyboard(ctx context.Context, tab *page.Tab) error {
	field, err := f.keyboardless(ctx, tab, f.phone.Spec.Slide)
	if field == nil {
		return err
	}
	limit := deadline.Share(ctx, 0.8, ownerLimit).Round(time.Second)
	if err := field.Element.Call(ctx, js.PointOut, page.Args{"ms": limit.Milliseconds()}, nil); err != nil {
		return err
	}
	f.ask("Please tap the outlined field on the phone: " + field.Selector)
	still, err := f.keyboardless(ctx, tab, limit)
	_ = field.Element.Frame.Undo(ctx, js.StopPointing) // or it ends by itself
	if err != nil {
		return fmt.Errorf("waiting for a tap on the phone: %w. It may have locked itself. %s", err, device.KeepAwake)
	}
	if still == nil {
		return nil
	}
	return fmt.Errorf("%w when a script focused %s, and nobody tapped it within %s. Try again, and tap the field when it is "+
		"outlined on the phone. Disconnect any hardware keyboard. %s", ErrNoKeyboard, field.Selector, limit, device.KeepAwake)
}

// keyboardless gives the field that has the focus and is still without its keyboard after a time, or nil.
func (f Finger) keyboardless(ctx context.Context, tab *page.Tab, limit time.Duration) (field *page.Focus, err error) {
	end := time.Now().Add(limit)
	err = deadline.Poll(ctx, f.phone.Spec.Poll, func() (bool, error) {
		focus, err := tab.Keyboard.Focused(ctx)
		field = nil
		if err == nil && focus != nil && focus.TextField && focus.NoKeyboard == "" && !focus.KeyboardUp {
			field = focus
		}
		return field == nil || time.Now().After(end), err
	})
	if errors.Is(err, page.ErrNavigated) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	return field, nil
}

// TapPainted taps a point of the picture that the page paints, given in fractions of it.
func (f Finger) TapPainted(ctx context.Context, tab *page.Tab, x, y float64) (Tap, error) {
	v, err := tab.Viewport(ctx)
	if err != nil {
		return Tap{}, err
	}
	return f.TapClient(ctx, tab, inPainting(v, x, y))
}

// inPainting turns fractions of that picture into CSS pixels.
func inPainting(v keyboard.Viewport, x, y float64) keyboard.Point {
	return keyboard.Point{X: x * v.Visual.Width, Y: y * (v.Visual.Height + v.KeyboardHeight())}
}

// ScrollPainted scrolls by fractions of that picture, and reports whether anything moved.
func (f Finger) ScrollPainted(ctx context.Context, tab *page.Tab, x, y float64) (moved bool, err error) {
	v, err := tab.Viewport(ctx)
	if err != nil {
		return false, err
	}
	f.scripted.Store(true)
	err = tab.Main().Call(ctx, js.ScriptScroll, inPainting(v, x, y), &moved)
	return moved, err
}

func (scripts) strike(ctx context.Context, t *typing, key string, _ keyboard.Stroke) error {
	t.keys.finger.scripted.Store(true)
	return cmp.Or(t.watch.Script(ctx, key), deadline.Pause(ctx, t.Delay))
}
