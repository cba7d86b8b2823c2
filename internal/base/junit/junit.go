// Package junit writes results as CI systems read them.
//
// The shapes are those that Jenkins's junit-10.xsd allows, with all that dorny/test-reporter reads without looking: a
// time on every element, and a body in every failure and error.
package junit

import (
	"encoding/xml"
	"fmt"
	"strings"
	"time"

	"github.com/iossafari/ios-safari/internal/base/printable"
)

// Report is a whole file. Give it a name, and add its suites.
type Report struct {
	XMLName xml.Name `xml:"testsuites"`
	Name    string   `xml:"name,attr"`
	counts
	Suites []suite `xml:"testsuite"`
}

type counts struct {
	Tests    int  `xml:"tests,attr"`
	Failures int  `xml:"failures,attr"`
	Errors   int  `xml:"errors,attr"`
	Time     Time `xml:"time,attr"`
}

type suite struct {
	Name string `xml:"name,attr"`
	counts
	Skipped    int        `xml:"skipped,attr"`
	Timestamp  string     `xml:"timestamp,attr"`
	Properties []property `xml:"properties>property"`
	Cases      []Case     `xml:"testcase"`
}

type property struct {
	Name  string `xml:"name,attr"`
	Value string `xml:"value,attr"`
}

// Setting says when a suite ran, and on what.
type Setting struct {
	Started                          time.Time
	Device, Keyboard, Phone, Version string
}

// Case is one test. It has passed unless it has a Failure, an Error or is Skipped.
type Case struct {
	Name    string   `xml:"name,attr"`
	Class   string   `xml:"classname,attr"` // Add sets it
	Time    Time     `xml:"time,attr"`
	Failure *Message `xml:"failure"`
	Error   *Message `xml:"error"`
	Skipped *Message `xml:"skipped"`
	Output  string   `xml:"system-out,omitempty"`
}

// Message says why a case did not pass.
type Message struct {
	Message string `xml:"message,attr"`
	Type    string `xml:"type,attr,omitempty"`
	Text    string `xml:",chardata"`
}

// Time is how long something took.
type Time time.Duration

// MarshalText gives seconds.
func (t Time) MarshalText() ([]byte, error) {
	return fmt.Appendf(nil, "%.3f", time.Duration(t).Seconds()), nil
}

// Add appends a suite.
func (r *Report) Add(name string, in Setting, took time.Duration, cases []Case) {
	s := suite{
		Name: name, Timestamp: in.Started.UTC().Format("2006-01-02T15:04:05"),
		Properties: []property{{"device", in.Device}, {"keyboard", in.Keyboard}, {"phone", in.Phone}, {"version", in.Version}},
	}
	named := map[string]int{}
	for _, c := range cases {
		// Jenkins takes what is before the last dot for a package, and follows a case from build to build by its name.
		c.Class = strings.ReplaceAll(name, ".", "_")
		named[c.Name]++
		if named[c.Name] > 1 {
			c.Name = fmt.Sprintf("%s (%d)", c.Name, named[c.Name])
		}
		if c.Skipped != nil {
			s.Skipped++
		}
		s.Cases = append(s.Cases, c)
		s.count(c)
		r.count(c)
	}
	s.Time = Time(took)
	r.Time += s.Time
	r.Suites = append(r.Suites, s)
}

func (n *counts) count(c Case) {
	n.Tests++
	switch {
	case c.Failure != nil:
		n.Failures++
	case c.Error != nil:
		n.Errors++
	}
}

// XML is the file.
func (r *Report) XML() ([]byte, error) {
	text, err := xml.MarshalIndent(r, "", "  ")
	return printable.Document([]byte(xml.Header + string(text) + "\n")), err
}
