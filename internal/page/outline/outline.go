// Package outline writes a page's outline as the text that the snapshot tool returns, within a budget.
package outline

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/iossafari/ios-safari/keyboard"
)

const (
	// Budget is the usual limit of a snapshot, in bytes.
	Budget = 8000
	// footerRoom is kept for the line that says what was left out.
	footerRoom = 200
	maxIndent  = 20
)

// unseen are the roles whose content no script can read.
var unseen = map[string]string{
	"canvas":             "its drawing cannot be read: take a screenshot",
	"video":              "its picture cannot be read: take a screenshot",
	"object":             "its content cannot be read: take a screenshot",
	"closed-shadow-root": "its content cannot be read: take a screenshot",
}

// Outline is a page as a tree of lines.
type Outline struct {
	URL      string
	Title    string
	Viewport keyboard.Viewport
	Height   float64 // of the document
	Query    string  // what the lines were picked by, if anything
	All      bool    // nothing is to be left out but for length
	Lines    []Line
	Skipped  int  // elements, each with all that is in it, that were not looked at
	Behind   bool // what is behind a modal dialog has been left out
}

// Line is one element, or one run of text.
type Line struct {
	Depth  int
	Role   string
	Name   string
	Ref    string
	Value  string
	States []string
	Place  string // "off screen", "covered", "under keyboard" or "invisible"; empty when it is in plain view
	Away   int    // how far off screen, in CSS pixels
	Note   string
	Box    *keyboard.Rect // in the top frame's client coordinates, if it was asked for and any of it is drawn
}

// Mentions reports whether a query is the line's role, or part of its name.
func (l Line) Mentions(query string) bool {
	query = strings.ToLower(strings.TrimSpace(query))
	return l.Role == query || strings.Contains(strings.ToLower(l.Name), query)
}

// text quotes whatever comes from the page, so that it cannot pass for a line, a ref or a terminal's escape.
func (l Line) text(marked bool) string {
	words := []string{strings.Repeat("  ", min(l.Depth, maxIndent)) + escape(l.Role)}
	if l.Name != "" {
		words = append(words, strconv.Quote(l.Name))
	}
	if l.Ref != "" {
		words = append(words, l.Ref)
	}
	if l.Value != "" {
		words = append(words, "value="+strconv.Quote(l.Value))
	}
	for _, state := range l.States {
		words = append(words, escape(state))
	}
	if l.Place != "" && marked {
		words = append(words, "["+l.Place+"]")
	}
	if note := cmp.Or(l.Note, unseen[l.Role]); note != "" {
		words = append(words, "("+escape(note)+")")
	}
	return strings.Join(words, " ") + "\n"
}

func escape(text string) string {
	quoted := strconv.Quote(text)
	return quoted[1 : len(quoted)-1]
}

// Text is the outline in at most budget bytes. What is furthest from the screen goes first, and the last line says
// how much went.
func (o Outline) Text(budget int) string {
	header := o.Header()
	texts, parents := o.render()
	kept := o.fit(texts, parents, budget-len(header)-footerRoom)
	var out strings.Builder
	out.WriteString(header)
	dropped := 0
	for i, text := range texts {
		if kept[i] {
			out.WriteString(text)
		} else {
			dropped++
		}
	}
	return strings.TrimSuffix(out.String()+o.footer(dropped), "\n")
}

// render gives each line's text, and the index of its parent or -1.
func (o Outline) render() (texts []string, parents []int) {
	var open []int
	for i, line := range o.Lines {
		open = open[:min(len(open), line.Depth)]
		parent, marked := -1, true
		if len(open) > 0 {
			parent = open[len(open)-1]
			marked = line.Place != o.Lines[parent].Place || line.Place != "off screen"
		}
		texts, parents, open = append(texts, line.text(marked)), append(parents, parent), append(open, i)
	}
	return texts, parents
}

// fit picks the lines to keep, each with the lines that it is under.
func (o Outline) fit(texts []string, parents []int, room int) []bool {
	order := make([]int, len(texts))
	for i := range order {
		order[i] = i
	}
	// On a screen too full for the budget, what can be touched comes before what a dialog covers, or mere text.
	rank := func(i int) int {
		line := o.Lines[i]
		if line.Away == 0 && line.Place == "" && line.Ref != "" {
			return -1
		}
		return line.Away
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(rank(a), rank(b)) })
	kept := make([]bool, len(texts))
	for _, i := range order {
		for at := i; at >= 0 && !kept[at]; at = parents[at] {
			room -= len(texts[at])
		}
		if room < 0 {
			break
		}
		for at := i; at >= 0 && !kept[at]; at = parents[at] {
			kept[at] = true
		}
	}
	return kept
}

// Header is the line that says which page it is, and what part of it shows.
func (o Outline) Header() string {
	shorten := func(text string) string { return fmt.Sprintf("%.200s", text) }
	top := o.Viewport.Scroll.Y
	header := fmt.Sprintf("page %q %s (showing %.0f-%.0f of %.0f px",
		shorten(o.Title), escape(shorten(o.URL)), top, top+o.Viewport.Visual.Height, o.Height)
	if o.Viewport.KeyboardUp() {
		header += ", keyboard up"
	}
	return header + ")\n"
}

func (o Outline) footer(dropped int) string {
	switch {
	case o.Query != "" && len(o.Lines) == 0:
		return "Nothing has that text or role."
	case o.Query != "" && o.Skipped+dropped > 0:
		return fmt.Sprintf("Left out: %d more matches and %d lines. Narrow the query, or add a selector.", o.Skipped, dropped)
	}
	var parts []string
	if o.Behind {
		parts = append(parts, "what is behind the dialog")
	} else if o.Skipped > 0 {
		parts = append(parts, fmt.Sprintf("%d far from the screen", o.Skipped))
	}
	if dropped > 0 {
		parts = append(parts, fmt.Sprintf("%d more lines", dropped))
	}
	if parts == nil {
		return ""
	}
	return "Left out: " + strings.Join(parts, ", and ") + ". Use query or all."
}
