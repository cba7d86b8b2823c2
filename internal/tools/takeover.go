package tools

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"

	"github.com/iossafari/ios-safari/internal/phone"
	"github.com/iossafari/ios-safari/internal/record"
)

// A person can take the phone from its clients. These two tools are in no list, so that no agent can take it back.
var pauseTool, resumeTool = pausing("pause", true), pausing("resume", false)

func pausing(name string, paused bool) Tool {
	return define(Tool{Name: name, Effect: Reads, outOfTurn: true, phone: managesPhone}, func(_ context.Context, c *call, _ struct{}) (any, error) {
		return pauseResult{c.keeper.SetPaused(paused)}, c.keepPause(paused)
	})
}

type pauseResult struct {
	Changed bool `json:"changed"`
}

// SetPaused takes a Caller's phone from its clients or gives it back, and reports whether that changed anything.
func SetPaused(ctx context.Context, caller Caller, paused bool) (changed bool, err error) {
	request := Request{Tool: resumeTool.Name, Client: record.Person}
	if paused {
		request.Tool = pauseTool.Name
	}
	var outcome pauseResult
	result, err := caller.Call(ctx, request, nil)
	if err == nil {
		err = json.Unmarshal([]byte(result.Text), &outcome)
	}
	return outcome.Changed, err
}

// keepPause has a pause outlast a daemon that is replaced or killed.
func (s *Session) keepPause(paused bool) error {
	if paused {
		return os.WriteFile(s.pauseFile, nil, 0o600)
	}
	if err := os.Remove(s.pauseFile); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}

// yieldToPerson refuses a client's action while the phone is paused, and cuts it short if the phone is paused meanwhile.
func (c *call) yieldToPerson(ctx context.Context) (end func(error) error, err error) {
	if c.tool.Effect == Reads || c.tool.takesSteps() || c.request.Client == record.Person {
		return func(err error) error { return err }, nil
	}
	unpaused := c.keeper.Unpaused()
	if unpaused.Err() != nil {
		return nil, phone.ErrPaused
	}
	abort := c.abort
	stop := context.AfterFunc(unpaused, func() { abort(phone.ErrPaused) })
	return func(err error) error {
		stop()
		if err != nil && errors.Is(context.Cause(ctx), phone.ErrPaused) {
			return fmt.Errorf("the call was cut short, and may have had a part of its effect: %w", phone.ErrPaused)
		}
		return err
	}, nil
}

func (c *call) awaitTurn(ctx context.Context) (*phone.Lease, error) {
	if c.request.Client == record.Person {
		return c.keeper.PersonsLease(ctx, c.progress)
	}
	return c.keeper.Lease(ctx, c.progress)
}
