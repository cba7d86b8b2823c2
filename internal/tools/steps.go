package tools

import (
	"cmp"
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
	"github.com/iossafari/ios-safari/internal/page"
	"github.com/iossafari/ios-safari/internal/phone"
	"github.com/iossafari/ios-safari/internal/phone/journal"
	"github.com/iossafari/ios-safari/internal/record"
)

// sourceArguments hold JavaScript, or may.
var sourceArguments = []string{"expression", "js", "init_script", "body"}

// ForSteps is the table as a reader of steps needs it.
func ForSteps() map[string]steps.Tool {
	table := map[string]steps.Tool{}
	for _, tool := range All() {
		entry := steps.Tool{Check: func(raw json.RawMessage) error {
			_, err := tool.decode(raw)
			return err
		}}
		for _, p := range tool.Params {
			entry.Params = append(entry.Params, steps.Param{
				Name: p.Name, Type: p.Type, ItemType: p.ItemType, Required: p.Required, Source: slices.Contains(sourceArguments, p.Name),
			})
		}
		if tool.Name == batchName {
			entry.Check = func(json.RawMessage) error { return errors.New("it cannot be a step: put its own steps in its place") }
		}
		table[tool.Name] = entry
	}
	return table
}

// A stepper takes steps within the turn of another call.
type stepper struct {
	outer *call
	// variables are known to the phone too, but not the shortest, and it leaves what js gives.
	variables *secret.Masker
	start     journal.Mark
}

func newStepper(outer *call) stepper {
	s := stepper{outer, &secret.Masker{OnlyKnown: true}, outer.keeper.Journal.Mark()}
	for name, value := range outer.request.Variables {
		s.variables.Add(value, "${"+name+"}")
	}
	return s
}

func (s stepper) runnerOf(tool Tool, told *record.Take) *runner {
	c := s.outer
	return &runner{&call{Session: c.Session, tool: tool, request: c.request, progress: c.progress, lease: c.lease, told: told}}
}

// take is step for a caller that wants only to know whether it failed.
func (s stepper) take(ctx context.Context, step steps.Step) error {
	_, err := s.step(ctx, step)
	return err
}

// step runs one tool. An assertion that fails is an error.
func (s stepper) step(ctx context.Context, step steps.Step) (Result, error) {
	tool, ok := Find(step.Tool)
	if !ok {
		return Result{}, fmt.Errorf("there is no tool %q", step.Tool)
	}
	whole, spec := s.runnerOf(tool, nil), s.outer.keeper.Spec
	attempt := func() (Result, error) {
		fresh := s.runnerOf(tool, whole.told)
		result, err := fresh.answer(ctx, step.Args)
		s.outer.remarks = append(s.outer.remarks, fresh.remarks...)
		return result, err
	}
	result, err := whole.witnessed(step.Args, s.outer.told, step.Place(), func() (Result, error) {
		result, err := attempt()
		// Its element gets time to appear, since nobody is there to look before each step.
		patience, cancel := deadline.Within(ctx, spec.React)
		defer cancel()
		for errors.Is(err, page.ErrNoMatch) && deadline.Pause(patience, spec.Gap()) == nil {
			result, err = attempt()
		}
		return result, err
	})
	if err == nil && result.IsError {
		err = shorten(errors.New(result.Text))
	}
	return result, err
}

// takeAll stops at the first step that fails.
func (s stepper) takeAll(ctx context.Context, list []steps.Step) (StepsOutcome, error) {
	outcome := StepsOutcome{Steps: []TakenStep{}}
	for i, step := range list {
		name, began := fmt.Sprintf("step %d of %d, %s", i+1, len(list), step.Tool), time.Now()
		s.outer.progress(name)
		result, err := s.step(ctx, step)
		taken := TakenStep{Tool: step.Tool, Problems: result.Problems, Took: time.Since(began)}
		if result.PNG != nil {
			outcome.PNG = result.PNG
		}
		if err == nil {
			taken.Result, err = result.masked(s.variables, "verdict", "rule", "level").asValue()
		}
		// Even between two steps: Safari loads a page again after a crash, and the later steps would not know.
		if err = cmp.Or(err, s.loss()); err != nil {
			s.explain(ctx, &outcome, step, err)
			outcome.Error, outcome.FailedStep, outcome.Failure.Took = name+", failed: "+outcome.Failure.Why, i+1, taken.Took
			s.outer.witness.NoteUntaken(list[i+1:])
			break
		}
		outcome.Steps, outcome.Done = append(outcome.Steps, taken), i+1
	}
	if cause := context.Cause(ctx); errors.Is(cause, context.Canceled) {
		return outcome, cause
	}
	s.variables.Fields(&s.outer.remarks)
	return outcome, nil
}

// explain says why a step has failed, and shows the screen if the page is to blame.
func (s stepper) explain(ctx context.Context, outcome *StepsOutcome, step steps.Step, failure error) {
	keeper := s.outer.keeper
	_, incapable := errors.AsType[*device.MissingError](failure)
	untested := incapable || step.Loads() || errors.Is(failure, phone.ErrPaused) || errors.Is(failure, inspector.ErrLinkDown)
	if !untested && s.loss() == nil {
		// Looking also brings out a death that the step has met before it was known.
		outcome.PNG = s.look(ctx, screenshotTool(), `{}`).PNG
		outcome.Screen = s.variables.Text(s.look(ctx, snapshotTool(), `{"max_chars":3000}`).Text)
	}
	lost := s.loss()
	if lost != nil && !errors.Is(failure, lost) {
		failure = fmt.Errorf("%w (%w)", lost, failure)
	}
	outcome.Failure.Why = shorten(keeper.Journal.Secrets.Error(s.variables.Error(failure))).Error()
	outcome.Failure.Untested = untested || lost != nil || keeper.Current() == nil
}

// look is no step of its own, and gives nothing if it fails: the step's failure is the one to tell.
func (s stepper) look(ctx context.Context, tool Tool, args string) Result {
	ctx, cancel := deadline.Within(ctx, s.outer.keeper.Spec.React)
	defer cancel()
	result, _ := s.runnerOf(tool, &record.Take{}).answer(ctx, json.RawMessage(args))
	return result
}

// loss is the cause if the phone or the tab on screen has been lost since the first step, and otherwise nil.
func (s stepper) loss() error {
	events, _ := s.outer.keeper.Journal.Events(s.start)
	for _, lost := range journal.Only[journal.Lost](events) {
		if !errors.Is(lost.Cause, phone.ErrEarlier) {
			return lost.Cause
		}
	}
	return nil
}
