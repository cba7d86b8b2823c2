package tour

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/iossafari/ios-safari/internal/base/storagestate"
	"github.com/iossafari/ios-safari/internal/check"
	"github.com/iossafari/ios-safari/internal/check/localsite"
	"github.com/iossafari/ios-safari/internal/check/visit"
)

// A worker checks one page at a time, on a phone that it replaces when that dies.
type worker struct {
	phone    Phone
	dead     bool
	loggedIn bool
	hosts    map[string]bool // that the phone has been to
}

// report is what a worker brings back from a stop.
type report struct {
	visit.Outcome
	links []link
}

// start leaves the worker with a phone that answers, or with none. One whose screen is to be checked is left alone.
func (w *worker) start(ctx context.Context, newPhone func() (Phone, error), leaveAlone bool) (err error) {
	if w.phone != nil && !w.dead && w.phone.Start(ctx) == nil {
		return nil
	}
	_ = w.close() // what is wrong with it has been said
	w.phone, err = newPhone()
	if err != nil || leaveAlone {
		return err
	}
	if err = w.phone.Start(ctx); err != nil {
		err = errors.Join(err, w.close())
	}
	return err
}

func (w *worker) close() (err error) {
	if w.phone != nil {
		err = w.phone.Close()
	}
	*w = worker{hosts: map[string]bool{}}
	return err
}

func (w *worker) job(t Tour, url string) visit.Job {
	job := visit.Job{Job: check.Job{URL: url, Method: t.Method, Trials: t.trials}, Login: t.Login, Traffic: t.Traffic, Headers: t.Headers}
	job.LoadLogin = !w.loggedIn
	// Cookies belong to a host, whatever its port.
	switch host := (check.Page{URL: url}).ParsedURL().Hostname(); {
	case t.Borrowed:
	case w.hosts[host]:
		job.Start = visit.Clean
	default:
		job.Start, w.hosts[host] = visit.Unvisited, true
	}
	w.loggedIn = true
	return job
}

// setUp takes the setup's steps, and gives the login that they make.
func (w *worker) setUp(ctx context.Context, t Tour, addresses []string) (storagestate.State, error) {
	job := w.job(t, "")
	job.Setup, job.Steps, job.SaveAlso = true, t.Setup, addresses
	outcome, err := w.phone.Do(ctx, job)
	return t.Login.With(outcome.Login), err
}

func (w *worker) check(ctx context.Context, t Tour, s stop) (r report) {
	began := time.Now()
	page := check.Page{URL: s.Address, Screen: s.Name}
	if err := w.visit(ctx, t, s, &page, &r); err != nil {
		r.Page = check.Page{URL: page.URL, Error: err.Error()}
	}
	r.Page.File, r.Page.Screen, r.Page.Took = page.File, page.Screen, time.Since(began)
	if page.File != "" && r.Page.Error == "" {
		r.Page.LoadedURL = ""
	}
	r.Page.Conclude()
	return r
}

// visit serves a local file for as long as its check takes, so that no later page can read its folder.
func (w *worker) visit(ctx context.Context, t Tour, s stop, page *check.Page, r *report) (err error) {
	var site *localsite.Site
	if s.Address != "" {
		file, suffix, err := localsite.Locate(s.Address, t.Root)
		if err == nil && file != "" {
			site, err = localsite.Serve(file, s.scope)
		}
		if err != nil {
			return err
		}
		if site != nil {
			defer func() { _ = site.Close() }()
			page.File, page.URL = s.Address, site.URL+suffix
		}
	}
	job := w.job(t, page.URL)
	job.Name, job.Steps, job.Links = page.Name(), s.Steps, t.Crawl > 0
	job.Ignore, job.Openers = slices.Concat(job.Ignore, s.Ignore), slices.Concat(job.Openers, s.Open)
	job.AllowRequests = slices.Concat(job.AllowRequests, s.AllowRequests)
	r.Outcome, err = w.phone.Do(ctx, job)
	if ctx.Err() != nil {
		return nil // what it had found stands
	}
	if err != nil {
		w.dead = true
		return err
	}
	w.dead = r.PhoneSpoiled
	if s.found && r.WentTo != "" {
		// The link that led here has vouched for it.
		r.Links = visit.Links{Links: []visit.Link{{URL: r.WentTo, InNavigation: true}}}
	}
	r.links, r.Links = linksOf(r.Links, r.Page, site), visit.Links{}
	return nil
}
