package tools

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/iossafari/ios-safari/internal/compat"
	"github.com/iossafari/ios-safari/internal/compat/usage"
	"github.com/iossafari/ios-safari/internal/page"
	"github.com/iossafari/ios-safari/internal/rules"
)

type compatResult struct {
	page.Compatibility
	Note string `json:"note,omitempty"`
}

func (c *call) auditCompat(ctx context.Context, tab *page.Tab, args auditArgs) (any, error) {
	if args.Selector != "" {
		return nil, errors.New("compat is of the whole page: leave selector out")
	}
	safari, err := compat.Choose(cmp.Or(args.Version, c.safari, compat.Oldest.String()))
	if err != nil {
		return nil, err
	}
	verdict, err := tab.Compatibility(ctx, safari)
	if err != nil {
		return nil, err
	}
	report := compatResult{Compatibility: verdict}
	for len(report.Findings) > 1 && !c.fits(report) {
		report.Findings = report.Findings[:len(report.Findings)*9/10]
		report.Note = fmt.Sprintf("Only the %d gravest of %d findings are listed. Raise max_chars for the rest.",
			len(report.Findings), len(verdict.Findings))
	}
	result, err := jsonResult(report, nil)
	result.Problems = slices.ContainsFunc(verdict.Findings, func(f usage.Finding) bool { return f.Level.AtLeast(rules.Warning) })
	return result, err
}
