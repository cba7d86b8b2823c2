package tools

import (
	"cmp"
	"context"
	"errors"

	"github.com/iossafari/ios-safari/internal/device"
	"github.com/iossafari/ios-safari/internal/page"
	"github.com/iossafari/ios-safari/internal/phone"
	"github.com/iossafari/ios-safari/keyboard"
)

func gestureTool() Tool {
	return define(Tool{
		Name: "gesture", Effect: Acts,
		Description: "Double-tap or pinch an element or the middle of the page, and return the page's scale and what changed.",
		Details: "A double tap zooms in or back out, but on a control it is two clicks. A page that handles the touches " +
			"itself is not zoomed. Only sim can pinch.",
	}, gestureOnPage)
}

type gestureArgs struct {
	Kind     string  `json:"kind" required:"true" enum:"double_tap,pinch"`
	Selector string  `json:"selector" doc:"An element or its @ref. Without it, the middle of what shows."`
	Scale    float64 `json:"scale" min:"0.1" max:"10" doc:"For pinch: how far the fingers spread. 2, the default, zooms in and 0.5 out."`
	onPage
}

type pageGesture struct {
	Sent     string                  `json:"sent"`
	On       string                  `json:"on"`
	Scale    float64                 `json:"scale"`
	Viewport keyboard.VisualViewport `json:"visualViewport"`
}

func gestureOnPage(ctx context.Context, c *call, args gestureArgs) (any, error) {
	if args.Kind == "pinch" {
		if err := c.keeper.Spec.Need(device.Pinching); err != nil {
			return nil, err
		}
	} else if args.Scale != 0 {
		return nil, errors.New("scale is only for a pinch")
	}
	tab, err := c.tab(ctx, args.onPage)
	if err != nil {
		return nil, err
	}
	return c.act(ctx, tab, func() (any, error) {
		var touched phone.Tap
		if target := (page.Target{Selector: args.Selector}); args.Kind == "pinch" {
			touched, err = c.hands.Finger.Pinch(ctx, tab, target, cmp.Or(args.Scale, 2))
		} else {
			touched, err = c.hands.Finger.DoubleTap(ctx, tab, target)
		}
		if err != nil {
			return nil, err
		}
		viewport, err := c.phone.Screen.AwaitViewport(ctx, tab, func(keyboard.Viewport) bool { return true })
		return pageGesture{args.Kind, touched.Selector, viewport.Visual.Scale, viewport.Visual}, err
	})
}
