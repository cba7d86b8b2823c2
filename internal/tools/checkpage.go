package tools

import (
	"context"
	"os"

	"github.com/iossafari/ios-safari/internal/check"
	"github.com/iossafari/ios-safari/internal/check/visit"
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
	Borrowed *BorrowedTab // on someone's own phone
}

// Start makes sure that the phone runs and has a tab.
func (p PageChecker) Start(ctx context.Context) error {
	_, err := p.Caller.Call(ctx, Request{Tool: "safari_ready"}, p.Progress)
	return err
}

// Do checks one page, or takes the steps of a setup.
func (p PageChecker) Do(ctx context.Context, job visit.Job) (visit.Outcome, error) {
	if err := p.Borrowed.Begin(ctx, p.Caller, p.Progress); err != nil {
		return visit.Outcome{}, err
	}
	dir, _ := os.Getwd() // a step that names a file fails without it
	result, err := p.Caller.Call(ctx, p.Borrowed.Within(Request{Order: pageOrder{job}, Dir: dir}), p.Progress)
	outcome, _ := result.Answer.(visit.Outcome)
	// Gob turns an empty list into nil, which JSON would print as null.
	for i := range outcome.Page.Fields {
		field := &outcome.Page.Fields[i]
		field.Findings = append([]rules.Finding{}, field.Findings...)
	}
	return outcome, err
}
