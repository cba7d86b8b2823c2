package main

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"time"

	"golang.org/x/term"

	"github.com/iossafari/ios-safari/internal/base/outfile"
	"github.com/iossafari/ios-safari/internal/base/secret"
	"github.com/iossafari/ios-safari/internal/base/version"
	"github.com/iossafari/ios-safari/internal/check"
	"github.com/iossafari/ios-safari/internal/check/baseline"
	"github.com/iossafari/ios-safari/internal/check/contain"
	"github.com/iossafari/ios-safari/internal/check/report"
	"github.com/iossafari/ios-safari/internal/check/screens"
	"github.com/iossafari/ios-safari/internal/check/shards"
	"github.com/iossafari/ios-safari/internal/check/tour"
	"github.com/iossafari/ios-safari/internal/rules"
)

// checkOutput turns a check's pages into its reports and its exit status.
type checkOutput struct {
	*checkFlags
	secrets  *secret.Masker
	accepted *baseline.Baseline // nil without --baseline
	config   screens.Config
	log      *checkLog
	started  time.Time

	failures  []error
	nextWrite time.Time
}

var errInterrupted = errors.New("it was interrupted")

var savedScreens = outfile.Text("a file of screens that --save-screens wrote", "^"+regexp.QuoteMeta(screens.Heading)).Shared()

// output refuses now what would otherwise fail only once the pages had all been checked.
func (f *checkFlags) output(secrets *secret.Masker, config screens.Config, log *checkLog) (*checkOutput, error) {
	f.files.FailOn = rules.Level(strings.ToLower(strings.TrimSpace(f.failOn)))
	if f.files.FailOn != rules.Error && f.files.FailOn != rules.Warning {
		return nil, fmt.Errorf("--fail-on takes error or warning, not %q", f.failOn)
	}
	accepted, err := f.readBaseline()
	if err == nil && f.updateBaseline {
		err = accepted.CheckWrite()
	}
	if err == nil && f.saveScreens != "" {
		err = savedScreens.Check(f.saveScreens)
	}
	if err != nil {
		return nil, err
	}
	out := &checkOutput{checkFlags: f, secrets: secrets, accepted: accepted, config: config, log: log}
	out.started = time.Now().Truncate(time.Second)
	if err := f.files.Prepare(); err != nil || f.files.Folder == "" {
		return out, err
	}
	return out, shards.Unlabel(f.files.Folder)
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
		return baseline.Empty(f.baseline), nil
	}
	return nil, fmt.Errorf("there is no baseline %s: make it by adding --update-baseline once", f.baseline)
}

// mask is the one place where a page loses its secrets, whatever fields it has.
func (o *checkOutput) mask(page *check.Page) {
	o.secrets.Fields(page, "Rule", "Rules", "Fix", "Source")
}

// take readies the nth page of the run for the reports.
func (o *checkOutput) take(page *check.Page, nth int) {
	o.mask(page)
	o.failures = append(o.failures, o.files.KeepPictures(page, nth))
	if o.accepted != nil {
		o.accepted.Mask(o.secrets.Text)
		o.accepted.Mark(page, o.method.SeesAll())
	}
}

// pageEnded logs a page and writes the reports so far, so that even a run that is killed leaves them.
func (o *checkOutput) pageEnded(page *check.Page, nth int, soFar func() tour.Result) {
	page.RenameFiles(func(file string) string { return fromWorkingFolder(*page, file) })
	o.take(page, nth)
	result := soFar()
	if began := time.Now(); len(result.Left) > 0 && began.After(o.nextWrite) {
		// What fails now fails again at the end, and is reported then.
		_ = o.files.Write(o.runOf(result, "this was written before it ended"), false)
		// A run of thousands of pages must not spend its time writing them all again.
		if took := time.Since(began); took > 500*time.Millisecond {
			o.nextWrite = time.Now().Add(10 * took)
		}
	}
	o.log.line(report.Line(*page, len(result.Pages), len(result.Pages)+len(result.Left)))
}

func (o *checkOutput) runOf(result tour.Result, whyUnfinished string) check.Run {
	o.secrets.Fields(&result, "Pages", "Screens", "Source")
	run := check.Run{
		Verdict: check.NothingChecked, Source: result.Source, Version: version.String(), Started: o.started,
		Pages: []check.Page{}, Causes: []check.Cause{}, PassedOver: result.PassedOver,
	}
	if o.files.FailOn != rules.Warning {
		run.FailOn = o.files.FailOn
	}
	for _, page := range result.Pages {
		run.Add(page)
	}
	if len(result.Left) > 0 {
		run.CutShort(whyUnfinished, result.Left)
	}
	return run
}

// finish prints the result even if a file cannot be written, or the run was cut short by stopped.
func (o *checkOutput) finish(result tour.Result, stopped error) error {
	for i := range result.Pages {
		o.mask(&result.Pages[i]) // a later page may have shown something to be a secret
	}
	if stopped != nil && len(result.Pages) == 0 && !errors.Is(stopped, errInterrupted) {
		// Reports of an earlier run must not pass for this one's.
		return errors.Join(stopped, o.files.Write(o.runOf(result, stopped.Error()), true))
	}
	if o.updateBaseline && stopped == nil {
		o.failures = append(o.failures, o.acceptAll(result.Pages))
	}
	if o.saveScreens != "" {
		o.failures = append(o.failures, o.writeScreens(result))
	}
	run := o.runOf(result, fmt.Sprint(stopped))
	if errors.Is(stopped, contain.ErrNotPutBack) {
		run.CutShort(stopped.Error(), result.Left)
	}
	written := o.files.Write(run, true)
	if len(result.Left) > 0 || errors.Is(stopped, errInterrupted) {
		stopped = nil // the report says it, or it came too late to matter
	}
	if err := errors.Join(append(o.failures, stopped, written, o.print(run, written == nil))...); err != nil {
		return err
	}
	if status := run.ExitStatus(o.files.FailOn); status != 0 {
		return exitStatus(status)
	}
	return nil
}

func (o *checkOutput) writeScreens(result tour.Result) error {
	var found []screens.Found
	for i, page := range result.Pages {
		found = append(found, screens.Found{Screen: result.Screens[i], Page: page})
	}
	text, err := o.config.Write(found, o.method, filepath.Dir(o.saveScreens))
	if err != nil {
		return err
	}
	return savedScreens.Write(o.saveScreens, text)
}

func (o *checkOutput) acceptAll(pages []check.Page) error {
	o.accepted.Accept(pages, o.method.SeesAll())
	n, err := o.accepted.Write()
	if err != nil {
		return err
	}
	for i := range pages {
		o.accepted.Mark(&pages[i], o.method.SeesAll())
	}
	o.log.line(fmt.Sprintf("Findings in the baseline %s: %d", o.baseline, n))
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
	layout.Again = o.files.Folder != ""
	err := report.Text(os.Stdout, run, layout)
	if o.annotations {
		fmt.Print(report.Annotations(run))
	}
	if o.files.Folder != "" && written {
		fmt.Println("Report with screenshots:", o.files.HTML())
	}
	return err
}
