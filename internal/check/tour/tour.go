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
	"github.com/iossafari/ios-safari/internal/phone/traffic"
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
	Traffic *traffic.Copy // of the shared phone, for one that stands in for it
	Headers login.Headers
	Setup   []steps.Step

	// trials are those of the pages that have ended. Each worker gets a copy.
	trials check.Trials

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
	Screens    []screens.Screen // what each of Pages was asked for as
	Left       []string         // the pages that have not ended
	PassedOver []check.Omission
}

// A stop is one page of the tour.
type stop struct {
	screens.Screen
	nth   int
	scope localsite.Scope
	found bool // by the crawl

	ended bool
	// begun is what had been found on it when the tour was interrupted. Its worker sets it.
	begun *report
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
	d := &dispatcher{Tour: t, route: r, news: make(chan func() error)}
	err := d.tour(ctx)
	return r.result(), err
}

// A dispatcher hands out the stops to its workers. Only its own goroutine touches it, and the route.
type dispatcher struct {
	Tour
	route   *route
	workers []*worker
	idle    []*worker
	running sync.WaitGroup
	// news is what each worker leaves the dispatcher to do when its task ends.
	news chan func() error
}

func (d *dispatcher) tour(ctx context.Context) (err error) {
	ctx, cancel := context.WithCancel(ctx)
	defer func() {
		cancel()
		d.running.Wait()
		d.keepBegun()
		failures := make([]error, len(d.workers))
		for i, w := range d.workers {
			d.running.Go(func() { failures[i] = w.close() })
		}
		d.running.Wait()
		err = errors.Join(err, errors.Join(failures...))
	}()
	d.Progress("starting the phone")
	for d.route.unfinished() > 0 {
		for len(d.workers) < min(d.Jobs, d.route.unfinished()) {
			w := &worker{}
			d.workers = append(d.workers, w)
			d.start(ctx, w)
		}
		if err := d.assign(ctx); err != nil {
			return err
		}
		select {
		case <-ctx.Done():
			return context.Cause(ctx)
		case next := <-d.news:
			if err := next(); err != nil {
				return err
			}
		}
	}
	return nil
}

// aside runs a worker's task, and then has the dispatcher run what it returns. What an interrupt has spoilt is dropped.
func (d *dispatcher) aside(ctx context.Context, task func() (then func() error)) {
	d.running.Go(func() {
		if then := task(); ctx.Err() == nil {
			select {
			case d.news <- then:
			case <-ctx.Done():
			}
		}
	})
}

// start makes sure of a worker's phone. If there is none to be had, the other workers do it all.
func (d *dispatcher) start(ctx context.Context, w *worker) {
	asItStands := d.route.stops[0].Address == ""
	d.aside(ctx, func() func() error {
		err := w.start(ctx, d.NewPhone, asItStands)
		return func() error {
			if err == nil {
				d.idle = append(d.idle, w)
				return nil
			}
			d.workers = slices.DeleteFunc(d.workers, func(other *worker) bool { return other == w })
			d.Jobs--
			if len(d.workers) == 0 {
				return err
			}
			d.Log("Going on with one phone fewer: " + err.Error())
			return nil
		}
	})
}

func (d *dispatcher) assign(ctx context.Context) error {
	if len(d.idle) > 0 && len(d.Setup) > 0 {
		state, err := d.idle[0].setUp(ctx, d.Tour, d.route.addresses())
		if err != nil {
			return cmp.Or(context.Cause(ctx), fmt.Errorf("the setup: %w", err))
		}
		d.Setup, d.Login = nil, state
		d.LoggedIn(state)
	}
	for len(d.idle) > 0 && d.route.waiting() {
		w, s, t := d.idle[0], d.route.take(), d.Tour
		d.idle = d.idle[1:]
		d.Progress(s.Address)
		d.aside(ctx, func() func() error {
			report := w.check(ctx, t, *s)
			if ctx.Err() != nil && len(report.Page.Fields) > 0 {
				s.begun = &report
			}
			return func() error {
				d.trials = d.trials.With(report.Trials)
				d.record(s, report)
				if report.Page.Whole() || d.route.unfinished() == 0 {
					d.idle = append(d.idle, w)
				} else {
					d.start(ctx, w) // it may be the phone that is at fault
				}
				return nil
			}
		})
	}
	return nil
}

// keepBegun adds to the result what was found on the pages that did not end.
func (d *dispatcher) keepBegun() {
	for _, s := range d.route.stops {
		if s.begun != nil {
			s.report = *s.begun
			d.Ended(&s.Page, s.nth, d.route.result)
		}
	}
}

func (d *dispatcher) record(s *stop, report report) {
	d.route.end(s, report)
	if s.passedOver == "" {
		d.Ended(&s.Page, s.nth, d.route.result)
	}
}
