package tools

import (
	"cmp"
	"context"
	"errors"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/iossafari/ios-safari/internal/page"
	"github.com/iossafari/ios-safari/internal/page/diff"
	"github.com/iossafari/ios-safari/internal/page/outline"
	"github.com/iossafari/ios-safari/internal/phone"
)

// loopTools are the two ends of an agent's loop: seeing the page, and checking what an action did to it.
func loopTools() []Tool {
	return []Tool{
		define(Tool{
			Name: "snapshot", Effect: Reads, Core: true,
			Description: "An outline of what is on screen and near it, one element a line, with refs such as @e3 to use as selectors.",
			Details:     "It goes through open shadow roots and iframes, and is at most 8 KB unless all or max_chars is given.",
		}, pageHandler(snapshot)),
		define(Tool{
			Name: "assert", Effect: Reads, Core: true,
			Description: "Check an action's diff by id, unlisted changes included, or the live page (exists, text, url; retried until timeout).",
		}, assert),
	}
}

type snapshotArgs struct {
	Query    string `json:"query" help:"Find by text or role anywhere" doc:"A role and words of the name work together: 'button Save'."`
	Selector string `json:"selector" doc:"Outline only this element."`
	All      bool   `json:"all" help:"The whole page, however long"`
	DiffID   string `json:"diff_id" help:"List that whole diff instead"`
	sized
	onPage
}

func snapshot(ctx context.Context, c *call, tab *page.Page, args snapshotArgs) (any, error) {
	if args.DiffID != "" {
		kept, err := c.diffs.Get(args.DiffID)
		return Result{Text: strings.Join(kept.Lines(), "\n"), Plain: true}, err
	}
	seen, err := tab.Snapshot(ctx, page.SnapshotOptions{Selector: args.Selector, Query: args.Query, All: args.All})
	if err != nil {
		return nil, err
	}
	if args.All {
		c.maxChars = cmp.Or(args.MaxChars, math.MaxInt32)
	}
	return Result{Text: seen.Text(cmp.Or(c.maxChars, outline.Budget)), Plain: true}, nil
}

type assertArgs struct {
	DiffID         string         `json:"diff_id" doc:"The id in an action's diff."`
	Changed        *bool          `json:"changed" doc:"Whether that action changed anything."`
	MustInclude    []diff.Pattern `json:"must_include" help:"Each of {kind, role, name, from, to} must match a change"`
	MustNotInclude []diff.Pattern `json:"must_not_include" doc:"No change may match any of these."`
	Exists         string         `json:"exists" help:"A selector" doc:"It must match an element that no style hides."`
	Text           string         `json:"text" doc:"Words that the page must show."`
	URL            string         `json:"url" doc:"A part of the page's address."`
	timed
	onPage
}

// assertion is the outcome of assert.
type assertion struct {
	Pass   bool           `json:"pass"`
	Checks []checkOutcome `json:"checks"`
}

type checkOutcome struct {
	Check string `json:"check"`
	Want  any    `json:"want"`
	Pass  bool   `json:"pass"`
	Saw   string `json:"saw,omitempty"`
}

func (a *assertion) add(check string, want any, failure error) {
	outcome := checkOutcome{Check: check, Want: want, Pass: failure == nil}
	if failure != nil {
		outcome.Saw, a.Pass = failure.Error(), false
	}
	a.Checks = append(a.Checks, outcome)
}

func assert(ctx context.Context, c *call, args assertArgs) (any, error) {
	outcome := &assertion{Pass: true}
	if err := c.assertDiff(outcome, args); err != nil {
		return nil, err
	}
	if err := c.assertLive(ctx, outcome, args); err != nil {
		return nil, err
	}
	if len(outcome.Checks) == 0 {
		return nil, errors.New("nothing to check: give changed, must_include or must_not_include with diff_id, or exists, text or url")
	}
	result, err := jsonResult(outcome, nil)
	result.Problems, result.IsError = !outcome.Pass, !outcome.Pass
	return result, err
}

func (c *call) assertDiff(outcome *assertion, args assertArgs) error {
	patterns := slices.Concat(args.MustInclude, args.MustNotInclude)
	if args.Changed == nil && len(patterns) == 0 && args.DiffID == "" {
		return nil
	}
	if args.DiffID == "" {
		return errors.New("changed, must_include and must_not_include need the diff_id that an action returned")
	}
	for _, pattern := range patterns {
		if err := pattern.Validate(); err != nil {
			return err
		}
	}
	kept, missing := c.diffs.Get(args.DiffID)
	switch {
	case missing != nil:
		outcome.add("diff_id", args.DiffID, missing)
		return nil
	case args.Changed == nil:
	case *args.Changed:
		outcome.add("changed", true, kept.Includes(diff.Pattern{}))
	default:
		outcome.add("changed", false, kept.Excludes(diff.Pattern{}))
	}
	for _, pattern := range args.MustInclude {
		outcome.add("must_include", pattern, kept.Includes(pattern))
	}
	for _, pattern := range args.MustNotInclude {
		outcome.add("must_not_include", pattern, kept.Excludes(pattern))
	}
	return nil
}

// assertLive retries each check until the one deadline that they share.
func (c *call) assertLive(ctx context.Context, outcome *assertion, args assertArgs) error {
	var deadline time.Time
	for _, check := range []struct {
		name, want string
		holds      page.Condition
	}{
		{"exists", args.Exists, page.Condition{Selector: args.Exists}},
		{"text", args.Text, page.Condition{Text: args.Text}},
		{"url", args.URL, page.Condition{URL: args.URL}},
	} {
		if check.want == "" {
			continue
		}
		tab, err := c.page(ctx, args.onPage)
		if err != nil {
			return err
		}
		if deadline.IsZero() {
			deadline = time.Now().Add(cmp.Or(args.Timeout.duration(), c.phone.Profile().React))
		}
		err = c.phone.WaitFor(ctx, tab, phone.Condition{Condition: check.holds}, max(0, time.Until(deadline)).Round(time.Millisecond))
		if err != nil && !errors.Is(err, phone.ErrRanOut) {
			return err
		}
		outcome.add(check.name, check.want, err)
	}
	return nil
}
