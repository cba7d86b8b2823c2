package page

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"

	"github.com/iossafari/ios-safari/internal/page/js"
)

// Run evaluates the user's JavaScript in the frame and gives its value as JSON. A value of over maxChars is cut
// in the page, so that it never crosses the link, and comes as an object that says so.
func (f *Frame) Run(ctx context.Context, source string, await bool, maxChars int) (string, error) {
	var out struct {
		JSON   string
		Length int
		Thrown *string
	}
	// Quoting the start of a cut value can make it half as long again.
	args := Args{"source": source, "await": await, "maxChars": maxChars, "keep": maxChars / 2}
	switch err := f.Call(ctx, js.Run, args, &out); {
	case err != nil:
		return "", err
	case out.Thrown != nil:
		return "", errors.New(*out.Thrown)
	case out.Length <= maxChars:
		return out.JSON, nil
	}
	cut, err := json.Marshal(Args{
		"truncated": true, "start": out.JSON,
		"note": fmt.Sprintf("Cut: the whole value has %d characters. Return a part of it, or raise max_chars.", out.Length),
	})
	return string(cut), err
}
