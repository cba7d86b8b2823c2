package js

import (
	"fmt"
	"regexp"
	"strings"
	"testing"
)

// missing maps what Safari 16.5 lacks, as it looks in source, to the first release that has it,
// after MDN's compatibility data. The simulator's WebKit has most of these, and TypeScript's
// DOM library has no editions, so nothing else would notice them.
var missing = map[string]string{
	`\.checkVisibility\b`: "17.4",
	`:popover-open|\.(show|hide|toggle)Popover\b|\.popover(TargetElement|TargetAction)?\b`: "17",
	`\.getHTML\b`:                     "18",
	`\.caretPositionFromPoint\b`:      "26.2",
	`["'.](on)?scrollend\b`:           "26.2",
	`\bcookieStore\b`:                 "18.4",
	`\.startViewTransition\b`:         "18",
	`\.contentVisibility\b`:           "18",
	`\.withResolvers\b`:               "17.4",
	`\b(Object|Map)\.groupBy\b`:       "17.4",
	`\bAbortSignal\.any\b`:            "17.4",
	`\bURL\.canParse\b`:               "17",
	`\bURL\.parse\b`:                  "18",
	`\bsearchParams\.size\b`:          "17",
	`\bRegExp\.escape\b`:              "18.2",
	`\.(to|from)Base64\b`:             "18.2",
	`\bIterator\.|\.toArray\(\)`:      "18.4",
	`\bperformance\.memory\b`:         "none",
	`\.responseStatus\b`:              "none",
	`\brequestIdleCallback\b`:         "none",
	`\bscheduler\.(postTask|yield)\b`: "none",
	`\bnavigator\.(virtualKeyboard|userAgentData|connection)\b`:                                      "none",
	`\bwindow\.navigation\b|\bnavigation\.(navigate|currentEntry|entries|addEventListener)\b`:        "26.2",
	`\.(union|intersection|difference|symmetricDifference|isSubsetOf|isSupersetOf|isDisjointFrom)\(`: "17",
}

// guarded is the comment by which a line says that it also works without the API.
const guarded = "// not in Safari 16.5"

var commentLine = regexp.MustCompile(`^\s*(//|/\*|\*)`)

func usesOfMissingAPIs(source string) []string {
	var uses []string
	lines := strings.Split(source, "\n")
	for pattern, since := range missing {
		api := regexp.MustCompile(pattern)
		for i, line := range lines {
			if commentLine.MatchString(line) || strings.Contains(line, guarded) {
				continue
			}
			if use := api.FindString(line); use != "" {
				uses = append(uses, fmt.Sprintf("%d: %s (first Safari with it: %s)", i+1, use, since))
			}
		}
	}
	return uses
}

func TestScriptsUseOnlyWhatSafari16Has(t *testing.T) {
	for script, source := range readModules() {
		for _, use := range usesOfMissingAPIs(source) {
			t.Errorf("%s:%s; do without it, or guard it and end the line with %q", script, use, guarded)
		}
	}
}

func TestMissingAPIsAreRecognised(t *testing.T) {
	for source, want := range map[string]int{
		`if (el.checkVisibility()) {`:            1,
		`el.matches(":popover-open")`:            1,
		`addEventListener("scrollend", done)`:    1,
		`const both = seen.union(more)`:          1,
		`el.checkVisibility?.() ` + guarded:      0,
		` * Stands in for el.checkVisibility().`: 0,
		`document.caretRangeFromPoint(x, y)`:     0,
	} {
		if uses := usesOfMissingAPIs(source); len(uses) != want {
			t.Errorf("%s: found %q, want %d", source, uses, want)
		}
	}
}
