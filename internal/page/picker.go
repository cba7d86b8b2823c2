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

// Picker is an open chooser of a date, a time, a colour or files, with the attributes of its field.
type Picker struct {
	Element  Element `json:"-"`
	Type     string  `json:"type"`
	Value    string  `json:"value"`
	Min      string  `json:"min"`
	Max      string  `json:"max"`
	Step     string  `json:"step"`
	Accept   string  `json:"accept"`
	Multiple bool    `json:"multiple"`
}

// OpenPicker is nil if no frame has one.
func (aimer Aimer) OpenPicker(ctx context.Context) (*Picker, error) {
	if !aimer.tab.picking.Load() {
		return nil, nil
	}
	frames, _, err := aimer.tab.Frames(ctx)
	if err != nil {
		return nil, err
	}
	for _, frame := range frames {
		var found *struct {
			Picker
			ID int
		}
		document, err := frame.CallForElements(ctx, js.ShownPicker, nil, &found)
		if err != nil && !errors.Is(err, ErrNavigated) {
			return nil, err
		}
		if found != nil {
			found.Element = document.Sibling(found.ID)
			return &found.Picker, nil
		}
	}
	return nil, nil
}

// Close leaves the picker with no answer.
func (p Picker) Close(ctx context.Context) error {
	return p.Element.Call(ctx, js.ClosePicker, nil, nil)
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
