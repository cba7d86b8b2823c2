package main

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strings"
	"time"

	"golang.org/x/term"

	"github.com/iossafari/ios-safari/internal/base/secret"
	"github.com/iossafari/ios-safari/internal/base/version"
	"github.com/iossafari/ios-safari/internal/check"
	"github.com/iossafari/ios-safari/internal/check/baseline"
	"github.com/iossafari/ios-safari/internal/check/report"
	"github.com/iossafari/ios-safari/keyboard"
)

// checkOutput turns a check's pages into its reports and its exit status.
type checkOutput struct {
	*checkFlags
	secrets  *secret.Masker
	accepted *baseline.Baseline // nil without --baseline
	started  time.Time
}

// output refuses now what would otherwise fail only once the pages had all been checked.
func (f *checkFlags) output(secrets *secret.Masker) (*checkOutput, error) {
	f.files.FailOn = keyboard.Level(strings.ToLower(strings.TrimSpace(f.failOn)))
	if f.files.FailOn != keyboard.Error && f.files.FailOn != keyboard.Warning {
		return nil, fmt.Errorf("--fail-on takes error or warning, not %q", f.failOn)
	}
	accepted, err := f.readBaseline()
	if err != nil {
		return nil, err
	}
	return &checkOutput{f, secrets, accepted, time.Now().Truncate(time.Second)}, f.files.Prepare()
}

func (f *checkFlags) readBaseline() (*baseline.Baseline, error) {
	if f.baseline == "" {
		if f.updateBaseline {
			return nil, errors.New("--update-baseline needs --baseline FILE, to say which file to write")
		}
		return nil, nil
	}
	accepted, err := baseline.Read(f.baseline)
	switch {
	case !errors.Is(err, fs.ErrNotExist):
		return accepted, err
	case f.updateBaseline:
		return baseline.Empty(f.baseline), report.PrepareFile(f.baseline)
	}
	return nil, fmt.Errorf("there is no baseline %s: make it by adding --update-baseline once", f.baseline)
}

// lookedAtAll is false when flags leave out fields or rules, whose findings are then not known to be gone.
func (f *checkFlags) lookedAtAll() bool { return f.selector == "" && len(f.ignore) == 0 }

// finish prints the result even if a file cannot be written.
func (o *checkOutput) finish(checked check.Run) error {
	var failures []error
	for i := range checked.Pages {
		o.secrets.Fields(&checked.Pages[i], "Rule", "Rules", "Fix", "Source")
		failures = append(failures, o.files.KeepPictures(&checked.Pages[i], i+1))
	}
	if o.updateBaseline {
		o.accepted.Accept(checked.Pages, o.lookedAtAll())
		n, err := o.accepted.Write()
		if failures = append(failures, err); err == nil {
			fmt.Fprintf(os.Stderr, "Findings in the baseline %s: %d\n", o.baseline, n)
		}
	}
	run := check.Run{Verdict: check.NothingChecked, Source: checked.Source, Version: version.String(), Started: o.started, Pages: []check.Page{}, Causes: []check.Cause{}}
	for _, page := range checked.Pages {
		if o.accepted != nil {
			o.accepted.Mark(&page, o.lookedAtAll())
		}
		run.Add(page)
	}
	written := o.files.Write(run, true)
	if err := errors.Join(append(failures, written, o.print(run, written == nil))...); err != nil {
		return err
	}
	if status := run.ExitStatus(o.files.FailOn); status != 0 {
		return exitStatus(status)
	}
	return nil
}

func (o *checkOutput) print(run check.Run, written bool) error {
	if o.json {
		return report.JSON(os.Stdout, run)
	}
	layout := report.Terminal{Width: 100}
	if width, _, err := term.GetSize(int(os.Stdout.Fd())); err == nil {
		layout = report.Terminal{Width: min(cmp.Or(width, 100), 100), Colour: os.Getenv("NO_COLOR") == ""}
	}
	err := report.Text(os.Stdout, run, layout)
	if o.files.Folder != "" && written {
		fmt.Println("Report with screenshots:", o.files.HTML())
	}
	return err
}
