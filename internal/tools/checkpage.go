package tools

import (
	"bytes"
	"context"
	"encoding/gob"
	"encoding/json"
	"os"

	"github.com/iossafari/ios-safari/internal/check"
	"github.com/iossafari/ios-safari/internal/check/visit"
	"github.com/iossafari/ios-safari/internal/rules"
)

const checkPageName = "check_page"

// checkPageTool carries the check of a whole page to whichever process owns the phone, which holds its turn from the
// load to the last field. It is in no list.
var checkPageTool = define(Tool{Name: checkPageName, Effect: Acts}, func(ctx context.Context, c *call, args checkPageArgs) (any, error) {
	driver := check.Driver{Phone: c.phone, Hands: c.hands, Progress: c.progress}
	outcome, err := visit.Visitor{Driver: driver, Traffic: c.traffic, Take: c.take}.Do(ctx, args.Job)
	if err != nil {
		return nil, err
	}
	outcome.Secrets = c.keeper.Journal.Secrets.All()
	var data bytes.Buffer
	err = gob.NewEncoder(&data).Encode(outcome) // JSON would leave out the pictures
	return Result{Data: data.Bytes()}, err
})

type checkPageArgs struct {
	Job visit.Job `json:"job"`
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
func (p PageChecker) Do(ctx context.Context, job visit.Job) (outcome visit.Outcome, err error) {
	if err := p.Loan.Begin(ctx, p.Caller, p.Progress); err != nil {
		return outcome, err
	}
	args, err := json.Marshal(checkPageArgs{job})
	if err != nil {
		return outcome, err
	}
	dir, _ := os.Getwd() // a step that names a file fails without it
	result, err := p.Caller.Call(ctx, p.Loan.Within(Request{Tool: checkPageTool.Name, Args: args, Dir: dir}), p.Progress)
	if err == nil {
		err = gob.NewDecoder(bytes.NewReader(result.Data)).Decode(&outcome)
	}
	// Gob turns an empty list into nil, which JSON would print as null.
	for i := range outcome.Page.Fields {
		field := &outcome.Page.Fields[i]
		field.Findings = append([]rules.Finding{}, field.Findings...)
	}
	return outcome, err
}
