package traffic

import (
	"context"
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"time"

	"github.com/iossafari/ios-safari/internal/base/deadline"
	"github.com/iossafari/ios-safari/internal/page"
)

const maxRoutes = 100

// Route says what becomes of the requests that it matches. With no Status and no Abort they go on after the delay.
type Route struct {
	URL         string `json:"url"`              // a glob
	Method      string `json:"method,omitempty"` // "" for all
	Status      int    `json:"status,omitempty"`
	ContentType string `json:"content_type,omitempty"`
	Body        []byte `json:"-"`
	Abort       bool   `json:"abort,omitempty"`
	DelayMs     int    `json:"delay_ms,omitempty"`
	Hits        int    `json:"hits"` // the requests that it has matched

	pattern *regexp.Regexp
}

// AddRoute puts a route before the others, and in place of one for the same glob and method.
func (c *Control) AddRoute(route Route) (err error) {
	route.pattern, err = CompileGlob(route.URL)
	if err != nil {
		return err
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	others := slices.DeleteFunc(slices.Clone(c.routes), func(r *Route) bool { return r.URL == route.URL && r.Method == route.Method })
	if len(others) == maxRoutes {
		return fmt.Errorf("there are %d routes, which is the limit: remove some", maxRoutes)
	}
	c.routes = slices.Insert(others, 0, &route)
	return nil
}

// RemoveRoutes removes those for a glob and a method, either of which may be "" for all, and says how many there were.
func (c *Control) RemoveRoutes(glob, method string) int {
	c.mu.Lock()
	defer c.mu.Unlock()
	before := len(c.routes)
	c.routes = slices.DeleteFunc(c.routes, func(r *Route) bool {
		return (glob == "" || r.URL == glob) && (method == "" || r.Method == method)
	})
	return before - len(c.routes)
}

// Routes are newest first, which is the order in which they are tried.
func (c *Control) Routes() []Route {
	c.mu.Lock()
	defer c.mu.Unlock()
	routes := []Route{}
	for _, route := range c.routes {
		routes = append(routes, *route)
	}
	return routes
}

// routesFor gives the routes that delay a request, and then the one that ends it, if there is one.
func (c *Control) routesFor(url, method string) (matched []*Route) {
	for _, route := range c.routes {
		if route.pattern.MatchString(url) && (route.Method == "" || route.Method == method) {
			matched = append(matched, route)
			if route.Abort || route.Status != 0 {
				break
			}
		}
	}
	return matched
}

func (c *Control) follow(ctx context.Context, request page.Held) (ended bool) {
	c.mu.Lock()
	routes := c.routesFor(request.URL, request.Method)
	for _, route := range routes {
		route.Hits++
	}
	c.mu.Unlock()
	for _, route := range routes {
		switch {
		case deadline.Pause(ctx, time.Duration(route.DelayMs)*time.Millisecond) != nil, route.Abort:
			request.Fail()
			return true
		case route.Status != 0:
			request.Answer(route.Status, route.headersFor(request), route.Body)
			return true
		}
	}
	return false
}

// headersFor lets a page of any origin read the answer, as an API's own server would let its app.
func (r *Route) headersFor(request page.Held) http.Header {
	header := http.Header{"Content-Type": {r.ContentType}, "Cache-Control": {"no-store"}}
	if origin := request.Headers["Origin"]; origin != "" {
		header.Set("Access-Control-Allow-Origin", origin)
		header.Set("Access-Control-Allow-Credentials", "true")
	}
	return header
}
