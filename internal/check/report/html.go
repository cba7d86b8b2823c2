package report

import (
	"bytes"
	_ "embed"
	"encoding/base64"
	"fmt"
	"html/template"
	"slices"

	"github.com/iossafari/ios-safari/internal/check"
	"github.com/iossafari/ios-safari/keyboard"
)

var (
	//go:embed report.html
	htmlSource string
	//go:embed report.css
	htmlStyle string
)

type htmlPage struct {
	check.Page
	Summary  []htmlSummary
	Sections []htmlField
}

// htmlSummary is a finding of the page, with the anchor of the one field under which it is written out.
type htmlSummary struct {
	check.Finding
	Anchor string
}

type htmlField struct {
	check.Result
	Anchor   string
	Pictures screens
	Fresh    []keyboard.Finding
	Repeated []htmlSummary
}

// render gives the run as one file that needs no other, and runs no script.
func render(run check.Run, pictures [][]screens) ([]byte, error) {
	view, err := template.New("report").Funcs(template.FuncMap{
		"verdict": verdictWords, "source": sourceWords, "tally": tally, "count": count, "some": some, "byReason": byReason,
		"style": func() template.CSS { return template.CSS(htmlStyle) }, //nolint:gosec // our own file
		"picture": func(png []byte) template.URL {
			return template.URL("data:image/png;base64," + base64.StdEncoding.EncodeToString(png)) //nolint:gosec // base64 only
		},
	}).Parse(htmlSource)
	if err != nil {
		return nil, err
	}
	var pages []htmlPage
	for i, page := range run.Pages {
		pages = append(pages, layOut(page, i, pictures[i]))
	}
	var out bytes.Buffer
	err = view.Execute(&out, map[string]any{"Run": run, "Pages": pages})
	return out.Bytes(), err
}

// layOut writes each finding out under the first field that shows it at its gravest; the others link to that.
func layOut(page check.Page, index int, pictures []screens) htmlPage {
	view := htmlPage{Page: page}
	anchor := func(field int) string { return fmt.Sprintf("page-%d-field-%d", index+1, field+1) }
	for _, merged := range page.Findings {
		first := slices.IndexFunc(page.Fields, func(r check.Result) bool {
			return slices.ContainsFunc(r.Findings, func(f keyboard.Finding) bool {
				return f.Level == merged.Level && merged.Covers(f, r.Field.Selector)
			})
		})
		view.Summary = append(view.Summary, htmlSummary{merged, anchor(first)})
	}
	for i, result := range page.Fields {
		section := htmlField{Result: result, Anchor: anchor(i), Pictures: pictures[i]}
		for _, f := range result.Findings {
			at := slices.IndexFunc(view.Summary, func(s htmlSummary) bool { return s.Covers(f, result.Field.Selector) })
			if summary := view.Summary[at]; summary.Anchor == section.Anchor {
				section.Fresh = append(section.Fresh, f)
			} else {
				section.Repeated = append(section.Repeated, summary)
			}
		}
		view.Sections = append(view.Sections, section)
	}
	return view
}
