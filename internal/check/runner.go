package check

import (
	"context"
	"fmt"
	"path/filepath"
)

// Phone checks pages, in this process or in the one that owns the phone.
type Phone interface {
	// Start fails if no page could be checked on this phone.
	Start(ctx context.Context) error
	// Check fails only if the phone does.
	Check(ctx context.Context, job Job) (Outcome, error)
}

// Runner checks every field of many pages.
type Runner struct {
	Phone    Phone
	Progress func(string)
	Method   Method
}

// Run checks each target, a URL or a local file. A page that cannot be checked is part of the result; the error is
// for a run that could not start, or was interrupted.
func (r Runner) Run(ctx context.Context, targets []string) (run Run, err error) {
	run = Run{Verdict: NothingChecked, Pages: []Page{}}
	if len(targets) > 0 {
		r.Progress("starting the phone")
		if err := r.Phone.Start(ctx); err != nil {
			return run, err
		}
	}
	for i, target := range targets {
		r.Progress(fmt.Sprintf("%s (page %d of %d)", target, i+1, len(targets)))
		checked := Page{URL: target}
		if err := r.target(ctx, &run, &checked); err != nil {
			checked.Error = err.Error()
		}
		if ctx.Err() != nil {
			return run, fmt.Errorf("interrupted while checking %s", target)
		}
		run.Add(checked)
	}
	return run, nil
}

// target serves a local file for as long as its check takes, so that no later page can read its folder.
func (r Runner) target(ctx context.Context, run *Run, p *Page) (err error) {
	file, suffix, err := localFile(p.URL)
	if err != nil {
		return err
	}
	if file != "" {
		served, err := serveFolder(filepath.Dir(file))
		if err != nil {
			return err
		}
		defer func() { _ = served.close() }()
		p.File, p.URL = p.URL, served.urlOf(filepath.Base(file))+suffix
	}
	outcome, err := r.Phone.Check(ctx, Job{URL: p.URL, Name: p.Name(), Method: r.Method})
	if err != nil {
		return err
	}
	if outcome.Page.File = p.File; p.File != "" {
		outcome.Page.LoadedURL = ""
	}
	run.Source, *p = outcome.Source, outcome.Page
	return nil
}
