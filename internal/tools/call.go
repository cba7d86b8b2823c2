package tools

import (
	"context"
	"encoding/json"
	"path/filepath"
	"time"

	"github.com/iossafari/ios-safari/internal/base/deadline"
	"github.com/iossafari/ios-safari/internal/phone"
	"github.com/iossafari/ios-safari/internal/record"
)

// call is what a handler works with.
type call struct {
	*Session
	tool     Tool
	request  Request // for a step, that of the call which takes it
	progress func(string)
	maxChars int
	remarks  []string      // for the result's notice
	timeout  time.Duration // the caller's, or 0

	wantsSecrets bool // the caller has asked for a result that is not masked

	phone *phone.Phone // nil until needPhone, for a tool whose use of it is not usesPhone
	hands *phone.Hands // nil for a tool that only reads
	lease *phone.Lease // set from the start for a step of another call
	guard *phone.Guard
	abort context.CancelCauseFunc
	told  *record.Take
}

// answer runs the tool, and gives whatever it returns as a Result.
func (c *call) answer(ctx context.Context, args json.RawMessage) (Result, error) {
	value, err := c.tool.run(ctx, c, args)
	if err != nil {
		return Result{}, err
	}
	result, ok := value.(Result)
	if !ok {
		if result, err = jsonResult(value, nil); err != nil {
			return Result{}, err
		}
	}
	if !c.reveals() {
		result = result.masked(c.keeper.Journal.Secrets, ownNames...)
	}
	return c.admitScripting(result).within(c.maxChars)
}

// perform runs a handler with all that every tool is promised: the caller's timeout over the whole of it, one run of
// the phone from start to end, its turn, and a failure if that phone dies meanwhile.
func (c *call) perform(ctx context.Context, handler func(context.Context) (any, error)) (value any, err error) {
	if err := c.keeper.Spec.Need(c.tool.needs...); err != nil {
		return nil, err
	}
	ctx, cancel := deadline.Within(ctx, c.timeout)
	defer cancel()
	ctx, c.abort = context.WithCancelCause(ctx)
	yielded, err := c.yieldToPerson(ctx)
	if err != nil {
		return nil, err
	}
	defer func() {
		if err = yielded(err); c.guard != nil {
			err = c.guard.End(err)
		}
	}()
	switch current := c.keeper.Current(); {
	case c.tool.phone == usesPhone:
		if err := c.needPhone(ctx); err != nil {
			return nil, err
		}
	case c.tool.phone == mayUsePhone && current != nil:
		c.use(current)
	}
	if c.lease == nil && !c.tool.outOfTurn {
		c.lease, err = c.awaitTurn(ctx)
		if err != nil {
			return nil, err
		}
		defer c.lease.Release()
	}
	if c.phone != nil && c.request.Borrowed != nil {
		release, err := c.phone.Tabs.KeepTo(ctx, c.request.Borrowed)
		if err != nil {
			return nil, err
		}
		defer release()
	}
	c.told.Before(ctx, c.keeper.Current())
	defer func() { c.told.After(ctx, c.keeper.Current()) }()
	if c.phone == nil || c.tool.Effect == Reads || c.tool.outOfTurn {
		return handler(ctx)
	}
	c.hands = c.lease.Hands(c.phone, c.progress)
	defer c.phone.Screen.Changed()
	if c.tool.Effect == Acts {
		defer c.phone.Tabs.AwaitOpening(ctx)
	}
	if c.tool.actsOnOpenPage() {
		c.traffic.Acting()
	}
	return handler(ctx)
}

// needPhone gives the call its phone, starting one if it may.
func (c *call) needPhone(ctx context.Context) error {
	if c.phone != nil {
		return nil
	}
	starting := phone.Always
	if c.tool.Effect == Reads {
		starting = phone.FirstOnly
	}
	ph, started, err := c.keeper.Phone(ctx, starting)
	if err != nil {
		return err
	}
	c.use(ph)
	if !started {
		return nil
	}
	ctx, cancel := deadline.Within(ctx, max(ph.Spec.Launch, c.timeout))
	defer cancel()
	return ph.Boot.Wait(ctx, "")
}

// findPhone gives the call the phone that runs, and starts none.
func (c *call) findPhone(ctx context.Context) error {
	ph, _, err := c.keeper.Phone(ctx, phone.Never)
	if err == nil {
		c.use(ph)
	}
	return err
}

func (c *call) use(ph *phone.Phone) { c.phone, c.guard = ph, ph.Guard(c.abort) }

// visit is the call's terms for loading an address, which may be empty. Only an action may touch to get a tab.
func (c *call) visit(url string) phone.Visit {
	visit := phone.Visit{URL: url, Patience: c.timeout}
	if c.tool.Effect == Acts {
		visit.Hands = c.hands
	}
	return visit
}

// path makes a path from the arguments absolute, as the caller meant it.
func (c *call) path(given string) string {
	if filepath.IsAbs(given) {
		return given
	}
	return filepath.Join(c.request.Dir, given)
}
