package tools

import (
	"bytes"
	"cmp"
	"context"
	"encoding/gob"
	"encoding/json"

	"github.com/iossafari/ios-safari/internal/check"
	"github.com/iossafari/ios-safari/keyboard"
)

// checkPageTool carries the check of a whole page to whichever process owns the phone, which holds its turn from the
// load to the last field. It is in no list.
var checkPageTool = define(Tool{Name: "check_page", Effect: Acts}, func(ctx context.Context, c *call, args checkPageArgs) (any, error) {
	outcome := check.Driver{Phone: c.phone, Hands: c.hands, Progress: c.progress}.Page(ctx, args.Job)
	var data bytes.Buffer
	err := gob.NewEncoder(&data).Encode(outcome) // JSON would leave out the pictures
	return Result{Data: data.Bytes()}, cmp.Or(context.Cause(ctx), err)
})

type checkPageArgs struct {
	Job check.Job `json:"job"`
}

// PageChecker is the check.Phone behind a Caller.
type PageChecker struct {
	Caller   Caller
	Progress func(string)
}

// Start makes sure that the phone runs and has a tab.
func (p PageChecker) Start(ctx context.Context) error {
	_, err := p.Caller.Call(ctx, Request{Tool: "safari_ready"}, p.Progress)
	return err
}

// Check checks one page.
func (p PageChecker) Check(ctx context.Context, job check.Job) (outcome check.Outcome, err error) {
	args, err := json.Marshal(checkPageArgs{job})
	if err != nil {
		return outcome, err
	}
	result, err := p.Caller.Call(ctx, Request{Tool: checkPageTool.Name, Args: args}, p.Progress)
	if err == nil {
		err = gob.NewDecoder(bytes.NewReader(result.Data)).Decode(&outcome)
	}
	// Gob turns an empty list into nil, which JSON would print as null.
	for i := range outcome.Page.Fields {
		field := &outcome.Page.Fields[i]
		field.Problems, field.Findings = append([]string{}, field.Problems...), append([]keyboard.Finding{}, field.Findings...)
	}
	return outcome, err
}
