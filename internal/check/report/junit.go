package report

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/iossafari/ios-safari/internal/base/junit"
	"github.com/iossafari/ios-safari/internal/check"
	"github.com/iossafari/ios-safari/internal/rules"
)

// JUnit is the run as CI systems read it: a suite for each page and a case for each field, which fails when a finding
// that is not in the baseline reaches failOn.
func JUnit(run check.Run, failOn rules.Level) ([]byte, error) {
	all := junit.Report{Name: "ios-safari check"}
	in := junit.Setting{Started: run.Started, Device: run.Device, Keyboard: run.Keyboard, Phone: run.Phone, Version: run.Version}
	for _, page := range run.Pages {
		all.Add(page.Name(), in, page.Took, junitCases(page, failOn))
	}
	if run.Unfinished != "" {
		why := run.Unfinished + ifAny(len(run.NotReached), "; %d "+notChecked+": ") + some(run.NotReached)
		all.Add("the run", in, 0, []junit.Case{errorCase("every page", why)})
	}
	return all.XML()
}

func junitCases(page check.Page, failOn rules.Level) []junit.Case {
	var cases []junit.Case
	for _, field := range page.Results() {
		cases = append(cases, fieldCase(page, field, failOn))
	}
	for _, gap := range gapsOf(page) {
		cases = append(cases, errorCase(gap.What, gap.Why))
	}
	if page.Verdict == check.NothingChecked {
		cases = append(cases, junit.Case{Name: "the page", Skipped: &junit.Message{Message: whyNothing(page)}})
	}
	for _, omitted := range page.Skipped {
		cases = append(cases, junit.Case{Name: omitted.Element, Skipped: &junit.Message{Message: omitted.Reason}})
	}
	return cases
}

func errorCase(name, why string) junit.Case {
	return junit.Case{Name: name, Error: &junit.Message{Message: why, Type: notChecked, Text: notChecked + ": " + why}}
}

func fieldCase(page check.Page, field check.Result, failOn rules.Level) junit.Case {
	c := junit.Case{Name: page.Identify(field.Field.Selector).Name}
	if n := len(field.Events); n > 0 {
		c.Time = junit.Time(field.Events[n-1].MS * float64(time.Millisecond))
	}
	for _, f := range field.Findings {
		text := fmt.Sprintf("%s %s %s\n%s\nFix: %s\n", f.Level, f.Rule, label(f.Element, page.Identify(f.Element)), f.Message, f.Fix)
		known := slices.ContainsFunc(page.Findings, func(m check.Finding) bool {
			return m.Covers(f, field.Field.Selector) && (m.Known || len(m.New) > 0 && !slices.Contains(m.New, f.Element))
		})
		switch {
		case known:
			c.Output += "known " + text
		case f.Level.AtLeast(failOn):
			c.Failure = cmp.Or(c.Failure, &junit.Message{Message: f.Message, Type: f.Rule})
			c.Failure.Text += text
		default:
			c.Output += text
		}
	}
	return c
}
