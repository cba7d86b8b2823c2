package tools

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"time"

	"github.com/iossafari/ios-safari/internal/base/jsontext"
	"github.com/iossafari/ios-safari/internal/base/secret"
	"github.com/iossafari/ios-safari/internal/base/steps"
)

const batchName = "batch"

func batchTool() Tool {
	return define(Tool{
		Name: batchName, Effect: Acts, phone: managesPhone, ofSteps: true,
		Description: "Call several tools in one turn, stopping at the first that fails.",
		Details: "No other client acts in between. Every step is checked before the first is taken, and each gives its element " +
			"a moment to appear. The result has each step's own, and the last picture. A step that fails adds a picture and an outline " +
			"of the screen. `${NAME}` is an environment variable " +
			"of the server or shell, and its value is masked in the result.",
	}, batch)
}

type batchArgs struct {
	Steps []json.RawMessage `json:"steps" required:"true" min:"1" max:"200" help:"As [{\"tap_element\":\"#a\"},{\"assert\":{\"text\":\"Hi\"}}]" doc:"Each is a tool's name with its arguments, or with its first required argument alone."`
	timed
	sized
}

func batch(ctx context.Context, c *call, args batchArgs) (any, error) {
	lookUp := func(name string) (string, bool) {
		value, set := c.request.Variables[name]
		return value, set
	}
	list, err := steps.Reader{Tools: ForSteps(), Env: lookUp, Secrets: new(secret.Masker)}.FromJSON(args.Steps)
	if err != nil {
		return nil, fmt.Errorf("no step was taken, because of %w", err)
	}
	outcome, err := newStepper(c).takeAll(ctx, list)
	if err != nil {
		return nil, err
	}
	outcome.fitInto(c.room())
	result, err := jsonResult(outcome, outcome.PNG)
	result.IsError = outcome.Error != ""
	result.Untested = outcome.Failure.Untested
	result.Problems = result.IsError || slices.ContainsFunc(outcome.Steps, func(s TakenStep) bool { return s.Problems })
	return result, err
}

// A StepsOrder is batch for steps that were read from a file. Its answer is a StepsOutcome, in which the values of the
// request's variables are masked. A step that fails is no error.
type StepsOrder struct{ Steps []steps.Step }

func (StepsOrder) terms() Tool {
	return Tool{Name: "take_steps", Effect: Acts, phone: managesPhone, ofSteps: true}
}

func (o StepsOrder) carryOut(ctx context.Context, c *call) (Result, error) {
	outcome, err := newStepper(c).takeAll(ctx, o.Steps)
	return Result{Answer: outcome, IsError: outcome.Error != ""}, err
}

// StepsOutcome is how far a list of steps got.
type StepsOutcome struct {
	Error      string      `json:"error,omitempty"`
	FailedStep int         `json:"failed_step,omitempty"` // from 1
	Done       int         `json:"done"`
	Steps      []TakenStep `json:"steps"`            // those that succeeded
	Screen     string      `json:"screen,omitempty"` // its outline, after a failure

	Failure StepFailure `json:"-"`
	PNG     []byte      `json:"-"` // the last picture, which after a failure is of the screen
}

// TakenStep is one step that succeeded.
type TakenStep struct {
	Tool     string          `json:"tool"`
	Result   json.RawMessage `json:"result"`
	Problems bool            `json:"problems,omitempty"` // it was a check, and found some
	Took     time.Duration   `json:"-"`
}

// StepFailure is how the step that failed did so.
type StepFailure struct {
	Why  string
	Took time.Duration
	// Untested is set if the failure says nothing of the page: it did not load, or the phone or its tab was lost.
	Untested bool
}

// fitInto drops the earliest results first, since the last says how the page stands.
func (o StepsOutcome) fitInto(room int) {
	const leftOut = `"left out: raise max_chars"`
	whole, _ := jsontext.Compact(o) // each result is JSON already
	excess := len(whole) - room
	for i := 0; excess > 0 && i < len(o.Steps); i++ {
		if saved := len(o.Steps[i].Result) - len(leftOut); saved > 0 {
			o.Steps[i].Result, excess = json.RawMessage(leftOut), excess-saved
		}
	}
}
