package tools

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/iossafari/ios-safari/internal/device"
	"github.com/iossafari/ios-safari/internal/page"
	"github.com/iossafari/ios-safari/internal/phone"
	"github.com/iossafari/ios-safari/keyboard"
)

// How long a finger rests, unless it is told. iOS takes half a second for a long press, and to lift what can be dragged.
// That time has not been confirmed.
const longPress, restBeforeDrag = 800 * time.Millisecond, 600 * time.Millisecond

var directions = map[string]keyboard.Point{"left": {X: -1}, "right": {X: 1}, "up": {Y: -1}, "down": {Y: 1}}

func gestureTool() Tool {
	return define(Tool{
		Name: "gesture", Effect: Acts, needs: []device.Capability{device.Screen},
		Description: "A real gesture on an element or the middle of the page. Returns the page's scale and what changed.",
		Details: "A drag rests, moves slowly and rests again, and takes a slider by its thumb. A swipe moves fast and at once. " +
			"A double tap zooms in or back out, but on a control it is two clicks. A page that handles the touches " +
			"itself is not zoomed. Only sim can pinch.",
	}, gestureOnPage)
}

type gestureArgs struct {
	Kind      string  `json:"kind" required:"true" enum:"long_press,double_tap,drag,swipe,pinch"`
	Selector  string  `json:"selector" doc:"An element or its @ref. Without it, the middle of what shows."`
	To        string  `json:"to" help:"Selector at which a drag ends"`
	Direction string  `json:"direction" enum:"left,right,up,down" help:"Or where the finger goes"`
	Distance  float64 `json:"distance" min:"1" max:"10000" help:"CSS px" doc:"With direction. The default is 60% of the screen, and the finger stops at its edge."`
	Ms        int     `json:"ms" min:"1" max:"8000" doc:"How long the finger rests: 800 in a long press, and 600 before a drag, unless given."`
	Scale     float64 `json:"scale" min:"0.1" max:"10" doc:"For pinch: how far the fingers spread. 2, the default, zooms in and 0.5 out."`
	onPage
}

func (a gestureArgs) validate() error {
	moves := a.Kind == "drag" || a.Kind == "swipe"
	switch {
	case a.Scale != 0 && a.Kind != "pinch":
		return errors.New("scale is only for a pinch")
	case a.Ms != 0 && a.Kind != "long_press" && a.Kind != "drag":
		return errors.New("ms is only for a long press or a drag")
	case !moves && (a.To != "" || a.Direction != "" || a.Distance != 0):
		return errors.New("to, direction and distance are only for a drag or a swipe")
	case moves && (a.To == "") == (a.Direction == ""):
		return fmt.Errorf("a %s needs either to or direction", a.Kind)
	case a.To != "" && a.Distance != 0:
		return errors.New("distance goes with direction, and not with to")
	}
	return nil
}

type pageGesture struct {
	Sent     string                  `json:"sent"`
	On       string                  `json:"on"`
	From     *keyboard.Point         `json:"from,omitempty"`
	To       *keyboard.Point         `json:"to,omitempty"`
	Scale    float64                 `json:"scale"`
	Viewport keyboard.VisualViewport `json:"visualViewport"`
}

func gestureOnPage(ctx context.Context, c *call, args gestureArgs) (any, error) {
	if err := args.validate(); err != nil {
		return nil, err
	}
	if args.Kind == "pinch" {
		if err := c.keeper.Spec.Need(device.Pinching); err != nil {
			return nil, err
		}
	}
	tab, err := c.tab(ctx, args.onPage)
	if err != nil {
		return nil, err
	}
	return c.act(ctx, tab, func() (any, error) {
		result, err := args.make(ctx, c.hands.Finger, tab)
		if err != nil {
			return nil, err
		}
		viewport, err := tab.Main().AwaitRest(ctx, c.keeper.Spec.React, false)
		result.Scale, result.Viewport = viewport.Visual.Scale, viewport.Visual
		if errors.Is(err, page.ErrNavigated) {
			err = nil // the diff tells of it
		}
		return result, err
	})
}

func (a gestureArgs) make(ctx context.Context, finger phone.Finger, tab *page.Tab) (result pageGesture, err error) {
	target, rest := page.Target{Selector: a.Selector}, time.Duration(a.Ms)*time.Millisecond
	var touched phone.Tap
	switch a.Kind {
	case "long_press":
		touched, err = finger.LongPress(ctx, tab, phone.On(target), cmp.Or(rest, longPress))
	case "double_tap":
		touched, err = finger.DoubleTap(ctx, tab, phone.On(target))
	case "pinch":
		touched, err = finger.Pinch(ctx, tab, target, cmp.Or(a.Scale, 2))
	default:
		move := phone.Move{To: page.Target{Selector: a.To}, Way: directions[a.Direction], Distance: a.Distance}
		if a.Kind == "drag" {
			move.Rest = cmp.Or(rest, restBeforeDrag)
		}
		result.From, result.To = &touched.Client, new(keyboard.Point)
		touched, *result.To, err = finger.Move(ctx, tab, target, move)
	}
	result.Sent, result.On = a.Kind, touched.Selector
	return result, err
}
