package report

import (
	"fmt"
	"strings"

	"github.com/iossafari/ios-safari/internal/check"
	"github.com/iossafari/ios-safari/internal/rules"
)

// Advice is a run in the reports' words, as data for the live view.
type Advice struct {
	Verdict  check.Verdict `json:"verdict"`
	Headline string        `json:"headline"`
	Coverage string        `json:"coverage"`
	Source   string        `json:"source"`
	Gaps     []string      `json:"gaps"`
	Causes   []causeAdvice `json:"causes"`
}

type causeAdvice struct {
	check.Cause
	Title   string `json:"title"`
	Why     string `json:"why"`
	Code    string `json:"code"`
	Picture []byte `json:"picture"` // a PNG with the finding outlined
}

// asMarkup makes one text of a patch's parts, to paste into a page.
var asMarkup = map[string]string{"html": "%s", "css": "<style>\n%s\n</style>", "js": "<script>\n%s\n</script>"}

// Advise is for a run whose pictures are still in memory.
func Advise(run check.Run) Advice {
	fields := count(run.Coverage.FieldsChecked, "field") + " checked" + ifAny(run.Coverage.FieldsSkipped, ", %d "+skipped) + "." +
		ifAny(run.Coverage.FieldsHidden, " To reach the %d hidden, open what holds them and check again.")
	advice := Advice{Coverage: fields, Source: sourceWords(run.Source), Gaps: []string{}, Causes: []causeAdvice{}}
	advice.Headline, advice.Verdict = headline(run)
	for _, page := range run.Pages {
		if page.Verdict == check.NothingChecked {
			advice.Gaps = append(advice.Gaps, whyNothing(page))
		}
		for _, gap := range gapsOf(page) {
			advice.Gaps = append(advice.Gaps, gap.What+": "+gap.Why)
		}
	}
	for _, cause := range run.Causes {
		about := rules.Named(cause.Rule)
		shown := causeAdvice{Cause: cause, Title: about.Title, Why: about.Why}
		var parts []string
		for _, part := range snippetsOf(cause.Patch) {
			parts = append(parts, fmt.Sprintf(asMarkup[part.Language], part.Text))
		}
		shown.Code = strings.Join(parts, "\n")
		page, finding := sighted(run, cause.Seen[0])
		field := witness(page, finding)
		if moment := momentOf(field, finding.Rule); moment >= 0 {
			shown.Picture = field.Pictures[moment].PNG
		}
		advice.Causes = append(advice.Causes, shown)
	}
	return advice
}
