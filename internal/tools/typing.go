package tools

import (
	"context"
	"errors"

	"github.com/iossafari/ios-safari/internal/page"
	"github.com/iossafari/ios-safari/internal/phone"
)

func typeTextTool() Tool {
	return define(Tool{
		Name: "type_text", Effect: Acts, Core: true,
		Description: "Type by tapping keys, in selector's field or else the focused one, and return what changed.",
		Details: "It types US English on whichever keyboard the field gets, with shift and the other planes. A wrong key is deleted " +
			"and tried again. A character that has no key, such as è or an emoji, is inserted at the caret with no key event. " +
			"Text that a number pad cannot give, or of more than 2,000 characters, is refused before any touch. " +
			"A line break is the return key. " +
			"The text of a password, card or one-time-code field is never repeated in the result or an error.",
	}, typeText)
}

type keyDelay struct {
	Delay seconds `json:"delay_s" min:"0" max:"60" doc:"Seconds to pause after each touch on a key."`
}

type typeTextArgs struct {
	Text     fieldValue `json:"text" required:"true"`
	Selector string     `json:"selector" doc:"A field to tap first. The text then goes at its end; without this, at the caret."`
	Clear    bool       `json:"clear" doc:"First select all that the field holds, and delete it."`
	Submit   bool       `json:"submit" doc:"Press the return key afterwards."`
	keyDelay
	settling
}

func typeText(ctx context.Context, c *call, args typeTextArgs) (any, error) {
	tab, err := c.tab(ctx, onPage{})
	if err != nil {
		return nil, err
	}
	// The page's own word is better than the screen's, which is waited for only when asked.
	args.Settle = args.Settle && args.StableFor > 0
	return c.act(ctx, tab, func() (any, error) {
		var result struct {
			phone.Typed
			*phone.Settling
		}
		result.Settling, err = watchScreen(ctx, c.phone, args.settling, func() (err error) {
			if args.Selector != "" {
				if _, err := c.hands.Keys.Focus(ctx, tab, page.Target{Selector: args.Selector}, true, 0); err != nil {
					return err
				}
			}
			job := phone.Typing{Clear: args.Clear, Text: string(args.Text), Submit: args.Submit, Delay: args.Delay.duration()}
			result.Typed, err = c.hands.Keys.Type(ctx, tab, job)
			return err
		})
		return result, err
	})
}

func pressTool() Tool {
	return define(Tool{
		Name: "press", Effect: Acts,
		Description: "Tap a key of the open keyboard, or a button of the bar above it, and return what changed.",
		Details:     "next and previous move to another field, and fail if there is none. done puts the keyboard away.",
	}, tabHandler(press))
}

type pressArgs struct {
	Key   string `json:"key" required:"true" enum:"backspace,return,next,previous,done"`
	Times int    `json:"times" default:"1" min:"1" max:"2000"`
	onPage
}

func press(ctx context.Context, c *call, tab *page.Tab, args pressArgs) (any, error) {
	if args.Key == "done" && args.Times > 1 {
		return nil, errors.New("done can be pressed only once, since it goes away with the keyboard")
	}
	return c.act(ctx, tab, func() (any, error) { return c.hands.Keys.Press(ctx, tab, args.Key, args.Times) })
}
