package tools

import (
	"context"
	"errors"
	"slices"

	"github.com/iossafari/ios-safari/internal/check"
	"github.com/iossafari/ios-safari/internal/rules"
)

type layoutResult struct {
	Device string `json:"device"`
	check.Layout
}

func (a auditor) layout(ctx context.Context) (any, error) {
	if a.args.Selector != "" {
		return nil, errors.New("the layout is of the whole page: leave selector out")
	}
	layout, err := check.Checker{Phone: a.phone, Tab: a.page}.Layout(ctx, check.LayoutOptions{Pictures: 1, Scale: 2})
	if err != nil {
		return nil, err
	}
	var png []byte
	if len(layout.Pictures) > 0 {
		png, layout.Pictures = layout.Pictures[0].PNG, nil
	}
	result, err := jsonResult(layoutResult{a.keeper.Spec.Name, layout}, png)
	result.Problems = slices.ContainsFunc(layout.Findings, func(f rules.Finding) bool { return f.Level.AtLeast(rules.Warning) })
	return result, err
}
