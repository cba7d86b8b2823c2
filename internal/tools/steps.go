package tools

import (
	"context"
	"errors"
	"fmt"

	"github.com/iossafari/ios-safari/internal/base/steps"
)

// ForSteps is the table as a reader of steps needs it.
func ForSteps() map[string]steps.Tool {
	table := map[string]steps.Tool{}
	for _, tool := range All() {
		entry := steps.Tool{Check: tool.check}
		for _, p := range tool.Params {
			entry.Params = append(entry.Params, steps.Param{Name: p.Name, Type: p.Type, ItemType: p.ItemType, Required: p.Required})
		}
		table[tool.Name] = entry
	}
	return table
}

// take runs a step within this call's turn. An assertion that fails is an error.
func (c *call) take(ctx context.Context, step steps.Step) error {
	tool, ok := Find(step.Tool)
	if !ok {
		return fmt.Errorf("there is no tool %q", step.Tool)
	}
	value, err := tool.run(ctx, &call{Session: c.Session, tool: tool, dir: c.dir, progress: c.progress, lease: c.lease}, step.Args)
	if result, ok := value.(Result); ok && err == nil && result.IsError {
		return shorten(errors.New(result.Text))
	}
	return err
}
