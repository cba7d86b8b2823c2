package page

import (
	"context"
	"errors"

	"github.com/iossafari/ios-safari/internal/page/js"
)

// Choice is an option that was taken from a select's open menu.
type Choice struct {
	Label  string `json:"chosen"`
	Select string `json:"in"`
}

// Choose answers the open menu if the target is one of its options. Otherwise the choice is nil.
func (aimer Aimer) Choose(ctx context.Context, t Target) (choice *Choice, err error) {
	if aimer.tab.picking.Load() {
		_, err = aimer.tab.CallOn(ctx, t, js.ChooseFromMenu, nil, &choice)
	}
	return choice, err
}

// closePicker clears the way for a touch, which an open menu or picker would take for itself.
func (aimer Aimer) closePicker(ctx context.Context) error {
	if !aimer.tab.picking.Load() {
		return nil
	}
	frames, _, err := aimer.tab.Frames(ctx)
	if err != nil {
		return err
	}
	for _, frame := range frames {
		if err := frame.Call(ctx, js.ClosePicker, nil, nil); err != nil && !errors.Is(err, ErrNavigated) {
			return err
		}
	}
	aimer.tab.picking.Store(false)
	return nil
}
