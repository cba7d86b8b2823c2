package tools

import (
	"context"
	"encoding/json"
	"fmt"

	"github.com/iossafari/ios-safari/internal/base/jsontext"
	"github.com/iossafari/ios-safari/internal/page"
)

// act runs an action on a page, and adds to its result, which must be a JSON object, the diff of what it changed.
func (c *call) act(ctx context.Context, tab *page.Tab, action func() (any, error)) (any, error) {
	look := c.phone.Looks.Next(c.request.Client)
	observation, err := c.phone.Observe(ctx, tab, look)
	if err != nil {
		return nil, err
	}
	done, err := action()
	if err != nil {
		return nil, err
	}
	fields, err := jsontext.Compact(done)
	if err != nil {
		return nil, err
	}
	changed, err := observation.Diff(ctx)
	if err != nil {
		return nil, fmt.Errorf("the action was done (%s), but then %w", fields, err)
	}
	c.phone.Looks.Taken(look)
	result := map[string]json.RawMessage{}
	if err := json.Unmarshal(fields, &result); err != nil {
		return nil, err
	}
	result["diff"], err = jsontext.Compact(changed.Brief(c.diffs.Keep(changed)))
	return result, err
}
