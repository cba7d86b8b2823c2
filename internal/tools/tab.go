package tools

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/iossafari/ios-safari/internal/base/address"
	"github.com/iossafari/ios-safari/internal/page"
	"github.com/iossafari/ios-safari/internal/phone"
)

func tabTool() Tool {
	return define(Tool{
		Name: "tab", Effect: Acts, opens: true,
		Description: "Open, switch to or close a tab, or go forward in its history.",
		Details:     "The result is the tab that is then on screen. A switch or close that the phone did not carry out is an error.",
	}, tabAction)
}

type tabArgs struct {
	Action string `json:"action" required:"true" enum:"new,switch,close,forward"`
	URL    string `json:"url" doc:"What a new tab loads."`
	timed
	onTab
}

type tabResult struct {
	Index int `json:"page"`
	page.Navigation
}

func tabAction(ctx context.Context, c *call, args tabArgs) (any, error) {
	switch {
	case args.Action == "new":
		return newTab(ctx, c, args.URL)
	case args.URL != "":
		return nil, fmt.Errorf("url is for the action new; %s takes page, an index from inspector_pages", args.Action)
	case args.Action == "switch" && args.Page == nil:
		return nil, errors.New("switch needs page, an index from inspector_pages")
	}
	tab, err := c.tab(ctx, onPage{onTab: args.onTab})
	if err != nil {
		return nil, err
	}
	switch args.Action {
	case "forward":
		nav, err := c.phone.Browser.Load(tab, func() (page.Navigation, error) { return tab.Navigator.Patient(c.timeout).Go(ctx, 1) })
		return resultOfTab(c.phone, tab, nav), err
	case "switch":
		err = c.phone.Browser.Switch(ctx, tab)
	case "close":
		err = c.phone.Browser.CloseTab(ctx, tab)
	}
	if err != nil {
		return nil, err
	}
	return frontTab(ctx, c.phone)
}

func newTab(ctx context.Context, c *call, typed string) (any, error) {
	url, err := address.Complete(cmp.Or(typed, "about:blank"))
	if err != nil {
		return nil, err
	}
	tab, err := c.phone.Browser.NewTab(ctx, c.visit(url))
	if err != nil {
		return nil, err
	}
	nav, err := c.phone.Browser.Navigate(ctx, tab, c.visit(url))
	if err != nil {
		return nil, fmt.Errorf("a new tab is open, but %w", err)
	}
	return resultOfTab(c.phone, tab, nav), nil
}

func frontTab(ctx context.Context, ph *phone.Phone) (any, error) {
	tab, err := ph.Tabs.Front(ctx)
	if errors.Is(err, phone.ErrNoTab) {
		return map[string]string{"note": "No tab is left."}, nil
	}
	if err != nil {
		return nil, err
	}
	here, err := tab.Whereabouts(ctx)
	return resultOfTab(ph, tab, here), err
}

func resultOfTab(ph *phone.Phone, tab *page.Tab, nav page.Navigation) tabResult {
	index, _, _ := ph.Tabs.Locate(phone.IDOf(tab))
	return tabResult{index, nav}
}
