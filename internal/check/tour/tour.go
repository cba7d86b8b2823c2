// Package tour checks many pages, on several phones at once, with the same results as on one.
package tour

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"

	"github.com/iossafari/ios-safari/internal/base/steps"
	"github.com/iossafari/ios-safari/internal/base/storagestate"
	"github.com/iossafari/ios-safari/internal/check"
	"github.com/iossafari/ios-safari/internal/check/localsite"
	"github.com/iossafari/ios-safari/internal/check/screens"
	"github.com/iossafari/ios-safari/internal/check/visit"
	"github.com/iossafari/ios-safari/internal/phone/login"
)

// Phone does jobs, in this process or in the one that owns the phone.
type Phone interface {
	// Start brings up an empty tab, or fails if no page could be checked on this phone.
	Start(ctx context.Context) error
	// Do fails if the phone does, or a setup.
	Do(ctx context.Context, job visit.Job) (visit.Outcome, error)
	Close() error
}

// Tour is how a run of pages is checked.
type Tour struct {
	NewPhone func() (Phone, error)
	Jobs     int
	// Borrowed is set when the phone's cookies and storage are the user's. Otherwise each page starts with only the login.
	Borrowed bool

	Method  check.Method
	Root    string // the folder that local files are served from, if the user has named one
	Crawl   int    // follow links, until there are this many pages
	Login   storagestate.State
	Headers login.Headers
	Setup   []steps.Step

	Progress func(string) // for the moment
	Log      func(string) // to keep
	// LoggedIn is told what the setup has stored, before any page is checked.
	LoggedIn func(storagestate.State)
	// Ended is told of each page at once, and may change it. The page is the nth of the result, from 1.
	Ended func(page *check.Page, nth int, soFar func() Result)
}

// Result is the pages that have ended, in the order in which they were named or found.
type Result struct {
	Source     check.Source
	Pages      []check.Page
	Left       []string // the pages that have not ended
	PassedOver []check.Omission
}

// A stop is one page of the tour.
type stop struct {
	screens.Screen
	nth   int
	scope localsite.Scope
	found bool // by the crawl

	ended bool
	report
	// passedOver says why a link that was followed turned out to be no page of its own.
	passedOver string
}

// Run checks the screens. A page that cannot be checked is part of the result; the error is for a run that could not
// start or was cut short, and comes with the pages that had ended.
func (t Tour) Run(ctx context.Context, all []screens.Screen) (Result, error) {
	r := &route{limit: t.Crawl}
	for _, screen := range all {
		r.add(&stop{Screen: screen, scope: localsite.Scope{Dir: t.Root, Root: t.Root != ""}})
	}
	if len(all) == 0 {
		return r.result(), nil
	}
	c := &crew{Tour: t, route: r, news: make(chan func() error)}
	err := c.tour(ctx)
	return r.result(), err
}

// A crew hands out the stops to its workers. Only its own goroutine touches it, and the route.
type crew struct {
	Tour
	route   *route
	workers []*worker
	idle    []*worker
	running sync.WaitGroup
	// news is what each worker leaves the crew to do when its task ends.
	news chan func() error
}

func (c *crew) tour(ctx context.Context) (err error) {
	ctx, cancel := context.WithCancel(ctx)
	defer func() {
		cancel()
		c.running.Wait()
		failures := make([]error, len(c.workers))
		for i, w := range c.workers {
			c.running.Go(func() { failures[i] = w.close() })
		}
		c.running.Wait()
		err = errors.Join(err, errors.Join(failures...))
	}()
	c.Progress("starting the phone")
	for c.route.unfinished() > 0 {
		for len(c.workers) < min(c.Jobs, c.route.unfinished()) {
			w := &worker{}
			c.workers = append(c.workers, w)
			c.start(ctx, w)
		}
		if err := c.assign(ctx); err != nil {
			return err
		}
		select {
		case <-ctx.Done():
			return context.Cause(ctx)
		case next := <-c.news:
			if err := next(); err != nil {
				return err
			}
		}
	}
	return nil
}

// aside runs a worker's task, and then has the crew run what it returns. What an interrupt has spoilt is dropped.
func (c *crew) aside(ctx context.Context, task func() (then func() error)) {
	c.running.Go(func() {
		if then := task(); ctx.Err() == nil {
			select {
			case c.news <- then:
			case <-ctx.Done():
			}
		}
	})
}

// start makes sure of a worker's phone. If there is none to be had, the other workers do it all.
func (c *crew) start(ctx context.Context, w *worker) {
	asItStands := c.route.stops[0].Address == ""
	c.aside(ctx, func() func() error {
		err := w.start(ctx, c.NewPhone, asItStands)
		return func() error {
			if err == nil {
				c.idle = append(c.idle, w)
				return nil
			}
			c.workers = slices.DeleteFunc(c.workers, func(other *worker) bool { return other == w })
			if c.Jobs--; len(c.workers) == 0 {
				return err
			}
			c.Log("Going on with one phone fewer: " + err.Error())
			return nil
		}
	})
}

func (c *crew) assign(ctx context.Context) error {
	if len(c.idle) > 0 && len(c.Setup) > 0 {
		state, err := c.idle[0].setUp(ctx, c.Tour, c.route.addresses())
		if err != nil {
			return cmp.Or(context.Cause(ctx), fmt.Errorf("the setup: %w", err))
		}
		c.Setup, c.Login = nil, state
		c.LoggedIn(state)
	}
	for len(c.idle) > 0 && c.route.waiting() {
		w, s, t := c.idle[0], c.route.take(), c.Tour
		c.idle = c.idle[1:]
		c.Progress(s.Address)
		c.aside(ctx, func() func() error {
			report := w.check(ctx, t, *s)
			return func() error {
				c.record(s, report)
				if report.Page.Whole() || c.route.unfinished() == 0 {
					c.idle = append(c.idle, w)
				} else {
					c.start(ctx, w) // it may be the phone that is at fault
				}
				return nil
			}
		})
	}
	return nil
}

func (c *crew) record(s *stop, report report) {
	c.route.end(s, report)
	if s.passedOver == "" {
		c.Ended(&s.Page, s.nth, c.route.result)
	}
}
