package rules

import (
	"regexp"
	"slices"
	"strings"
)

// The page gives `Date` a text that Chrome reads and Safari does not, such as `2025.03.04` or `03-04-2025`. It then shows
// "Invalid Date" or "NaN", or throws a `RangeError`. Only the `check` command sees the texts, as it watches a page from its
// first line.
//
// Level: error.
//
// Fix: Use ISO 8601, or parse the format explicitly.
//
// Silent for: validators, parsers with a fallback, prose about the error, a text that no browser reads.
var _ = define(Rule{
	ID: "invalid-date", Topic: IPhone, Rank: 360,
	Title: "A date cannot be read",
	Why:   "Only ISO 8601 is the same everywhere, and Safari reads fewer other formats than Chrome does.",
	At:    []Moment{AtRest},
	Judge: invalidDate,
})

const (
	month = `(0?[1-9]|1[0-2])`
	day   = `(0?[1-9]|[12]\d|3[01])`
	clock = `( ([01]?\d|2[0-3]):[0-5]\d(:[0-5]\d(\.\d+)?)?( ?([AP]M|Z|UTC|GMT|[+-]\d\d:?\d\d)){0,2})?`
)

// readByChrome has the forms of a date that V8's legacy parser takes.
var readByChrome = regexp.MustCompile(`(?i)^(` +
	`(\d{4}[./-] ?` + month + `([./-] ?` + day + `\.?)?|` + month + `[./-]` + day + `[./-]\d{4})` + clock +
	`|(` + day + `[ -])?(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*,?[ -](` + day + `,?[ -])?\d{4}` + clock + `)$`)

func invalidDate(v View) []Finding {
	texts := reading[[]string](v, "unreadDates")
	at := slices.IndexFunc(texts, readByChrome.MatchString)
	if at < 0 {
		return nil
	}
	remedy := fix{words: "Give Date the form 2025-03-04T10:20:30, or take the text apart and pass its numbers."}
	if shown := reading[[]culprit](v, "brokenDates"); len(shown) > 0 {
		return []Finding{v.blame(Error, shown[0], remedy, "Safari cannot read the date %q, so the page shows none.", texts[at])}
	}
	for _, thrown := range reading[[]Thrown](v, "errors") {
		if strings.Contains(thrown.Text, "RangeError") {
			found := v.finding(Error, Box{Selector: "Date"}, remedy, "Safari cannot read the date %q: %.160s", texts[at], thrown.Text)
			found.ThrownAt = thrown.At
			return []Finding{found}
		}
	}
	return nil
}
