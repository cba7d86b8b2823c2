package check

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"time"

	"github.com/iossafari/ios-safari/internal/base/address"
	"github.com/iossafari/ios-safari/internal/page"
	"github.com/iossafari/ios-safari/internal/phone"
)

// pictureScale divides the screen's pixels in the pictures of a report.
const pictureScale = 2

// Job is the check of one page. It may cross to the process that owns the phone, so it holds only data.
type Job struct {
	URL  string // empty for the screen as it stands, which is never loaded again
	Name string // what the user called the page
	Method
}

// Method is how the pages of a run are checked.
type Method struct {
	Selector string   // only the fields that this matches or holds
	Openers  []string // tapped in turn after each load
	Value    string
	Probe    bool
	Ignore   []string
	Quiet    time.Duration
	Pictures bool
	Layout   bool // also apply the layout rules
}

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
	job     Job
	checker Checker
	result  Page
	noPage  bool
}

// Page checks every field of a page. What keeps it from doing so is part of the outcome.
func (d Driver) Page(ctx context.Context, job Job) Outcome {
	p := &pageCheck{Driver: d, job: job, checker: Checker{Phone: d.Phone, Hands: d.Hands, Quiet: job.Quiet}, result: Page{URL: job.URL}}
	if err := p.run(ctx); err != nil {
		p.result.Error = err.Error()
	}
	return Outcome{Source: p.checker.source(), Page: p.result, NoPage: p.noPage}
}

func (p *pageCheck) run(ctx context.Context) error {
	first, err := p.load(ctx, false)
	if err != nil {
		return err
	}
	p.result.Unchecked, p.result.Skipped = first.Unchecked, first.Skipped
	addLayout, err := p.layout(ctx)
	if err != nil {
		return err
	}
	defer addLayout()
	// Closing a modal costs a reload, and tells the same for each field in it.
	list, stale, mayClose := first, false, true
	for i, field := range first.Fields {
		p.Progress(fmt.Sprintf("%s: field %d of %d, %s", p.job.Name, i+1, len(first.Fields), field.Selector))
		if stale {
			if list, err = p.load(ctx, true); err != nil {
				return fmt.Errorf("loading the page again for %s: %w", field.Selector, err)
			}
		}
		if len(list.Fields) == len(first.Fields) {
			field = list.Fields[i] // a generated id is new after each load
		}
		result, err := p.field(ctx, field.Selector, mayClose, p.job.Probe)
		if errors.Is(err, errPageLeft) {
			// A search box may leave the page at the first key.
			if _, err = p.load(ctx, true); err == nil {
				result, err = p.field(ctx, field.Selector, mayClose, false)
			}
		}
		if ctx.Err() != nil {
			return context.Cause(ctx)
		}
		if stale = err != nil || result.PageChanged; err != nil {
			p.result.Unchecked = append(p.result.Unchecked, Omission{field.Selector, err.Error()})
			continue
		}
		mayClose = mayClose && !result.ClosedModal
		p.result.Add(result)
	}
	return nil
}

// load opens the page afresh, taps the openers and lists the fields.
func (p *pageCheck) load(ctx context.Context, again bool) (list Listing, err error) {
	if p.job.URL == "" {
		err = p.stay(ctx)
	} else {
		err = p.arrive(ctx, again)
	}
	if err == nil && !again && p.Loaded != nil {
		if err = p.checker.awaitContent(ctx, ""); err == nil {
			err = p.Loaded(ctx, p.checker.Tab)
		}
	}
	if err == nil && p.Steps != nil {
		err = p.takeSteps(ctx)
	}
	if err != nil {
		return list, err
	}
	for _, opener := range p.job.Openers {
		if err := p.checker.Open(ctx, opener); err != nil {
			return list, err
		}
		if err := p.useFront(ctx); err != nil {
			return list, err
		}
	}
	return p.checker.Fields(ctx, p.job.Selector, len(p.job.Openers) > 0 || p.Steps != nil)
}

// stay goes on with the screen that the phone shows.
func (p *pageCheck) stay(ctx context.Context) error {
	if err := p.useFront(ctx); err != nil {
		return err
	}
	here, err := p.checker.Tab.Whereabouts(ctx)
	if p.result.URL = cmp.Or(p.result.URL, here.URL); err == nil && here.URL == "about:blank" {
		return errors.New("the phone shows no page: open one, or name an address")
	}
	return err
}

func (p *pageCheck) arrive(ctx context.Context, again bool) error {
	// An address that differs from the tab's by a fragment, or not at all, would keep the document or its scroll.
	if again || strings.Contains(p.job.URL, "#") {
		if _, err := p.open(ctx, "about:blank"); err != nil {
			return err
		}
	}
	loaded, err := p.open(ctx, p.job.URL)
	p.noPage = errors.Is(err, page.ErrNoPage) || loaded.Status == http.StatusNotFound || loaded.Status == http.StatusGone
	if err != nil {
		return err
	}
	if loaded.Status >= http.StatusBadRequest {
		return fmt.Errorf("%s failed to load: the server answered HTTP %d", p.job.Name, loaded.Status)
	}
	if !again && loaded.URL != p.job.URL {
		p.result.LoadedURL = loaded.URL
	}
	return nil
}

func (p *pageCheck) open(ctx context.Context, typed string) (page.Navigation, error) {
	url, err := address.Complete(typed)
	if err != nil {
		return page.Navigation{}, err
	}
	loaded, err := p.Phone.Browser.Open(ctx, phone.Visit{URL: url, Hands: p.Hands})
	if err != nil {
		return loaded, err
	}
	return loaded, p.useFront(ctx)
}

// useFront goes on in the tab on screen, which a stuck page or an opener may have changed.
func (p *pageCheck) useFront(ctx context.Context) (err error) {
	p.checker.Tab, err = p.Phone.Tabs.Front(ctx)
	return err
}

func (p *pageCheck) field(ctx context.Context, selector string, mayClose, probe bool) (Result, error) {
	result, shots, err := p.checker.Field(ctx, Options{
		Target: page.Target{Selector: selector}, Value: p.job.Value, Probe: probe, TakeBack: true, Hide: true, MayClose: mayClose,
		Ignore: p.job.Ignore, PictureBefore: p.job.Pictures, PictureUp: p.job.Pictures,
	})
	if err == nil {
		result.Picture, err = shots.Picture(result.Findings, pictureScale)
	}
	return result, err
}
