package report

import (
	"encoding/xml"
	"fmt"
	"strings"

	"github.com/iossafari/ios-safari/internal/check"
	"github.com/iossafari/ios-safari/keyboard"
)

type junitCounts struct {
	Tests    int `xml:"tests,attr"`
	Failures int `xml:"failures,attr"`
	Errors   int `xml:"errors,attr"`
	Skipped  int `xml:"skipped,attr"`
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

// WriteJUnit writes the run as CI systems read it: a suite for each page and a case for each field, which fails when a
// finding reaches failOn.
func WriteJUnit(path string, run check.Run, failOn keyboard.Level) error {
	all := junitSuites{Name: "ios-safari check"}
	for _, page := range run.Pages {
		suite := junitSuite{
			Name:       page.Name(),
			Properties: []junitProperty{{"device", run.Device}, {"keyboard", run.Keyboard}, {"phone", run.Phone}},
		}
		for _, c := range junitCases(page, failOn) {
			c.Class = page.Name()
			suite.Cases = append(suite.Cases, c)
			suite.add(c)
			all.add(c)
		}
		all.Suites = append(all.Suites, suite)
	}
	text, err := xml.MarshalIndent(all, "", "  ")
	if err != nil {
		return err
	}
	return write(path, []byte(xml.Header+string(text)+"\n"))
}

func (n *junitCounts) add(c junitCase) {
	n.Tests++
	switch {
	case c.Failure != nil:
		n.Failures++
	case c.Error != nil:
		n.Errors++
	case c.Skipped != nil:
		n.Skipped++
	}
}

func junitCases(page check.Page, failOn keyboard.Level) []junitCase {
	var cases []junitCase
	if page.Error != "" {
		cases = append(cases, junitCase{Name: "page", Error: &junitMessage{Message: page.Error}})
	}
	if page.Verdict == check.NothingChecked {
		cases = append(cases, junitCase{Name: "page", Skipped: &junitMessage{Message: "no text field, so nothing was checked"}})
	}
	for _, field := range page.Fields {
		cases = append(cases, fieldCase(field, failOn))
	}
	for _, omitted := range page.Unchecked {
		cases = append(cases, junitCase{Name: omitted.Element, Error: &junitMessage{Message: omitted.Reason}})
	}
	for _, omitted := range page.Skipped {
		cases = append(cases, junitCase{Name: omitted.Element, Skipped: &junitMessage{Message: omitted.Reason}})
	}
	return cases
}

func fieldCase(field check.Result, failOn keyboard.Level) junitCase {
	var failing, lesser strings.Builder
	for _, f := range field.Findings {
		text := &lesser
		if f.Level.AtLeast(failOn) {
			text = &failing
		}
		fmt.Fprintf(text, "%s %s %s\n%s\nFix: %s\n", f.Level, f.Rule, f.Element, f.Message, f.Fix)
	}
	c := junitCase{Name: field.Field.Selector, Output: lesser.String()}
	if failing.Len() > 0 {
		gravest := field.Findings[0]
		c.Failure = &junitMessage{Message: gravest.Message, Type: gravest.Rule, Text: failing.String()}
	}
	return c
}
