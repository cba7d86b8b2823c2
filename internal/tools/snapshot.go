package tools

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"strings"

	"github.com/iossafari/ios-safari/internal/page"
	"github.com/iossafari/ios-safari/internal/page/diff"
	"github.com/iossafari/ios-safari/internal/page/outline"
)

func snapshotTool() Tool {
	return define(Tool{
		Name: "snapshot", Effect: Reads, Core: true,
		Description: "An outline of what is on and near the screen, with refs such as @e3 to use as selectors.",
		Details:     "It goes through open shadow roots and iframes, and is at most 8 KB unless all or max_chars is given.",
	}, tabHandler(snapshot))
}

type snapshotArgs struct {
	Query    string `json:"query" help:"Find by text or role" doc:"A role and words of the name work together: 'button Save'."`
	Selector string `json:"selector" doc:"Outline only this element."`
	All      bool   `json:"all" help:"The whole page"`
	Changes  bool   `json:"changes" help:"Since your last snapshot or action" doc:"A page that is new to you is outlined."`
	DiffID   string `json:"diff_id" help:"List that whole diff"`
	sized
	onPage
}

func snapshot(ctx context.Context, c *call, tab *page.Tab, args snapshotArgs) (any, error) {
	ofWholePage := args.Query == "" && args.Selector == ""
	if args.Changes && (!ofWholePage || args.DiffID != "") {
		return nil, errors.New("changes are those of the whole page, as it is now: leave out query, selector and diff_id")
	}
	if args.DiffID != "" {
		kept, err := c.diffs.Get(args.DiffID)
		return Result{Text: strings.Join(kept.Lines(), "\n"), Plain: true}, err
	}
	if args.All {
		c.maxChars = cmp.Or(args.MaxChars, math.MaxInt32)
	}
	budget, look := cmp.Or(c.maxChars, outline.Budget), c.phone.Looks.Next(c.request.Client)
	if args.Changes {
		switch news, err := tab.Reader.News(ctx, look); {
		case err != nil:
			return nil, err
		case news != nil:
			c.phone.Looks.Taken(look)
			return Result{Text: listNews(news, budget, &c.diffs), Plain: true}, nil
		}
		c.remarks = append(c.remarks, "Your last snapshot or action was not of this page, so this is its outline.")
	}
	options := page.SnapshotOptions{Selector: args.Selector, Query: args.Query, All: args.All}
	if ofWholePage {
		options.Look = &look
	}
	seen, err := tab.Reader.Snapshot(ctx, options)
	if err != nil {
		return nil, err
	}
	if ofWholePage {
		c.phone.Looks.Taken(look)
	}
	return Result{Text: seen.Text(budget), Plain: true}, nil
}

// listNews keeps the whole diff if it leaves some of it out, since the next call will not repeat it.
func listNews(news *page.News, budget int, diffs *diff.Store) string {
	const footerRoom = 100
	text, lines := news.Page.Header(), news.Telling().Lines()
	unlisted := len(news.Lines())
	for _, line := range lines {
		if len(text)+len(line) > budget-footerRoom {
			break
		}
		text += line + "\n"
		unlisted--
	}
	if unlisted > 0 {
		return text + fmt.Sprintf("Left out: %d more lines. diff_id %s lists them all.", unlisted, diffs.Keep(news.Diff))
	}
	return strings.TrimSuffix(text, "\n")
}
