package tools

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"mime"
	"net/http"
	"os"
	"path/filepath"
	"strings"

	"golang.org/x/net/http/httpguts"

	"github.com/iossafari/ios-safari/internal/page"
	"github.com/iossafari/ios-safari/internal/page/js"
	"github.com/iossafari/ios-safari/internal/phone/traffic"
)

const maxMockMB = 16

func routeTool() Tool {
	return define(Tool{
		Name: "route", Effect: Adjusts, phone: mayUsePhone,
		Description: "Mock, abort or delay the requests that match url, in every tab. With no arguments, list the routes.",
		Details: "The result is the routes, newest first, each with the number of requests that it has matched. There may be 100. " +
			"See [agents.md](agents.md#mocks-and-emulation).",
	}, route)
}

type routeArgs struct {
	URL         string `json:"url" help:"A glob: **/api/*"`
	Method      string `json:"method" doc:"Only requests with this HTTP method."`
	Status      int    `json:"status" min:"200" max:"599" doc:"200 with a body or a file. A redirect cannot be mocked."`
	Body        *text  `json:"body"`
	File        string `json:"file" doc:"Answer with this file as it is now, of up to 16 MB."`
	ContentType string `json:"content_type" doc:"Guessed from the body, or the file's name, unless given."`
	Abort       bool   `json:"abort" doc:"Fail as a broken connection does."`
	DelayMs     int    `json:"delay_ms" min:"0" max:"600000" doc:"Wait first. Alone, it lets the request go on afterwards."`
	Remove      bool   `json:"remove" doc:"Remove the route for url, or without url all of them."`
}

func (a routeArgs) answers() bool {
	return a.Status != 0 || a.Body != nil || a.File != "" || a.ContentType != ""
}

func (a routeArgs) check() error {
	switch acts := a.answers() || a.Abort || a.DelayMs > 0; {
	case a.Remove && acts:
		return errors.New("remove takes only url and method")
	case a.Remove:
	case a.URL == "" && (acts || a.Method != ""):
		return errors.New("give url, a glob such as **/api/users; ** alone matches every request")
	case a.URL != "" && !acts:
		return errors.New("say what becomes of those requests, with status, body, file, abort or delay_ms; or give remove")
	case a.Abort && a.answers():
		return errors.New("a request that is aborted gets no answer: leave out abort, or status, body, file and content_type")
	case a.Body != nil && a.File != "":
		return errors.New("give body or file, not both")
	case a.Status/100 == 3 && a.Status != http.StatusNotModified:
		return errors.New("WebKit follows no redirect in a mocked answer: mock the address that it leads to, or answer with a page that goes there")
	case a.Method != "" && !httpguts.ValidHeaderFieldName(a.Method):
		return fmt.Errorf("%q is not an HTTP method such as POST", a.Method)
	}
	return nil
}

func route(ctx context.Context, c *call, args routeArgs) (any, error) {
	args.URL, args.Method = strings.TrimSpace(args.URL), strings.ToUpper(strings.TrimSpace(args.Method))
	if err := args.check(); err != nil {
		return nil, err
	}
	switch {
	case args.Remove:
		if c.traffic.RemoveRoutes(args.URL, args.Method) == 0 && args.URL != "" {
			return nil, fmt.Errorf("there is no route for %q: call route with no arguments to list them", args.URL)
		}
	case args.URL == "":
		return c.traffic.Routes(), nil
	default:
		added, err := newRoute(c, args)
		if err == nil {
			err = c.traffic.AddRoute(added)
		}
		if err != nil {
			return nil, err
		}
		defer warnOfServiceWorker(ctx, c, "past the routes")
	}
	return c.traffic.Routes(), c.configure(ctx, func(s *page.Settings) { s.SetRules(c.traffic.Rules()) })
}

func newRoute(c *call, args routeArgs) (route traffic.Route, err error) {
	route = traffic.Route{URL: args.URL, Method: args.Method, Abort: args.Abort, DelayMs: args.DelayMs}
	if !args.answers() {
		return route, nil
	}
	if args.Body != nil {
		route.Body = []byte(*args.Body)
	} else if args.File != "" {
		route.Body, err = readMock(c.path(args.File))
		if err != nil {
			return route, err
		}
	}
	route.Status = cmp.Or(args.Status, http.StatusOK)
	route.ContentType = cmp.Or(strings.TrimSpace(args.ContentType), guessType(route.Body, args.File, args.URL))
	if kind, _, err := mime.ParseMediaType(route.ContentType); err != nil || !strings.Contains(kind, "/") {
		return route, fmt.Errorf("content_type takes a type such as application/json, not %q", args.ContentType)
	}
	return route, nil
}

func readMock(path string) ([]byte, error) {
	switch info, err := os.Stat(path); {
	case err != nil:
		return nil, err
	case !info.Mode().IsRegular():
		return nil, fmt.Errorf("%s is not a file", path)
	case info.Size() > maxMockMB<<20:
		return nil, fmt.Errorf("%s is over the limit of %d MB for an answer", path, maxMockMB)
	}
	return os.ReadFile(path)
}

func guessType(body []byte, file, glob string) string {
	byName := mime.TypeByExtension(filepath.Ext(cmp.Or(file, glob)))
	if byName == "" && json.Valid(body) {
		return "application/json"
	}
	return cmp.Or(byName, http.DetectContentType(body))
}

// configure changes the settings of the tabs that are open, if a phone runs, and of those to come.
func (c *call) configure(ctx context.Context, change func(*page.Settings)) error {
	if c.phone == nil {
		change(c.keeper.Settings)
		return nil
	}
	return c.phone.Tabs.Configure(ctx, change)
}

// warnOfServiceWorker says nothing if the page cannot be asked at once.
func warnOfServiceWorker(ctx context.Context, c *call, how string) {
	if c.phone == nil {
		return
	}
	ctx, cancel := context.WithTimeout(ctx, c.keeper.Spec.Grace())
	defer cancel()
	var controlled bool
	if tab, err := c.phone.Tabs.Front(ctx); err == nil && tab.Main().Call(ctx, js.HasServiceWorker, nil, &controlled) == nil && controlled {
		c.remarks = append(c.remarks, "A service worker controls this page, and WebKit sends its requests "+how+". "+
			"Unregister it with js and reload, or use a fresh phone and abort its script.")
	}
}
