package main

import (
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"

	"github.com/iossafari/ios-safari/internal/check"
)

const expectedFile = home + "/expected.txt"

// page is an entry of the expected file: a line with a path and the flags of its check, and its result indented below.
type page struct {
	comments []string
	path     string
	flags    string
	result   []string
}

func (p page) source() string {
	name, _, _ := strings.Cut(p.path, "/")
	return name
}

func (p page) title() string { return strings.TrimSpace(p.path + " " + p.flags) }

func readExpected() (pages []page, err error) {
	text, err := os.ReadFile(expectedFile)
	var comments []string
	for line := range strings.Lines(string(text)) {
		switch trimmed := strings.TrimSpace(line); {
		case trimmed == "" || line[0] == '#':
			comments = append(comments, trimmed)
		case line[0] == ' ' && len(pages) > 0:
			last := &pages[len(pages)-1]
			last.result = append(last.result, trimmed)
		default:
			path, flags, _ := strings.Cut(trimmed, " ")
			pages, comments = append(pages, page{comments: comments, path: path, flags: flags}), nil
		}
	}
	return pages, err
}

func writeExpected(pages []page) error {
	var lines []string
	for _, p := range pages {
		lines = append(append(lines, p.comments...), p.title())
		for _, line := range p.result {
			lines = append(lines, "  "+line)
		}
	}
	return os.WriteFile(expectedFile, []byte(strings.Join(lines, "\n")+"\n"), 0o600)
}

var origin = regexp.MustCompile(`http://127\.0\.0\.1:\d+`)

// resultOf is what must stay the same about a page's check.
func resultOf(p check.Page) []string {
	var lines []string
	for _, f := range p.Findings {
		for _, element := range f.Elements() {
			known := p.Identify(element)
			lines = append(lines, strings.TrimSuffix(fmt.Sprintf("%s %s: %s in %s", f.Level, f.Rule, known.Name, known.Component), " in "))
		}
	}
	for _, omitted := range p.Unchecked {
		lines = append(lines, "unchecked: "+omitted.Element)
	}
	for _, resource := range p.FailedResources {
		if resource.Own {
			lines = append(lines, "missing: "+origin.ReplaceAllString(resource.URL, ""))
		}
	}
	if p.Error != "" {
		lines = append(lines, "failed: "+origin.ReplaceAllString(p.Error, ""))
	}
	slices.Sort(lines)
	return slices.Insert(lines, 0, fmt.Sprintf("%s, %d checked", p.Verdict, len(p.Fields)))
}

// printFigures adds up the results of pages.
func printFigures(pages []page) {
	fmt.Println("\n| Source | Pages | Fields checked | Not checked | Errors | Warnings | Notes |\n|---|---|---|---|---|---|---|")
	var names []string
	rows := map[string]*[6]int{"All": {}}
	for _, p := range pages {
		name, _, _ := strings.Cut(p.source(), "-")
		if rows[name] == nil {
			names, rows[name] = append(names, name), &[6]int{}
		}
		for _, row := range []*[6]int{rows[name], rows["All"]} {
			p.addTo(row)
		}
	}
	for _, name := range append(names, "All") {
		r := rows[name]
		fmt.Printf("| %s | %d | %d | %d | %d | %d | %d |\n", name, r[0], r[1], r[2], r[3], r[4], r[5])
	}
}

func (p page) addTo(row *[6]int) {
	row[0]++
	for _, line := range p.result {
		var word string
		var fields int
		_, _ = fmt.Sscan(line, &word, &fields) // only the first line has a number there
		row[1] += fields
		if kind := slices.Index([]string{"unchecked:", "error", "warning", "note"}, word); kind >= 0 {
			row[2+kind]++
		}
	}
}
