package tools

import (
	"context"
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
