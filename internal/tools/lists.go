package tools

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/iossafari/ios-safari/internal/base/jsontext"
	"github.com/iossafari/ios-safari/internal/phone"
	"github.com/iossafari/ios-safari/internal/phone/journal"
)

// logArgs is embedded by the tools that list a part of the journal.
type logArgs struct {
	Limit int  `json:"limit" default:"100" min:"1" max:"10000" doc:"How many of the newest entries to list."`
	Clear bool `json:"clear" doc:"Afterwards empty the log, unlisted entries included."`
	All   bool `json:"all" doc:"Of every tab, closed ones included."`
	sized
	onPage
}

func journalTab(ctx context.Context, c *call, args logArgs) (journal.TabID, error) {
	if args.All {
		return journal.EveryTab, nil
	}
	tab, err := c.tab(ctx, args.onPage)
	if err != nil {
		return journal.EveryTab, err
	}
	c.phone.Tabs.CatchUp(ctx, tab)
	return phone.IDOf(tab), nil
}

// room is how long a result's text may be, leaving some for notes on what is missing from it.
func (c *call) room() int { return cmp.Or(c.maxChars, maxResultChars) - 500 }

func (c *call) fits(value any) bool {
	data, err := jsontext.Compact(value)
	return err == nil && len(data) <= c.room()
}

// newestThatFit encodes up to limit of the last entries, as many as the result has room for beside a note.
func newestThatFit[E any](c *call, entries []E, limit int) ([]json.RawMessage, error) {
	room := c.room()
	fitting := []json.RawMessage{}
	for _, entry := range slices.Backward(entries[max(0, len(entries)-limit):]) {
		data, err := jsontext.Compact(entry)
		if err != nil {
			return nil, err
		}
		room -= len(data) + 1
		if room < 0 {
			break
		}
		fitting = append(fitting, data)
	}
	slices.Reverse(fitting)
	return fitting, nil
}

// logNote opens a list from which entries are missing for a reason other than the caller's limit.
type logNote struct {
	Level   string `json:"level"`
	Text    string `json:"text"`
	URL     string `json:"url"`
	Dropped int    `json:"dropped"`
	Cut     int    `json:"cut"`
}

// list gives the newest entries of a log, oldest first, and says what is missing.
func list[E any](c *call, entries []E, limit, dropped int) (any, error) {
	shown, err := newestThatFit(c, entries, limit)
	if err != nil {
		return nil, err
	}
	cut := min(limit, len(entries)) - len(shown)
	var reasons []string
	if dropped > 0 {
		reasons = append(reasons, fmt.Sprintf("%d older entries were dropped because the log was full.", dropped))
	}
	if cut > 0 {
		reasons = append(reasons, fmt.Sprintf("%d were cut from this result: use a filter, or raise max_chars.", cut))
	}
	if reasons != nil && len(shown) == limit && limit > 1 {
		shown = shown[1:]
	}
	if len(entries) > limit {
		c.remarks = append(c.remarks, fmt.Sprintf("These are the newest %d of %d entries: use a filter, or raise limit.",
			len(shown), len(entries)))
	}
	if reasons == nil || len(shown) == limit {
		c.remarks = append(c.remarks, reasons...)
		return shown, nil
	}
	note, err := jsontext.Compact(logNote{Level: "note", Text: strings.Join(reasons, " "), Dropped: dropped, Cut: cut})
	return slices.Insert(shown, 0, note), err
}

func containsFold(text, part string) bool {
	return strings.Contains(strings.ToLower(text), strings.ToLower(strings.TrimSpace(part)))
}
