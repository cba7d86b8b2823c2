// Package usage finds, in the text of a page's scripts and style sheets, what a version of Safari lacks. It reads and
// never runs them, so it sees code that no one has triggered yet, and needs nothing of the device.
package usage

import (
	"fmt"
	"slices"
	"strings"

	"github.com/iossafari/ios-safari/internal/base/srcmap"
	"github.com/iossafari/ios-safari/internal/compat"
	"github.com/iossafari/ios-safari/internal/rules"
)

// Language is what a Source is written in.
type Language string

// The languages.
const (
	Script       Language = "script"
	Module       Language = "module"
	Handler      Language = "handler" // the text of an attribute such as onclick
	StyleSheet   Language = "sheet"
	Declarations Language = "declarations" // the text of a style attribute
)

// IsCSS tells styles from scripts.
func (l Language) IsCSS() bool { return l == StyleSheet || l == Declarations }

// maxSourceBytes bounds what is parsed. A syntax tree takes about twenty times its text.
const maxSourceBytes = 32 << 20

// Source is one piece of a page's code.
type Source struct {
	Language Language
	Text     string
	Name     string    // an address, or words for where it is
	Whole    bool      // the text is all of the file that Name is the address of
	In       *Document // the page that may have the text inline
	// Element gives a selector for the element that holds or loads it. It may be slow, or nil.
	Element func() string
	// Map gives the text's source map, or nil. It may be slow, or nil.
	Map    func() *srcmap.Map
	Unread string // why there is no Text, if there is none

	headings [][]int // of a bundle's modules, once they have been looked for
}

// Document is the text of a page, as it was served.
type Document struct{ URL, Text string }

func (s *Source) element() string {
	if s.Element == nil {
		return ""
	}
	return s.Element()
}

// where names the place of a byte of the text.
func (s *Source) where(offset int) string {
	name, text := s.Name, s.Text
	if !s.Whole {
		start := -1
		if s.In != nil {
			start = strings.Index(s.In.Text, s.Text)
		}
		if start < 0 {
			return strings.TrimSuffix(name+" of "+s.element(), " of ")
		}
		name, text, offset = s.In.URL, s.In.Text, start+offset
	}
	line, column := srcmap.PlaceAfter(text[:offset])
	return fmt.Sprintf("%s:%d:%d", name, line, column)
}

// written gives the line that a byte of the text was made from, if its source map says.
func (s *Source) written(offset int) *rules.Line {
	if s.Map == nil || s.Map() == nil {
		return nil
	}
	file, line := s.Map().Original(srcmap.PlaceAfter(s.Text[:offset]))
	if file == "" {
		return nil
	}
	return &rules.Line{File: file, Line: line}
}

// A use is one place that relies on a feature that is lacking.
type use struct {
	feature compat.Feature
	source  *Source
	offset  int
	level   rules.Level
	effect  string // what happens there
	excuse  string // why it is only a note
	target  string // for a style rule, a selector for what it could apply to
	element string

	written   *rules.Line // by the source map
	inLibrary bool
}

func (u *use) excused(reason string) {
	if u.level != rules.Note {
		u.level, u.excuse = rules.Note, reason
	}
}

// Survey is what was found in one frame. Frames are surveyed apart, since a polyfill serves only its own.
type Survey struct {
	safari compat.Version
	uses   []*use
	unread []*Source
}

// Read surveys the sources of one frame.
func Read(safari compat.Version, sources []Source) *Survey {
	survey := &Survey{safari: safari}
	program, styles := newProgram(survey), &styles{survey: survey, handled: map[compat.Feature]bool{}}
	for _, source := range sources {
		if len(source.Text) > maxSourceBytes {
			source.Unread = fmt.Sprintf("it is larger than %d MB", maxSourceBytes>>20)
		}
		switch {
		case source.Unread != "":
			survey.unread = append(survey.unread, &source)
		case source.Language.IsCSS():
			styles.read(&source)
		default:
			program.read(&source)
		}
	}
	survey.uses = append(survey.uses, styles.unhandled()...)
	survey.uses = append(survey.uses, program.uses()...)
	tests := program.untracedTests()
	for _, u := range survey.uses {
		if test, found := tests.of(u.feature); found && u.feature.Kind != compat.Syntax {
			u.excused("The page tests for it at " + test + ", which may cover this")
		}
	}
	return survey
}

// Targets are selectors for the elements that the style rules with a use could apply to.
func (s *Survey) Targets() (selectors []string) {
	seen := map[string]bool{"": true}
	for _, u := range s.uses {
		if !seen[u.target] {
			seen[u.target] = true
			selectors = append(selectors, u.target)
		}
	}
	return selectors
}

// Applied takes, for each of the Targets, a selector for the first element that it matches, or "" if there is none.
func (s *Survey) Applied(matches map[string]string) {
	unused := func(u *use) bool {
		element, asked := matches[u.target]
		return asked && element == ""
	}
	s.uses = slices.DeleteFunc(s.uses, func(u *use) bool { return unused(u) && u.level == rules.Note })
	for _, u := range s.uses {
		u.element = matches[u.target]
		if unused(u) {
			u.excused("No element of the page has that style at present")
		}
	}
}
