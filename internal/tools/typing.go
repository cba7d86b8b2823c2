package tools

import (
	"context"

	"github.com/iossafari/ios-safari/internal/phone"
)

func typeTextTool() Tool {
	return define(Tool{
		Name: "type_text", Effect: Acts, Core: true,
		Description: "Type in the focused field by tapping the keyboard's keys, confirm each, and return what changed. Call keyboard_show first.",
		Details: "It types US English on whichever keyboard the field gets, with shift and the other planes. A wrong key is deleted " +
			"and tried again. Text with a character that no key gives, or with more than 2,000, is refused before any touch. " +
			"A line break is the return key. The text of a password, card or one-time-code field is never repeated in the result or an error.",
	}, typeText)
}

type keyDelay struct {
	Delay seconds `json:"delay_s" min:"0" max:"60" doc:"Seconds to pause after each touch on a key."`
}

type typeTextArgs struct {
	Text   fieldValue `json:"text" required:"true"`
	Submit bool       `json:"submit" doc:"Press the return key afterwards."`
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
		result.Settling, err = c.watch(ctx, args.settling, func() (err error) {
			result.Typed, err = c.hands.Keys.Type(ctx, tab, phone.Typing{Text: string(args.Text), Submit: args.Submit, Delay: args.Delay.duration()})
			return err
		})
		return result, err
	})
}
