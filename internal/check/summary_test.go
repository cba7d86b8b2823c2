package check

import (
	"slices"
	"testing"

	"github.com/iossafari/ios-safari/internal/rules"
)

func fieldWith(selector string, findings ...rules.Finding) Result {
	return Result{Field: Field{Selector: selector}, Findings: findings}
}

func TestAFindingIsMergedOnlyWithItsLike(t *testing.T) {
	zoom := func(element, message string) rules.Finding {
		return rules.Finding{Rule: "input-zoom", Level: rules.Warning, Element: element, Message: message}
	}
	covered := func(level rules.Level, message string) rules.Finding {
		return rules.Finding{Rule: "action-covered", Level: level, Element: "#save", Message: message}
	}
	var p Page
	p.Add(fieldWith("#a", zoom("#a", "14px"), covered(rules.Warning, "at 600")))
	p.Add(fieldWith("#b", zoom("#b", "14px"), covered(rules.Error, "at 500")))
	p.Add(fieldWith("#c", zoom("#c", "12px")))
	both := []string{"#a", "#b"}
	if len(p.Findings) != 3 || !slices.Equal(p.Findings[0].Fields, both) || !slices.Equal(p.Findings[1].Fields, both) ||
		p.Findings[1].Level != rules.Error {
		t.Errorf("merged to %+v", p.Findings)
	}
}

func TestVerdictAndExitStatus(t *testing.T) {
	with := func(level rules.Level) Page {
		var p Page
		p.Add(fieldWith("#a", rules.Finding{Level: level}))
		return p
	}
	missed := with(rules.Note)
	missed.Unchecked = []Omission{{}}
	for i, c := range []struct {
		pages            []Page
		verdict          Verdict
		warning, onError int // the status with each --fail-on
	}{
		{nil, NothingChecked, 0, 0},
		{[]Page{{}}, NothingChecked, 2, 2},
		{[]Page{{}, with(rules.Note)}, OK, 0, 0},
		{[]Page{with(rules.Warning)}, Problems, 1, 0},
		{[]Page{with(rules.Error), with(rules.Note)}, Problems, 1, 1},
		{[]Page{missed}, Incomplete, 2, 2},
		{[]Page{missed, with(rules.Warning)}, Problems, 1, 2},
		{[]Page{{Error: "down"}, with(rules.Error)}, Problems, 2, 2},
	} {
		run := Run{Verdict: NothingChecked}
		for _, p := range c.pages {
			run.Add(p)
		}
		if run.Verdict != c.verdict || run.ExitStatus(rules.Warning) != c.warning || run.ExitStatus(rules.Error) != c.onError {
			t.Errorf("case %d: %s, %d, %d", i, run.Verdict, run.ExitStatus(rules.Warning), run.ExitStatus(rules.Error))
		}
	}
}

func TestOneFaultInTwoFilesIsTwoCauses(t *testing.T) {
	var page Page
	for field, file := range map[string]string{"#a": "form.css", "#b": "form.css", "#c": "search.css"} {
		zoom := rules.Finding{Rule: "input-zoom", Level: rules.Warning, Element: field, Style: &rules.Line{File: file, Line: 1}}
		page.Add(Result{Field: Field{Selector: field}, Findings: []rules.Finding{zoom}})
	}
	var run Run
	run.Add(page)
	if len(run.Causes) != 2 {
		t.Errorf("the causes are %+v", run.Causes)
	}
}

func TestAFieldThatAnotherScreenOfItsPageShowsIsNotHidden(t *testing.T) {
	screen := func(url, shown string, others ...string) Page {
		p := Page{URL: url, Fields: []Result{{Field: Field{Selector: shown}}}}
		for _, selector := range others {
			p.Skipped = append(p.Skipped, Omission{selector, hidden})
		}
		return p
	}
	var run Run
	run.Add(screen("/a", "#nick", "#theme", "#chat"))
	run.Add(screen("/a", "#theme", "#nick", "#chat"))
	run.Add(screen("/b", "#name", "#nick"))
	if run.Coverage.FieldsHidden != 2 {
		t.Errorf("%d are hidden, want #chat of /a and #nick of /b", run.Coverage.FieldsHidden)
	}
}
