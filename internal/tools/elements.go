package tools

import (
	"context"
	"encoding/json"

	"github.com/iossafari/ios-safari/internal/page"
	"github.com/iossafari/ios-safari/keyboard"
)

func elementTools() []Tool {
	return []Tool{
		define(Tool{
			Name: "tap_element", Effect: Acts, Core: true,
			Description: "Really touch an element, confirm that the touch reached it, and return what changed.",
			Details: "A menu, picker or file chooser that the touch opens is among the changes, and so is a download. " +
				"An option of an open menu is chosen by script. A touch on anything else first closes the menu.",
		}, tabHandler(tapElement)),
		define(Tool{
			Name: "tap_css", Effect: Acts,
			Description: "Like tap_element, at client CSS pixels as getBoundingClientRect gives them.",
		}, tabHandler(tapCSS)),
		define(Tool{
			Name: "fill", Effect: Acts, Core: true,
			Description: "Set a field, select or checkbox at once, without the keyboard, and return what changed.",
			Details: "It uses the native setter and then sends input and change, so React's controlled inputs follow. " +
				"A select takes an option's value or label; a checkbox or radio takes true or false. " +
				"It fails, and says what the control holds, if the value is refused or clamped. A mask may rewrite it.",
		}, tabHandler(fill)),
		uploadTool(),
		downloadsTool(),
		define(Tool{
			Name: "scroll_into_view", Effect: Adjusts,
			Description: "Scroll an element into the visible part of the page.",
		}, tabHandler(scrollIntoView)),
		define(Tool{
			Name: "dom", Effect: Reads,
			Description: "The elements that a selector matches, with boxes and attributes, HTML or text.",
		}, tabHandler(dom)),
	}
}

type scrolling struct {
	Scroll bool `json:"scroll" default:"true" doc:"Scroll to the element first if it cannot be touched where it is."`
}

type tapElementArgs struct {
	onElement
	scrolling
	onPage
}

func tapElement(ctx context.Context, c *call, tab *page.Tab, args tapElementArgs) (any, error) {
	return c.act(ctx, tab, func() (any, error) {
		if choice, err := tab.Aimer.Choose(ctx, args.target()); choice != nil || err != nil {
			return choice, err
		}
		return c.hands.Finger.TapElement(ctx, tab, args.target(), args.Scroll)
	})
}

type tapCSSArgs struct {
	X float64 `json:"x" required:"true"`
	Y float64 `json:"y" required:"true"`
	onPage
}

func tapCSS(ctx context.Context, c *call, tab *page.Tab, args tapCSSArgs) (any, error) {
	return c.act(ctx, tab, func() (any, error) { return c.hands.Finger.TapClient(ctx, tab, keyboard.Point{X: args.X, Y: args.Y}) })
}

// fieldValue is text. A number or a boolean, which agents send for such fields, stands for its spelling.
type fieldValue string

func (v *fieldValue) UnmarshalJSON(data []byte) error {
	if data[0] != '"' && data[0] != '{' && data[0] != '[' {
		*v = fieldValue(data)
		return nil
	}
	return json.Unmarshal(data, (*string)(v))
}

type fillArgs struct {
	onElement
	Value  fieldValue `json:"value" required:"true"`
	Change bool       `json:"change" default:"true" doc:"Send a change event after the input event."`
	onPage
}

func fill(ctx context.Context, c *call, tab *page.Tab, args fillArgs) (any, error) {
	return c.act(ctx, tab, func() (any, error) { return tab.Forms.Fill(ctx, args.target(), string(args.Value), args.Change) })
}

type scrollIntoViewArgs struct {
	onElement
	Block string `json:"block" enum:"start,center,end,nearest" default:"center"`
	onPage
}

func scrollIntoView(ctx context.Context, _ *call, tab *page.Tab, args scrollIntoViewArgs) (any, error) {
	return tab.Aimer.ScrollIntoView(ctx, args.target(), args.Block)
}

type domArgs struct {
	Selector string `json:"selector" default:"body"`
	What     string `json:"what" enum:"info,html,text" default:"info"`
	Limit    int    `json:"limit" default:"20" min:"1" max:"10000"`
	sized
	onPage
}

func dom(ctx context.Context, _ *call, tab *page.Tab, args domArgs) (any, error) {
	return tab.Reader.Query(ctx, args.Selector, args.What, args.Limit)
}
