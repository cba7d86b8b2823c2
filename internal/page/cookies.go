package page

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"golang.org/x/net/publicsuffix"

	"github.com/iossafari/ios-safari/inspector"
	"github.com/iossafari/ios-safari/internal/base/jsontext"
)

// Cookies are those that a tab can reach.
type Cookies struct{ tab *Tab }

// Cookie is as the protocol has it, but for Expires.
type Cookie struct {
	Name     string  `json:"name"`
	Value    string  `json:"value"`
	Domain   string  `json:"domain"`
	Path     string  `json:"path"`
	Expires  float64 `json:"expires,omitempty"` // seconds since 1970; 0 for a session cookie
	Session  bool    `json:"session"`
	HTTPOnly bool    `json:"httpOnly"`
	Secure   bool    `json:"secure"`
	SameSite string  `json:"sameSite"`
}

// List gives those that go with the tab's frames and the resources that they have loaded, HttpOnly ones included.
func (jar Cookies) List(ctx context.Context) ([]Cookie, error) {
	answer := struct{ Cookies []Cookie }{[]Cookie{}}
	err := jar.tab.Command(ctx, "Page.getCookies", nil, &answer, 0)
	for i := range answer.Cookies {
		answer.Cookies[i].Expires = float64(int64(answer.Cookies[i].Expires / 1000))
	}
	slices.SortFunc(answer.Cookies, func(a, b Cookie) int {
		return cmp.Or(cmp.Compare(a.Domain, b.Domain), cmp.Compare(a.Name, b.Name), cmp.Compare(a.Path, b.Path))
	})
	return answer.Cookies, err
}

// ErrOtherSite is the error for a cookie that cannot be set from what the tab shows.
var ErrOtherSite = errors.New("the tab shows a page or a frame of another site than the cookie's")

// Set stores a cookie for the site that the tab shows. WebKit does not say if it has refused one.
//
// Page.setCookie acts once in the name of each frame, and a newer WebKit ends the tab's process if any of them is of
// another site: see setRawCookie in WebKit/NetworkProcess/NetworkConnectionToWebProcess.cpp.
func (jar Cookies) Set(ctx context.Context, cookie Cookie) error {
	var shown struct{ FrameTree cookieFrames }
	if err := jar.tab.Command(ctx, "Page.getResourceTree", nil, &shown, 0); err != nil {
		return err
	}
	cookie = cookie.acceptable()
	if !shown.FrameTree.areOfSite(cookie.host()) {
		return jar.setByScript(ctx, cookie, shown.FrameTree.Frame.URL)
	}
	cookie.Session = cookie.Expires == 0
	cookie.Expires *= 1000
	return jar.tab.Command(ctx, "Page.setCookie", inspector.Params{"cookie": cookie}, nil, 0)
}

func (c Cookie) host() string { return strings.ToLower(strings.TrimPrefix(c.Domain, ".")) }

// acceptable is the nearest cookie that every WebKit takes.
func (c Cookie) acceptable() Cookie {
	if c.SameSite == "None" && !c.Secure {
		c.SameSite = "Lax" // libsoup 3.6 would drop it
	}
	if !strings.Contains(c.host(), ".") || net.ParseIP(c.host()) != nil {
		c.Domain = c.host() // with a leading dot, WebKit finds no site for it
	}
	return c
}

// setByScript sets a cookie as the page could itself.
func (jar Cookies) setByScript(ctx context.Context, c Cookie, pageURL string) error {
	page, err := url.Parse(pageURL)
	if err != nil || c.HTTPOnly || c.Secure && page.Scheme != "https" {
		return ErrOtherSite
	}
	line := fmt.Sprintf("%s=%s; Path=%s; SameSite=%s", c.Name, c.Value, c.Path, c.SameSite)
	switch {
	case strings.HasPrefix(c.Domain, ".") && isWithin(page.Hostname(), c.host()):
		line += "; Domain=" + c.Domain
	case page.Hostname() != c.host():
		return ErrOtherSite
	}
	if c.Secure {
		line += "; Secure"
	}
	if c.Expires != 0 {
		line += "; Expires=" + time.Unix(int64(c.Expires), 0).UTC().Format(http.TimeFormat)
	}
	script := "void (document.cookie = " + jsontext.Of(line) + ")"
	return jar.tab.Command(ctx, "Runtime.evaluate", inspector.Params{"expression": script}, nil, 0)
}

type cookieFrames struct {
	Frame       struct{ URL, ParentID string }
	ChildFrames []cookieFrames
}

func (tree cookieFrames) areOfSite(host string) bool {
	at, err := url.Parse(tree.Frame.URL)
	if err != nil {
		return false
	}
	// An empty frame has the cookies of the one around it.
	inherits := tree.Frame.ParentID != "" && (at.Scheme == "about" || tree.Frame.URL == "")
	if !inherits && !isWithin(at.Hostname(), siteOf(host)) {
		return false
	}
	return !slices.ContainsFunc(tree.ChildFrames, func(child cookieFrames) bool { return !child.areOfSite(host) })
}

// siteOf is the registrable domain of a host, or the host itself where lists of suffixes may disagree.
func siteOf(host string) string {
	site, err := publicsuffix.EffectiveTLDPlusOne(host)
	if _, isOfficial := publicsuffix.PublicSuffix(host); err != nil || !isOfficial {
		return host
	}
	return site
}

func isWithin(host, domain string) bool { return strings.HasSuffix("."+host, "."+domain) }

// Delete removes a cookie that List gave.
func (jar Cookies) Delete(ctx context.Context, cookie Cookie) error {
	owner := url.URL{Scheme: "https", Host: cookie.host(), Path: cookie.Path}
	which := inspector.Params{"cookieName": cookie.Name, "url": owner.String()}
	if err := jar.tab.Command(ctx, "Page.deleteCookie", which, nil, 0); err != nil {
		return fmt.Errorf("deleting the cookie %q: %w", cookie.Name, err)
	}
	return nil
}

// Restore makes the tab's cookies those that List gave earlier.
func (jar Cookies) Restore(ctx context.Context, earlier []Cookie) error {
	now, err := jar.List(ctx)
	for _, cookie := range now {
		if err == nil && !slices.Contains(earlier, cookie) {
			err = jar.Delete(ctx, cookie)
		}
	}
	for _, cookie := range earlier {
		if err == nil && !slices.Contains(now, cookie) {
			err = jar.Set(ctx, cookie)
		}
	}
	return err
}
