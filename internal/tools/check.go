package tools

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/iossafari/ios-safari/internal/check"
	"github.com/iossafari/ios-safari/internal/page"
)

func checkTools() []Tool {
	return []Tool{
		define(Tool{
			Name: "keyboard_check", Effect: Acts, Core: true,
			Description: "Tap a field and report what the iOS keyboard breaks, each finding with its fix, outlined on a screenshot.",
			Details: "Nothing that writes leaves the page meanwhile, and `held` lists what tried to. With no value it types only in an " +
				"empty field, to bring out suggestions and to see it grow, and takes that back. " +
				"A field that opens no keyboard is an error.",
		}, tabHandler(keyboardCheck)),
		define(Tool{
			Name: "keyboard_fields", Effect: Acts, unrepeated: true,
			Description: "List the text fields for keyboard_check, in all frames.",
			Details:     "It also lists the fields that are hidden or take no keyboard, and the iframes that cannot be read.",
		}, tabHandler(keyboardFields)),
	}
}

type opening struct {
	Open string `json:"open" help:"Selector to tap first, for a field in a dialog"`
}

type keyboardFieldsArgs struct {
	Selector string `json:"selector" doc:"Only the fields that this matches or holds."`
	opening
	sized
	onPage
}

func keyboardFields(ctx context.Context, c *call, tab *page.Tab, args keyboardFieldsArgs) (any, error) {
	checker := check.Checker{Phone: c.phone, Hands: c.hands, Tab: tab}
	if args.Open != "" {
		if err := checker.Open(ctx, args.Open); err != nil {
			return nil, err
		}
	}
	return checker.Fields(ctx, args.Selector, args.Open != "")
}

type keyboardCheckArgs struct {
	Selector string `json:"selector" doc:"The field. The default is the first visible text field."`
	Index    *int   `json:"index" min:"0" doc:"Which of the selector's matches, or of the visible text fields, from 0."`
	Value    string `json:"value" doc:"Text to type on the keys. If they cannot give it, it is set as fill does."`
	All      bool   `json:"all" doc:"Every field of the screen as it stands, or those that selector matches or holds."`
	Thorough bool   `json:"thorough" default:"true" doc:"Also judge the page's own focus, write lines, drag and, with all, press Next."`
	opening
	Settle       seconds  `json:"settle_s" min:"0" max:"60" doc:"How long the page must hold still, if longer than the device's own time."`
	Hide         bool     `json:"hide" default:"true" doc:"Dismiss the keyboard afterwards, and check that the page recovers."`
	Ignore       []string `json:"ignore" doc:"Rules to leave out."`
	Probe        bool     `json:"probe" default:"true" doc:"With no value, type one key into an empty field and take it back."`
	KeepValue    *bool    `json:"keep_value" doc:"Leave the typed value in the field. The default is true, and false with all."`
	CloseModal   *bool    `json:"close_modal" doc:"Allow a tap on the modal's close button, for background-scrolls. The default is true with open. Not with all."`
	AllowRequest []string `json:"allow_request" doc:"Globs of the requests to let out while it types, such as a search by POST."`
	Events       bool     `json:"events" doc:"Add the timeline of focus and viewport events."`
	Picture      string   `json:"picture" enum:"keyboard,both,none" default:"keyboard" doc:"both puts the screen before the tap to the left of the one with the keyboard up."`
	scaled
	sized
	onPage
}

func (args keyboardCheckArgs) method() (check.Method, error) {
	method := check.Method{
		Selector: args.Selector, Value: args.Value, KeepValue: *cmp.Or(args.KeepValue, new(!args.All)), NoProbe: !args.Probe,
		Quick: !args.Thorough, KeepKeyboard: !args.Hide, CloseModal: *cmp.Or(args.CloseModal, new(args.Open != "" && !args.All)),
		AllowRequests: args.AllowRequest, Ignore: args.Ignore, Settle: args.Settle.duration().Seconds(),
		Pictures: args.Picture != "none", NoBefore: args.Picture != "both", Scale: args.Scale,
	}
	if args.Open != "" {
		method.Openers = []string{args.Open}
	}
	switch target := (onElement{args.Selector, args.Index}).target(); {
	case !args.All:
		method.One = &check.Choice{Index: target.Index, AmongSeveral: target.AmongSeveral}
	case args.Index != nil:
		return method, errors.New("all checks every field of the screen: leave out index")
	case method.CloseModal:
		return method, errors.New("close_modal would end the check of the modal's other fields, so it does not go with all")
	}
	return method, method.Tidy()
}

func keyboardCheck(ctx context.Context, c *call, tab *page.Tab, args keyboardCheckArgs) (any, error) {
	method, err := args.method()
	if err != nil {
		return nil, err
	}
	if tab.Hidden() {
		return nil, errors.New("that tab is not on screen, so it cannot be touched: switch to it first")
	}
	outcome, err := check.Driver{Phone: c.phone, Hands: c.hands, Progress: c.progress}.Screen(ctx, method)
	if err != nil {
		return nil, err
	}
	screen := outcome.Page
	if screen.Verdict == check.NothingChecked {
		return nil, check.ErrNoField
	}
	png, err := screen.Gravest().Illustration(args.Picture == "both")
	if err != nil {
		return nil, err
	}
	result, err := jsonResult(summarizeCheck(outcome, args.Events), png)
	result.Problems = screen.Verdict != check.OK
	return result, err
}

// checkSummary is a page's check for an agent: all its findings, the readings of the field that has the gravest, and
// little of the others.
type checkSummary struct {
	Verdict  check.Verdict   `json:"verdict"`
	Findings []check.Finding `json:"findings"`
	Fields   []fieldSummary  `json:"fields"`
	check.Result
	pageParts
}

// pageParts puts a page's fields one level down, where those that a field's result has too give way to the result's.
type pageParts struct{ check.Page }

type fieldSummary struct {
	Selector string        `json:"selector"`
	Verdict  check.Verdict `json:"verdict"`
	Events   []check.Event `json:"events,omitempty"`
}

func summarizeCheck(outcome check.Outcome, withEvents bool) checkSummary {
	screen := outcome.Page
	summary := checkSummary{screen.Verdict, screen.Findings, []fieldSummary{}, screen.Gravest(), pageParts{screen}}
	summary.Source, summary.Pictures, summary.Names = outcome.Source, nil, nil
	for i, found := range summary.Findings {
		if at := slices.IndexFunc(summary.Result.Findings, found.Same); at >= 0 {
			summary.Findings[i].Rect = summary.Result.Findings[at].Rect // as the picture has it
		}
	}
	if !withEvents {
		summary.Events = nil
	}
	for _, field := range screen.Fields {
		brief := fieldSummary{Selector: field.Field.Selector, Verdict: field.Verdict}
		if withEvents && len(screen.Fields) > 1 {
			brief.Events = field.Events
		}
		summary.Fields = append(summary.Fields, brief)
	}
	return summary
}
