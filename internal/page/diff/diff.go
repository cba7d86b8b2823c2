// Package diff holds what an action changed: the whole record, the short form that an action returns, and the
// checks that assert makes on it later.
package diff

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"unicode/utf8"
)

// The kinds of change, the most telling first.
const (
	Navigation   = "navigation"
	Added        = "added"
	Removed      = "removed"
	Content      = "content"
	State        = "state"
	Clickability = "clickability"
	Layout       = "layout"
)

var kinds = []string{Navigation, Added, Removed, Content, State, Clickability, Layout}

// listedOfKind is how many changes of a kind the short form has room for. It has as many again for added controls, since
// each that is left out costs a snapshot.
var listedOfKind = map[string]int{Navigation: 2, Added: 12, Removed: 4, Content: 6, State: 5, Clickability: 2, Layout: 2}

// removedNameChars is enough to know by its start what has gone.
const removedNameChars = 60

// listedProblems is the same for console errors, and for each list of requests.
const listedProblems = 5

// Change is one difference in a page.
type Change struct {
	Kind string  `json:"kind"`
	Role string  `json:"role"`
	Name string  `json:"name"`
	Ref  string  `json:"ref,omitempty"`
	From *string `json:"from,omitempty"`
	To   *string `json:"to,omitempty"`
	Note string  `json:"note,omitempty"`
	// Minor is set if it follows from another change, or is behind a modal dialog.
	Minor bool `json:"minor,omitempty"`
}

// Diff is everything that was seen to change.
type Diff struct {
	Changes        []Change
	ConsoleErrors  []string
	FailedRequests []string
	Writes         []string // the other requests that may have changed something on a server
	Settled        bool     // the page had stopped changing
	Partial        bool     // more changed than could be recorded
}

// Brief is the short form of a Diff.
type Brief struct {
	ID             string         `json:"id"`
	Changed        bool           `json:"changed"`
	Settled        bool           `json:"settled"`
	Note           string         `json:"note,omitempty"`
	Changes        []Change       `json:"changes"`
	Unlisted       map[string]int `json:"unlisted,omitempty"`
	ConsoleErrors  []string       `json:"console_errors,omitempty"`
	FailedRequests []string       `json:"failed_requests,omitempty"`
	Writes         []string       `json:"writes,omitempty"`
}

// Brief lists the first few changes of each kind, and counts the rest.
func (d Diff) Brief(id string) Brief {
	brief := Brief{
		ID: id, Changed: len(d.Changes) > 0, Settled: d.Settled, Note: d.note(), Changes: []Change{}, Unlisted: map[string]int{},
	}
	type group struct {
		kind      string
		isControl bool
	}
	listed := map[group]int{}
	telling := d.Telling()
	for _, change := range d.Changes {
		brief.Unlisted[change.Kind]++
	}
	for _, change := range telling.sorted() {
		among := group{change.Kind, change.Kind == Added && change.Ref != ""}
		listed[among]++
		if listed[among] <= listedOfKind[change.Kind] {
			brief.Changes = append(brief.Changes, change)
			brief.Unlisted[change.Kind]--
		}
	}
	maps.DeleteFunc(brief.Unlisted, func(_ string, count int) bool { return count == 0 })
	first := func(name string, problems []string) []string {
		if len(problems) > listedProblems {
			brief.Unlisted[name] = len(problems) - listedProblems
		}
		return problems[:min(len(problems), listedProblems)]
	}
	brief.ConsoleErrors = first("console_errors", d.ConsoleErrors)
	brief.FailedRequests = first("failed_requests", d.FailedRequests)
	brief.Writes = first("writes", d.Writes)
	return brief
}

// Telling is the diff without its minor changes, unless it has no others. What has gone with a route is minor too.
func (d Diff) Telling() Diff {
	has := func(kind string) bool {
		return slices.ContainsFunc(d.Changes, func(c Change) bool { return c.Kind == kind })
	}
	rerouted := has(Navigation) && has(Added)
	telling := slices.DeleteFunc(slices.Clone(d.Changes), func(c Change) bool { return c.Minor || rerouted && c.Kind == Removed })
	if len(telling) == 0 {
		telling = slices.Clone(d.Changes)
	}
	for i, change := range telling {
		telling[i].Minor = false
		if change.Kind == Removed && utf8.RuneCountInString(change.Name) > removedNameChars {
			telling[i].Name = fmt.Sprintf("%.*s…", removedNameChars, change.Name)
		}
	}
	d.Changes = telling
	return d
}

func (d Diff) sorted() []Change {
	rank := func(c Change) int {
		if c.Name == "" && c.Ref == "" { // a mere container
			return 2*slices.Index(kinds, c.Kind) + 1
		}
		return 2 * slices.Index(kinds, c.Kind)
	}
	return slices.SortedStableFunc(slices.Values(d.Changes), func(a, b Change) int { return cmp.Compare(rank(a), rank(b)) })
}

func (d Diff) note() string {
	switch {
	case !d.Settled:
		return "The page was still changing when I looked."
	case d.Partial:
		return "More changed than could be recorded."
	case len(d.Changes) == 0 && len(d.Writes)+len(d.FailedRequests) > 0:
		return "The page looks the same, but it made a request."
	case len(d.Changes) == 0:
		return "Nothing changed."
	}
	return ""
}

// String is the change on one line, as a snapshot would write its element.
func (c Change) String() string {
	text := fmt.Sprintf("%s %s %q", c.Kind, c.Role, c.Name)
	if c.Ref != "" {
		text += " " + c.Ref
	}
	if c.From != nil {
		text += fmt.Sprintf(" from %q", *c.From)
	}
	if c.To != nil {
		text += fmt.Sprintf(" to %q", *c.To)
	}
	if c.Note != "" {
		text += fmt.Sprintf(" note %q", c.Note)
	}
	return text
}

// Lines is the whole diff, one change or problem a line.
func (d Diff) Lines() []string {
	var lines []string
	for _, change := range d.sorted() {
		lines = append(lines, change.String())
	}
	for _, text := range d.ConsoleErrors {
		lines = append(lines, fmt.Sprintf("console error %q", text))
	}
	for _, text := range d.FailedRequests {
		lines = append(lines, fmt.Sprintf("failed request %q", text))
	}
	for _, text := range d.Writes {
		lines = append(lines, fmt.Sprintf("write %q", text))
	}
	if note := d.note(); note != "" {
		lines = append(lines, note)
	}
	return lines
}
