package rules

import (
	"regexp"
	"strings"

	"github.com/iossafari/ios-safari/internal/compat"
)

// A script throws because it uses something that this Safari lacks on an iPhone, such as `Notification` or
// `requestIdleCallback`. It is judged as the page loads and after each tap.
//
// Level: error; warning if the page catches the error and logs it.
//
// Fix: Test for the feature before using it, or load a polyfill first.
//
// Silent for: an error that any browser would throw, one for a name that only the simulator lacks, and one from a
// request that the check held back.
var _ = define(Rule{
	ID: "script-error", Topic: IPhone, Rank: 5,
	Title: "A script stops at something that an iPhone lacks",
	Why:   "Safari on an iPhone has fewer APIs than desktop browsers, and reading a missing one throws.",
	At:    []Moment{InUse},
	Judge: scriptError,
})

// Thrown is an error in the page's console.
type Thrown struct {
	Text   string `json:"text"`
	Caught bool   `json:"caught,omitzero"` // the page logged it
	At     Place  `json:"at,omitzero"`
}

func scriptError(v View) (findings []Finding) {
	for _, thrown := range reading[[]Thrown](v, "errors") {
		feature, lacking := lackedIn(thrown.Text, v.Document.safari())
		if !lacking {
			continue
		}
		level, since := Error, "no Safari has in a tab on an iPhone"
		if thrown.Caught {
			level = Warning
		}
		if feature.Since != compat.Never {
			since = "came with Safari " + feature.Since.String()
		}
		remedy := fix{words: "Test for " + feature.Name + " before using it, or load a polyfill first."}
		found := v.finding(level, Box{Selector: feature.Name}, remedy, "A script uses %s, which %s: %.160s", feature.Name, since, thrown.Text)
		found.ThrownAt = thrown.At
		findings = append(findings, found)
	}
	return findings
}

// These are JavaScriptCore's messages, from its ExceptionHelpers.cpp. Each gives the path of what was undefined.
var (
	noVariable    = regexp.MustCompile(`Can't find variable: (\w+)`)
	noFunction    = regexp.MustCompile(`([\w$.?]+) is not a function\. \(In .* is undefined\)`)
	noObject      = regexp.MustCompile(`undefined is not an object \(evaluating '(?:[^']*[ (])?([\w$.?]+)\.[\w$]+'\)`)
	noConstructor = regexp.MustCompile(`undefined is not a constructor \(evaluating 'new \(?([\w$.]+)`)
	globalPrefix  = regexp.MustCompile(`^(window|self|globalThis)\.`)
	browserObject = regexp.MustCompile(`^(navigator|document|screen|performance)\.\w+$`)
)

func lackedIn(message string, safari compat.Version) (compat.Feature, bool) {
	for _, pattern := range []*regexp.Regexp{noVariable, noFunction, noObject, noConstructor} {
		match := pattern.FindStringSubmatch(message)
		if match == nil {
			continue
		}
		path := globalPrefix.ReplaceAllString(strings.ReplaceAll(match[1], "?", ""), "")
		if feature, lacking := safari.Lacks(compat.API, path); lacking {
			return feature, true
		}
		// Any object of the page's own may lack a property, so a bare name counts only for a method or on the browser's.
		dot := strings.LastIndex(path, ".")
		if dot >= 0 && (pattern == noFunction || browserObject.MatchString(path)) {
			return safari.Lacks(compat.Member, path[dot+1:])
		}
	}
	return compat.Feature{}, false
}
