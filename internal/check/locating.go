package check

import (
	"context"
	"slices"
	"sync"

	"github.com/iossafari/ios-safari/internal/check/source"
	"github.com/iossafari/ios-safari/internal/page"
	"github.com/iossafari/ios-safari/internal/page/js"
	"github.com/iossafari/ios-safari/internal/rules"
)

// places has where the findings of a field or a layout were written, by rule and element.
type places map[[2]string]struct{ source, style *rules.Line }

// locate adds the places of those findings that it lacks, while their elements are in the page. A finding is whole
// without its place, so nothing that goes wrong here is an error.
func (c Checker) locate(ctx context.Context, known places, timeline rules.Timeline) {
	findings := slices.DeleteFunc(timeline.Findings(), func(f rules.Finding) bool {
		_, has := known[[2]string{f.Rule, f.Element}]
		return has
	})
	if len(findings) == 0 {
		return
	}
	var elements []page.Args
	for _, f := range findings {
		elements = append(elements, page.Args{"id": f.ElementID, "properties": rules.Named(f.Rule).Properties})
	}
	var origins []*source.Origin
	if c.Tab.Main().Call(ctx, js.FindOrigins, page.Args{"elements": elements}, &origins) != nil || len(origins) != len(findings) {
		return
	}
	standIns := sync.OnceValue(func() []string {
		texts, _ := c.Tab.Reader.EvaluatedScripts(ctx, source.IsStandIn)
		return texts
	})
	finder := source.Finder{Fetch: c.Tab.Main().Fetcher(ctx), StandIns: standIns}
	for i, f := range findings {
		place := known[[2]string{f.Rule, f.Element}]
		if origins[i] != nil {
			place.source = finder.Element(*origins[i])
			place.style = finder.Rule(*origins[i], place.source)
		} else if timeline.Document.PlainLoopback {
			place.source = finder.Script(f.ThrownAt)
		}
		known[[2]string{f.Rule, f.Element}] = place
	}
}

// mark gives findings their places.
func (known places) mark(findings []rules.Finding) []rules.Finding {
	for i, f := range findings {
		place := known[[2]string{f.Rule, f.Element}]
		findings[i].Source, findings[i].Style = place.source, place.style
	}
	return findings
}

// RenameFiles changes the file of each place in the page's findings.
func (p *Page) RenameFiles(rename func(string) string) {
	renamed := map[*rules.Line]bool{nil: true}
	visit := func(f rules.Finding) {
		for _, line := range []*rules.Line{f.Source, f.Style} {
			if !renamed[line] {
				line.File, renamed[line] = rename(line.File), true
			}
		}
	}
	for _, f := range p.Findings {
		visit(f.Finding)
	}
	for _, result := range p.Results() {
		for _, f := range result.Findings {
			visit(f)
		}
	}
}
