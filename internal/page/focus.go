package page

import (
	"context"
	"errors"
	"time"

	"github.com/iossafari/ios-safari/internal/page/js"
	"github.com/iossafari/ios-safari/keyboard"
)

// Keyboard is what a tab's page knows of the focus and the software keyboard.
type Keyboard struct{ tab *Tab }

// Focus is the focused element. Its selector and box are from the top frame's point of view.
type Focus struct {
	Element    Element       `json:"-"`
	Selector   string        `json:"selector"`
	Tag        string        `json:"tag"`
	Type       string        `json:"type,omitempty"`
	TextField  bool          `json:"textField"`
	NoKeyboard string        `json:"noKeyboard,omitempty"` // why this text field gets no keyboard
	FontSize   float64       `json:"fontSize"`
	Rect       keyboard.Rect `json:"rect"`
	KeyboardUp bool          `json:"-"`
}

// Viewport reads the top frame's viewports.
func (tab *Tab) Viewport(ctx context.Context) (v keyboard.Viewport, err error) {
	err = tab.main.Call(ctx, js.Viewport, nil, &v)
	return v, err
}

// Focused finds the focused element in whatever frame it is. It is nil when nothing has the focus.
func (k Keyboard) Focused(ctx context.Context) (*Focus, error) {
	for frame, keyboardUp := k.tab.main, false; ; {
		var found *struct {
			Focus
			ID     int
			Inside *childFrame
			Up     bool
		}
		document, err := frame.CallForElements(ctx, js.Focused, nil, &found)
		if err != nil || found == nil {
			return nil, err
		}
		if frame == k.tab.main {
			keyboardUp = found.Up
		}
		if found.Inside == nil {
			placement, err := frame.Placement(ctx)
			found.Element, found.KeyboardUp = document.Sibling(found.ID), keyboardUp
			found.Selector, found.Rect = placement.Prefix+found.Selector, placement.Rect(found.Rect)
			return &found.Focus, err
		}
		if frame, err = frame.enter(ctx, document.document, *found.Inside); err != nil {
			return nil, err
		}
	}
}

// Await waits until the keyboard is up, or down, and the viewport holds still. It returns the last reading,
// which says whether that happened within limit, and how long the keyboard took.
func (k Keyboard) Await(ctx context.Context, up bool, limit time.Duration) (keyboard.Viewport, time.Duration, error) {
	var seen struct {
		WaitedMs float64
		Viewport keyboard.Viewport
	}
	args := Args{"up": up, "ms": limit.Milliseconds(), "quietMs": k.tab.timing.Quiet.Milliseconds()}
	main := k.tab.main.Patient(limit + k.tab.timing.Answer)
	err := main.Call(ctx, js.AwaitKeyboard, args, &seen)
	if errors.Is(err, ErrNavigated) {
		// The return key submits a form: the question then goes to the next document.
		err = main.Call(ctx, js.AwaitKeyboard, args, &seen)
	}
	return seen.Viewport, time.Duration(seen.WaitedMs * float64(time.Millisecond)), err
}

// InertPoint is a visible point of the page at which a tap reaches nothing that reacts.
func (k Keyboard) InertPoint(ctx context.Context) (keyboard.Point, error) {
	var point *keyboard.Point
	if err := k.tab.main.Call(ctx, js.InertPoint, nil, &point); err != nil {
		return keyboard.Point{}, err
	}
	if point == nil {
		return keyboard.Point{}, errors.New("every visible part of the page reacts to a tap: give x and y")
	}
	return *point, nil
}
