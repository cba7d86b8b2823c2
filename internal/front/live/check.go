package live

import (
	"cmp"
	"context"
	"errors"

	"github.com/iossafari/ios-safari/internal/check"
	"github.com/iossafari/ios-safari/internal/check/report"
	"github.com/iossafari/ios-safari/internal/phone"
	"github.com/iossafari/ios-safari/internal/tools"
)

// checked is the end of a check, with or without advice.
type checked struct {
	URL    string         `json:"url,omitempty"`
	Advice *report.Advice `json:"advice,omitempty"`
}

// check is keyboard_check with all, but keeps a picture for each finding.
func (p *person) check(ctx context.Context, reloadFirst bool) error {
	var outcome checked
	defer func() { p.send(news{Check: &outcome}.encode()) }()
	if reloadFirst {
		if err := p.call(ctx, "reload", args{"ignore_cache": true}); err != nil {
			return err
		}
	}
	return p.session.ByHand(ctx, tools.Deed{Tool: "keyboard_check", Args: args{"all": true}, Do: func(ctx context.Context, turn tools.Turn) (tools.Result, error) {
		tab, err := turn.Phone.Browser.Ready(ctx, phone.Visit{Hands: turn.Hands})
		if err != nil {
			return tools.Result{}, err
		}
		here, err := tab.Whereabouts(ctx)
		if err != nil {
			return tools.Result{}, err
		}
		job := check.Job{Name: "the screen", Method: check.Method{Probe: true, Pictures: true}}
		found := check.Driver{Phone: turn.Phone, Hands: turn.Hands, Progress: p.progress}.Page(ctx, job)
		if found.Page.Error != "" {
			return tools.Result{}, cmp.Or(context.Cause(ctx), errors.New(found.Page.Error))
		}
		run := check.Run{Source: found.Source, Verdict: check.NothingChecked}
		run.Add(found.Page)
		advice := report.Advise(run)
		outcome = checked{here.URL, &advice}
		result := tools.Result{Text: advice.Headline + ". " + advice.Coverage, Problems: advice.Verdict != check.OK}
		for _, cause := range advice.Causes {
			result.Text += "\n" + cause.Rule + ", " + cause.Name + ": " + cause.Message
		}
		return result, nil
	}}, p.progress)
}
