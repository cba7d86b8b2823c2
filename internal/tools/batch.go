package tools

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/iossafari/ios-safari/inspector"
	"github.com/iossafari/ios-safari/internal/base/deadline"
	"github.com/iossafari/ios-safari/internal/base/secret"
	"github.com/iossafari/ios-safari/internal/base/steps"
	"github.com/iossafari/ios-safari/internal/device"
	"github.com/iossafari/ios-safari/internal/phone"
	"github.com/iossafari/ios-safari/internal/phone/journal"
	"github.com/iossafari/ios-safari/internal/record"
)

const batchName, takeStepsName = "batch", "take_steps"

func batchTool() Tool {
	return define(Tool{
		Name: batchName, Effect: Acts, phone: managesPhone,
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
	outcome, png, err := c.takeAll(ctx, list)
	if err != nil {
		return nil, err
	}
	outcome.fitInto(c.room())
	result, err := jsonResult(outcome, png)
	result.IsError = outcome.Error != ""
	result.Untested = outcome.Failure.Untested
	result.Problems = result.IsError || slices.ContainsFunc(outcome.Steps, func(s TakenStep) bool { return s.Problems })
	return result, err
}

// StepsOutcome is how far a list of steps got.
type StepsOutcome struct {
	Error      string      `json:"error,omitempty"`
	FailedStep int         `json:"failed_step,omitempty"` // from 1
	Done       int         `json:"done"`
	Steps      []TakenStep `json:"steps"`            // those that succeeded
	Screen     string      `json:"screen,omitempty"` // its outline, after a failure

	Failure StepFailure `json:"-"`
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
	PNG      []byte // of the screen
}

// takeAll also gives the last picture.
func (c *call) takeAll(ctx context.Context, list []steps.Step) (outcome StepsOutcome, png []byte, err error) {
	// The phone knows these too, but not the shortest, and it leaves what js gives.
	secrets := secret.Masker{OnlyKnown: true}
	for name, value := range c.request.Variables {
		secrets.Add(value, "${"+name+"}")
	}
	outcome.Steps = []TakenStep{}
	start := c.keeper.Journal.Mark()
	for i, step := range list {
		name, began := fmt.Sprintf("step %d of %d, %s", i+1, len(list), step.Tool), time.Now()
		c.progress(name)
		result, err := c.step(ctx, step)
		took := time.Since(began)
		if result.PNG != nil {
			png = result.PNG
		}
		var shown json.RawMessage
		if err == nil {
			shown, err = result.masked(&secrets, "verdict", "rule", "level").asValue()
		}
		if err != nil && !c.leavesUntested(step, err) {
			outline, picture := c.describeScreen(ctx)
			outcome.Screen, png = c.keeper.Journal.Secrets.Text(secrets.Text(outline)), picture
		}
		// Even between two steps: Safari loads a page again after a crash, and the later steps would not know.
		lost := c.lostSince(start)
		if err == nil {
			err = lost
		} else if lost != nil && !errors.Is(err, lost) {
			err = fmt.Errorf("%w (%w)", lost, err)
		}
		if err != nil {
			shownErr := c.keeper.Journal.Secrets.Error(secrets.Error(err))
			outcome.Failure = StepFailure{Why: shorten(shownErr).Error(), Took: took}
			outcome.Failure.Untested = lost != nil || c.leavesUntested(step, err)
			outcome.Error, outcome.FailedStep = name+", failed: "+outcome.Failure.Why, i+1
			var untaken []record.Untaken
			for _, later := range list[i+1:] {
				untaken = append(untaken, record.Untaken{Tool: later.Tool, Place: later.Place()})
			}
			c.witness.NoteUntaken(untaken)
			break
		}
		outcome.Steps, outcome.Done = append(outcome.Steps, TakenStep{step.Tool, shown, result.Problems, took}), i+1
	}
	if cause := context.Cause(ctx); errors.Is(cause, context.Canceled) {
		return outcome, nil, cause
	}
	secrets.Fields(&c.remarks)
	return outcome, png, nil
}

// describeScreen gives what it can of an outline and a picture. Looking also brings out a death that a step has met
// before it was known.
func (c *call) describeScreen(ctx context.Context) (outline string, png []byte) {
	ctx, cancel := deadline.Within(ctx, c.keeper.Spec.React)
	defer cancel()
	look := func(tool Tool, args string) Result {
		inner := &call{Session: c.Session, tool: tool, request: c.request, progress: c.progress, lease: c.lease, told: &record.Take{}}
		result, _ := inner.answer(ctx, json.RawMessage(args)) // the step's own failure is the one to tell
		return result
	}
	png = look(screenshotTool(), `{}`).PNG
	return look(snapshotTool(), `{"max_chars":3000}`).Text, png
}

// lostSince is the cause if the phone or the tab on screen has been lost after a mark, and otherwise nil.
func (c *call) lostSince(mark journal.Mark) error {
	events, _ := c.keeper.Journal.Events(mark)
	for _, lost := range journal.Only[journal.Lost](events) {
		if !errors.Is(lost.Cause, phone.ErrEarlier) {
			return lost.Cause
		}
	}
	return nil
}

func (c *call) leavesUntested(step steps.Step, failure error) bool {
	_, incapable := errors.AsType[*device.MissingError](failure)
	cutOff := errors.Is(failure, phone.ErrPaused) || errors.Is(failure, inspector.ErrLinkDown)
	return incapable || cutOff || c.keeper.Current() == nil || step.Loads()
}

// fitInto drops the earliest results first, since the last says how the page stands.
func (o StepsOutcome) fitInto(room int) {
	const leftOut = `"left out: raise max_chars"`
	whole, _ := compactJSON(o) // each result is JSON already
	excess := len(whole) - room
	for i := 0; excess > 0 && i < len(o.Steps); i++ {
		if saved := len(o.Steps[i].Result) - len(leftOut); saved > 0 {
			o.Steps[i].Result, excess = json.RawMessage(leftOut), excess-saved
		}
	}
}
