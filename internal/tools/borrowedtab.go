package tools

import (
	"context"
	"fmt"

	"github.com/iossafari/ios-safari/internal/phone"
)

// A placeOrder tells where the tab on screen is, or else takes it back to the request's borrowed place.
type placeOrder struct{ PutBack bool }

func (o placeOrder) terms() Tool {
	if o.PutBack {
		return Tool{Name: "put_back", Effect: Acts, unrepeated: true, opens: true}
	}
	return Tool{Name: "note_place", Effect: Reads}
}

func (o placeOrder) carryOut(ctx context.Context, c *call) (Result, error) {
	if o.PutBack {
		return Result{}, c.phone.Browser.Return(ctx, c.request.Borrowed)
	}
	place, err := c.phone.Browser.Place(ctx)
	return Result{Answer: &place}, err
}

// A BorrowedTab is the front tab of someone's own phone, used over many calls. A nil one borrows nothing.
type BorrowedTab struct{ place *phone.Place }

// Begin notes where the tab is, unless it has done so.
func (b *BorrowedTab) Begin(ctx context.Context, caller Caller, progress func(string)) error {
	if b == nil || b.place != nil {
		return nil
	}
	result, err := caller.Call(ctx, Request{Order: placeOrder{}}, progress)
	b.place, _ = result.Answer.(*phone.Place)
	return err
}

// Within keeps a request to the borrowed tab.
func (b *BorrowedTab) Within(request Request) Request {
	if b != nil {
		request.Borrowed = b.place
	}
	return request
}

// PutBack takes the tab to where it was.
func (b *BorrowedTab) PutBack(ctx context.Context, caller Caller) error {
	if b == nil || b.place == nil {
		return nil
	}
	if _, err := caller.Call(ctx, b.Within(Request{Order: placeOrder{PutBack: true}}), nil); err != nil {
		return fmt.Errorf("the phone's tab was not put back to %.200s: %w", b.place.URL, err)
	}
	return nil
}
