package tools

import (
	"context"
	"errors"

	"github.com/iossafari/ios-safari/internal/page"
)

func dialogTool() Tool {
	return define(Tool{
		Name: "dialog", Effect: Adjusts, outOfTurn: true, phone: mayUsePhone,
		Description: "Set the answer to the next confirm or prompt (otherwise dismissed), and list the dialogs seen.",
		Details: "Call it before the step that opens the dialog. The answer holds for one dialog, in any frame or tab, " +
			"and across navigations.",
	}, dialog)
}

type dialogArgs struct {
	Action string  `json:"action" enum:"accept,dismiss" doc:"Without it, and without text, the answer stays as it is."`
	Text   *string `json:"text" doc:"What an accepted prompt returns; its default text unless given."`
}

func dialog(ctx context.Context, c *call, args dialogArgs) (any, error) {
	if args.Action == "dismiss" && args.Text != nil {
		return nil, errors.New("a dismissed prompt returns no text: use the action accept, or leave text out")
	}
	if args.Action != "" || args.Text != nil {
		if err := c.needPhone(ctx); err != nil {
			return nil, err
		}
		answer := page.Answer{Accept: args.Action != "dismiss", Text: args.Text}
		if err := c.phone.Tabs.Configure(ctx, func(s *page.Settings) { s.SetAnswer(answer) }); err != nil {
			return nil, err
		}
	}
	dialogs, dropped := c.keeper.Journal.Dialogs()
	seen, err := newestThatFit(c, dialogs, 20)
	return struct {
		Next    page.Answer `json:"next"`
		Total   int         `json:"total"`
		Dialogs any         `json:"dialogs"`
	}{c.keeper.Settings.Answer(), len(dialogs) + dropped, seen}, err
}
