package tools

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"

	"github.com/iossafari/ios-safari/internal/phone"
	"github.com/iossafari/ios-safari/internal/record"
)

// A pauseOrder takes the phone from its clients for a person, or gives it back. It is no tool, so no agent can give it.
type pauseOrder struct{ Paused bool }

func (o pauseOrder) terms() Tool {
	name := "resume"
	if o.Paused {
		name = "pause"
	}
	return Tool{Name: name, Effect: Reads, outOfTurn: true, phone: managesPhone}
}

func (o pauseOrder) carryOut(_ context.Context, c *call) (Result, error) {
	return Result{Answer: c.keeper.SetPaused(o.Paused)}, c.keepPause(o.Paused)
}

// SetPaused takes a Caller's phone from its clients or gives it back, and reports whether that changed anything.
func SetPaused(ctx context.Context, caller Caller, paused bool) (changed bool, err error) {
	result, err := caller.Call(ctx, Request{Order: pauseOrder{paused}, Client: record.Person}, nil)
	changed, _ = result.Answer.(bool)
	return changed, err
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
func (r *runner) yieldToPerson(ctx context.Context) (end func(error) error, err error) {
	if r.tool.Effect == Reads || r.tool.ofSteps || r.request.Client == record.Person {
		return func(err error) error { return err }, nil
	}
	unpaused := r.keeper.Unpaused()
	if unpaused.Err() != nil {
		return nil, phone.ErrPaused
	}
	abort := r.abort
	stop := context.AfterFunc(unpaused, func() { abort(phone.ErrPaused) })
	return func(err error) error {
		stop()
		if err != nil && errors.Is(context.Cause(ctx), phone.ErrPaused) {
			return fmt.Errorf("the call was cut short, and may have had a part of its effect: %w", phone.ErrPaused)
		}
		return err
	}, nil
}

func (r *runner) awaitTurn(ctx context.Context) (*phone.Lease, error) {
	if r.request.Client == record.Person {
		return r.keeper.PersonsLease(ctx, r.progress)
	}
	return r.keeper.Lease(ctx, r.progress)
}
