package tools

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/iossafari/ios-safari/internal/base/address"
	"github.com/iossafari/ios-safari/internal/device"
	"github.com/iossafari/ios-safari/internal/page"
	"github.com/iossafari/ios-safari/internal/phone"
	"github.com/iossafari/ios-safari/internal/phone/journal"
	"github.com/iossafari/ios-safari/keyboard"
)

func navigationTools() []Tool {
	return []Tool{
		define(Tool{
			Name: "safari_ready", Effect: Acts, opens: true,
			Description: "Make sure that Safari has a tab that answers, and load url in it.",
		}, safariReady),
		define(Tool{
			Name: "open_url", Effect: Acts, opens: true, Core: true,
			Description: "Open an address, starting Safari if needed, and wait for the load. localhost is this machine.",
			Details: "As navigate, but it waits up to 3 s more while the page fetches scripts, frames or data, and says if it is still " +
				"loading. If the tab on screen is stuck it goes on in a new one.",
		}, openURL),
		define(Tool{
			Name: "navigate", Effect: Acts, opens: true,
			Description: "Load an address in a tab. Gives the final address and HTTP status; a failed load is an error.",
			Details: "It follows redirects, by the server or by the page as it loads. A status such as 404 is a result. " +
				"A download, a 204 and a load that outlasts the timeout are errors.",
		}, navigate),
		define(Tool{Name: "reload", Effect: Acts, Description: "Reload the page and wait for the load."}, tabHandler(reload)),
		define(Tool{
			Name: "back", Effect: Acts,
			Description: "Go back, and wait for the page.",
			Details: "history asks the page, button taps Safari's arrow, and swipe drags from the left edge. " +
				"It is an error if the tab does not move. On HackiOS the swipe is reported not to work.",
		}, back),
		waitTool(),
		tabTool(),
		cookiesTool(),
		storageTool(),
		routeTool(),
	}
}

type safariReadyArgs struct {
	URL string `json:"url" default:"about:blank"`
	timed
}

func safariReady(ctx context.Context, c *call, args safariReadyArgs) (any, error) {
	if !c.keeper.Spec.Can(device.OwnTabs) && args.URL == "about:blank" {
		return frontTab(ctx, c.phone) // its page is the owner's
	}
	return navigate(ctx, c, navigateArgs{URL: args.URL, timed: args.timed})
}

type navigateArgs struct {
	URL string `json:"url" required:"true" doc:"A bare host gets https; localhost and IP addresses get http."`
	timed
	onTab
}

func navigate(ctx context.Context, c *call, args navigateArgs) (any, error) {
	url, err := address.Complete(args.URL)
	if err != nil {
		return nil, err
	}
	if args.Page == nil {
		return c.phone.Browser.Open(ctx, c.visit(url))
	}
	tab, err := c.tabFor(ctx, onPage{onTab: args.onTab}, c.visit(url))
	if err != nil {
		return nil, err
	}
	return c.phone.Browser.Navigate(ctx, tab, c.visit(url))
}

type openURLArgs struct {
	navigateArgs
	Typing bool `json:"typing" doc:"Type the address in Safari's address bar."`
	keyDelay
	Ports []int `json:"ports" doc:"On a VM, further ports of localhost to forward before the page loads, such as a WebSocket's."`
}

func openURL(ctx context.Context, c *call, args openURLArgs) (any, error) {
	for _, port := range args.Ports {
		if port < 1 || port > 65535 {
			return nil, fmt.Errorf("%d in ports is not a port: those run from 1 to 65535", port)
		}
		if err := c.phone.Network.Forward(ctx, port); err != nil {
			return nil, err
		}
	}
	mark := c.phone.Journal.Mark()
	loaded, err := args.load(ctx, c)
	nav, _ := loaded.(page.Navigation)
	if err != nil || len(c.phone.Journal.Since(mark, journal.EveryTab).InFlight) == 0 {
		return loaded, err
	}
	tab, err := c.tab(ctx, onPage{onTab: args.onTab})
	if err != nil {
		return nil, err
	}
	return c.phone.Browser.AwaitDrawing(ctx, tab, mark, nav)
}

func (args openURLArgs) load(ctx context.Context, c *call) (any, error) {
	if !args.Typing {
		return navigate(ctx, c, args.navigateArgs)
	}
	url, err := address.Complete(args.URL)
	if err != nil {
		return nil, err
	}
	tab, err := c.tab(ctx, onPage{onTab: args.onTab})
	if err != nil {
		return nil, err
	}
	return c.hands.Keys.TypeAddress(ctx, tab, c.visit(url), args.Delay.duration())
}

type reloadArgs struct {
	IgnoreCache bool `json:"ignore_cache"`
	timed
	onPage
}

func reload(ctx context.Context, c *call, tab *page.Tab, args reloadArgs) (any, error) {
	return c.phone.Browser.Load(tab, func() (page.Navigation, error) {
		return tab.Navigator.Patient(c.timeout).Reload(ctx, args.IgnoreCache)
	})
}

type backArgs struct {
	Method string `json:"method" enum:"history,button,swipe" default:"history"`
	Ms     int    `json:"ms" min:"0" max:"60000" doc:"How long the finger is down: 300 for a swipe unless given."`
	settling
}

// limit makes the timeout cap all of it, since the wait is above all for the page.
func (a backArgs) limit(device.Timing) time.Duration { return a.Timeout.duration() }

func back(ctx context.Context, c *call, args backArgs) (any, error) {
	tab, err := c.tab(ctx, onPage{})
	if err != nil {
		return nil, err
	}
	var result struct {
		page.Navigation
		*phone.Settling
	}
	goBack := func() (err error) {
		result.Navigation, err = c.phone.Browser.Load(tab, func() (page.Navigation, error) {
			if args.Method == "history" {
				return tab.Navigator.Patient(c.timeout).Go(ctx, -1)
			}
			return backByTouch(ctx, c, tab, args)
		})
		return err
	}
	// The page's own word is better than the screen's, which is worth a wait only after a gesture.
	args.Settle = args.Settle && (args.Method != "history" || args.StableFor > 0)
	result.Settling, err = watchScreen(ctx, c.phone, args.settling, goBack)
	return result, err
}

func backByTouch(ctx context.Context, c *call, tab *page.Tab, args backArgs) (page.Navigation, error) {
	spec, handset := c.keeper.Spec, c.phone.Screen.Handset()
	from, to, over := handset.BackArrow, handset.BackArrow, spec.Hold
	if args.Method == "swipe" {
		y := handset.Page.Y + handset.Band/2
		from, to, over = keyboard.Point{X: 1, Y: y}, keyboard.Point{X: handset.Screen.Width * 0.8, Y: y}, 300*time.Millisecond
	} else if err := c.hands.Finger.ShowBars(ctx, tab); err != nil {
		return page.Navigation{}, err
	}
	nav, err := tab.Navigator.Patient(c.timeout).Follow(ctx, spec.React/2, func(ctx context.Context) error {
		return c.hands.Finger.Drag(ctx, from, to, cmp.Or(time.Duration(args.Ms)*time.Millisecond, over))
	})
	if errors.Is(err, page.ErrNotStarted) {
		err = fmt.Errorf("%w after the %s: there may be nothing to go back to, or the keyboard may be in the way. "+
			"Try the method history", err, args.Method)
	}
	return nav, err
}
