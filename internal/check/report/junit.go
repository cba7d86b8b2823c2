package report

import (
	"cmp"
	"encoding/xml"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/iossafari/ios-safari/internal/check"
	"github.com/iossafari/ios-safari/keyboard"
)

// The shapes are those that Jenkins's junit-10.xsd allows, with all that dorny/test-reporter reads without looking: a
// time on every element, and a body in every failure and error.

type junitCounts struct {
	Tests    int       `xml:"tests,attr"`
	Failures int       `xml:"failures,attr"`
	Errors   int       `xml:"errors,attr"`
	Time     junitTime `xml:"time,attr"`
}

type junitSuites struct {
	XMLName xml.Name `xml:"testsuites"`
	Name    string   `xml:"name,attr"`
	junitCounts
	Suites []junitSuite `xml:"testsuite"`
}

type junitSuite struct {
	Name string `xml:"name,attr"`
	junitCounts
	Skipped    int             `xml:"skipped,attr"`
	Timestamp  string          `xml:"timestamp,attr"`
	Properties []junitProperty `xml:"properties>property"`
	Cases      []junitCase     `xml:"testcase"`
}

type junitProperty struct {
	Name  string `xml:"name,attr"`
	Value string `xml:"value,attr"`
}

type junitCase struct {
	Name    string        `xml:"name,attr"`
	Class   string        `xml:"classname,attr"`
	Time    junitTime     `xml:"time,attr"`
	Failure *junitMessage `xml:"failure"`
	Error   *junitMessage `xml:"error"`
	Skipped *junitMessage `xml:"skipped"`
	Output  string        `xml:"system-out,omitempty"`
}

type junitMessage struct {
	Message string `xml:"message,attr"`
	Type    string `xml:"type,attr,omitempty"`
	Text    string `xml:",chardata"`
}

type junitTime time.Duration

func (t junitTime) MarshalText() ([]byte, error) {
	return fmt.Appendf(nil, "%.3f", time.Duration(t).Seconds()), nil
}

// JUnit is the run as CI systems read it: a suite for each page and a case for each field, which fails when a finding
// that is not in the baseline reaches failOn.
func JUnit(run check.Run, failOn keyboard.Level) ([]byte, error) {
	all := junitSuites{Name: "ios-safari check"}
	for _, page := range run.Pages {
		all.add(run, page.Name(), page.Took, junitCases(page, failOn))
	}
	if run.Unfinished != "" {
		why := run.Unfinished + ifAny(len(run.NotReached), "; %d "+notChecked+": ") + some(run.NotReached)
		all.add(run, "the run", 0, []junitCase{errorCase("every page", why)})
	}
	text, err := xml.MarshalIndent(all, "", "  ")
	return []byte(xml.Header + string(text) + "\n"), err
}

func (all *junitSuites) add(run check.Run, name string, took time.Duration, cases []junitCase) {
	suite := junitSuite{
		Name: name, Timestamp: run.Started.UTC().Format("2006-01-02T15:04:05"),
		Properties: []junitProperty{{"device", run.Device}, {"keyboard", run.Keyboard}, {"phone", run.Phone}, {"version", run.Version}},
	}
	named := map[string]int{}
	for _, c := range cases {
		// Jenkins takes what is before the last dot for a package, and follows a case from build to build by its name.
		c.Class = strings.ReplaceAll(name, ".", "_")
		if named[c.Name]++; named[c.Name] > 1 {
			c.Name = fmt.Sprintf("%s (%d)", c.Name, named[c.Name])
		}
		if c.Skipped != nil {
			suite.Skipped++
		}
		suite.Cases = append(suite.Cases, c)
		suite.count(c)
		all.count(c)
	}
	suite.Time = junitTime(took)
	all.Time += suite.Time
	all.Suites = append(all.Suites, suite)
}

func (n *junitCounts) count(c junitCase) {
	n.Tests++
	switch {
	case c.Failure != nil:
		n.Failures++
	case c.Error != nil:
		n.Errors++
	}
}

func junitCases(page check.Page, failOn keyboard.Level) []junitCase {
	var cases []junitCase
	for _, field := range page.Results() {
		cases = append(cases, fieldCase(page, field, failOn))
	}
	for _, gap := range gapsOf(page) {
		cases = append(cases, errorCase(gap.What, gap.Why))
	}
	if page.Verdict == check.NothingChecked {
		cases = append(cases, junitCase{Name: "the page", Skipped: &junitMessage{Message: whyNothing(page)}})
	}
	for _, omitted := range page.Skipped {
		cases = append(cases, junitCase{Name: omitted.Element, Skipped: &junitMessage{Message: omitted.Reason}})
	}
	return cases
}

func errorCase(name, why string) junitCase {
	return junitCase{Name: name, Error: &junitMessage{Message: why, Type: notChecked, Text: notChecked + ": " + why}}
}

func fieldCase(page check.Page, field check.Result, failOn keyboard.Level) junitCase {
	c := junitCase{Name: page.Identify(field.Field.Selector).Name}
	if n := len(field.Events); n > 0 {
		c.Time = junitTime(field.Events[n-1].MS * float64(time.Millisecond))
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
			c.Failure = cmp.Or(c.Failure, &junitMessage{Message: f.Message, Type: f.Rule})
			c.Failure.Text += text
		default:
			c.Output += text
		}
	}
	return c
}
