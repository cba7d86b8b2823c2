package page

import (
	"context"
	"errors"

	"github.com/iossafari/ios-safari/internal/page/js"
	"github.com/iossafari/ios-safari/keyboard"
)

// What stands in for a touch, on a phone that takes none from outside.

// asUser runs a command under a user gesture. One that ends its document has worked.
func (f *Frame) asUser(ctx context.Context, command js.Command, args, out any) error {
	touched := *f
	touched.gesture = true
	if err := touched.Call(ctx, command, args, out); !errors.Is(err, ErrNavigated) {
		return err
	}
	return nil
}

// Script has the page send the events of a tap at the aim's point. Confirm it as a real one.
func (a *Aim) Script(ctx context.Context) (keyboardDue bool, err error) {
	at, err := a.Element.Frame.Placement(ctx)
	if err != nil {
		return false, err
	}
	corner := at.Point(keyboard.Point{})
	inFrame := keyboard.Point{X: (a.Point.X - corner.X) / at.Scale, Y: (a.Point.Y - corner.Y) / at.Scale}
	err = a.Element.Frame.asUser(ctx, js.ScriptTap, inFrame, &keyboardDue)
	return keyboardDue, err
}

// Script has the page send the events of a key. Next reports it as a real one.
func (w *KeyWatch) Script(ctx context.Context, key string) error {
	return w.frame.asUser(ctx, js.ScriptKey, key, nil)
}
