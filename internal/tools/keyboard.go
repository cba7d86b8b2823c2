package tools

import (
	"context"
	"errors"
	"time"

	"github.com/iossafari/ios-safari/internal/check"
	"github.com/iossafari/ios-safari/internal/page"
	"github.com/iossafari/ios-safari/internal/phone"
	"github.com/iossafari/ios-safari/keyboard"
)

func keyboardTools() []Tool {
	return []Tool{
		define(Tool{
			Name: "keyboard_state", Effect: Reads, Core: true,
			Description: "Whether the keyboard is up, the viewports, the focused field, and which bars and popups it hides.",
		}, tabHandler(func(ctx context.Context, c *call, tab *page.Tab, _ onPage) (any, error) {
			return readKeyboard(ctx, c.phone, tab)
		})),
		define(Tool{
			Name: "keyboard_show", Effect: Acts, Core: true,
			Description: "Tap a field, wait for the keyboard, and return keyboard_state.",
			Details:     "The caret is left after the field's text.",
		}, tabHandler(keyboardShow)),
		define(Tool{
			Name: "keyboard_hide", Effect: Acts, Core: true,
			Description: "Put the keyboard away, and say whether the viewport recovered.",
		}, tabHandler(keyboardHide)),
		typeTextTool(),
		pressTool(),
	}
}

type keyboardState struct {
	Device          string  `json:"device"`
	Keyboard        string  `json:"keyboard"`
	KeyboardVisible bool    `json:"keyboardVisible"`
	KeyboardHeight  float64 `json:"keyboardHeight"`
	keyboard.Viewport
	Active            *page.Focus `json:"active"`
	ActiveVisible     bool        `json:"activeVisible"`
	CoveredByKeyboard bool        `json:"coveredByKeyboard"`
	check.Layers
}

func readKeyboard(ctx context.Context, ph *phone.Phone, tab *page.Tab) (keyboardState, error) {
	viewport, err := tab.Viewport(ctx)
	if err != nil {
		return keyboardState{}, err
	}
	spec := ph.Spec
	state := keyboardState{
		Device: spec.Name, Keyboard: spec.Keyboard, Viewport: viewport,
		KeyboardVisible: viewport.KeyboardUp(), KeyboardHeight: viewport.KeyboardHeight(),
	}
	state.Layers, err = check.ReadLayers(ctx, tab, viewport)
	if err != nil {
		return state, err
	}
	state.Active, err = tab.Keyboard.Focused(ctx)
	if state.Active != nil {
		box, band := state.Active.Rect, viewport.Band()
		state.ActiveVisible = box.Intersect(band).Height >= min(box.Height, band.Height)/2 && box.Height > 0
		state.CoveredByKeyboard = !state.ActiveVisible && viewport.BehindKeyboard(box)
	}
	return state, err
}

type keyboardShowArgs struct {
	onElement
	scrolling
	waiting
	onPage
}

func keyboardShow(ctx context.Context, c *call, tab *page.Tab, args keyboardShowArgs) (any, error) {
	opening, err := c.hands.Keys.Focus(ctx, tab, args.target(), args.Scroll, args.Timeout.duration())
	if err != nil {
		return nil, err
	}
	state, err := readKeyboard(ctx, c.phone, tab)
	return struct {
		keyboardState
		OpenedIn float64 `json:"opened_in_s"`
	}{state, opening.Took.Round(time.Millisecond).Seconds()}, err
}

type keyboardHideArgs struct {
	Method string   `json:"method" enum:"blur,done,return,tap_outside" default:"blur"`
	X      *float64 `json:"x" min:"0" max:"1" doc:"For tap_outside: a fraction of the screen's width. The default is a place where nothing reacts."`
	Y      *float64 `json:"y" min:"0" max:"1" doc:"For tap_outside: a fraction of the screen's height."`
	waiting
	onPage
}

func keyboardHide(ctx context.Context, c *call, tab *page.Tab, args keyboardHideArgs) (any, error) {
	how := phone.Dismissal{Method: args.Method, Limit: args.Timeout.duration()}
	if (args.X == nil) != (args.Y == nil) {
		return nil, errors.New("give both x and y, or neither")
	}
	if args.X != nil {
		how.At = new(inPoints(c.phone, screenPoint{*args.X, *args.Y}))
	}
	before, err := tab.Viewport(ctx)
	if err != nil {
		return nil, err
	}
	// With the keyboard down, the place of its Done button belongs to the page.
	if before.KeyboardUp() {
		if _, err := c.hands.Keys.Hide(ctx, tab, how); err != nil {
			return nil, err
		}
	}
	state, err := readKeyboard(ctx, c.phone, tab)
	return struct {
		keyboardState
		WasVisible bool `json:"was_visible"`
		Recovered  bool `json:"viewport_recovered"`
	}{state, before.KeyboardUp(), state.Recovered()}, err
}
