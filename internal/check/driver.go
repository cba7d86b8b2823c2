package check

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/iossafari/ios-safari/internal/base/deadline"
	"github.com/iossafari/ios-safari/internal/page"
	"github.com/iossafari/ios-safari/internal/page/js"
	"github.com/iossafari/ios-safari/internal/phone"
)

// Job is the check of one page. It may cross to the process that owns the phone, so it holds only data.
type Job struct {
	URL  string // empty for the screen as it stands, which is never loaded again
	Name string // what the user called the page
	Method
}

// Method is how the pages of a run are checked.
type Method struct {
	Selector      string   // only the fields that this matches or holds
	Openers       []string // tapped in turn after each load
	Value         string
	Probe         bool
	Quick         bool // one tap and one key for each field
	Explore       bool
	Layout        bool // also apply the layout rules
	AllowRedirect bool
	Ignore        []string
	Quiet         time.Duration
	Pictures      bool
	Scale         int // divides the screen's pixels in pictures; 0 is a report's
}

func (m Method) scale() int { return cmp.Or(m.Scale, 2) }

// Outcome is what a Job found, and on which device.
type Outcome struct {
	Source Source
	Page   Page
	// NoPage and WentTo say that Page.Error is for an address that has no page, or that leads to this other one.
	NoPage bool
	WentTo string
}

// Driver checks whole pages on a phone whose lease it has, so that nobody else can move a page meanwhile.
type Driver struct {
	Phone    *phone.Phone
	Hands    *phone.Hands
	Progress func(string)
	// Loaded, if set, is called once, when the page has drawn and before any touch.
	Loaded func(context.Context, *page.Tab) error
	// Steps, if set, is called after each load and before the openers.
	Steps func(context.Context) error
}

// pageCheck is the check of one page while it runs.
type pageCheck struct {
	Driver
	position
	job     Job
	checker Checker
	guard   guard
	result  Page
	noPage  bool
	wentTo  string
	taken   []foundField // the fields that have had their turn
}

type checkedField struct {
	foundField
	result Result
}

// Page checks every field of a page. What keeps it from doing so is part of the outcome.
func (d Driver) Page(ctx context.Context, job Job) Outcome {
	p := &pageCheck{Driver: d, job: job, checker: Checker{Phone: d.Phone, Hands: d.Hands, Quiet: job.Quiet}, result: Page{URL: job.URL}}
	err := p.watchNewDocuments(ctx, true)
	if err == nil {
		err = p.run(ctx)
	}
	if err != nil {
		p.result.Error = err.Error()
	}
	// A sealed page may still have something to send, so it goes before the guard does.
	if p.guard.sealed && job.URL != "" && ctx.Err() == nil {
		_, _ = p.open(ctx, "about:blank")
	}
	p.guard.open(ctx)
	if p.checker.flat {
		_ = p.checker.Tab.Main().Undo(ctx, js.RestoreShadows)
	}
	_ = deadline.Undo(ctx, d.Phone.Spec.Answer, func(ctx context.Context) error { return p.watchNewDocuments(ctx, false) })
	return Outcome{p.checker.source(), p.result, p.noPage, p.wentTo}
}

func (p *pageCheck) watchNewDocuments(ctx context.Context, on bool) error {
	if p.job.URL == "" {
		return nil
	}
	return p.Phone.Tabs.Configure(ctx, func(s *page.Settings) { s.Checking(on) })
}

// dropShadows saves the time of painting them, until the next picture or load.
func (p *pageCheck) dropShadows(ctx context.Context) error {
	p.checker.flat = true
	return p.checker.Tab.Main().Call(ctx, js.DropShadows, p.checker.args(nil), nil)
}

func (p *pageCheck) run(ctx context.Context) error {
	if err := p.goTo(ctx, nil); err != nil {
		return err
	}
	addLayout, err := p.layout(ctx)
	if err != nil {
		return err
	}
	defer addLayout()
	p.result.Unchecked, p.result.Skipped = append(p.result.Unchecked, p.list.Unchecked...), p.list.Skipped
	if err := p.screen(ctx, nil, p.list.usable); err != nil {
		return err
	}
	for _, place := range p.stops {
		w := way{{scroll: place}}
		if err := p.goTo(ctx, w); err != nil {
			return err
		}
		if err := p.screen(ctx, w, p.unseen()); err != nil {
			return err
		}
	}
	if p.job.Explore {
		return p.explore(ctx)
	}
	return nil
}

// screen checks fields that are at the end of a way.
func (p *pageCheck) screen(ctx context.Context, w way, fields []foundField) error {
	options := Options{
		Value: p.job.Value, Probe: p.job.Probe, Thorough: !p.job.Quick, TakeBack: true, Hide: true, MayClose: p.job.URL != "", Ignore: p.job.Ignore,
		PictureBefore: p.job.Pictures, PictureUp: p.job.Pictures, PictureFindings: p.job.Pictures,
	}
	var err error
	opened := len(w)+len(p.job.Openers) > 0 || p.Steps != nil || p.job.URL == ""
	if options.Focused, err = p.checker.OwnFocus(ctx, options.Thorough, p.job.Pictures && opened); err != nil {
		return err
	}
	checked, err := p.checkEach(ctx, w, fields, &options)
	defer func() { p.record(w, checked) }()
	if err != nil {
		return err
	}
	if len(w) == 0 {
		checked = append(checked, p.checkLatecomers(ctx, options)...)
	}
	if p.job.Quick || !p.checker.touches() {
		return nil
	}
	return p.goOnWithNext(ctx, w, checked)
}

func (p *pageCheck) checkEach(ctx context.Context, w way, fields []foundField, options *Options) (checked []checkedField, err error) {
	p.taken = append(p.taken, fields...)
	for i, field := range fields {
		p.Progress(fmt.Sprintf("%s: field %d of %d, %s", p.job.Name, i+1, len(fields), field.Name))
		options.followed = i+1 < len(fields) && field.prefix == "" && fields[i+1].prefix == ""
		result, err := p.use(ctx, w, field, *options)
		if errors.Is(err, errUntouched) && i > 0 && p.job.URL != "" && !field.KeptAway {
			// An earlier field may have left its picker open over this one, and the page is now loaded again.
			result, err = p.use(ctx, w, field, *options)
		}
		if errors.Is(err, errPageLeft) && p.job.URL != "" {
			// A search box may leave the page at the first key.
			silent := *options
			silent.Probe = false
			result, err = p.use(ctx, w, field, silent)
		}
		switch _, refused := errors.AsType[*page.Refusal](err); {
		case ctx.Err() != nil:
			return checked, context.Cause(ctx)
		case errors.Is(err, errLoadingAgain):
			return checked, err
		case errors.Is(err, errUntouched) && refused && field.KeptAway:
			p.result.Skipped = append(p.result.Skipped, Omission{field.Selector, "out of every user's reach: " + err.Error()})
		case err != nil:
			p.result.Unchecked = append(p.result.Unchecked, Omission{field.Selector, err.Error()})
		default:
			// Closing a modal costs a reload, and tells the same for each field in it.
			options.MayClose = options.MayClose && !result.ClosedModal
			checked = append(checked, checkedField{field, result})
		}
	}
	return checked, nil
}

// checkLatecomers checks the fields that have appeared since the page seemed drawn. They might not come again, so it
// takes the page as it is.
func (p *pageCheck) checkLatecomers(ctx context.Context, options Options) (checked []checkedField) {
	had := len(p.list.usable)
	if had == 0 || p.listFields(ctx) != nil || len(p.list.usable) <= had {
		return nil
	}
	for _, field := range p.unseen() {
		p.taken = append(p.taken, field)
		if result, err := p.check(ctx, field, options); err == nil {
			checked = append(checked, checkedField{late(field), result})
		} else {
			p.result.Skipped = append(p.result.Skipped, Omission{field.Selector, "it appeared only while other fields were in use, and " + err.Error()})
		}
	}
	return checked
}

// late keeps Next from being tried on a field that a new load may not have.
func late(field foundField) foundField {
	field.prefix = field.Selector
	return field
}

// unseen is the fields of the present screen that have not had their turn.
func (p *pageCheck) unseen() []foundField {
	return slices.DeleteFunc(slices.Clone(p.list.usable), func(field foundField) bool {
		return slices.ContainsFunc(p.taken, func(other foundField) bool {
			// A dialog's field may be named like one of the page, and a rebuilt one keeps nothing but its name and place.
			return other.element.Same(field.element) || other.Name == field.Name && (other.Selector == field.Selector || !field.Revealed && other.nth == field.nth)
		})
	})
}

// use checks a field on a screen that is as a new visitor finds it.
func (p *pageCheck) use(ctx context.Context, w way, field foundField, options Options) (Result, error) {
	now, err := p.find(ctx, w, field)
	if err != nil {
		return Result{}, err
	}
	return p.check(ctx, now, options)
}

func (p *pageCheck) check(ctx context.Context, field foundField, options Options) (Result, error) {
	if options.Thorough {
		p.guard.update(func() { p.guard.searches = field.Searches })
		if err := p.guard.close(ctx, p.checker, false); err != nil {
			return Result{}, err
		}
	}
	options.Target = page.Target{Selector: field.Selector}
	options.Edit = p.guard.sealForLines(p.checker, options)
	result, shots, err := p.checker.Field(ctx, options)
	// An editor remembers what was written in it, and a sealed page has lost its messages.
	if p.stale = p.stale || err != nil || result.PageChanged || p.guard.sealed; err != nil {
		return result, err
	}
	result.Pictures, err = shots.Pictures(result.Findings, p.job.scale())
	return result, err
}

// beforeNext is called before the check goes through a screen by Next, which types nothing.
func (p *pageCheck) beforeNext(ctx context.Context) error {
	return p.guard.close(ctx, p.checker, false)
}

func (p *pageCheck) record(w way, checked []checkedField) {
	for _, field := range checked {
		for _, step := range w {
			if step.tap != "" {
				field.result.OpenedBy = append(field.result.OpenedBy, step.tap)
			}
		}
		p.result.Add(field.result)
		p.result.Skipped = slices.DeleteFunc(p.result.Skipped, func(skipped Omission) bool { return skipped.Element == field.Selector })
	}
}
