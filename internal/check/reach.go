package check

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/iossafari/ios-safari/internal/base/address"
	"github.com/iossafari/ios-safari/internal/page"
	"github.com/iossafari/ios-safari/internal/page/js"
	"github.com/iossafari/ios-safari/internal/phone"
)

var errLoadingAgain = errors.New("loading the page again")

// A way leads from a page, as its steps and openers leave it, to one of its screens.
type way []move

// move is a tap, or else a scroll.
type move struct {
	tap    string
	scroll stop
}

// position is where the check of a page stands, and what the first load has taught it.
type position struct {
	loads int
	at    way
	stale bool // the page is not as a new visitor finds it
	list  Listing

	first         drawn
	growsOnScroll bool
	stops         []stop
}

// find gives a field as the screen at the end of a way has it now. Its selector may be new after each load.
func (p *pageCheck) find(ctx context.Context, w way, field foundField) (foundField, error) {
	if p.stale || !slices.Equal(p.at, w) {
		if err := p.goTo(ctx, w); err != nil {
			return field, fmt.Errorf("%w for %s: %w", errLoadingAgain, field.Selector, err)
		}
	}
	if now, listed := p.list.match(field); listed {
		return now, nil
	}
	return field, errors.New("it was gone when its turn came")
}

// goTo brings the page to the end of a way, loading it again if it must, and lists the fields there.
func (p *pageCheck) goTo(ctx context.Context, w way) error {
	if onTheWay := len(p.at) <= len(w) && slices.Equal(p.at, w[:len(p.at)]); p.loads == 0 || p.stale || !onTheWay {
		if err := p.load(ctx); err != nil {
			return err
		}
	}
	for _, step := range w[len(p.at):] {
		if err := p.take(ctx, step); err != nil {
			p.stale = true
			return err
		}
		p.at = w[:len(p.at)+1]
	}
	return p.listFields(ctx)
}

func (p *pageCheck) listFields(ctx context.Context) (err error) {
	opened := len(p.job.Openers) > 0 || p.Steps != nil || slices.ContainsFunc(p.at, func(step move) bool { return step.tap != "" })
	if p.job.Selector != "" && !p.job.Explore {
		p.list, err = p.checker.Fields(ctx, p.job.Selector, opened)
		return err
	}
	// While exploring, the fields that are asked for may be on another screen.
	if p.list, err = p.checker.list(ctx, p.job.Selector, opened); errors.Is(err, page.ErrNoMatch) {
		return nil
	}
	return err
}

func (p *pageCheck) take(ctx context.Context, step move) error {
	c, wait := p.checker, p.patience()
	if step.tap == "" {
		args := c.frameTime()
		args["top"] = step.scroll.Top
		if _, err := c.Tab.CallOn(ctx, page.Target{Selector: step.scroll.Scroller}, js.ScrollToStop, args, nil); err != nil {
			return err
		}
	} else {
		if err := p.guard.close(ctx, c, true); err != nil {
			return err
		}
		if err := c.tapOpener(ctx, step.tap, 0); err != nil {
			return err
		}
	}
	wait.guarded = p.guard.release != nil
	_, err := c.awaitDrawn(ctx, wait)
	return err
}

// patience is for what the page starts from now on.
func (p *pageCheck) patience() patience {
	return patience{since: p.Phone.Journal.Mark(), restless: p.first.restless}
}

// load opens the page afresh, and takes its steps and openers.
func (p *pageCheck) load(ctx context.Context) error {
	first := p.loads == 0
	p.loads, p.at, p.stale = p.loads+1, nil, false
	if p.job.URL == "" && !first {
		p.guard.open(ctx)
		return nil
	}
	if err := p.arrive(ctx, first); err != nil {
		return err
	}
	if p.checker.flat = false; !p.job.Pictures {
		if err := p.dropShadows(ctx); err != nil {
			return err
		}
	}
	touched := p.Steps != nil || len(p.job.Openers) > 0
	if !touched {
		if err := p.drawTheRest(ctx, first); err != nil {
			return err
		}
	}
	if first {
		if err := p.vet(ctx); err != nil {
			return err
		}
	}
	if !touched {
		return nil
	}
	if err := p.prepare(ctx, first); err != nil {
		return err
	}
	return p.drawTheRest(ctx, first)
}

// prepare takes the steps and taps the openers.
func (p *pageCheck) prepare(ctx context.Context, first bool) error {
	wait := p.patience()
	if p.Steps != nil {
		if err := p.takeSteps(ctx); err != nil {
			return err
		}
	}
	for _, opener := range p.job.Openers {
		// One that worked at first may have been for once only, as a consent banner's is.
		if err := p.checker.Open(ctx, opener); err != nil && (first || !errors.Is(err, errUntouched)) {
			return err
		}
		if err := p.useFront(ctx); err != nil {
			return err
		}
	}
	_, err := p.checker.awaitDrawn(ctx, wait)
	return err
}

// drawTheRest scrolls for what the page draws only then, unless that would spoil a focus that the page has given.
func (p *pageCheck) drawTheRest(ctx context.Context, first bool) error {
	if !first && !p.growsOnScroll {
		return nil
	}
	c := p.checker
	if viewport, err := c.Tab.Viewport(ctx); err != nil || viewport.KeyboardUp() {
		return err
	}
	before, err := c.readDrawing(ctx)
	if err != nil {
		return err
	}
	stops, err := c.scrollThrough(ctx, p.patience())
	if err != nil || !first {
		return err
	}
	after, err := c.readDrawing(ctx)
	p.stops, p.growsOnScroll = stops, after.Fields != before.Fields || p.job.Explore && after.Elements != before.Elements
	return err
}

// arrive loads the page, and waits until it has drawn.
func (p *pageCheck) arrive(ctx context.Context, first bool) (err error) {
	wait := p.patience()
	wait.wantField = p.Steps == nil && len(p.job.Openers) == 0
	if !first {
		wait.expects = &p.first.Fields
	}
	var loaded page.Navigation
	if p.job.URL == "" {
		wait.since, err = 0, p.stay(ctx)
	} else {
		loaded, err = p.fetch(ctx, first)
	}
	if err != nil {
		return err
	}
	if err := p.refuse(loaded.Status); err != nil {
		return err
	}
	now, err := p.checker.awaitDrawn(ctx, wait)
	if first {
		p.first = now
	}
	return cmp.Or(err, p.refuse(now.status))
}

func (p *pageCheck) fetch(ctx context.Context, first bool) (page.Navigation, error) {
	// An address that differs from the tab's by a fragment, or not at all, would keep the document or its scroll.
	if !first || strings.Contains(p.job.URL, "#") {
		if _, err := p.open(ctx, "about:blank"); err != nil {
			return page.Navigation{}, err
		}
	}
	p.guard.open(ctx)
	loaded, err := p.open(ctx, p.job.URL)
	p.noPage = errors.Is(err, page.ErrNoPage)
	return loaded, err
}

// refuse fails for a document that is an error's, or no page at all.
func (p *pageCheck) refuse(status int) error {
	if status >= http.StatusBadRequest {
		p.noPage = status == http.StatusNotFound || status == http.StatusGone
		return fmt.Errorf("%s failed to load: the server answered HTTP %d", p.job.Name, status)
	}
	if kind := otherType(documentRequests(p.Phone, p.checker.Tab)); kind != "" {
		p.noPage = true
		return fmt.Errorf("%s is %s, %w", p.job.Name, kind, page.ErrNoPage)
	}
	return nil
}

// vet is the last look before the first touch: is this the page that was asked for, and is all of it there?
func (p *pageCheck) vet(ctx context.Context) error {
	now, err := p.checker.readDrawing(ctx)
	if err != nil {
		return err
	}
	if asked, err := address.Complete(p.job.URL); p.job.URL != "" && err == nil {
		if now.URL != p.job.URL {
			p.result.LoadedURL = now.URL
		}
		if !p.job.AllowRedirect && wentElsewhere(asked, now) {
			p.wentTo = now.URL
			advice := "check that address, or pass --allow-redirect"
			if now.SignIn {
				advice = "log in with --storage, --config or --shared, or pass --allow-redirect to check the sign-in form"
			}
			return fmt.Errorf("%s went to another page, %.300s: %s", p.job.Name, now.URL, advice)
		}
	}
	p.result.FailedResources = failedResources(now.URL, documentRequests(p.Phone, p.checker.Tab))
	// A request that never ends is taken for a long poll, unless the page looks as if it waits for it.
	if p.result.StillLoading = p.first.hanging; len(p.first.hanging) > 0 && (now.SaysLoading || now.Fields == 0 && p.Steps == nil && len(p.job.Openers) == 0) {
		p.result.Unchecked = append(p.result.Unchecked, Omission{"body", "the page is still loading: it waits for " + p.first.hanging[0]})
	}
	if p.Loaded == nil {
		return nil
	}
	return p.Loaded(ctx, p.checker.Tab)
}

// stay goes on with the screen that the phone shows.
func (p *pageCheck) stay(ctx context.Context) error {
	if err := p.useFront(ctx); err != nil {
		return err
	}
	here, err := p.checker.Tab.Whereabouts(ctx)
	if p.result.URL = here.URL; err == nil && here.URL == "about:blank" {
		return errors.New("the phone shows no page: open one, or name an address")
	}
	return err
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
