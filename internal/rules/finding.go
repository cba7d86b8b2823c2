package rules

import (
	"cmp"
	"fmt"
	"slices"
)

// Level is how much a Finding matters.
type Level string

// An error stops the user, a warning hinders them, and a note is worth knowing but is not a problem.
const (
	Error   Level = "error"
	Warning Level = "warning"
	Note    Level = "note"
)

// AtLeast reports whether l matters as much as other, or more.
func (l Level) AtLeast(other Level) bool { return l.Compare(other) <= 0 }

// Compare sorts the gravest level first.
func (l Level) Compare(other Level) int {
	order := []Level{Error, Warning, Note}
	return cmp.Compare(slices.Index(order, l), slices.Index(order, other))
}

// Finding is one thing that is wrong on an iPhone.
type Finding struct {
	Rule    string `json:"rule"`
	Level   Level  `json:"level"`
	Element string `json:"element"` // a selector
	Message string `json:"message"`
	Fix     string `json:"fix"`
	// Rect is where the element was when the fault was seen.
	Rect Rect `json:"rect,omitzero"`

	// Source is the markup or the script that is at fault, and Style the rule of a style sheet. A place that is not sure is nil.
	Source *Line `json:"source,omitempty"`
	Style  *Line `json:"style,omitempty"`
	// Patch is the candidate that held when it was tried in the page.
	Patch *Patch `json:"patch,omitempty"`

	// Moment is when it was seen.
	Moment Moment `json:"moment,omitempty"`
	// ThrownAt is where the browser says that a script failed.
	ThrownAt Place `json:"-"`
	// Candidates are the patches that may mend it, the likeliest first. None has been tried.
	Candidates []Patch `json:"-"`
	// ElementID is the page scripts' id of Element, and Shows that of the element which a picture should outline.
	ElementID, Shows int `json:"-"`
	// Silenced is set when the page asks for this rule to be ignored on the element or the field.
	Silenced bool `json:"-"`
}

// Line is a place in a file that a developer edits.
type Line struct {
	File     string `json:"file"`
	Line     int    `json:"line"`
	Selector string `json:"selector,omitempty"` // of a rule of style
	// InPage is set for a line of the page's own HTML, which a template may have made for many pages.
	InPage bool `json:"in_page,omitempty"`
}

func (l Line) String() string { return fmt.Sprintf("%s:%d", l.File, l.Line) }

// Place is one in a file as it was served. Lines and columns count from 1.
type Place struct {
	URL    string `json:"url"`
	Line   int    `json:"line"`
	Column int    `json:"column"`
}

// IsProblem reports whether the finding is more than a note.
func (f Finding) IsProblem() bool { return f.Level.AtLeast(Warning) }

// Same reports whether both findings are of one rule and one element.
func (f Finding) Same(other Finding) bool { return f.Rule == other.Rule && f.Element == other.Element }

// A fix is what to change, in words and as patches to try.
type fix struct {
	words   string
	patches []Patch
}

// finding is about one element.
func (v View) finding(level Level, b Box, remedy fix, format string, args ...any) Finding {
	ignored := slices.Concat(b.Ignore, v.Before.Field.Ignore)
	return Finding{
		Rule:       v.rule,
		Level:      level,
		Element:    b.Selector,
		Message:    fmt.Sprintf(format, args...),
		Fix:        remedy.words,
		Rect:       b.Rect,
		Candidates: remedy.patches,
		ElementID:  b.ID,
		Shows:      b.ID,
		Silenced:   slices.Contains(ignored, v.rule) || slices.Contains(ignored, "*"),
	}
}

// only is finding, for a rule that has no more to say.
func (v View) only(level Level, b Box, remedy fix, format string, args ...any) []Finding {
	return []Finding{v.finding(level, b, remedy, format, args...)}
}

func pixels(n float64) string { return fmt.Sprintf("%.0f px", n) }
