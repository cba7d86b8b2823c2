// Package replay is `ios-safari run`: it takes a file of steps, and says how each went.
package replay

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"strings"
	"time"

	"github.com/iossafari/ios-safari/internal/base/secret"
	"github.com/iossafari/ios-safari/internal/base/steps"
	"github.com/iossafari/ios-safari/internal/check"
	"github.com/iossafari/ios-safari/internal/record"
	"github.com/iossafari/ios-safari/internal/rules"
	"github.com/iossafari/ios-safari/internal/tools"
)

// Script is a file of steps that has no mistake which can be found without a phone.
type Script struct {
	path      string
	steps     []steps.Step
	variables map[string]string
	secrets   *secret.Masker
}

// Read fills in the file's variables from the environment, and tells secrets of their values.
func Read(path string, secrets *secret.Masker) (script Script, err error) {
	script = Script{path: path, variables: map[string]string{}, secrets: secrets}
	lookUp := func(name string) (string, bool) {
		value, set := os.LookupEnv(name)
		script.variables[name] = value
		return value, set
	}
	script.steps, err = steps.Reader{Tools: tools.ForSteps(), Env: lookUp, Secrets: secrets}.File(path)
	return script, err
}

// A verdict is how a step went, in the words that are printed.
type verdict string

const (
	passed   verdict = "ok"
	problems verdict = "PROBLEMS" // a check found some, which does not keep later steps from being taken
	failed   verdict = "FAILED"
	untested verdict = "ERROR"
	notTaken verdict = "not run"
)

type stepOutcome struct {
	steps.Step
	verdict verdict
	why     string
	took    time.Duration
}

// Outcome is how a script went.
type Outcome struct {
	Script
	steps   []stepOutcome
	took    time.Duration
	notice  string
	trace   record.Summary
	trouble error  // with the run as a whole
	screen  string // its outline, when a step has failed
	// Picture is of the screen when a step has failed, and PicturePath is where the caller has kept it.
	Picture     []byte
	PicturePath string
}

// Run takes the steps in one turn, and records a trace of them unless its path is empty.
func (s Script) Run(ctx context.Context, caller tools.Caller, trace string, progress func(string)) Outcome {
	o, began := Outcome{Script: s}, time.Now()
	var taken tools.StepsOutcome
	if trace != "" {
		o.trace, o.trouble = callRecord(ctx, caller, map[string]string{"action": "start", "path": trace})
	}
	if o.trouble == nil {
		request := tools.NewRequest("", nil)
		request.Order, request.Variables = tools.StepsOrder{Steps: s.steps}, s.variables
		result, err := caller.Call(ctx, request, progress)
		taken, _ = result.Answer.(tools.StepsOutcome)
		o.notice, o.trouble = result.Notice, err
	}
	if ctx.Err() != nil {
		o.trouble = errors.New("the run was interrupted")
	}
	o.took = time.Since(began)
	if o.trace.Recording {
		var err error
		o.trace, err = callRecord(context.WithoutCancel(ctx), caller, map[string]string{"action": "stop"})
		o.trouble = errors.Join(o.trouble, err)
	}
	for i, step := range s.steps {
		went := stepOutcome{Step: step, verdict: notTaken}
		switch failure := taken.Failure; {
		case i < taken.Done:
			went.verdict, went.why = judge(taken.Steps[i])
			went.took = taken.Steps[i].Took
		case i+1 == taken.FailedStep && failure.Untested:
			went.verdict, went.why, went.took = untested, failure.Why, failure.Took
		case i+1 == taken.FailedStep:
			went.verdict, went.why, went.took = failed, inWords(failure.Why), failure.Took
			o.screen, o.Picture = taken.Screen, taken.PNG
		}
		o.steps = append(o.steps, went)
	}
	return o
}

func callRecord(ctx context.Context, caller tools.Caller, args map[string]string) (summary record.Summary, err error) {
	text, _ := json.Marshal(args) // of strings
	result, err := caller.Call(ctx, tools.NewRequest("record", text), nil)
	if err != nil {
		return summary, fmt.Errorf("--trace: %w", err)
	}
	return summary, json.Unmarshal([]byte(result.Text), &summary)
}

// judge puts what a check found in words, or else leaves its result as it is.
func judge(step tools.TakenStep) (verdict, string) {
	if !step.Problems {
		return passed, ""
	}
	var result struct {
		Findings  []rules.Finding
		Unchecked []check.Omission
	}
	_ = json.Unmarshal(step.Result, &result) // one of another shape has neither
	var lines []string
	for _, f := range result.Findings {
		if f.Level.AtLeast(rules.Warning) {
			lines = append(lines, fmt.Sprintf("%s %s, %s: %s", f.Level, f.Rule, f.Element, f.Message), "  Fix: "+f.Fix)
		}
	}
	for _, gap := range result.Unchecked {
		lines = append(lines, fmt.Sprintf("not checked, %s: %s", gap.Element, gap.Reason))
	}
	if lines == nil {
		return problems, fmt.Sprintf("%.2000s", step.Result)
	}
	return problems, strings.Join(lines, "\n")
}

// inWords spells out an assertion that has failed, and leaves any other failure as it is.
func inWords(failure string) string {
	var assertion struct {
		Checks []struct {
			Check, Saw string
			Want       json.RawMessage
			Pass       bool
		}
	}
	if json.Unmarshal([]byte(failure), &assertion) != nil || assertion.Checks == nil {
		return failure
	}
	var lines []string
	for _, c := range assertion.Checks {
		if !c.Pass {
			lines = append(lines, fmt.Sprintf("%s %s did not hold: %s", c.Check, c.Want, c.Saw))
		}
	}
	return strings.Join(lines, "\n")
}

func (o Outcome) count(wanted verdict) (n int) {
	for _, step := range o.steps {
		if step.verdict == wanted {
			n++
		}
	}
	return n
}

// ExitStatus is 2 if the steps could not be run, else 1 if one failed or found problems, else 0.
func (o Outcome) ExitStatus() int {
	switch {
	case o.trouble != nil || o.count(untested) > 0:
		return 2
	case o.count(passed) < len(o.steps):
		return 1
	}
	return 0
}
