package rules

import (
	"fmt"
	"strings"
)

// culprit is an element that is at fault on a page at rest, with the controls that suffer for it.
type culprit struct {
	Box      Box
	Shows    int // the id of the element that a picture should outline
	Controls int
	Captions []string // of the first few controls
}

// measured is a culprit with one number, whose meaning its rule knows.
type measured struct {
	culprit
	By float64
}

// Mishap is something that went wrong as the page ran, at the control that was tapped or the element that was used.
type Mishap struct {
	Box    Box     `json:"box,omitzero"`
	Text   string  `json:"text,omitzero"`
	Width  float64 `json:"width,omitzero"`
	Height float64 `json:"height,omitzero"`
}

// eachMishap has a finding for each of one kind.
func (v View) eachMishap(kind string, level Level, words, message string) (findings []Finding) {
	for _, mishap := range reading[[]Mishap](v, kind) {
		findings = append(findings, v.finding(level, mishap.Box, fix{words: words}, "%s", message))
	}
	return findings
}

func (v View) blame(level Level, c culprit, remedy fix, format string, args ...any) Finding {
	found := v.finding(level, c.Box, remedy, format, args...)
	found.Shows = c.Shows
	return found
}

// controlsAre is the controls with their verb: `"Send" is`, or `"Home", "Search", "Cart" and 2 more are`.
func (c culprit) controlsAre() string {
	var names []string
	for _, caption := range c.Captions {
		names = append(names, fmt.Sprintf("%q", caption))
	}
	if more := c.Controls - len(names); more > 0 {
		names = append(names, fmt.Sprintf("%d more", more))
	}
	if last := len(names) - 1; last > 0 {
		return strings.Join(names[:last], ", ") + " and " + names[last] + " are"
	}
	return strings.Join(names, "") + " is"
}
