package endpoint

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"time"

	"github.com/iossafari/ios-safari/inspector"
	"github.com/iossafari/ios-safari/internal/page"
	"github.com/iossafari/ios-safari/internal/phone"
	"github.com/iossafari/ios-safari/internal/tools"
	"github.com/iossafari/ios-safari/keyboard"
)

// act answers a command of the domain Phone, which has what the inspector's protocol lacks.
func (f *frontend) act(ctx context.Context, id int64, c inspector.Command) message {
	handlers := map[string]func(context.Context, json.RawMessage) (any, error){
		"Phone.tap": with(f.tap), "Phone.drag": with(f.drag), "Phone.type": with(f.typeIn), "Phone.show": with(f.show),
		"Phone.uncover": with(f.uncover), "Phone.snapshot": with(f.snapshot), "Phone.setCookies": with(f.setCookies),
	}
	handle := handlers[c.Method]
	if handle == nil {
		return failure(id, notCommand, fmt.Errorf("there is no command %.80s", c.Method))
	}
	result, err := handle(ctx, encode(c.Params))
	switch {
	case err != nil:
		return failure(id, failed, f.phone.Journal.Secrets.Error(err))
	case result == nil:
		return success(id)
	}
	return message{ID: id, Result: encode(result)}
}

func with[P any](handle func(context.Context, P) (any, error)) func(context.Context, json.RawMessage) (any, error) {
	return func(ctx context.Context, raw json.RawMessage) (any, error) {
		var params P
		if err := json.Unmarshal(raw, &params); err != nil {
			return nil, err
		}
		return handle(ctx, params)
	}
}

// inTurn acts on the tab in the phone's turn, as the tool that comes nearest, for the live view and recordings to show.
func (f *frontend) inTurn(ctx context.Context, tool string, args map[string]any, act func(context.Context, *phone.Hands) error) error {
	do := func(ctx context.Context, turn tools.Turn) (tools.Result, error) {
		if f.tab.Hidden() {
			if err := f.phone.Browser.Switch(ctx, f.tab); err != nil {
				return tools.Result{}, err
			}
		}
		return tools.Result{}, act(ctx, turn.Hands)
	}
	return f.server.session.ByHand(ctx, tools.Action{Client: clientName, Tool: tool, Args: args, Do: do}, func(string) {})
}

func (f *frontend) show(ctx context.Context, _ struct{}) (any, error) {
	if !f.tab.Hidden() {
		return nil, nil
	}
	index, _, _ := f.phone.Tabs.Locate(phone.IDOf(f.tab))
	nothingMore := func(context.Context, *phone.Hands) error { return nil }
	return nil, f.inTurn(ctx, "tab", map[string]any{"action": "switch", "page": index}, nothingMore)
}

type tapParams struct {
	keyboard.Point
	Twice  bool
	Hover  bool // it is meant to bring out what the page shows on hover
	HoldMs int
}

func (f *frontend) tap(ctx context.Context, p tapParams) (any, error) {
	const longerThanATap, longest = 200, 60_000
	return nil, f.inTurn(ctx, "tap_css", map[string]any{"x": p.X, "y": p.Y}, func(ctx context.Context, hands *phone.Hands) (err error) {
		before, err := f.tab.Viewport(ctx)
		switch {
		case err != nil:
		case before.KeyboardUp() && p.Y >= before.Band().Height:
			err = fmt.Errorf("the keyboard is in the way: it covers %g, %g, and only %g px of the page show",
				p.X, p.Y, before.Band().Height)
		case p.Twice:
			_, err = hands.Finger.DoubleTap(ctx, f.tab, phone.At(p.Point))
		case p.HoldMs > longerThanATap:
			_, err = hands.Finger.LongPress(ctx, f.tab, phone.At(p.Point), time.Duration(min(p.HoldMs, longest))*time.Millisecond)
		default:
			err = f.tapOnce(ctx, hands, p)
		}
		if err == nil {
			f.awaitKeyboard(ctx, before.KeyboardUp())
		}
		return err
	})
}

// tapOnce taps again if iOS has taken the first tap for a hover, as a person would. That one clicked nothing.
func (f *frontend) tapOnce(ctx context.Context, hands *phone.Hands, p tapParams) error {
	tap, err := hands.Finger.TapClient(ctx, f.tab, p.Point)
	if err == nil && tap.Hovered && !p.Hover {
		_, err = hands.Finger.TapClient(ctx, f.tab, p.Point)
	}
	return err
}

// awaitKeyboard lets the keyboard come or go after a touch, so that the client's next look finds the page at rest.
// The touch has been made, so a page that has gone meanwhile is no failure.
func (f *frontend) awaitKeyboard(ctx context.Context, wasUp bool) {
	focus, err := f.tab.Keyboard.Focused(ctx)
	if wanted := wantsKeyboard(focus); err == nil && (wanted || wasUp) {
		_, _, _ = f.tab.Keyboard.Await(ctx, wanted, f.phone.Spec.Slide)
	}
}

func wantsKeyboard(focus *page.Focus) bool {
	return focus != nil && focus.TextField && focus.NoKeyboard == ""
}

func (f *frontend) drag(ctx context.Context, p struct{ From, To keyboard.Point }) (any, error) {
	const rest = 600 * time.Millisecond // a page picks a thing up only under a finger that stays
	return nil, f.inTurn(ctx, "swipe", nil, func(ctx context.Context, hands *phone.Hands) error {
		_, err := hands.Finger.CarryClient(ctx, f.tab, p.From, p.To, rest)
		return err
	})
}

// uncover presses Done if the keyboard hides a point of the page, as a person would to reach it.
func (f *frontend) uncover(ctx context.Context, at keyboard.Point) (any, error) {
	viewport, err := f.tab.Viewport(ctx)
	if err != nil || !viewport.KeyboardUp() || at.Y >= 0 && at.Y < viewport.Band().Height {
		return nil, err
	}
	return nil, f.inTurn(ctx, "keyboard_hide", nil, func(ctx context.Context, hands *phone.Hands) error {
		_, err := hands.Keys.Press(ctx, f.tab, "done", 1)
		if err != nil {
			return fmt.Errorf("the keyboard is in the way, and scrolling does not clear it: %w", err)
		}
		return nil
	})
}

type typeParams struct {
	Text    string
	Key     string // return or backspace, in place of a text
	Paste   bool   // the text is to go in at once
	Replace bool   // it takes the place of what the field holds, all of which is selected
}

// The keyboard would not leave these as they are typed: it curls quotes, joins hyphens, and ends a sentence at two spaces.
var alteredByKeys = regexp.MustCompile(`['"\n\r]|--|  `)

// mostKeys is the longest text that goes in by the keys. A person would paste a longer one.
const mostKeys = 200

// typeIn says whether it has typed. With the focus in no text field there is no keyboard to type on.
func (f *frontend) typeIn(ctx context.Context, p typeParams) (any, error) {
	if p.Key != "" && p.Key != "return" && p.Key != "backspace" {
		return nil, errors.New("key is return or backspace")
	}
	focus, err := f.tab.Keyboard.Focused(ctx)
	if err != nil || focus == nil || !focus.TextField || p.Key != "" && !wantsKeyboard(focus) {
		return map[string]bool{"typed": false}, err
	}
	tool, args := "type_text", map[string]any{"text": p.Text}
	if p.Key != "" {
		tool, args = "press", map[string]any{"key": p.Key}
	} else if p.Replace {
		args["selector"], args["clear"] = focus.Selector, true
	}
	return map[string]bool{"typed": true}, f.inTurn(ctx, tool, args, func(ctx context.Context, hands *phone.Hands) error {
		if !wantsKeyboard(focus) {
			return focus.Element.Insert(ctx, p.Text)
		}
		if err := f.raiseKeyboard(ctx, hands, focus, p.Replace); err != nil {
			return err
		}
		return f.strike(ctx, hands, focus, p)
	})
}

// raiseKeyboard taps a field that has the focus without its keyboard, as one that a page focuses by itself has on iOS.
func (f *frontend) raiseKeyboard(ctx context.Context, hands *phone.Hands, focus *page.Focus, selected bool) error {
	if focus.KeyboardUp && focus.Element.Same(f.typedIn) {
		return nil
	}
	f.typedIn = focus.Element
	viewport, _, err := f.tab.Keyboard.Await(ctx, true, f.phone.Spec.Brief())
	if err != nil || viewport.KeyboardUp() {
		return err
	}
	if _, err := hands.Keys.Focus(ctx, f.tab, page.Target{Element: focus.Element}, true, 0); err != nil || !selected {
		return err
	}
	_, err = hands.Keys.Type(ctx, f.tab, phone.Typing{Clear: true})
	return err
}

func (f *frontend) strike(ctx context.Context, hands *phone.Hands, focus *page.Focus, p typeParams) error {
	if p.Key != "" {
		_, err := hands.Keys.Press(ctx, f.tab, p.Key, 1)
		if err == nil && p.Key == "return" {
			f.awaitKeyboard(ctx, true)
		}
		return err
	}
	field, err := f.tab.Reader.Describe(ctx, page.Target{Element: focus.Element})
	if err != nil {
		return err
	}
	isAltered := p.Replace && alteredByKeys.MatchString(p.Text)
	if p.Paste || isAltered || len(p.Text) > mostKeys || field.Attributes.Traits().Kind.Refuse(p.Text) != nil {
		return focus.Element.Insert(ctx, p.Text)
	}
	_, err = hands.Keys.Type(ctx, f.tab, phone.Typing{Text: p.Text})
	return err
}
