package tools

import (
	"cmp"
	"context"
	"errors"
	"strings"

	"github.com/iossafari/ios-safari/internal/check"
	"github.com/iossafari/ios-safari/internal/page"
)

func checkTools() []Tool {
	return []Tool{
		define(Tool{
			Name: "keyboard_check", Effect: Acts, Core: true,
			Description: "Tap a field and report what the iOS keyboard breaks, each finding with its fix, outlined on a screenshot.",
			Details: "It never submits the form. With no value it types one key into an empty field, to bring out suggestions, " +
				"and takes it back. A field that opens no keyboard is an error.",
		}, tabHandler(keyboardCheck)),
		define(Tool{
			Name: "keyboard_fields", Effect: Acts,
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
	Thorough *bool  `json:"thorough" doc:"Also judge the page's own focus, write lines, drag and, with all, press Next. The default is true with all."`
	opening
	Settle     seconds  `json:"settle_s" min:"0" max:"60" doc:"How long the page must hold still, if longer than the device's own time."`
	Hide       bool     `json:"hide" default:"true" doc:"Dismiss the keyboard afterwards, and check that the page recovers."`
	Ignore     []string `json:"ignore" doc:"Rules to leave out."`
	Probe      bool     `json:"probe" default:"true" doc:"With no value, type one key into an empty field and take it back."`
	KeepValue  bool     `json:"keep_value" default:"true" doc:"Leave the typed value in the field."`
	CloseModal *bool    `json:"close_modal" doc:"Allow a tap on the modal's close button, for background-scrolls. The default is true with open."`
	Events     bool     `json:"events" doc:"Add the timeline of focus and viewport events."`
	Picture    string   `json:"picture" enum:"keyboard,both,none" default:"keyboard" doc:"both puts the screen before the tap to the left of the one with the keyboard up."`
	scaled
	sized
	onPage
}

func keyboardCheck(ctx context.Context, c *call, tab *page.Tab, args keyboardCheckArgs) (any, error) {
	ignore, err := check.RuleIDs(args.Ignore)
	if err != nil {
		return nil, err
	}
	if args.All {
		return args.checkAll(ctx, c, tab, ignore)
	}
	checker := check.Checker{Phone: c.phone, Hands: c.hands, Tab: tab, Quiet: args.Settle.duration()}
	thorough, picture := orDefault(args.Thorough, false), args.Picture != "none"
	options := check.Options{
		Value: args.Value, Probe: args.Probe, TakeBack: !args.KeepValue, Hide: args.Hide, MayClose: orDefault(args.CloseModal, args.Open != ""),
		Thorough: thorough, Ignore: ignore, PictureUp: picture, PictureBefore: args.Picture == "both", PictureFindings: picture && thorough,
	}
	if options.Target, err = args.field(ctx, checker); err != nil {
		return nil, err
	}
	if options.Focused, err = checker.OwnFocus(ctx, thorough, options.PictureFindings); err != nil {
		return nil, err
	}
	found, shots, err := checker.GuardedField(ctx, options)
	if err != nil {
		return nil, err
	}
	if !args.Events {
		found.Events = nil
	}
	png, err := shots.Picture(found.Findings, args.Scale)
	if err != nil {
		return nil, err
	}
	result, err := jsonResult(found, png)
	result.Problems = found.Verdict == check.Problems
	return result, err
}

func orDefault(given *bool, otherwise bool) bool {
	if given == nil {
		return otherwise
	}
	return *given
}

// screenCheck is the check of a screen, with little said of the fields that are fine.
type screenCheck struct {
	check.Source
	check.Page
	Fields []fieldResult `json:"fields"`
}

type fieldResult struct {
	Selector string        `json:"selector"`
	Verdict  check.Verdict `json:"verdict"`
	TextLeft bool          `json:"text_left,omitempty"`
}

func (args keyboardCheckArgs) checkAll(ctx context.Context, c *call, tab *page.Tab, ignore []string) (any, error) {
	if args.Index != nil || tab.Hidden() {
		return nil, errors.New("all checks every field of the tab on screen: leave out index, and switch to the tab first")
	}
	job := check.Job{Name: "the screen", Method: check.Method{
		Selector: strings.TrimSpace(args.Selector), Value: args.Value, Probe: args.Probe, Quick: !orDefault(args.Thorough, true),
		Ignore: ignore, Quiet: args.Settle.duration(), Pictures: args.Picture != "none", Scale: args.Scale,
	}}
	if args.Open != "" {
		job.Openers = []string{args.Open}
	}
	outcome := check.Driver{Phone: c.phone, Hands: c.hands, Progress: c.progress}.Page(ctx, job)
	screen := screenCheck{Source: outcome.Source, Page: outcome.Page, Fields: []fieldResult{}}
	switch screen.Conclude(); {
	case screen.Error != "":
		return nil, cmp.Or(context.Cause(ctx), errors.New(screen.Error))
	case screen.Verdict == check.NothingChecked:
		return nil, check.ErrNoField
	}
	for _, field := range screen.Page.Fields {
		screen.Fields = append(screen.Fields, fieldResult{field.Field.Selector, field.Verdict, field.TextLeft})
	}
	result, err := jsonResult(screen, screen.GravestPicture())
	result.Problems = screen.Verdict != check.OK
	return result, err
}

// field taps the opener, if there is one, and names the field to check.
func (args keyboardCheckArgs) field(ctx context.Context, checker check.Checker) (page.Target, error) {
	if args.Open != "" {
		if err := checker.Open(ctx, args.Open); err != nil {
			return page.Target{}, err
		}
	}
	target := onElement{args.Selector, args.Index}.target()
	if args.Selector != "" {
		return target, nil
	}
	return checker.Nth(ctx, target.Index, args.Open != "")
}
