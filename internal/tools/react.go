package tools

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/iossafari/ios-safari/internal/page"
	"github.com/iossafari/ios-safari/internal/page/js"
)

// usualComponents is how many of those that rendered most are listed, unless max_chars is given.
const usualComponents = 40

// askReact runs a command on the selector's element, in whichever frame that is, or else on the top frame.
func (a auditor) askReact(ctx context.Context, command js.Command, args page.Args, out any) error {
	if a.args.Selector == "" {
		return a.page.Main().Patient(a.timeout).Call(ctx, command, args, out)
	}
	_, err := a.page.CallOn(ctx, page.Target{Selector: a.args.Selector}, command, args, out)
	return err
}

type componentRenders struct {
	Name    string         `json:"name"`
	Renders int            `json:"renders"`
	Causes  map[string]int `json:"causes"`
}

func (r componentRenders) repeats() int { return r.Renders - r.Causes["mount"] }

func (a auditor) renders(ctx context.Context) (any, error) {
	var report struct {
		Commits    int                `json:"commits"`
		Components []componentRenders `json:"components"`
		Note       string             `json:"note,omitempty"`
	}
	if err := a.askReact(ctx, js.Renders, page.Args{"reset": a.args.Reset}, &report); err != nil {
		return nil, err
	}
	all := report.Components
	slices.SortFunc(all, func(a, b componentRenders) int {
		return cmp.Or(b.repeats()-a.repeats(), b.Renders-a.Renders, cmp.Compare(a.Name, b.Name))
	})
	tooMany := func() bool { return a.args.MaxChars == 0 && len(report.Components) > usualComponents }
	for len(report.Components) > 0 && (tooMany() || !a.fits(report)) {
		report.Components = all[:len(report.Components)-max(1, len(report.Components)/50)]
		report.Note = fmt.Sprintf("%d components that rendered less are left out: give a selector, or max_chars.",
			len(all)-len(report.Components))
	}
	return report, nil
}
