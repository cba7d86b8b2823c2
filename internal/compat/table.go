package compat

import (
	_ "embed"
	"fmt"
	"slices"
	"strings"
	"sync"
)

// Kind is a sort of feature, with its own way of naming one.
type Kind string

// The kinds, each with a name of that kind.
const (
	API         Kind = "api"         // URLPattern, Object.groupBy, Set.prototype.union
	Constructor Kind = "constructor" // CustomElementRegistry, which is older than its constructor
	Member      Kind = "member"      // union: the last part of an API that is not a static, if nothing in Safari had that name before
	Event       Kind = "event"       // scrollend
	Syntax      Kind = "syntax"      // regular expression flag v

	Property Kind = "property" // anchor-name
	Value    Kind = "value"    // display: grid-lanes
	Function Kind = "function" // light-dark
	Unit     Kind = "unit"     // cap
	AtRule   Kind = "at-rule"  // scope
	Selector Kind = "selector" // popover-open, for a pseudo-class or pseudo-element
	Media    Kind = "media"    // scripting
)

// The names of the kind Syntax.
const (
	RegExpSets       = "the regular expression flag v"
	RegExpModifiers  = "a regular expression modifier such as (?i:…)"
	RegExpSameNames  = "a regular expression with two groups of one name"
	ImportAttributes = "import … with"
	Using            = "a using declaration"
	BareNesting      = "a nested rule that starts with an element's name"
	StyleQuery       = "@container style()"
)

// Feature is something that [Oldest] lacks.
type Feature struct {
	Kind  Kind
	Name  string
	Since Version
}

//go:embed table.tsv
var tableText string

type featureName struct {
	kind Kind
	name string
}

var table = sync.OnceValues(func() (features []Feature, since map[featureName]Version) {
	since = map[featureName]Version{}
	for line := range strings.Lines(tableText) {
		if strings.HasPrefix(line, "#") {
			continue
		}
		fields := strings.Split(strings.TrimSpace(line), "\t")
		version, err := ParseVersion(fields[2])
		if err != nil {
			panic(fmt.Errorf("table.tsv: %q: %w", line, err))
		}
		features = append(features, Feature{Kind(fields[0]), fields[1], version})
		since[featureName{Kind(fields[0]), fields[1]}] = version
	}
	return features, since
})

// Lacks finds a feature that this version does not have. A name that the table does not know is not lacked.
func (v Version) Lacks(kind Kind, name string) (Feature, bool) {
	_, since := table()
	feature := Feature{kind, name, since[featureName{kind, name}]}
	return feature, feature.Since > v
}

// Lacking names every feature of a kind that this version does not have.
func (v Version) Lacking(kind Kind) (names []string) {
	features, _ := table()
	for _, feature := range features {
		if feature.Kind == kind && feature.Since > v {
			names = append(names, feature.Name)
		}
	}
	return names
}

// Later is Lacking without the features that no Safari has.
func (v Version) Later(kind Kind) []string {
	_, since := table()
	return slices.DeleteFunc(v.Lacking(kind), func(name string) bool { return since[featureName{kind, name}] == Never })
}
