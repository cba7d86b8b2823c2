package usage

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/iossafari/ios-safari/internal/compat"
	"github.com/iossafari/ios-safari/internal/rules"
)

// listedPlaces is how many of a feature's uses a finding names.
const listedPlaces = 3

// Finding is one feature that the page relies on and Safari lacks, or one source that could not be read.
type Finding struct {
	rules.Finding
	Feature string   `json:"feature,omitempty"`
	Since   string   `json:"since,omitempty"` // the version that brought it, or "never"
	Where   []string `json:"where"`
	Uses    int      `json:"uses,omitempty"`
	// Library is set if the places are all in a library, in a part that the app may never call.
	Library bool `json:"library,omitempty"`
}

// Findings has one finding for each feature, the gravest first, but a library's faults after the app's own. Its places
// are those of the uses that come first in that order.
func Findings(surveys ...*Survey) []Finding {
	findings := []Finding{}
	var uses []*use
	for _, survey := range surveys {
		uses = append(uses, survey.uses...)
	}
	for _, u := range uses {
		u.trace()
	}
	slices.SortStableFunc(uses, func(a, b *use) int {
		return cmp.Or(a.rank()-b.rank(), a.level.Compare(b.level), cmp.Compare(a.source.Name, b.source.Name), a.offset-b.offset)
	})
	at := map[string]int{}
	for _, u := range uses {
		name := spell(u.feature)
		if _, known := at[name]; !known {
			at[name], findings = len(findings), append(findings, u.finding(surveys[0].safari))
		}
		if f := &findings[at[name]]; f.Level == u.level && f.Library == u.inLibrary {
			f.Uses++
			if len(f.Where) < listedPlaces {
				f.Where = slices.Compact(append(f.Where, u.source.where(u.offset)))
			}
		}
	}
	for _, survey := range surveys {
		for _, source := range survey.unread {
			findings = append(findings, Finding{Where: []string{source.Name}, Finding: rules.Finding{
				Rule: "not-read", Level: rules.Note, Element: source.element(),
				Message: fmt.Sprintf("%s was not read, so what it uses is not known: %s.", source.Name, source.Unread),
				Fix:     "See that it loads and is valid, reload the page, and audit again.",
			}})
		}
	}
	return findings
}

// trace finds where the use was written, and by whom.
func (u *use) trace() {
	u.written = u.source.written(u.offset)
	u.inLibrary = u.source.isLibrary(u.offset) || u.written != nil && libraryName.MatchString(u.written.File)
}

func (u *use) rank() (rank int) {
	if u.level == rules.Note {
		rank = 2
	}
	if u.inLibrary {
		rank++
	}
	return rank
}

// spell writes a feature as it looks in source.
func spell(f compat.Feature) string {
	pattern := map[compat.Kind]string{
		compat.Constructor: "new %s()", compat.Member: ".%s()", compat.Event: "the %s event", compat.Function: "%s()",
		compat.Unit: "the unit %s", compat.AtRule: "@%s", compat.Selector: ":%s", compat.Media: "@media (%s)",
	}[f.Kind]
	return fmt.Sprintf(cmp.Or(pattern, "%s"), f.Name)
}

func (u *use) finding(safari compat.Version) Finding {
	name := spell(u.feature)
	came := "it came in Safari " + u.feature.Since.String()
	if u.feature.Since == compat.Never {
		came = "no Safari has it in a tab on an iPhone"
	}
	place := u.source.where(u.offset)
	if u.written != nil {
		place = u.written.String()
	}
	message := fmt.Sprintf("Safari %s lacks %s; %s. At %s, %s.", safari, name, came, place, u.effect)
	if u.excuse != "" {
		message += " " + u.excuse + "."
	}
	rule, fix := u.advice()
	element := cmp.Or(u.element, u.target)
	if element == "" {
		element = u.source.element()
	}
	return Finding{Feature: name, Since: u.feature.Since.String(), Library: u.inLibrary, Finding: rules.Finding{
		Rule: rule, Level: u.level, Element: element, Message: message, Fix: fix, Source: u.written,
	}}
}

func (u *use) advice() (rule, fix string) {
	const js, css = "unsupported-js", "unsupported-css"
	name := u.feature.Name
	switch u.feature.Kind {
	case compat.API, compat.Member:
		owner, member, isMember := strings.Cut(name, ".prototype.")
		test := "typeof " + name + ` !== "undefined"`
		if isMember {
			test = fmt.Sprintf("%q in %s.prototype", member, owner)
		} else if u.feature.Kind == compat.Member {
			test = fmt.Sprintf("%q in object", name)
		}
		return js, "Test for it with if (" + test + ") and do without it otherwise, or load a polyfill first."
	case compat.Constructor:
		return js, "Construct it inside try and catch, and do without it when that throws."
	case compat.Event:
		return js, fmt.Sprintf(`Test for it with if ("on%s" in window), and use another event otherwise.`, name)
	case compat.Property, compat.Value, compat.Function, compat.Unit:
		if slices.Contains(prefixedInSafari, name) {
			return css, "Add -webkit-" + name + " with the same value."
		}
		return css, "Give a style that works without it first, and put this one inside @supports."
	case compat.Selector:
		return css, "Give this selector a rule of its own inside @supports selector(…), with a fallback outside."
	case compat.AtRule, compat.Media:
		return css, "Keep what the page cannot do without outside this rule."
	}
	switch name {
	case compat.BareNesting:
		return css, "Start the nested selector with &."
	case compat.StyleQuery:
		return css, "Keep what the page cannot do without outside this rule."
	}
	return js, "No feature test can guard syntax. Write it another way, or set your bundler's target to this Safari."
}
