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
		"snippets": snippetsOf, "places": placesOf, "wayToHidden": wayToHidden,
		"movedTo": movedTo, "whyNothing": whyNothing, "howToReveal": func() string { return howToReveal },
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
	HasKnown bool          // the run has a baseline that accepts something
	Levels   []rules.Level // of the causes
	Rules    []rules.Rule  // of the causes
}

type htmlCause struct {
	check.Cause
	About  rules.Rule
	Open   bool
	Others int         // elements beside the one that it is named for
	Places []htmlPlace // what is new comes first
}

// htmlPlace is one page's finding, under its cause. The card shows one place at a time.
type htmlPlace struct {
	check.Finding
	Page                     int
	Title                    string
	Where                    string
	IsNew                    bool // a baseline has other findings of the run, and lacks this one or a part of it
	Before, Picture, Patched *figure
	Timeline                 string
}

type htmlPage struct {
	check.Page
	Index    int
	AllKnown bool // the baseline has all of its problems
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
	view.HasKnown = slices.ContainsFunc(run.Pages, func(p check.Page) bool {
		return slices.ContainsFunc(p.Findings, func(f check.Finding) bool { return f.Known || len(f.New) > 0 })
	})
	for i, cause := range run.Causes {
		shown := layOutCause(run, cause, view.HasKnown)
		shown.Open = i < openCauses && !cause.Known
		view.Causes = append(view.Causes, shown)
		if !slices.ContainsFunc(view.Rules, func(r rules.Rule) bool { return r.ID == cause.Rule }) {
			view.Rules = append(view.Rules, shown.About)
		}
	}
	for i, page := range run.Pages {
		shown := htmlPage{Page: page, Index: i, Gaps: gapsOf(page)}
		fails := func(f check.Finding) bool { return f.Fails(rules.Warning) }
		shown.AllKnown = page.Verdict == check.Problems && !slices.ContainsFunc(page.Findings, fails)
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
	rank := func(p htmlPage) int {
		if p.AllKnown {
			return slices.Index(worstFirst, check.OK)
		}
		return slices.Index(worstFirst, p.Verdict)
	}
	slices.SortStableFunc(view.Pages, func(a, b htmlPage) int {
		return cmp.Or(rank(a)-rank(b), len(b.Findings)-len(a.Findings))
	})
	return view
}

func layOutCause(run check.Run, cause check.Cause, hasKnown bool) htmlCause {
	view := htmlCause{Cause: cause, About: rules.Named(cause.Rule), Others: len(elementNames(run, cause)) - 1}
	var known []htmlPlace
	for _, seen := range cause.Seen {
		page, f := sighted(run, seen)
		place := layOutPlace(page, f)
		place.Page = seen.Page
		place.IsNew = hasKnown && f.Fails(rules.Warning)
		if len(view.Places)+len(known) > 0 {
			place.Before = nil // the other pages have room for one picture
		}
		if f.Known {
			known = append(known, place)
		} else {
			view.Places = append(view.Places, place)
		}
	}
	view.Places = append(view.Places, known...)
	return view
}

func layOutPlace(page check.Page, f check.Finding) htmlPlace {
	field := witness(page, f)
	place := htmlPlace{Finding: f, Title: page.Name(), Timeline: timeline(field.Events)}
	place.Where = cmp.Or(whereSeen(page, f), "Seen on "+f.Name)
	if len(f.New) > 0 {
		place.Identity = page.Identify(f.New[0])
	}
	moment := momentOf(field, f.Rule)
	if moment >= 0 {
		place.Picture = figureOf(field.Pictures[moment])
	}
	switch {
	case f.Mended != nil:
		place.Patched = figureOf(*f.Mended)
		place.Patched.Caption = "With the patch"
	case moment > 0 && len(f.Fields) > 0:
		place.Before = figureOf(field.Pictures[0])
	}
	return place
}

// witness is the first field that showed a finding at its gravest, among those that a baseline lacks.
func witness(page check.Page, merged check.Finding) check.Result {
	if len(merged.Fields) == 0 && page.Layout != nil {
		return page.Layout.AsResult()
	}
	at := slices.IndexFunc(page.Fields, func(r check.Result) bool {
		return slices.ContainsFunc(r.Findings, func(f rules.Finding) bool {
			isNew := len(merged.New) == 0 || slices.Contains(merged.New, f.Element)
			return isNew && f.Level == merged.Level && merged.Covers(f, r.Field.Selector)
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

// figuresByWorth has the pictures of each cause, then those of its other pages, then those of every field.
func (view htmlRun) figuresByWorth() []*figure {
	var first, beside, others, fields []*figure
	for _, cause := range view.Causes {
		lead := cause.Places[0]
		first = append(first, lead.Picture)
		beside = append(beside, lead.Patched, lead.Before)
		for _, place := range cause.Places[1:] {
			others = append(others, place.Picture, place.Patched)
		}
	}
	for _, page := range view.Pages {
		for _, left := range page.Gaps {
			others = append(others, left.Picture)
		}
		for _, field := range page.Sections {
			fields = append(fields, field.Figures...)
		}
	}
	return slices.DeleteFunc(slices.Concat(first, beside, others, fields), func(f *figure) bool { return f == nil })
}
