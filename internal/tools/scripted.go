package tools

import (
	"context"
	"strings"
)

// What the tools do differently on a phone whose page stands in for its screen.

// admitScripting has a result say so if the page stood in for a touch.
func (r *runner) admitScripting(result Result) Result {
	if r.hands == nil || !r.hands.Scripted() {
		return result
	}
	if fields, isObject := strings.CutPrefix(result.Text, `{"`); isObject && !result.Plain {
		result.Text = `{"real_touches":false,"` + fields
	} else {
		r.remarks = append(r.remarks, "The taps and keys were made by script in the page. They were not real touches.")
	}
	return result
}

func tapPainted(ctx context.Context, c *call, at screenPoint) (any, error) {
	tab, err := c.tab(ctx, onPage{})
	if err != nil {
		return nil, err
	}
	return c.act(ctx, tab, func() (any, error) { return c.hands.Finger.TapPainted(ctx, tab, at.X, at.Y) })
}

func scrollPainted(ctx context.Context, c *call, args scrollArgs) (any, error) {
	tab, err := c.tab(ctx, onPage{})
	if err != nil {
		return nil, err
	}
	by := map[string]screenPoint{"down": {0, 1}, "up": {0, -1}, "right": {1, 0}, "left": {-1, 0}}[args.Direction]
	moved, err := c.hands.Finger.ScrollPainted(ctx, tab, by.X*args.Amount, by.Y*args.Amount)
	return map[string]any{"sent": "scroll " + args.Direction, "changed": moved}, err
}
