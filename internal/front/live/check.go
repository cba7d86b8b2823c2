package live

import (
	"context"

	"github.com/iossafari/ios-safari/internal/check"
	"github.com/iossafari/ios-safari/internal/check/report"
	"github.com/iossafari/ios-safari/internal/phone"
	"github.com/iossafari/ios-safari/internal/tools"
)

const stoppedByPerson = "you stopped it"

// checked is the end of a check: advice, or else why there is none.
type checked struct {
	Error  string         `json:"error,omitempty"`
	URL    string         `json:"url,omitempty"`
	Page   string         `json:"page,omitempty"` // as the state has it
	Advice *report.Advice `json:"advice,omitempty"`
	// Fields names those that were checked, and ShownBy those that showed each cause. A cause has gone only if the
	// fields that showed it have been checked again.
	Fields  []string            `json:"fields"`
	ShownBy map[string][]string `json:"shownBy"`
}

func (c *checked) noteFields(page check.Page) {
	c.Fields, c.ShownBy = []string{}, map[string][]string{}
	for _, field := range page.Fields {
		c.Fields = append(c.Fields, page.Identify(field.Field.Selector).Name)
	}
	for _, finding := range page.Findings {
		for _, field := range finding.Fields {
			c.ShownBy[finding.Cause] = append(c.ShownBy[finding.Cause], page.Identify(field).Name)
		}
	}
}

// check tells the viewer how it has ended, whichever way that is.
func (p *person) check(ctx context.Context, reloadFirst bool) {
	var outcome checked
	if err := p.checkScreen(ctx, reloadFirst, &outcome); ctx.Err() != nil {
		outcome = checked{Error: stoppedByPerson}
	} else if err != nil {
		outcome = checked{Error: err.Error()}
	}
	p.keeper.Journal.Secrets.Fields(&outcome, "Page", "Rule", "Fix", "ID", "Code")
	p.send(news{Check: &outcome}.encode())
}

// checkScreen is keyboard_check with all, but keeps a picture for each finding.
func (p *person) checkScreen(ctx context.Context, reloadFirst bool, outcome *checked) error {
	if reloadFirst {
		if err := p.call(ctx, "reload", args{"ignore_cache": true}); err != nil {
			return err
		}
	}
	do := func(ctx context.Context, turn tools.Turn) (tools.Result, error) {
		tab, err := turn.Phone.Browser.Ready(ctx, phone.Visit{Hands: turn.Hands})
		if err != nil {
			return tools.Result{}, err
		}
		here, err := tab.Whereabouts(ctx)
		if err != nil {
			return tools.Result{}, err
		}
		driver := check.Driver{Phone: turn.Phone, Hands: turn.Hands, Progress: p.progress}
		found, err := driver.Screen(ctx, check.Method{Pictures: true})
		if err != nil {
			return tools.Result{}, err
		}
		run := found.Run()
		advice := report.Advise(run)
		*outcome = checked{URL: here.URL, Page: pageKey(tab, here.URL), Advice: &advice}
		outcome.noteFields(run.Pages[0])
		result := tools.Result{Text: advice.Headline + ". " + advice.Coverage, Problems: advice.Verdict != check.OK}
		for _, cause := range advice.Causes {
			result.Text += "\n" + cause.Rule + ", " + cause.Name + ": " + cause.Message
		}
		return result, nil
	}
	return p.session.ByHand(ctx, tools.Action{Tool: "keyboard_check", Args: args{"all": true}, Do: do}, p.progress)
}
