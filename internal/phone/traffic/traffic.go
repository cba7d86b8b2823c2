// Package traffic decides what becomes of a phone's requests: routes first, then being offline and the hosts that are
// allowed, and last the headers that are added.
package traffic

import (
	"context"
	"fmt"
	"net/http"
	"strings"
	"sync"

	"github.com/iossafari/ios-safari/internal/base/hosts"
	"github.com/iossafari/ios-safari/internal/page"
	"github.com/iossafari/ios-safari/internal/phone/login"
)

// Control is safe for concurrent use. After a change, give the phone's settings its Rules again.
type Control struct {
	allowed  hosts.List
	insecure bool
	// A phone in flight mode fails its own requests, but only after a service worker has had its chance to answer them.
	hasFlightMode bool

	mu       sync.Mutex
	routes   []*Route // newest first
	offline  bool
	identity map[string]string // the headers that say who is asking, for every origin
	headers  scoped
	password scoped
	couriers map[*page.Tab]*login.Courier // for the present headers
}

// New gives a control that changes nothing, but for keeping the phone to the allowed hosts.
func New(allowed hosts.List, insecure, hasFlightMode bool) *Control {
	return &Control{allowed: allowed, insecure: insecure, hasFlightMode: hasFlightMode, couriers: map[*page.Tab]*login.Courier{}}
}

// Emulate has requests go as the emulation says: in its language, with its user agent, or not at all unless a route
// answers. The protocol's own extra headers could never be taken back.
func (c *Control) Emulate(e page.Emulation) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.offline, c.identity = e.Offline, map[string]string{}
	if language, _, hasRegion := strings.Cut(e.Locale, "-"); hasRegion {
		c.identity["Accept-Language"] = e.Locale + "," + language + ";q=0.9"
	} else if language != "" {
		c.identity["Accept-Language"] = language
	}
	if e.UserAgent != "" {
		c.identity["User-Agent"] = e.UserAgent // in a tab that a page has opened, WebKit may ignore its override
	}
}

// Rules has as few requests held as will do, since each costs a round trip to the phone.
func (c *Control) Rules() page.Rules {
	c.mu.Lock()
	defer c.mu.Unlock()
	obstacle := func(url string) string { return c.Obstacle(http.MethodGet, url) }
	rules := page.Rules{Handle: c.handle, Obstacle: obstacle, Uncached: c.offline || len(c.routes) > 0}
	var patterns []string
	for _, route := range c.routes {
		patterns = append(patterns, route.pattern.String())
	}
	if c.offline || len(c.identity)+len(c.headers.values)+len(c.password.values) > 0 {
		patterns = []string{"^https?:"}
	}
	if c.allowed != "" {
		rules.SocketHosts = "^" + c.allowed.Pattern() + "$"
		patterns = append(patterns, `^https?://(?!`+c.allowed.Pattern()+`(:\d+)?/)`)
	}
	rules.Pattern = strings.Join(patterns, "|")
	return rules
}

func (c *Control) handle(ctx context.Context, request page.Held) bool {
	if c.follow(ctx, request) {
		return true
	}
	switch {
	case c.closedTo(request.URL) == "":
		return c.addHeaders(ctx, request)
	case c.hasFlightMode && c.isOffline():
		return false
	}
	request.Fail()
	return true
}

func (c *Control) isOffline() bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.offline
}

func (c *Control) closedTo(url string) (why string) {
	if err := c.allowed.Check(url); err != nil {
		return err.Error()
	}
	if c.isOffline() && strings.HasPrefix(url, "http") {
		return "the phone is offline until emulate is called with offline false, or with reset"
	}
	return ""
}

// Obstacle says why a request is made to fail, and is "" if it is not.
func (c *Control) Obstacle(method, url string) string {
	c.mu.Lock()
	routes := c.routesFor(url, method)
	c.mu.Unlock()
	switch last := len(routes) - 1; {
	case last >= 0 && routes[last].Abort:
		return fmt.Sprintf("the route %s aborts it", routes[last].URL)
	case last >= 0 && routes[last].Status != 0:
		return ""
	}
	return c.closedTo(url)
}
