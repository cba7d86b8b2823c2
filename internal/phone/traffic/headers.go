package traffic

import (
	"context"
	"encoding/base64"
	"maps"
	"net/http"
	"regexp"
	"slices"

	"github.com/iossafari/ios-safari/internal/base/address"
	"github.com/iossafari/ios-safari/internal/page"
	"github.com/iossafari/ios-safari/internal/phone/login"
)

// scoped are headers for one origin alone.
type scoped struct {
	values http.Header
	origin string
	used   bool // until then the origin is that of the page which was open, and a caller's navigation may change it
	// actedOn is set once a caller has acted on that page. Until then it may only have been left open, and be anyone's.
	actedOn bool
}

var authority = regexp.MustCompile(`^https?://[^/?#]+`)

// originOf leaves out the path, in which a browser lets pass what Go does not.
func originOf(url string) string { return address.Origin(authority.FindString(url)) }

// takes reports whether a request gets the headers. A page cannot win them for another origin, by a link or otherwise.
func (s *scoped) takes(request page.Held) bool {
	origin := originOf(request.URL)
	chosen := origin == s.origin && (s.used || s.actedOn) || !s.used && request.IsAsked
	if len(s.values) == 0 || origin == "" || !chosen {
		return false
	}
	s.origin, s.used = origin, true
	return true
}

// Acting says that a caller is about to act on the open page, which may from then on have the headers.
func (c *Control) Acting() {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.headers.actedOn, c.password.actedOn = true, true
}

// SetHeaders replaces the headers. They go to the origin that a caller next navigates to, or to that of the open page if
// a caller acts on it first.
func (c *Control) SetHeaders(values http.Header, openPage string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.headers = scoped{values: values, origin: originOf(openPage)}
	for _, courier := range c.couriers {
		courier.Stop()
	}
	clear(c.couriers)
}

// SetCredentials is SetHeaders for basic authentication, as "user:password". "" removes them.
func (c *Control) SetCredentials(credentials, openPage string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.password = scoped{origin: originOf(openPage)}
	if credentials != "" {
		c.password.values = http.Header{"Authorization": {"Basic " + base64.StdEncoding.EncodeToString([]byte(credentials))}}
	}
}

// Scope tells of some headers, and gives away no value.
type Scope struct {
	Names  []string `json:"names"`
	Origin string   `json:"origin"`
}

// Scopes are nil for what is not set.
func (c *Control) Scopes() (headers, credentials *Scope) {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.headers.scope(), c.password.scope()
}

func (s *scoped) scope() *Scope {
	if len(s.values) == 0 {
		return nil
	}
	scope := &Scope{slices.Sorted(maps.Keys(s.values)), s.origin}
	if !s.used {
		scope.Origin = "that of the next address that you open"
		if s.origin != "" {
			scope.Origin = "that of the next address that you open, or " + s.origin + " if you act on its page first"
		}
	}
	return scope
}

// addHeaders reports whether it has also answered. WebKit drops Authorization at a redirect to another origin, so the
// phone may send that itself. It would take any other header along, so those go by courier.
func (c *Control) addHeaders(ctx context.Context, request page.Held) bool {
	c.mu.Lock()
	for name, value := range c.identity {
		request.SetHeader(name, value)
	}
	if c.password.takes(request) && request.Header("Authorization") == "" {
		request.SetHeader("Authorization", c.password.values.Get("Authorization"))
	}
	var courier *login.Courier
	if c.headers.takes(request) {
		authorization := c.headers.values.Values("Authorization")
		if len(authorization) > 0 {
			request.SetHeader("Authorization", authorization[0])
		}
		if len(authorization) == 0 || len(c.headers.values) > 1 {
			courier = c.courierOf(request.Tab())
		}
	}
	c.mu.Unlock()
	return courier != nil && courier.Deliver(ctx, request)
}

func (c *Control) courierOf(tab *page.Tab) *login.Courier {
	for other, courier := range c.couriers {
		if other.Err() != nil {
			courier.Stop()
			delete(c.couriers, other)
		}
	}
	if c.couriers[tab] == nil {
		c.couriers[tab] = login.NewCourier(tab, login.Headers{
			Values: c.headers.values, Origins: []string{c.headers.origin}, Insecure: c.insecure, Allowed: c.allowed,
		})
	}
	return c.couriers[tab]
}
