package page

import (
	"context"

	"github.com/iossafari/ios-safari/internal/page/js"
)

// EventOrder is which of the visual viewport's events comes first when the keyboard comes up and the page moves.
// iOS is reported to send them either way, from one tap to the next.
type EventOrder string

// The orders.
const (
	ResizeFirst EventOrder = "resize-first"
	ScrollFirst EventOrder = "scroll-first"
)

// AskOrder asks that the keyboard come up in an order, until another is asked for or the document goes.
// It reports whether the phone will obey. iOS cannot be asked, so there only the page's events tell the order.
func (k Keyboard) AskOrder(ctx context.Context, order EventOrder) (granted bool, err error) {
	err = k.tab.main.Call(ctx, js.AskEventOrder, Args{"order": order}, &granted)
	return granted, err
}
