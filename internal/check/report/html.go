package report

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	_ "embed"
	"encoding/base64"
	"fmt"
	"html/template"
	"slices"
	"strings"
	"sync"

	"github.com/iossafari/ios-safari/internal/base/printable"
	"github.com/iossafari/ios-safari/internal/check"
	"github.com/iossafari/ios-safari/internal/rules"
)

var (
	//go:embed page/report.html
	htmlSource string
	//go:embed page/report.css
	htmlStyle string
	//go:embed page/report.js
	htmlScript string
)

const (
	maxHTMLBytes = 4_500_000 // pictures fill what the text leaves of this
	openCauses   = 3         // the rest start closed, and serve as an index
	maxEvents    = 30
)

var htmlTemplate = sync.OnceValue(func() *template.Template {
	hash := sha256.Sum256([]byte(htmlScript))
	return template.Must(template.New("report").Funcs(template.FuncMap{
		"verdict": verdictWords, "source": sourceWords, "stamp": stamp, "tally": tally, "coverage": coverage, "outcome": outcome,
		"count": count, "some": some, "byReason": byReason, "markCode": markCode, "failureWords": failureWords,
		"wayToHidden": wayToHidden, "movedTo": movedTo, "whyNothing": whyNothing, "howToReveal": func() string { return howToReveal },
		"style":      func() template.CSS { return template.CSS(htmlStyle) }, //nolint:gosec // our own file
		"script":     func() template.JS { return template.JS(htmlScript) },  //nolint:gosec // our own file
		"scriptHash": func() string { return base64.StdEncoding.EncodeToString(hash[:]) },
	}).Parse(htmlSource))
})

type htmlRun struct {
	Run      check.Run
	Headline string
	Tone     check.Verdict
	Causes   []htmlCause
	Pages    []htmlPage // the worst first
	Gaps     int
	Levels   []rules.Level // of the causes
	Rules    []rules.Rule  // of the causes
}

type htmlCause struct {
	check.Cause
	About    rules.Rule
	Open     bool
	Others   int    // elements beside the one that it is named for
	Shown    string // the page and the field in the figures
	Figures  []*figure
	Timeline string
	Places   []htmlPlace
}

// htmlPlace is one page's finding, under its cause.
type htmlPlace struct {
	check.Finding
	Page    int
	Title   string
	Where   string
	Picture *figure
}

type htmlPage struct {
	check.Page
	Index    int
	Gaps     []gap
	Sections []htmlField
}

type htmlField struct {
	check.Result
	check.Identity
	Figures []*figure
}

// render gives the run as HTML that loads nothing from the network.
func render(run check.Run, pictures *album) ([]byte, error) {
	view := layOut(run)
	var out bytes.Buffer
	if err := htmlTemplate().Execute(&out, view); err != nil {
		return nil, err
	}
	if err := pictures.embed(view.figuresByWorth(), maxHTMLBytes-out.Len()); err != nil {
		return nil, err
	}
	out.Reset()
	err := htmlTemplate().Execute(&out, view)
	return printable.Document(out.Bytes()), err
}

func layOut(run check.Run) htmlRun {
	view := htmlRun{Run: run, Headline: Summary(run), Gaps: len(run.NotReached)}
	_, view.Tone = headline(run)
	for i, cause := range run.Causes {
		shown := layOutCause(run, cause)
		shown.Open = i < openCauses && !cause.Known
		view.Causes = append(view.Causes, shown)
		if !slices.ContainsFunc(view.Rules, func(r rules.Rule) bool { return r.ID == cause.Rule }) {
			view.Rules = append(view.Rules, shown.About)
		}
	}
	for i, page := range run.Pages {
		shown := htmlPage{Page: page, Index: i, Gaps: gapsOf(page)}
		for _, field := range page.Fields {
			section := htmlField{Result: field, Identity: page.Identify(field.Field.Selector)}
			for _, picture := range field.Pictures {
				section.Figures = append(section.Figures, figureOf(picture))
			}
			shown.Sections = append(shown.Sections, section)
		}
		for _, f := range page.Findings {
			view.Levels = append(view.Levels, f.Level)
		}
		view.Pages, view.Gaps = append(view.Pages, shown), view.Gaps+len(shown.Gaps)
	}
	slices.SortFunc(view.Levels, rules.Level.Compare)
	view.Levels = slices.Compact(view.Levels)
	worstFirst := []check.Verdict{check.Problems, check.Incomplete, check.NothingChecked, check.OK}
	slices.SortStableFunc(view.Pages, func(a, b htmlPage) int {
		return cmp.Or(slices.Index(worstFirst, a.Verdict)-slices.Index(worstFirst, b.Verdict), len(b.Findings)-len(a.Findings))
	})
	return view
}

func layOutCause(run check.Run, cause check.Cause) htmlCause {
	view := htmlCause{Cause: cause, About: rules.Named(cause.Rule), Others: len(elementNames(run, cause)) - 1}
	for i, seen := range cause.Seen {
		page, f := sighted(run, seen)
		field := witness(page, f)
		place := htmlPlace{Finding: f, Page: seen.Page, Title: page.Name(), Where: cmp.Or(whereSeen(page, f), "Seen on "+f.Name)}
		moment := momentOf(field, f.Rule)
		if moment >= 0 {
			place.Picture = figureOf(field.Pictures[moment])
		}
		view.Places = append(view.Places, place)
		if i > 0 {
			continue
		}
		view.Shown, view.Timeline = page.Name(), timeline(field.Events)
		if moment > 0 && len(f.Fields) > 0 {
			view.Figures = append(view.Figures, figureOf(field.Pictures[0]))
		}
		if moment >= 0 {
			view.Figures = append(view.Figures, figureOf(field.Pictures[moment]))
		}
	}
	return view
}

// witness is the first field that showed a finding at its gravest.
func witness(page check.Page, merged check.Finding) check.Result {
	if len(merged.Fields) == 0 && page.Layout != nil {
		return page.Layout.AsResult()
	}
	at := slices.IndexFunc(page.Fields, func(r check.Result) bool {
		return slices.ContainsFunc(r.Findings, func(f rules.Finding) bool {
			return f.Level == merged.Level && merged.Covers(f, r.Field.Selector)
		})
	})
	return page.Fields[max(at, 0)]
}

// momentOf is the index of the picture that shows a rule's finding, or else of the one with the keyboard, or else -1.
func momentOf(field check.Result, rule string) int {
	if at := slices.IndexFunc(field.Pictures, func(p check.Picture) bool { return slices.Contains(p.Rules, rule) }); at >= 0 {
		return at
	}
	return field.KeyboardPicture()
}

func timeline(events []check.Event) string {
	if len(events) == 0 {
		return ""
	}
	var text strings.Builder
	text.WriteString("   ms  event            height offsetTop scrollY")
	for _, e := range events[:min(len(events), maxEvents)] {
		fmt.Fprintf(&text, "\n%5.0f  %-16s %6.0f %9.0f %7.0f", e.MS, e.Type, e.Height, e.OffsetTop, e.ScrollY)
	}
	return text.String() + ifAny(max(len(events)-maxEvents, 0), "\nand %d more in report.json")
}

// figuresByWorth has the moment of each cause, then what went before it, then the pictures of every field.
func (view htmlRun) figuresByWorth() []*figure {
	var moments, before, fields []*figure
	for _, cause := range view.Causes {
		if last := len(cause.Figures) - 1; last >= 0 {
			moments, before = append(moments, cause.Figures[last]), append(before, cause.Figures[:last]...)
		}
	}
	for _, page := range view.Pages {
		for _, field := range page.Sections {
			fields = append(fields, field.Figures...)
		}
	}
	return slices.Concat(moments, before, fields)
}
