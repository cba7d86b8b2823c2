package report

import (
	"encoding/xml"
	"fmt"
	"regexp"
	"strings"
	"testing"

	"github.com/iossafari/ios-safari/internal/check"
	"github.com/iossafari/ios-safari/internal/rules"
)

// hostilePage has a page's text in every place that a page can reach.
func hostilePage(more string) check.Page {
	hostile := "x\x1b]0;title\a\u009b2J\u202e\r\n</textarea><script>]]>|`[a](b) @ann ![i](http://x.test/)" + more
	omitted := []check.Omission{{Element: hostile, Reason: hostile}}
	page := check.Page{
		URL: hostile, LoadedURL: "/" + hostile[1:], Error: hostile, Unchecked: omitted, Skipped: omitted, PassedOver: omitted,
		FailedResources: []check.FailedResource{{URL: hostile, Kind: "script", Reason: hostile}},
	}
	for _, selector := range []string{"a" + hostile, "b" + hostile} {
		page.Add(check.Result{
			Field:    check.Field{Selector: selector, Label: hostile},
			Names:    map[string]check.Identity{hostile: {Name: hostile, Component: hostile}},
			Findings: []rules.Finding{{Rule: "action-covered", Level: rules.Error, Element: hostile, Message: hostile, Fix: "Mend it."}},
		})
	}
	return page
}

func textOf(t *testing.T, run check.Run) string {
	t.Helper()
	var text strings.Builder
	must(t, Text(&text, run, Terminal{}))
	return text.String()
}

func expect(t *testing.T, text string, times map[string]int) {
	t.Helper()
	for part, want := range times {
		if got := strings.Count(text, part); got != want {
			t.Errorf("%q is there %d times, want %d:\n%s", part, got, want, text)
		}
	}
}

func TestAPagesTextStaysText(t *testing.T) {
	page := hostilePage("")
	run := runOf(page)
	if text := textOf(t, run) + Line(page, 1, 1); strings.ContainsAny(text, "\x1b\a\u009b\u202e\r") {
		t.Errorf("the terminal got %q", text)
	}
	expect(t, string(Markdown(run)), map[string]int{"<script": 0, "@ann": 0, "[a](b)": 0, "http://x.test": 0, "|": 15})
	junit, err := JUnit(run, rules.Warning)
	must(t, err)
	must(t, xml.Unmarshal(junit, new(struct{})))
	if got := slug("../../" + page.URL); strings.ContainsAny(got, "./\x1b") {
		t.Errorf("a file would be named %q", got)
	}
}

func TestTheTextSaysWhatWasCoveredAndEachCauseOnce(t *testing.T) {
	run := runOf(shop(3000)...)
	run.CutShort("interrupted", []string{"http://localhost:3000/last"})
	expect(t, textOf(t, run), map[string]int{
		"It has input-zoom.": 1, "On 2 pages: http://localhost:3000/signup, http://localhost:3000/chat": 1,
		"Problems: 1 error, 3 warnings, 1 note in 4 fields on 6 pages, from 4 causes.":                            1,
		"Pages: 4 checked, 1 with no field to check, 2 not checked. Fields: 4 checked, 1 skipped, 1 not checked.": 1,
		"every text field on this page was skipped":                                                               1, "The run is unfinished: interrupted.": 1, "/last": 1, "failed": 0, "missed": 0,
	})
}

func TestMarkdownFitsInAComment(t *testing.T) {
	var pages []check.Page
	for i := range 1000 {
		pages = append(pages, hostilePage(fmt.Sprint(i, strings.Repeat("<", 500))))
	}
	if text := Markdown(runOf(pages...)); len(text) > 65_536 || strings.Count(string(text), "more, which the HTML report has") != 3 {
		t.Errorf("it has %d bytes:\n%s", len(text), text)
	}
}

func TestJUnitHasWhatItsReadersNeed(t *testing.T) {
	pages := shop(3000)
	pages[0].URL = "docs/a.b.html"
	pages[1].Findings[0].Known = true
	run := runOf(pages...)
	run.CutShort("interrupted", nil)
	text, err := JUnit(run, rules.Warning)
	must(t, err)
	expect(t, string(text), map[string]int{
		`<testsuites name="ios-safari check" tests="9" failures="1" errors="3" time="6.000">`: 1,
		`<testcase name="#field" classname="docs/a_b_html" time="0.250">`:                     1,
		`skipped="2"`: 1, "known warning input-zoom": 1, `"></error>`: 0, `"></failure>`: 0,
	})
	for _, element := range regexp.MustCompile(`<test\w+ [^>]*>`).FindAllString(string(text), -1) {
		if !strings.Contains(element, ` time="`) {
			t.Errorf("%s has no time", element)
		}
	}
}

func TestARunThatPassesSaysSo(t *testing.T) {
	run := runOf(pageOf("x.test", fault("input-zoom", rules.Warning, "#field")))
	run.FailOn = rules.Error
	if got := Summary(run); got != "Passed with warnings for 1 field" {
		t.Errorf("the summary is %q", got)
	}
}

func TestALinkOutlastsTheMendingOfOneField(t *testing.T) {
	idWith := func(file string, fields ...string) string {
		page := check.Page{File: file}
		for _, field := range fields {
			page.Add(check.Result{Field: check.Field{Selector: field}, Findings: []rules.Finding{fault("input-zoom", rules.Warning, field)}})
		}
		return runOf(page).Pages[0].Findings[0].ID
	}
	if both, one := idWith("x.html", "#a", "#b"), idWith("./x.html", "#b"); both != one {
		t.Errorf("%s became %s", both, one)
	}
}
