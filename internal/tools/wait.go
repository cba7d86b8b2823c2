package tools

import (
	"cmp"
	"context"
	"errors"
	"time"

	"github.com/iossafari/ios-safari/internal/base/deadline"
	"github.com/iossafari/ios-safari/internal/page"
	"github.com/iossafari/ios-safari/internal/phone"
)

func waitTool() Tool {
	return define(Tool{
		Name: "wait", Effect: Reads, Core: true, outOfTurn: true, phone: mayUsePhone,
		Description: "Wait for a selector, text, part of the url or an idle network, or else for seconds. Running out is an error.",
		Details:     "All that are given must hold at once. It looks in every frame, and goes on across navigations and into a new tab.",
	}, wait)
}

type waitArgs struct {
	Seconds  *seconds `json:"seconds" min:"0" max:"86400" doc:"Alone, a pause. With a condition, the same as timeout."`
	Selector string   `json:"selector" doc:"An element that no style hides."`
	Text     string   `json:"text" doc:"Legible in the page, or in the selector's matches. Case and spacing do not count."`
	URL      string   `json:"url" doc:"A part of the address, in which * stands for anything."`
	Idle     bool     `json:"idle" doc:"No request in flight for half a second, WebSockets and event streams aside."`
	Gone     bool     `json:"gone" help:"Wait for selector or text to go"`
	waiting
	onTab
}

func wait(ctx context.Context, c *call, args waitArgs) (any, error) {
	start := time.Now()
	var err error
	switch conditional := args.Idle || args.Selector+args.Text+args.URL != ""; {
	case args.Gone && args.Selector+args.Text == "":
		err = errors.New("gone needs a selector or a text")
	case conditional:
		err = awaitCondition(ctx, c, args)
	case args.Seconds != nil:
		err = deadline.Pause(ctx, args.Seconds.duration())
	default:
		err = errors.New("say what to wait for: seconds, selector, text, url or idle")
	}
	return map[string]float64{"waited_s": time.Since(start).Round(time.Millisecond).Seconds()}, err
}

func awaitCondition(ctx context.Context, c *call, args waitArgs) error {
	tab, err := c.tab(ctx, onPage{onTab: args.onTab})
	if err != nil {
		return err
	}
	if args.Idle && tab.Adopted() {
		c.remarks = append(c.remarks,
			"The page is older than the inspector's attachment, so requests that it began before that are unknown.")
	}
	if args.Page == nil {
		tab = nil
	}
	limit := args.Timeout.duration()
	if args.Seconds != nil {
		limit = cmp.Or(limit, args.Seconds.duration())
	}
	wanted := page.Condition{Selector: args.Selector, Text: args.Text, URL: args.URL, Gone: args.Gone}
	err = c.phone.WaitFor(ctx, tab, phone.Condition{Condition: wanted, Idle: args.Idle}, cmp.Or(limit, c.keeper.Spec.Load))
	if err == nil && args.Gone && isEmpty(ctx, c.phone, tab) {
		return errors.New("the tab has no page, so nothing was seen to go: call open_url")
	}
	return err
}

// isEmpty reports whether a tab, or with none the one on screen, is as a new phone has it.
func isEmpty(ctx context.Context, ph *phone.Phone, tab *page.Tab) bool {
	blank := ph.WaitFor(ctx, tab, phone.Condition{Condition: page.Condition{URL: "about:blank"}}, 0) == nil
	return blank && ph.WaitFor(ctx, tab, phone.Condition{Condition: page.Condition{Selector: "body *", Gone: true}}, 0) == nil
}
