package page

import (
	"context"
	"errors"

	"github.com/iossafari/ios-safari/internal/page/js"
)

// Forms gives values to a tab's controls, with no key.
type Forms struct{ tab *Tab }

// Filled is a control and what it holds.
type Filled struct {
	Selector string  `json:"filled"`
	Value    *string `json:"value,omitempty"`
	Checked  *bool   `json:"checked,omitempty"`
}

// Fill sets a control without the keyboard. It fails if the control or the page refuses or clamps the value.
func (f Forms) Fill(ctx context.Context, t Target, value string, change bool) (Filled, error) {
	var set, kept Filled
	control, err := f.tab.CallOn(ctx, t, js.Fill, Args{"value": value, "change": change, "withinLength": true}, &set)
	if err != nil {
		return set, err
	}
	err = control.Call(ctx, js.ConfirmFill, Args{"ms": f.tab.timing.Brief().Milliseconds()}, &kept)
	if errors.Is(err, ErrGone) || errors.Is(err, ErrNavigated) {
		return set, nil // the page has acted on the value
	}
	kept.Selector = set.Selector
	return kept, err
}
