package tools

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"github.com/iossafari/ios-safari/internal/page"
	"github.com/iossafari/ios-safari/internal/page/diff"
	"github.com/iossafari/ios-safari/internal/phone"
)

// loopTools are the two ends of an agent's loop: seeing the page, and checking what an action did to it.
func loopTools() []Tool {
	return []Tool{
		snapshotTool(),
		define(Tool{
			Name: "assert", Effect: Reads, Core: true,
			Description: "Check an action's diff by id, unlisted changes included, or the live page (exists, text, url; " +
				"retried until timeout).",
		}, assert),
	}
}

type assertArgs struct {
	DiffID         string         `json:"diff_id" doc:"The id in an action's diff, or last."`
	Changed        *bool          `json:"changed" doc:"Whether that action changed anything."`
	MustInclude    []diff.Pattern `json:"must_include" help:"Each of {kind, role, name, from, to} must match a change"`
	MustNotInclude []diff.Pattern `json:"must_not_include" doc:"No change may match any of these."`
	Exists         string         `json:"exists" help:"A selector" doc:"It must match an element that no style hides."`
	Text           string         `json:"text" doc:"Words that the page must show."`
	URL            string         `json:"url" doc:"A part of the page's address."`
	waiting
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
	if err := outcome.checkDiff(&c.diffs, args); err != nil {
		return nil, err
	}
	if err := outcome.checkLive(ctx, c, args); err != nil {
		return nil, err
	}
	if len(outcome.Checks) == 0 {
		return nil, errors.New("nothing to check: give changed, must_include or must_not_include with diff_id, or exists, text or url")
	}
	result, err := jsonResult(outcome, nil)
	result.Problems, result.IsError = !outcome.Pass, !outcome.Pass
	return result, err
}

func (a *assertion) checkDiff(diffs *diff.Store, args assertArgs) error {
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
	kept, missing := diffs.Get(args.DiffID)
	switch {
	case missing != nil:
		a.add("diff_id", args.DiffID, missing)
		return nil
	case args.Changed == nil:
	case *args.Changed:
		a.add("changed", true, kept.Includes(diff.Pattern{}))
	default:
		a.add("changed", false, kept.Excludes(diff.Pattern{}))
	}
	for _, pattern := range args.MustInclude {
		a.add("must_include", pattern, kept.Includes(pattern))
	}
	for _, pattern := range args.MustNotInclude {
		a.add("must_not_include", pattern, kept.Excludes(pattern))
	}
	return nil
}

// checkLive looks once at each check, so that none goes unseen, and then retries those that failed in the time that
// they share.
func (a *assertion) checkLive(ctx context.Context, c *call, args assertArgs) error {
	type liveCheck struct {
		name, want string
		holds      page.Condition
		failure    error
	}
	checks := slices.DeleteFunc([]*liveCheck{
		{name: "exists", want: args.Exists, holds: page.Condition{Selector: args.Exists}},
		{name: "text", want: args.Text, holds: page.Condition{Text: args.Text}},
		{name: "url", want: args.URL, holds: page.Condition{URL: args.URL}},
	}, func(check *liveCheck) bool { return check.want == "" })
	if len(checks) == 0 {
		return nil
	}
	tab, err := c.tab(ctx, args.onPage)
	if err != nil {
		return err
	}
	end := time.Now().Add(cmp.Or(args.Timeout.duration(), c.keeper.Spec.React))
	for _, check := range checks {
		check.failure = c.phone.WaitFor(ctx, tab, phone.Condition{Condition: check.holds}, 0)
	}
	for _, check := range checks {
		if left := time.Until(end).Round(time.Millisecond); errors.Is(check.failure, phone.ErrRanOut) && left > 0 && ctx.Err() == nil {
			check.failure = c.phone.WaitFor(ctx, tab, phone.Condition{Condition: check.holds}, left)
		}
		if check.failure != nil && !errors.Is(check.failure, phone.ErrRanOut) {
			return check.failure
		}
		a.add(check.name, check.want, check.failure)
	}
	return nil
}
