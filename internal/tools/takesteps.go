package tools

import (
	"bytes"
	"cmp"
	"context"
	"encoding/gob"
	"encoding/json"

	"github.com/iossafari/ios-safari/internal/base/steps"
)

// takeStepsTool is batch for steps that were read from a file. It is in no list.
var takeStepsTool = define(Tool{Name: takeStepsName, Effect: Acts, phone: managesPhone}, func(ctx context.Context, c *call, args takeStepsArgs) (any, error) {
	outcome, png, err := c.takeAll(ctx, args.Steps)
	outcome.Failure.PNG = png
	var data bytes.Buffer
	err = cmp.Or(err, gob.NewEncoder(&data).Encode(outcome)) // JSON leaves out what an agent has no use for
	return Result{Data: data.Bytes(), IsError: outcome.Error != ""}, err
})

type takeStepsArgs struct {
	Steps []steps.Step `json:"steps"`
}

// TakeSteps takes steps in one turn of a Caller's phone. The values of variables, by name, are masked in what it gives.
// A step that fails is part of the outcome, and no error.
func TakeSteps(ctx context.Context, caller Caller, list []steps.Step, variables map[string]string, progress func(string)) (outcome StepsOutcome, notice string, err error) {
	args, err := json.Marshal(takeStepsArgs{list})
	if err != nil {
		return outcome, "", err
	}
	request := NewRequest(takeStepsName, args)
	request.Variables = variables
	result, err := caller.Call(ctx, request, progress)
	if err == nil {
		err = gob.NewDecoder(bytes.NewReader(result.Data)).Decode(&outcome)
	}
	return outcome, result.Notice, err
}
