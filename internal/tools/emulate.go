package tools

import (
	"context"
	"errors"

	"github.com/iossafari/ios-safari/internal/device"
	"github.com/iossafari/ios-safari/keyboard"
)

func emulateTool() Tool {
	return define(Tool{
		Name: "emulate", Effect: Adjusts,
		Description: "Turn the phone, with its page still open.",
		Details:     "It stays so until it is turned again or stopped. Only sim can turn.",
	}, emulate)
}

type emulateArgs struct {
	Orientation string `json:"orientation" enum:"portrait,landscape"`
}

type emulation struct {
	Orientation string `json:"orientation"`
	keyboard.Viewport
}

func emulate(ctx context.Context, c *call, args emulateArgs) (any, error) {
	if args.Orientation == "" {
		return nil, errors.New("give an orientation")
	}
	if err := c.keeper.Spec.Need(device.Turning); err != nil {
		return nil, err
	}
	tab, err := c.tab(ctx, onPage{})
	if err != nil {
		return nil, err
	}
	viewport, err := c.hands.Finger.Turn(ctx, tab, args.Orientation == device.Landscape)
	return emulation{args.Orientation, viewport}, err
}
