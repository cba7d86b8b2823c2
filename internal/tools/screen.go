package tools

import (
	"context"
	"encoding/json"
	"fmt"
	"time"

	"github.com/iossafari/ios-safari/internal/device"
	"github.com/iossafari/ios-safari/internal/phone"
	"github.com/iossafari/ios-safari/keyboard"
)

func screenTools() []Tool {
	return []Tool{
		screenshotTool(),
		define(Tool{
			Name: "tap", Effect: Acts, Core: true,
			Description: "Tap the screen at fractions of its width and height. For a page's elements prefer tap_element.",
		}, tap),
		define(Tool{
			Name: "tap_px", Effect: Acts,
			Description: "Tap a pixel of a screenshot taken at that scale.",
		}, tapPixel),
		define(Tool{Name: "hold", Effect: Acts, Description: "Press and hold, at fractions of the screen."}, hold),
		define(Tool{Name: "swipe", Effect: Acts, Description: "Drag a finger between two points, in fractions of the screen."}, swipe),
		define(Tool{
			Name: "scroll", Effect: Acts, Core: true,
			Description: "Scroll with a drag. down shows what is further down.",
		}, scroll),
		gestureTool(),
		emulateTool(),
		define(Tool{
			Name: "settle", Effect: Reads, outOfTurn: true,
			Description: "Wait until the screen holds still, ignoring the clock.",
		}, settle),
	}
}

// changeWait is a time in seconds. Some callers send a switch instead: true is the usual time, and false is none.
type changeWait seconds

func (w *changeWait) UnmarshalJSON(data []byte) error {
	switch string(data) {
	case "true", "null":
		return nil
	case "false", "0":
		*w = 1e-9
		return nil
	}
	return json.Unmarshal(data, (*float64)(w))
}

type stillArgs struct {
	Timeout   seconds `json:"timeout" min:"0" max:"86400" doc:"The longest wait for the screen to hold still, in seconds. The default depends on the device."`
	StableFor seconds `json:"stable_for" min:"0" max:"3600" doc:"Seconds for which the screen must hold still."`
}

// settling is embedded by the tools that act on the screen without knowing what is there.
type settling struct {
	Settle bool `json:"settle" default:"true" doc:"Afterwards wait for the screen to change and then hold still."`
	stillArgs
	WaitChange changeWait `json:"wait_change" min:"0" max:"3600" doc:"The longest wait, in seconds, for the first change."`
}

// gestureResult says that the gesture was sent, and what the screen did if that was watched.
type gestureResult struct {
	Sent string `json:"sent"`
	*phone.Settling
}

// watchScreen runs an action, and then waits for the screen as the arguments ask. The outcome is nil if they ask for none.
func watchScreen(ctx context.Context, ph *phone.Phone, args settling, action func() error) (*phone.Settling, error) {
	if !args.Settle {
		return nil, action()
	}
	before, err := ph.Screen.Current(ctx)
	if err != nil {
		return nil, err
	}
	if err := action(); err != nil {
		return nil, err
	}
	outcome, err := ph.Screen.Settle(ctx, phone.Stillness{
		Since: before, Change: seconds(args.WaitChange).duration(),
		StableFor: args.StableFor.duration(), Timeout: args.Timeout.duration(),
	})
	return &outcome, err
}

// dragAcross drags between two fractions of the screen.
func dragAcross(ctx context.Context, c *call, args settling, name string, from, to screenPoint, over time.Duration) (any, error) {
	start, end := inPoints(c.phone, from), inPoints(c.phone, to)
	outcome, err := watchScreen(ctx, c.phone, args, func() error { return c.hands.Finger.Drag(ctx, start, end, over) })
	return gestureResult{name, outcome}, err
}

type screenPoint struct {
	X float64 `json:"x" required:"true" min:"0" max:"1" doc:"A fraction of the screen's width."`
	Y float64 `json:"y" required:"true" min:"0" max:"1" doc:"A fraction of the screen's height."`
}

func inPoints(ph *phone.Phone, p screenPoint) keyboard.Point {
	size := ph.Screen.Handset().Screen
	return keyboard.Point{X: p.X * size.Width, Y: p.Y * size.Height}
}

type tapArgs struct {
	screenPoint
	settling
}

func tap(ctx context.Context, c *call, args tapArgs) (any, error) {
	if c.keeper.Spec.Can(device.Scripting) {
		return tapPainted(ctx, c, args.screenPoint)
	}
	return dragAcross(ctx, c, args.settling, "tap", args.screenPoint, args.screenPoint, c.keeper.Spec.Hold)
}

type tapPixelArgs struct {
	X float64 `json:"x" required:"true" min:"0"`
	Y float64 `json:"y" required:"true" min:"0"`
	scaled
	settling
}

func tapPixel(ctx context.Context, c *call, args tapPixelArgs) (any, error) {
	handset := c.phone.Screen.Handset()
	pixels := float64(handset.PixelRatio) / float64(args.Scale)
	width, height := handset.Screen.Width*pixels, handset.Screen.Height*pixels
	if args.X >= width || args.Y >= height {
		return nil, fmt.Errorf("%g, %g is outside a screenshot at scale %d, which is %.0fx%.0f", args.X, args.Y, args.Scale, width, height)
	}
	return tap(ctx, c, tapArgs{screenPoint{args.X / width, args.Y / height}, args.settling})
}

type holdArgs struct {
	screenPoint
	Ms int `json:"ms" default:"800" min:"0" max:"60000"`
	settling
}

func hold(ctx context.Context, c *call, args holdArgs) (any, error) {
	return dragAcross(ctx, c, args.settling, "hold", args.screenPoint, args.screenPoint, time.Duration(args.Ms)*time.Millisecond)
}

type swipeArgs struct {
	X0 float64 `json:"x0" required:"true" min:"0" max:"1"`
	Y0 float64 `json:"y0" required:"true" min:"0" max:"1"`
	X1 float64 `json:"x1" required:"true" min:"0" max:"1"`
	Y1 float64 `json:"y1" required:"true" min:"0" max:"1"`
	Ms int     `json:"ms" default:"300" min:"0" max:"60000"`
	settling
}

func swipe(ctx context.Context, c *call, args swipeArgs) (any, error) {
	from, to := screenPoint{args.X0, args.Y0}, screenPoint{args.X1, args.Y1}
	return dragAcross(ctx, c, args.settling, "swipe", from, to, time.Duration(args.Ms)*time.Millisecond)
}

type scrollArgs struct {
	Direction string  `json:"direction" enum:"down,up,left,right" default:"down"`
	Amount    float64 `json:"amount" default:"0.4" min:"0.02" max:"0.9" help:"Fraction of the screen"`
	settling
}

func scroll(ctx context.Context, c *call, args scrollArgs) (any, error) {
	if c.keeper.Spec.Can(device.Scripting) {
		return scrollPainted(ctx, c, args)
	}
	// The finger goes down where the page shows even with the keyboard up, and travels as far as the screen allows.
	handset := c.phone.Screen.Handset()
	top := (handset.Page.Y + min(60, handset.Band/3)) / handset.Screen.Height
	bottom := (handset.Page.Y + handset.Band - min(16, handset.Band/3)) / handset.Screen.Height
	middle := (top + bottom) / 2
	low := max(bottom, min(args.Amount+0.02, handset.Page.Bottom()/handset.Screen.Height-0.02))
	half := args.Amount / 2
	drags := map[string][2]screenPoint{
		"down":  {{0.5, low}, {0.5, max(0, low-args.Amount)}},
		"up":    {{0.5, top}, {0.5, min(1, top+args.Amount)}},
		"right": {{0.5 + half, middle}, {0.5 - half, middle}},
		"left":  {{0.5 - half, middle}, {0.5 + half, middle}},
	}
	drag := drags[args.Direction]
	start, end := inPoints(c.phone, drag[0]), inPoints(c.phone, drag[1])
	outcome, err := watchScreen(ctx, c.phone, args.settling, func() error {
		return c.hands.Finger.Slide(ctx, start, end, 300*time.Millisecond)
	})
	return gestureResult{"scroll " + args.Direction, outcome}, err
}

func settle(ctx context.Context, c *call, args stillArgs) (any, error) {
	return c.phone.Screen.Settle(ctx, phone.Stillness{StableFor: args.StableFor.duration(), Timeout: args.Timeout.duration()})
}
