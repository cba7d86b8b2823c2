package tools

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"github.com/iossafari/ios-safari/internal/base/deadline"
	"github.com/iossafari/ios-safari/internal/base/steps"
	"github.com/iossafari/ios-safari/internal/page"
)

// sourceArguments hold JavaScript, or may.
var sourceArguments = []string{"expression", "js", "init_script", "body"}

// ForSteps is the table as a reader of steps needs it.
func ForSteps() map[string]steps.Tool {
	table := map[string]steps.Tool{}
	for _, tool := range All() {
		entry := steps.Tool{Check: tool.check}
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

// take is step for a caller that wants only to know whether it failed.
func (c *call) take(ctx context.Context, step steps.Step) error {
	_, err := c.step(ctx, step)
	return err
}

// step runs a tool within this call's turn. An assertion that fails is an error.
func (c *call) step(ctx context.Context, step steps.Step) (Result, error) {
	tool, ok := Find(step.Tool)
	if !ok {
		return Result{}, fmt.Errorf("there is no tool %q", step.Tool)
	}
	inner := &call{Session: c.Session, tool: tool, request: c.request, progress: c.progress, lease: c.lease}
	attempt := func() (Result, error) {
		fresh := *inner
		result, err := fresh.answer(ctx, step.Args)
		c.remarks = append(c.remarks, fresh.remarks...)
		return result, err
	}
	result, err := inner.witnessed(step.Args, c.told, step.Place(), func() (Result, error) {
		result, err := attempt()
		// Its element gets time to appear, since nobody is there to look before each step.
		patience, cancel := deadline.Within(ctx, c.keeper.Spec.React)
		defer cancel()
		for errors.Is(err, page.ErrNoMatch) && deadline.Pause(patience, 2*c.keeper.Spec.Quiet) == nil {
			result, err = attempt()
		}
		return result, err
	})
	if err == nil && result.IsError {
		err = shorten(errors.New(result.Text))
	}
	return result, err
}
