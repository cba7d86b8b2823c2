package daemon

import (
	"context"
	"encoding/json"
	"errors"

	"github.com/iossafari/ios-safari/internal/device"
	"github.com/iossafari/ios-safari/internal/tools"
)

var statusCall = tools.Request{Tool: "vm_status"}

// Describe gives the settings and the status of the phone of a name, or device.ErrNotRunning if it has no daemon. It
// starts none, and replaces none.
func Describe(ctx context.Context, named device.Settings) (settings device.Settings, status device.Status, err error) {
	c := &Client{dir: named.PhoneDir()}
	defer c.keep(nil)
	req := request{Describe: true, Call: statusCall, Settings: named}
	switch last, err := c.ask(ctx, &req, nil); {
	case errors.Is(err, errNotTaken), last.Retiring:
		return named, status, device.ErrNotRunning
	case err != nil:
		return named, status, err
	case last.Result == nil:
		return req.Settings, status, failure(last)
	default:
		err = json.Unmarshal([]byte(last.Result.Text), &status)
		return req.Settings, status, err
	}
}
