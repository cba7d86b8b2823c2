package tools

import (
	"context"
	"encoding/json"
	"fmt"

	"github.com/iossafari/ios-safari/internal/phone"
)

const putBackName = "put_back"

// These two are in no list.
var (
	notePlaceTool = define(Tool{Name: "note_place", Effect: Reads}, func(ctx context.Context, c *call, _ struct{}) (any, error) {
		place, err := c.phone.Browser.Place(ctx)
		if err != nil {
			return nil, err
		}
		data, err := json.Marshal(place)
		return Result{Data: data}, err // a text could be cut
	})
	putBackTool = define(Tool{Name: putBackName, Effect: Acts}, func(ctx context.Context, c *call, _ struct{}) (any, error) {
		return struct{}{}, c.phone.Browser.Return(ctx, c.request.Borrowed)
	})
)

// A Loan is the use of the front tab of someone's own phone, over many calls. A nil one borrows nothing.
type Loan struct{ place *phone.Place }

// Begin notes where the tab is, unless it has done so.
func (l *Loan) Begin(ctx context.Context, caller Caller, progress func(string)) error {
	if l == nil || l.place != nil {
		return nil
	}
	result, err := caller.Call(ctx, Request{Tool: notePlaceTool.Name}, progress)
	if err != nil {
		return err
	}
	return json.Unmarshal(result.Data, &l.place)
}

// Within keeps a request to the borrowed tab.
func (l *Loan) Within(request Request) Request {
	if l != nil {
		request.Borrowed = l.place
	}
	return request
}

// PutBack takes the tab to where it was.
func (l *Loan) PutBack(ctx context.Context, caller Caller) error {
	if l == nil || l.place == nil {
		return nil
	}
	if _, err := caller.Call(ctx, l.Within(Request{Tool: putBackTool.Name}), nil); err != nil {
		return fmt.Errorf("the phone's tab was not put back to %.200s: %w", l.place.URL, err)
	}
	return nil
}
