package page

import (
	"cmp"
	"context"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"github.com/iossafari/ios-safari/inspector"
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

// Set stores a cookie for any site. WebKit does not say if it has refused one.
func (jar Cookies) Set(ctx context.Context, cookie Cookie) error {
	cookie.Session = cookie.Expires == 0
	cookie.Expires *= 1000
	return jar.tab.Command(ctx, "Page.setCookie", inspector.Params{"cookie": cookie}, nil, 0)
}

// Delete removes a cookie that List gave.
func (jar Cookies) Delete(ctx context.Context, cookie Cookie) error {
	owner := url.URL{Scheme: "https", Host: strings.TrimPrefix(cookie.Domain, "."), Path: cookie.Path}
	if err := jar.tab.Command(ctx, "Page.deleteCookie", inspector.Params{"cookieName": cookie.Name, "url": owner.String()}, nil, 0); err != nil {
		return fmt.Errorf("deleting the cookie %q: %w", cookie.Name, err)
	}
	return nil
}
