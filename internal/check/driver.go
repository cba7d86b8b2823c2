package check

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/iossafari/ios-safari/internal/base/deadline"
	"github.com/iossafari/ios-safari/internal/base/storagestate"
	"github.com/iossafari/ios-safari/internal/check/contain"
	"github.com/iossafari/ios-safari/internal/page"
	"github.com/iossafari/ios-safari/internal/page/js"
	"github.com/iossafari/ios-safari/internal/phone"
	"github.com/iossafari/ios-safari/internal/rules"
)

// Driver checks whole pages on a phone whose lease it has, so that nobody else can move a page meanwhile.
type Driver struct {
	Phone    *phone.Phone
	Hands    *phone.Hands
	Progress func(string)
	// Login is what a phone of the check's own started with.
	Login storagestate.State
	// Loaded, if set, is called once, when the page has drawn and before any touch.
	Loaded func(context.Context, *page.Tab) error
	// Steps, if set, is called after each load and before the openers.
	Steps func(context.Context) error
	// Leaving, if set, is called before the page is left for the last time.
	Leaving func(context.Context)
}

// pageCheck is what the parts of one page's check share. The loader brings the page up, the guide leads to its screens,
// a round checks the fields of those, and the explorer finds more of them.
type pageCheck struct {
	Driver
	job     Job
	checker Checker
	seal    *contain.Seal
	outcome Outcome
	result  *Page        // the outcome's
	patch   *rules.Patch // the one that is on trial
	edited  bool         // a tab that lives on has heard our keys
	// isPictured tells the one field of a trial whose picture the report will show.
	isPictured func(foundField) bool
}

// Page checks every field of a page. What keeps it from doing so is part of the outcome, and so is all that it had found
// by then.
func (d Driver) Page(ctx context.Context, job Job) Outcome {
	p := &pageCheck{Driver: d, job: job, checker: Checker{Phone: d.Phone, Hands: d.Hands, Quiet: seconds(job.Settle)}}
	p.result = &p.outcome.Page
	p.result.URL, p.result.Openers = job.URL, job.Openers
	policy, err := contain.Allowing(job.AllowRequests)
	p.seal = contain.NewSeal(d.Phone, policy, p.checker.life())
	p.checker.beforeTap = p.beforeOpener
	p.checker.unseen = !job.livesOn() && d.Phone.Network.Screener() != nil
	if err == nil {
		err = p.watchNewDocuments(ctx, true)
	}
	if err == nil {
		err = p.run(ctx)
	}
	if ctx.Err() != nil && len(p.result.Fields) > 0 {
		p.result.Unchecked = append(p.result.Unchecked, Omission{"body", "the check was cut short: " + context.Cause(ctx).Error()})
		err = nil // what it has found stands
	}
	// A page that no longer answers cannot be tidied either, which would be no news.
	if ended := p.end(ctx); err == nil || errors.Is(ended, contain.ErrNotPutBack) {
		err = errors.Join(err, ended)
	}
	if err != nil {
		p.result.Error = err.Error()
	}
	p.outcome.Source = p.checker.source()
	p.outcome.PhoneSpoiled = p.seal.Stuck()
	p.result.Held = p.seal.Since(0)
	return p.outcome
}

// Screen is Page for the tab on screen as it stands, with what kept it from being checked as an error.
func (d Driver) Screen(ctx context.Context, method Method) (Outcome, error) {
	outcome := d.Page(ctx, Job{Name: "the screen", Method: method})
	outcome.Page.Conclude()
	if outcome.Page.Error != "" {
		return outcome, cmp.Or(context.Cause(ctx), errors.New(outcome.Page.Error))
	}
	return outcome, context.Cause(ctx)
}

func (p *pageCheck) run(ctx context.Context) error {
	fields := &round{guide: &guide{loader: loader{pageCheck: p}}}
	if err := p.examine(ctx, fields); err != nil {
		return err
	}
	fields.tryPatches(ctx)
	return nil
}

// examine applies the rules to the page, and to its fields.
func (p *pageCheck) examine(ctx context.Context, fields *round) error {
	if p.job.One != nil {
		return fields.checkOne(ctx, *p.job.One)
	}
	if err := fields.goTo(ctx, nil); err != nil {
		return err
	}
	addLayout, err := p.layout(ctx)
	if err != nil {
		return err
	}
	defer addLayout()
	if err := fields.checkPage(ctx); err != nil || !p.job.Explore {
		return err
	}
	return explore(ctx, fields)
}

// end leaves the phone as it was found, also after an interrupt.
func (p *pageCheck) end(ctx context.Context) error {
	if p.Leaving != nil && ctx.Err() == nil {
		p.Leaving(ctx)
	}
	return deadline.Undo(ctx, p.Phone.Spec.Load, func(ctx context.Context) error {
		if !p.job.livesOn() {
			return errors.Join(p.seal.Discard(ctx, p.Login), p.watchNewDocuments(ctx, false))
		}
		return p.seal.Release(ctx, p.edited)
	})
}

func (p *pageCheck) watchNewDocuments(ctx context.Context, on bool) error {
	if p.job.livesOn() {
		return nil
	}
	return p.Phone.Tabs.Configure(ctx, func(s *page.Settings) { s.Checking(on) })
}

// beforeTouch seals the page.
func (p *pageCheck) beforeTouch(ctx context.Context) error {
	if err := p.awaitUsersSaving(ctx); err != nil {
		return err
	}
	if err := p.seal.Close(ctx, p.checker.Tab); err != nil {
		return fmt.Errorf("sealing the page: %w", err)
	}
	return nil
}

// beforeOpener seals the page for a tap on a control that the user has named.
func (p *pageCheck) beforeOpener(ctx context.Context, opener string) error {
	if err := p.awaitUsersSaving(ctx); err != nil {
		return err
	}
	p.result.noteTap(Control{Element: opener})
	return p.seal.CloseForOpener(ctx, p.checker.Tab)
}

// awaitUsersSaving keeps the seal from holding back what somebody has only just typed.
func (p *pageCheck) awaitUsersSaving(ctx context.Context) error {
	if !p.job.livesOn() || p.seal.Holding() {
		return nil
	}
	return p.checker.inFrames(ctx, func(frame *page.Frame, _ bool) error { return frame.Call(ctx, js.AwaitSaving, nil, nil) })
}

// passOver records something that the check chose not to do.
func (p *pageCheck) passOver(element, reason string) {
	p.result.PassedOver = append(p.result.PassedOver, Omission{element, reason})
}
