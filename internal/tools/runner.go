package tools

import (
	"context"
	"encoding/json"
	"time"

	"github.com/iossafari/ios-safari/internal/base/deadline"
	"github.com/iossafari/ios-safari/internal/device"
	"github.com/iossafari/ios-safari/internal/phone/journal"
	"github.com/iossafari/ios-safari/internal/record"
)

// A runner takes one call from its arguments to its result, and keeps what every tool is promised. Handlers never see it.
type runner struct{ *call }

// limited arguments bound their call.
type limited interface {
	limit(device.Timing) time.Duration
}

// answer runs the tool, and gives whatever it returns as a Result.
func (r *runner) answer(ctx context.Context, raw json.RawMessage) (_ Result, err error) {
	var args any
	if r.tool.decode != nil {
		if args, err = r.tool.decode(raw); err != nil {
			return Result{}, err
		}
	}
	if sized, ok := args.(interface{ maxChars() int }); ok {
		r.maxChars = sized.maxChars()
	}
	if capped, ok := args.(limited); ok {
		r.timeout = capped.limit(r.keeper.Spec.Timing)
	}
	value, err := r.perform(ctx, args)
	if err != nil {
		return Result{}, err
	}
	result, ok := value.(Result)
	if !ok {
		if result, err = jsonResult(value, nil); err != nil {
			return Result{}, err
		}
	}
	if !r.reveals() {
		result = result.masked(r.keeper.Journal.Secrets, ownNames...)
	}
	return r.admitScripting(result).within(r.maxChars)
}

// perform runs a handler with all that every tool is promised: the caller's timeout over the whole of it, one run of
// the phone from start to end, its turn, and a failure if that phone dies meanwhile.
func (r *runner) perform(ctx context.Context, args any) (value any, err error) {
	if err := r.keeper.Spec.Need(r.tool.needs...); err != nil {
		return nil, err
	}
	ctx, cancel := deadline.Within(ctx, r.timeout)
	defer cancel()
	ctx, r.abort = context.WithCancelCause(ctx)
	yielded, err := r.yieldToPerson(ctx)
	if err != nil {
		return nil, err
	}
	defer func() {
		if err = yielded(err); r.guard != nil {
			err = r.guard.End(err)
		}
	}()
	switch current := r.keeper.Current(); {
	case r.tool.phone == usesPhone:
		if err := r.needPhone(ctx); err != nil {
			return nil, err
		}
	case r.tool.phone == mayUsePhone && current != nil:
		r.use(current)
	}
	if r.lease == nil && !r.tool.outOfTurn {
		r.lease, err = r.awaitTurn(ctx)
		if err != nil {
			return nil, err
		}
		defer r.lease.Release()
	}
	if r.phone != nil && r.request.Borrowed != nil {
		release, err := r.phone.Tabs.KeepTo(ctx, r.request.Borrowed)
		if err != nil {
			return nil, err
		}
		defer release()
	}
	r.told.Before(ctx, r.keeper.Current())
	defer func() { r.told.After(ctx, r.keeper.Current()) }()
	if r.phone == nil || r.tool.Effect == Reads || r.tool.outOfTurn {
		return r.tool.handle(ctx, r.call, args)
	}
	r.hands = r.lease.Hands(r.phone, r.progress)
	defer r.phone.Screen.Changed()
	if r.tool.Effect == Acts {
		defer r.phone.Tabs.AwaitOpening(ctx)
		if !r.tool.opens {
			r.traffic.Acting()
		}
	}
	return r.tool.handle(ctx, r.call, args)
}

// witnessed tells those who watch, and any recording, of a call. within is the call of which it is a step.
func (r *runner) witnessed(args json.RawMessage, within *record.Take, place string, run func() (Result, error)) (Result, error) {
	told := record.Call{
		Client: r.request.Client, Variables: r.request.Variables, Tool: r.tool.Name, Role: r.tool.role(),
		Args: args, Within: within, Place: place,
	}
	// Its steps are told one by one, where a password can be known for one.
	if r.tool.ofSteps {
		told.Args = nil
	}
	r.told = r.witness.Begin(told)
	result, err := run()
	outcome, text := journal.Done, result.Text
	switch {
	case err != nil:
		outcome, text = journal.Failed, err.Error()
	case result.IsError:
		outcome = journal.Failed
	case result.Problems:
		outcome = journal.Problems
		r.told.Found(result.PNG)
	}
	if r.tool.ofSteps && err == nil {
		text = ""
	}
	r.told.End(outcome, text)
	return result, err
}
