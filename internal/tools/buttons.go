package tools

import (
	"context"
	"time"

	"github.com/iossafari/ios-safari/internal/device"
	"github.com/iossafari/ios-safari/internal/phone"
	"github.com/iossafari/ios-safari/keyboard"
)

// The drag up from the bottom edge that was seen to leave an app on HackiOS.
const leaveAppOver = 250 * time.Millisecond

var leaveAppFrom, leaveAppTo = keyboard.Point{X: 187, Y: 800}, keyboard.Point{X: 187, Y: 325}

func buttonTools() []Tool {
	buttons := []device.Capability{device.Buttons}
	return []Tool{
		define(Tool{Name: "key", Effect: Acts, needs: buttons, Description: "Press a hardware button (ios)."}, pressKey),
		define(Tool{
			Name: "home_screen", Effect: Acts, needs: buttons, Description: "Leave the app for the home screen (ios).",
		}, homeScreen),
		define(Tool{Name: "wake", Effect: Adjusts, needs: buttons, Description: "Turn the display on if it is black (ios)."}, wake),
	}
}

type buttonResult struct {
	gestureResult
	Note string `json:"note,omitempty"`
}

// withButtons runs an action that only iOS answers, and watches the screen as the arguments ask.
func withButtons(ctx context.Context, c *call, args settling, name string, action func() error) (any, error) {
	outcome, err := watchScreen(ctx, c.phone, args, action)
	return buttonResult{gestureResult{name, outcome}, c.keeper.Spec.ButtonsNote}, err
}

type keyArgs struct {
	Name string `json:"name" required:"true" enum:"lock,home,volup,voldown"`
	Ms   int    `json:"ms" default:"800" min:"0" max:"60000"`
	settling
}

func pressKey(ctx context.Context, c *call, args keyArgs) (any, error) {
	return withButtons(ctx, c, args.settling, args.Name, func() error {
		return c.hands.Finger.Press(ctx, args.Name, time.Duration(args.Ms)*time.Millisecond)
	})
}

func homeScreen(ctx context.Context, c *call, args settling) (any, error) {
	return withButtons(ctx, c, args, "swipe up", func() error { return c.hands.Finger.Drag(ctx, leaveAppFrom, leaveAppTo, leaveAppOver) })
}

func wake(ctx context.Context, c *call, args settling) (any, error) {
	screen, err := c.phone.Screen.Screenshot(ctx)
	if err != nil {
		return nil, err
	}
	if !phone.IsBlack(screen) {
		return buttonResult{gestureResult{Sent: "nothing"}, "the display is already on"}, nil
	}
	return withButtons(ctx, c, args, "tap, home", func() error { return c.hands.Finger.Wake(ctx) })
}
