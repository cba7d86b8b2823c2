package check

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"strings"

	"github.com/iossafari/ios-safari/internal/base/address"
	"github.com/iossafari/ios-safari/internal/page"
	"github.com/iossafari/ios-safari/internal/page/js"
	"github.com/iossafari/ios-safari/internal/phone"
)

// A loader brings a page up as a new visitor finds it, with its steps and openers taken.
type loader struct {
	*pageCheck
	loads    int
	language string // that the page declares, as its steps and openers leave it

	// These are what the first load has taught it.
	first         drawn
	growsOnScroll bool
	stops         []stop
	cookies       []page.Cookie // if it is to be explored
}

// patience is for what the page starts from now on.
func (p *loader) patience() patience {
	return patience{since: p.Phone.Journal.Mark(), restless: p.first.restless, spinners: p.first.Spinners}
}

// load opens the page afresh, and takes its steps and openers.
func (p *loader) load(ctx context.Context) error {
	first := p.loads == 0
	p.loads++
	if p.job.livesOn() && !first {
		return nil
	}
	if err := p.arrive(ctx, first); err != nil {
		return err
	}
	if err := p.keepLanguage(ctx, first); err != nil {
		return err
	}
	if err := p.applyPatch(ctx); err != nil {
		return err
	}
	touched := p.isPrepared()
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

// keepLanguage undoes a choice of language that exploring has made, which a server keeps in a cookie. Cookies are not
// put back at every load, since a server may have replaced the session's.
func (p *loader) keepLanguage(ctx context.Context, first bool) (err error) {
	if p.job.Explore && first {
		p.cookies, err = p.checker.Tab.Cookies.List(ctx)
	}
	if !p.job.Explore || p.language == p.first.Language {
		return err
	}
	if err := p.checker.Tab.Cookies.Restore(ctx, p.cookies); err != nil {
		return fmt.Errorf("going back to the page's first language: %w", err)
	}
	return p.arrive(ctx, false)
}

// isPrepared reports whether steps or openers lead from the page to the screen that is to be checked.
func (p *loader) isPrepared() bool { return p.Steps != nil || len(p.job.Openers) > 0 }

// prepare takes the steps and taps the openers.
func (p *loader) prepare(ctx context.Context, first bool) error {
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
	wait.sealed = p.seal.Holding()
	now, err := p.checker.awaitDrawn(ctx, wait)
	p.language = now.Language
	return err
}

// takeSteps treats the user's steps as one opener, though they may send a form or leave the page.
func (p *loader) takeSteps(ctx context.Context) error {
	main := p.checker.Tab.Main()
	if err := main.Call(ctx, js.BeginOpening, p.checker.args(nil), nil); err != nil {
		return err
	}
	abandon(ctx, main)
	if err := p.Steps(ctx); err != nil {
		return err
	}
	if err := p.useFront(ctx); err != nil {
		return err
	}
	return p.checker.Tab.Main().Call(ctx, js.AfterSteps, p.checker.args(page.Args{"opener": "the last step's target"}), nil)
}

// drawTheRest scrolls for what the page draws only then, unless that would spoil a focus that the page has given.
func (p *loader) drawTheRest(ctx context.Context, first bool) error {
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
func (p *loader) arrive(ctx context.Context, first bool) (err error) {
	wait := p.patience()
	wait.wantField = !p.isPrepared()
	if !first {
		wait.expects = &p.first.Fields
	}
	var loaded page.Navigation
	if p.job.livesOn() {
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
	if p.Steps == nil { // a step may take a screenshot
		_ = p.checker.veil(ctx, js.PutVeilOn) // a page that is already going elsewhere is veiled once it is there
	}
	now, err := p.checker.awaitDrawn(ctx, wait)
	p.language = now.Language
	if first {
		p.first = now
	}
	return cmp.Or(err, p.refuse(now.status))
}

func (p *loader) fetch(ctx context.Context, first bool) (page.Navigation, error) {
	spoiled := p.seal.Holding()
	if err := p.seal.Discard(ctx, p.Login); err != nil {
		return page.Navigation{}, err
	}
	// An address that differs from the tab's by a fragment, or not at all, would keep the document or its scroll.
	if !spoiled && (!first || strings.Contains(p.job.URL, "#")) {
		if _, err := p.open(ctx, "about:blank"); err != nil {
			return page.Navigation{}, err
		}
	}
	loaded, err := p.open(ctx, p.job.URL)
	p.outcome.NoPage = errors.Is(err, page.ErrNoPage)
	return loaded, err
}

// refuse fails for a document that is an error's, or no page at all.
func (p *loader) refuse(status int) error {
	if status >= http.StatusBadRequest {
		p.outcome.NoPage = status == http.StatusNotFound || status == http.StatusGone
		return fmt.Errorf("%s failed to load: the server answered HTTP %d", p.job.Name, status)
	}
	if kind := otherType(documentRequests(p.Phone, p.checker.Tab)); kind != "" {
		p.outcome.NoPage = true
		return fmt.Errorf("%s is %s, %w", p.job.Name, kind, page.ErrNoPage)
	}
	return nil
}

// vet is the last look before the first touch: is this the page that was asked for, and is all of it there?
func (p *loader) vet(ctx context.Context) error {
	now, err := p.checker.readDrawing(ctx)
	if err != nil {
		return err
	}
	if asked, err := address.Complete(p.job.URL); p.job.URL != "" && err == nil {
		if now.URL != p.job.URL {
			p.result.LoadedURL = now.URL
		}
		if !p.job.AllowRedirect && wentElsewhere(asked, now) {
			p.outcome.WentTo = now.URL
			advice := "check that address, or pass --allow-redirect"
			if now.SignIn {
				advice = "log in with --storage, --config or --shared, or pass --allow-redirect to check the sign-in form"
			}
			return fmt.Errorf("%s went to another page, %.300s: %s", p.job.Name, now.URL, advice)
		}
	}
	p.result.FailedResources = failedResources(now.URL, documentRequests(p.Phone, p.checker.Tab), p.Phone.Network.Failure)
	// A request that never ends is taken for a long poll, unless the page looks as if it waits for it.
	p.result.StillLoading = p.first.hanging
	if len(p.first.hanging) > 0 && (now.Spinners > 0 || now.Fields == 0 && !p.isPrepared()) {
		p.result.Unchecked = append(p.result.Unchecked, Omission{"body", "the page is still loading: it waits for " + p.first.hanging[0]})
	}
	if p.Loaded == nil {
		return nil
	}
	return p.Loaded(ctx, p.checker.Tab)
}

// stay goes on with the screen that the phone shows.
func (p *loader) stay(ctx context.Context) error {
	if err := p.useFront(ctx); err != nil {
		return err
	}
	here, err := p.checker.Tab.Whereabouts(ctx)
	p.result.URL = here.URL
	if err == nil && here.URL == "about:blank" {
		return errors.New("the phone shows no page: open one, or name an address")
	}
	return err
}

func (p *loader) open(ctx context.Context, typed string) (page.Navigation, error) {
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
func (p *loader) useFront(ctx context.Context) (err error) {
	p.checker.Tab, err = p.Phone.Tabs.Front(ctx)
	return err
}
