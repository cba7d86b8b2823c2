// Package usage finds, in the text of a page's scripts and style sheets, what a version of Safari lacks. It reads and
// never runs them, so it sees code that no one has triggered yet, and needs nothing of the device.
package usage

import (
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/iossafari/ios-safari/internal/compat"
	"github.com/iossafari/ios-safari/keyboard"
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
	Name     string // an address, or words for where it is
	// Line and Column are where the text starts in the file that Name is the address of, from 1. With 0 that is not known.
	Line, Column int
	Element      string // a selector for the element that holds or loads it
	Unread       string // why there is no Text, if there is none
}

// PlaceIn names an inline source by where it stands in the document of that address, or else by its description.
func (s *Source) PlaceIn(document, url, description string) {
	s.Name, s.Line = description, 0
	if at := strings.Index(document, s.Text); at >= 0 {
		s.Name = url
		s.Line, s.Column = position(document, at)
	}
}

// where names the place of a byte of the text.
func (s *Source) where(offset int) string {
	if s.Line == 0 {
		return s.Name
	}
	line, column := position(s.Text, offset)
	if line == 1 {
		column += s.Column - 1
	}
	return fmt.Sprintf("%s:%d:%d", s.Name, s.Line+line-1, column)
}

// position is the line and column of a byte of text, from 1.
func position(text string, offset int) (line, column int) {
	before := text[:offset]
	return strings.Count(before, "\n") + 1, utf8.RuneCountInString(before[strings.LastIndexByte(before, '\n')+1:]) + 1
}

// A use is one place that relies on a feature that is lacking.
type use struct {
	feature compat.Feature
	source  *Source
	offset  int
	level   keyboard.Level
	effect  string // what happens there
	excuse  string // why it is only a note
	target  string // for a style rule, a selector for what it could apply to
	element string
}

func (u *use) excused(reason string) {
	if u.level != keyboard.Note {
		u.level, u.excuse = keyboard.Note, reason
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
	s.uses = slices.DeleteFunc(s.uses, func(u *use) bool { return unused(u) && u.level == keyboard.Note })
	for _, u := range s.uses {
		if u.element = matches[u.target]; unused(u) {
			u.excused("No element of the page has that style at present")
		}
	}
}
