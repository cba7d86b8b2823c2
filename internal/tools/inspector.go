package tools

import (
	"cmp"
	"context"
	"encoding/json"

	"github.com/iossafari/ios-safari/inspector"
	"github.com/iossafari/ios-safari/internal/page"
)

func inspectorTools() []Tool {
	return []Tool{
		define(Tool{
			Name: "js", Effect: Acts, Core: true,
			Description: "Evaluate JavaScript in the page and return its value as JSON. A throw is an error with its stack.",
			Details: "What JSON lacks comes as text: \"undefined\", \"NaN\", \"12n\", \"[Circular]\", and an element as its tag. " +
				"Top-level await is not available: return a promise and set await_promise.",
		}, tabHandler(runScript)),
		define(Tool{
			Name: "inspector_pages", Effect: Reads, outOfTurn: true,
			Description: "List Safari's tabs.",
		}, inspectorPages),
		define(Tool{
			Name: "inspector_raw", Effect: Acts,
			Description: "Send one command of WebKit's inspector protocol to the page.",
		}, tabHandler(inspectorRaw)),
		define(Tool{
			Name: "inspector_close", Effect: Adjusts, outOfTurn: true, phone: managesPhone,
			Description: "Detach from every tab. The next call attaches again.",
		}, inspectorClose),
	}
}

type jsArgs struct {
	Expression   string `json:"expression" required:"true"`
	AwaitPromise bool   `json:"await_promise" default:"true" doc:"If the value is a promise, return what it resolves to."`
	timed
	sized
	onPage
}

func runScript(ctx context.Context, c *call, tab *page.Tab, args jsArgs) (any, error) {
	value, err := tab.Main().Patient(c.timeout).Run(ctx, args.Expression, args.AwaitPromise, cmp.Or(args.MaxChars, maxResultChars))
	return Result{Text: value}, err
}

type inspectorPagesArgs struct {
	All  bool    `json:"all" help:"Also list what is not a web page"`
	Wait seconds `json:"wait" min:"0" max:"86400" doc:"Seconds to wait for a first tab."`
}

type listedPage struct {
	Index int    `json:"index"`
	Peer  uint32 `json:"peer"`
	Page  uint32 `json:"page"`
	Type  string `json:"type"`
	URL   string `json:"url"`
	Title string `json:"title"`
}

func inspectorPages(ctx context.Context, c *call, args inspectorPagesArgs) (any, error) {
	listed, err := c.phone.Tabs.List(ctx, 1, args.Wait.duration())
	pages := []listedPage{}
	for index, p := range listed {
		if args.All || p.Type == inspector.WebPage {
			pages = append(pages, listedPage{index, p.Peer, p.ID, p.Type, p.URL, p.Title})
		}
	}
	return pages, err
}

type inspectorRawArgs struct {
	Method string           `json:"method" required:"true" help:"Such as Page.getResourceTree"`
	Params inspector.Params `json:"params"`
	timed
	sized
	onPage
}

func inspectorRaw(ctx context.Context, c *call, tab *page.Tab, args inspectorRawArgs) (any, error) {
	var result json.RawMessage
	err := tab.Command(ctx, args.Method, args.Params, &result, c.timeout)
	return result, err
}

func inspectorClose(_ context.Context, c *call, _ struct{}) (any, error) {
	if ph := c.keeper.Current(); ph != nil {
		ph.Tabs.Disconnect()
	}
	return map[string]bool{"closed": true}, nil
}
