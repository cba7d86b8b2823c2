package live

import (
	"context"
	"errors"
	"time"

	"github.com/iossafari/ios-safari/internal/base/secret"
	"github.com/iossafari/ios-safari/internal/page"
	"github.com/iossafari/ios-safari/internal/record"
	"github.com/iossafari/ios-safari/internal/tools"
)

// A question is a page's confirm or prompt. The page cannot wait for the person, so it is dismissed, and they may leave
// an answer for the next time that it is asked.
type question struct {
	ID         string `json:"id"`
	Type       string `json:"type"`
	Message    string `json:"message"`
	Suggestion string `json:"suggestion"`
	URL        string `json:"url"`
}

func questionID(asked page.Question) string { return asked.Asked.Format(time.RFC3339Nano) }

func (v *viewer) showQuestion(asked page.Question) *question {
	mask := v.session.Witness().Mask
	return &question{questionID(asked), asked.Type, mask(asked.Message), mask(asked.Suggestion), mask(asked.URL)}
}

// questions gives the last that was dismissed while the viewer watched, and the one for which an answer waits.
func (v *viewer) questions() (dismissed, answered *question) {
	if asked := v.keeper.Settings.Dismissed(); asked.Asked.After(v.joined) {
		dismissed = v.showQuestion(asked)
	}
	if only := v.keeper.Settings.Answer().Only; only != nil {
		answered = v.showQuestion(*only)
	}
	return dismissed, answered
}

// accept leaves an answer for the question that the person was shown, and for no other.
func (p *person) accept(ctx context.Context, in input) error {
	asked := p.keeper.Settings.Dismissed()
	if questionID(asked) != in.ID {
		return errors.New("the page has asked something else since, so nothing was accepted")
	}
	answer, told := page.Answer{Accept: true, Only: &asked}, args{"action": "accept"}
	return p.byHand(ctx, "dialog", told, func(ctx context.Context, turn tools.Turn) error {
		if asked.Type == "prompt" {
			// As all that a person types, it is a variable among the steps.
			answer.Text = &in.Text
			name := p.session.Witness().Variable("answer", "answer "+in.ID)
			if secret.Distinctive(in.Text) {
				turn.Phone.Journal.Private.Edit(in.ID, secret.Known{Value: in.Text, StandIn: "${" + name + "}"}, true)
			}
			turn.Told.Step = &record.Step{Tool: "dialog", Args: args{"text": record.Variable(name)}}
		}
		return turn.Phone.Tabs.Configure(ctx, func(s *page.Settings) { s.SetAnswer(answer) })
	})
}

// withdraw takes back an answer that waits, unless an agent has set its own since.
func (p *person) withdraw(ctx context.Context) error {
	if p.keeper.Settings.Answer().Only == nil {
		return nil
	}
	if p.keeper.Current() == nil {
		p.keeper.Settings.SetAnswer(page.Answer{}) // the tool would start a phone to tell it
		return nil
	}
	return p.call(ctx, "dialog", args{"action": "dismiss"})
}
