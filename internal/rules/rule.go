// Package rules says what is wrong with a page on an iPhone, and what to change. It is pure: package check acts on
// the page and records a Timeline, and the rules judge that.
//
// Each rule is one file, named after it. The comment on its definition is its entry in docs/rules.md.
package rules

import (
	"cmp"
	"slices"
)

// Rule is one kind of fault.
type Rule struct {
	ID    string
	Title string
	Why   string // what it is in iOS that causes the fault
	Topic Topic
	Rank  int // of two findings of one level, that of the lower rank comes first

	// At are the moments at which Judge is asked.
	At    []Moment
	Judge func(View) []Finding
	// Blind, if set, says why the phone as it stands gives the rule nothing to judge, or nothing.
	Blind func(View) string
	// Placement is set for a rule that goes by where things are while the keyboard is up. It is not asked while the
	// keyboard is down, and a page that is still moving can make it fire.
	Placement bool
	// Properties are those of which one, in some rule of a style sheet, is at fault. Each takes a length.
	Properties []string
	// MovesAll is set for a fault that moves all that is on the screen. Its patch is tried first, and is part of the
	// patches for where things are.
	MovesAll bool
	// OnKeys is set for a fault that shows only when real keys are touched.
	OnKeys bool
}

// Topic is a family of rules.
type Topic string

// The topics, as the manual heads them.
const (
	Keyboard Topic = "The keyboard"
	Layout   Topic = "The layout"
	IPhone   Topic = "Other faults of an iPhone"
)

var table []Rule

// define adds a rule to the table. It gives the rule, so that a file can call it in a declaration.
//
//nolint:unparam // a declaration needs a value, though nothing reads it
func define(rule Rule) Rule {
	table = append(table, rule)
	slices.SortFunc(table, func(a, b Rule) int { return cmp.Compare(a.Rank, b.Rank) })
	return rule
}

// IDs lists the rules that pass a test, by rank. With nil it lists them all.
func IDs(test func(Rule) bool) []string {
	var ids []string
	for _, rule := range table {
		if test == nil || test(rule) {
			ids = append(ids, rule.ID)
		}
	}
	return ids
}

// Has reports whether the rule is of this topic.
func (t Topic) Has(rule Rule) bool { return rule.Topic == t }

// Named gives a rule by its id. One that this release lacks has only that for a title.
func Named(id string) Rule {
	for _, rule := range table {
		if rule.ID == id {
			return rule
		}
	}
	return Rule{ID: id, Title: id}
}

// Manual is the address of the rule's entry in the manual.
func (r Rule) Manual() string {
	return "https://github.com/iossafari/ios-safari/blob/main/docs/rules.md#" + r.ID
}
