package tools

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"slices"

	"github.com/iossafari/ios-safari/internal/compat"
	"github.com/iossafari/ios-safari/internal/compat/usage"
	"github.com/iossafari/ios-safari/internal/page"
	"github.com/iossafari/ios-safari/internal/page/axe"
	"github.com/iossafari/ios-safari/internal/page/js"
	"github.com/iossafari/ios-safari/internal/rules"
)

func auditTool() Tool {
	return define(Tool{
		Name: "audit", Effect: Reads, writes: true,
		Description: "a11y: accessibility by axe-core. vitals: load timings. react: the component tree with props and state. " +
			"renders: how often each React component rendered, and why. " +
			"compat: JavaScript and CSS that an older Safari lacks. layout: controls behind Safari's bar or the notch, " +
			"and what is too wide.",
		Details: "The first a11y audit fetches axe-core with npm. From a shell, violations give exit status 1. " +
			"vitals names what this WebKit cannot measure. react and renders need no flag or extension.",
	}, tabHandler(audit))
}

type auditArgs struct {
	Kind     string   `json:"kind" enum:"a11y,vitals,react,renders,compat,layout" default:"a11y"`
	Selector string   `json:"selector" doc:"For a11y, only its matches. For react and renders, the component around it."`
	Tags     []string `json:"tags" doc:"For a11y, only the rules with one of these axe-core tags, such as wcag2a."`
	AxePath  string   `json:"axe_path" doc:"An axe.min.js, or its package's folder, to use in place of npm's. Also IOS_SAFARI_AXE."`
	Version  string   `json:"version" doc:"For compat, the Safari: 16.5, 17, 18 or 26. The default is that of --safari, or else 16.5."`
	Reset    bool     `json:"reset" doc:"For renders: count from nothing after this call."`
	timed
	sized
	onPage
}

// An auditor makes one audit of a page.
type auditor struct {
	*call
	page *page.Tab
	args auditArgs
}

func audit(ctx context.Context, c *call, tab *page.Tab, args auditArgs) (any, error) {
	a := auditor{c, tab, args}
	switch {
	case args.Version != "" && args.Kind != "compat":
		return nil, errors.New("version is for the kind compat")
	case args.Reset && args.Kind != "renders":
		return nil, errors.New("reset is for the kind renders")
	case args.Kind == "a11y":
		return a.accessibility(ctx)
	case len(args.Tags) > 0:
		return nil, errors.New("tags is for the kind a11y")
	case args.Kind == "compat":
		return a.compat(ctx)
	case args.Kind == "layout":
		return a.layout(ctx)
	case args.Kind == "vitals" && args.Selector != "":
		return nil, errors.New("vitals are of the whole page: leave selector out")
	case args.Kind == "vitals":
		return a.vitals(ctx)
	case args.Kind == "renders":
		return a.renders(ctx)
	}
	var tree json.RawMessage
	err := a.askReact(ctx, js.ReactTree, page.Args{"maxChars": c.room()}, &tree)
	return tree, err
}

func (a auditor) vitals(ctx context.Context) (any, error) {
	var vitals map[string]any
	if err := a.page.Main().Patient(a.timeout).Call(ctx, js.Vitals, nil, &vitals); err != nil {
		return nil, err
	}
	vitals["device"], vitals["note"] = a.keeper.Spec.Name, "These are this device's times, not those of an iPhone on a mobile network."
	return vitals, nil
}

type accessibilityResult struct {
	page.Accessibility
	Note string `json:"note,omitempty"`
}

func (a auditor) accessibility(ctx context.Context) (any, error) {
	source, err := a.axeSource(ctx, cmp.Or(a.args.AxePath, os.Getenv("IOS_SAFARI_AXE")))
	if err != nil {
		return nil, err
	}
	verdict, err := a.page.Reader.Accessibility(ctx, source, a.args.Selector, a.args.Tags, cmp.Or(a.timeout, 2*a.keeper.Spec.Load))
	if err != nil {
		return nil, err
	}
	report := accessibilityResult{Accessibility: verdict}
	for most := 8; most >= 0 && !a.fits(report); most-- {
		for _, breaches := range [][]page.Breach{report.Violations, report.Incomplete} {
			for i := range breaches {
				breaches[i].Nodes = breaches[i].Nodes[:min(most, len(breaches[i].Nodes))]
			}
		}
	}
	if cut := func(b page.Breach) bool { return b.Count > len(b.Nodes) }; slices.ContainsFunc(report.Violations, cut) {
		report.Note = "Only the first elements of each rule are listed; count has them all. Narrow it with selector or tags."
	}
	result, err := jsonResult(report, nil)
	result.Problems = len(report.Violations) > 0
	return result, err
}

func (a auditor) axeSource(ctx context.Context, path string) (string, error) {
	if path == "" {
		return axe.Pinned(ctx, a.cacheDir, a.request.Dir, a.progress)
	}
	source, err := axe.Read(a.path(path))
	if err != nil {
		return "", fmt.Errorf("axe_path: %w", err)
	}
	return source, nil
}

type compatResult struct {
	page.Compatibility
	Note string `json:"note,omitempty"`
}

func (a auditor) compat(ctx context.Context) (any, error) {
	if a.args.Selector != "" {
		return nil, errors.New("compat is of the whole page: leave selector out")
	}
	safari, err := compat.Choose(cmp.Or(a.args.Version, a.safari, compat.Oldest.String()))
	if err != nil {
		return nil, err
	}
	verdict, err := a.page.Reader.Compatibility(ctx, safari)
	if err != nil {
		return nil, err
	}
	report := compatResult{Compatibility: verdict}
	for len(report.Findings) > 1 && !a.fits(report) {
		report.Findings = report.Findings[:len(report.Findings)*9/10]
		report.Note = fmt.Sprintf("Only the %d gravest of %d findings are listed. Raise max_chars for the rest.",
			len(report.Findings), len(verdict.Findings))
	}
	result, err := jsonResult(report, nil)
	result.Problems = slices.ContainsFunc(verdict.Findings, func(f usage.Finding) bool { return f.Level.AtLeast(rules.Warning) })
	return result, err
}
