package check

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/iossafari/ios-safari/internal/page"
	"github.com/iossafari/ios-safari/internal/page/js"
)

var (
	errLoadingAgain = errors.New("loading the page again")
	// errTranslated is for a tap after which every field and control would seem new, as each has another name.
	errTranslated = errors.New("it changes the page's language")
)

// A way leads from a page, as its steps and openers leave it, to one of its screens.
type way []move

// move is a tap, or else a scroll.
type move struct {
	tap    string
	scroll stop
}

func (w way) then(next move) way { return append(slices.Clip(w), next) }

// taps are the selectors that are tapped on the way.
func (w way) taps() (selectors []string) {
	for _, step := range w {
		if step.tap != "" {
			selectors = append(selectors, step.tap)
		}
	}
	return selectors
}

// A guide brings the page to any of its screens, and knows the fields there.
type guide struct {
	loader
	at    way
	stale bool // the page is not as that way would leave it
	list  Listing
}

func (g *guide) isAt(w way) bool { return !g.stale && slices.Equal(g.at, w) }

// find gives a field as the screen at the end of a way has it now. Its selector may be new after each load.
func (g *guide) find(ctx context.Context, w way, field foundField) (foundField, error) {
	if !g.isAt(w) {
		if err := g.goTo(ctx, w); err != nil {
			return field, fmt.Errorf("%w for %s: %w", errLoadingAgain, field.Selector, err)
		}
	}
	if now, listed := g.list.match(field); listed {
		return now, nil
	}
	return field, errors.New("it was gone when its turn came")
}

// goTo brings the page to the end of a way, loading it again if it must, and lists the fields there.
func (g *guide) goTo(ctx context.Context, w way) error {
	onTheWay := len(g.at) <= len(w) && slices.Equal(g.at, w[:len(g.at)])
	if g.loads == 0 || g.stale || !onTheWay {
		g.at, g.stale = nil, false
		if err := g.load(ctx); err != nil {
			g.stale = true
			return err
		}
		if err := g.checker.veil(ctx, js.PutVeilOn); err != nil {
			return err
		}
	}
	for _, step := range w[len(g.at):] {
		if err := g.take(ctx, step); err != nil {
			return err
		}
	}
	return g.listFields(ctx)
}

func (g *guide) listFields(ctx context.Context) (err error) {
	opened := g.isPrepared() || len(g.at.taps()) > 0
	if g.job.Selector != "" && !g.job.Explore {
		g.list, err = g.checker.Fields(ctx, g.job.Selector, opened)
		return err
	}
	g.list, err = g.checker.list(ctx, g.job.Selector, opened)
	if errors.Is(err, page.ErrNoMatch) {
		return nil // while exploring, the fields that are asked for may be on another screen
	}
	return err
}

// take makes one move from where the page is.
func (g *guide) take(ctx context.Context, step move) error {
	wait := g.patience()
	err := g.makeMove(ctx, step)
	if err == nil {
		wait.sealed = g.seal.Holding()
		err = g.awaitScreen(ctx, wait)
	}
	g.at = g.at.then(step)
	g.stale = g.stale || err != nil
	return err
}

func (g *guide) awaitScreen(ctx context.Context, wait patience) error {
	now, err := g.checker.awaitDrawn(ctx, wait)
	if err == nil && g.language != "" && now.Language != "" && now.Language != g.language {
		return errTranslated
	}
	return err
}

func (g *guide) makeMove(ctx context.Context, step move) error {
	if step.tap == "" {
		args := g.checker.frameTime()
		args["top"] = step.scroll.Top
		_, err := g.checker.Tab.CallOn(ctx, page.Target{Selector: step.scroll.Scroller}, js.ScrollToStop, args, nil)
		return err
	}
	if err := g.beforeTouch(ctx); err != nil {
		return err
	}
	return g.checker.tapOpener(ctx, step.tap, 0)
}
