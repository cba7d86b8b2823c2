package tools

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"github.com/iossafari/ios-safari/internal/page"
	"github.com/iossafari/ios-safari/internal/phone"
	"github.com/iossafari/ios-safari/internal/phone/journal"
)

func keyboardEventsTool() Tool {
	return define(Tool{
		Name: "keyboard_events", Effect: Adjusts, unrepeated: true,
		Description: "Record focus, key, input, composition and viewport events, each with the viewport's values.",
		Details: "It records in every frame and across navigations, and keeps the last 2,000 events. start forgets earlier ones. " +
			"The keys and values of a password, card or one-time-code field are left out.",
	}, tabHandler(keyboardEvents))
}

type keyboardEventsArgs struct {
	Action string `json:"action" required:"true" enum:"start,read,stop"`
	Since  int    `json:"since" min:"0" help:"Skip this many: pass an earlier total"`
	Clear  bool   `json:"clear" doc:"Forget the events after reading them."`
	sized
	onPage
}

type keyboardEventsResult struct {
	Recording bool              `json:"recording"`
	Total     int               `json:"total"`
	Events    []json.RawMessage `json:"events"`
	Note      string            `json:"note,omitempty"`
}

func keyboardEvents(ctx context.Context, c *call, tab *page.Tab, args keyboardEventsArgs) (any, error) {
	if args.Action != "read" {
		if err := c.phone.Tabs.Configure(ctx, func(s *page.Settings) { s.RecordKeyboard(args.Action == "start") }); err != nil {
			return nil, err
		}
	}
	// Once the page has answered, it has the setting, and its events so far have arrived.
	if _, err := tab.Whereabouts(ctx); err != nil && !errors.Is(err, page.ErrNavigated) {
		return nil, err
	}
	result := keyboardEventsResult{Recording: c.keeper.Settings.RecordsKeyboard(), Events: []json.RawMessage{}}
	if args.Action == "start" {
		c.keeper.Journal.KeyEvents(journal.EveryTab, true)
		return result, nil
	}
	events, dropped := c.keeper.Journal.KeyEvents(phone.IDOf(tab), false)
	result.Total = dropped + len(events)
	first := min(max(args.Since, dropped), result.Total)
	if args.Since < dropped {
		result.Note = fmt.Sprintf("The first %d events were dropped because the log was full. ", dropped)
	}
	// The oldest come first here, so that since can page through them all.
	wanted := events[first-dropped:]
	slices.Reverse(wanted)
	var err error
	result.Events, err = newestThatFit(c, wanted, len(wanted))
	slices.Reverse(result.Events)
	switch {
	case len(result.Events) < len(wanted):
		result.Note += fmt.Sprintf("Cut, and nothing was cleared: read on with since %d.", first+len(result.Events))
	case args.Clear:
		c.keeper.Journal.KeyEvents(phone.IDOf(tab), true)
	}
	if result.Total == 0 && !result.Recording && args.Action == "read" {
		result.Note = "Nothing is being recorded: call this tool with the action start."
	}
	return result, err
}
