package tools

import (
	"context"
	"fmt"
	"os"

	"github.com/iossafari/ios-safari/internal/check"
	"github.com/iossafari/ios-safari/internal/check/visit"
	"github.com/iossafari/ios-safari/internal/phone"
	"github.com/iossafari/ios-safari/internal/rules"
)

// A pageOrder has the check of a whole page done by whichever process owns the phone, in one turn from the load to the
// last field.
type pageOrder struct{ Job visit.Job }

func (pageOrder) terms() Tool {
	return Tool{Name: "check_page", Effect: Acts, unrepeated: true, opens: true}
}

func (o pageOrder) carryOut(ctx context.Context, c *call) (Result, error) {
	driver := check.Driver{Phone: c.phone, Hands: c.hands, Progress: c.progress}
	outcome, err := visit.Visitor{Driver: driver, Traffic: c.traffic, Take: newStepper(c).take}.Do(ctx, o.Job)
	outcome.Secrets = c.keeper.Journal.Secrets.All()
	return Result{Answer: outcome}, err
}

// PageChecker does the jobs of a check through a Caller.
type PageChecker struct {
	Caller   Caller
	Progress func(string)
	Loan     *Loan // on someone's own phone
}

// Start makes sure that the phone runs and has a tab.
func (p PageChecker) Start(ctx context.Context) error {
	_, err := p.Caller.Call(ctx, Request{Tool: "safari_ready"}, p.Progress)
	return err
}

// Do checks one page, or takes the steps of a setup.
func (p PageChecker) Do(ctx context.Context, job visit.Job) (visit.Outcome, error) {
	if err := p.Loan.Begin(ctx, p.Caller, p.Progress); err != nil {
		return visit.Outcome{}, err
	}
	dir, _ := os.Getwd() // a step that names a file fails without it
	result, err := p.Caller.Call(ctx, p.Loan.Within(Request{Order: pageOrder{job}, Dir: dir}), p.Progress)
	outcome, _ := result.Answer.(visit.Outcome)
	// Gob turns an empty list into nil, which JSON would print as null.
	for i := range outcome.Page.Fields {
		field := &outcome.Page.Fields[i]
		field.Findings = append([]rules.Finding{}, field.Findings...)
	}
	return outcome, err
}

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

// A Loan is the use of the front tab of someone's own phone, over many calls. A nil one borrows nothing.
type Loan struct{ place *phone.Place }

// Begin notes where the tab is, unless it has done so.
func (l *Loan) Begin(ctx context.Context, caller Caller, progress func(string)) error {
	if l == nil || l.place != nil {
		return nil
	}
	result, err := caller.Call(ctx, Request{Order: placeOrder{}}, progress)
	l.place, _ = result.Answer.(*phone.Place)
	return err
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
	if _, err := caller.Call(ctx, l.Within(Request{Order: placeOrder{PutBack: true}}), nil); err != nil {
		return fmt.Errorf("the phone's tab was not put back to %.200s: %w", l.place.URL, err)
	}
	return nil
}
