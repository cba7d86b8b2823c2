package tools

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strings"
	"time"
	"unicode"

	"github.com/iossafari/ios-safari/internal/base/address"
	"github.com/iossafari/ios-safari/internal/device"
	"github.com/iossafari/ios-safari/internal/page"
	"github.com/iossafari/ios-safari/internal/phone/login"
)

func cookiesTool() Tool {
	return define(Tool{
		Name: "cookies", Effect: Discards,
		Description: "Get, set or clear the cookies of the open page, HttpOnly ones included.",
		Details: "WebKit shows only the cookies that go with the tab's frames and their resources, so get and clear reach " +
			"no others. set reaches any site, if need be from a tab that it opens and closes, and says whether it read the cookie back.",
	}, tabHandler(cookies))
}

type cookiesArgs struct {
	Action   string  `json:"action" enum:"get,set,clear" default:"get"`
	Name     string  `json:"name" doc:"For get and clear, only the cookies of this name."`
	Value    string  `json:"value"`
	Domain   string  `json:"domain" doc:"A host or an address; for set, the page's host unless given. A leading dot takes in subdomains."`
	Path     string  `json:"path" doc:"For set, / unless given."`
	Expires  float64 `json:"expires" min:"0" max:"253402300799" doc:"Seconds since 1970. Without it the cookie lasts for the session."`
	HTTPOnly bool    `json:"http_only"`
	Secure   bool    `json:"secure"`
	SameSite string  `json:"same_site" enum:"Lax,Strict,None" doc:"Lax unless given."`
	onPage
}

func (a cookiesArgs) passes(cookie page.Cookie) bool {
	bare := func(domain string) string { return strings.TrimPrefix(domain, ".") }
	return cmp.Or(a.Name, cookie.Name) == cookie.Name && cmp.Or(a.Path, cookie.Path) == cookie.Path &&
		bare(cmp.Or(a.Domain, cookie.Domain)) == bare(cookie.Domain)
}

func (a cookiesArgs) find(ctx context.Context, tab *page.Tab) ([]page.Cookie, error) {
	all, err := tab.Cookies.List(ctx)
	return slices.DeleteFunc(all, func(cookie page.Cookie) bool { return !a.passes(cookie) }), err
}

func cookies(ctx context.Context, c *call, tab *page.Tab, args cookiesArgs) (any, error) {
	args.Name = strings.TrimSpace(args.Name)
	if args.Domain != "" {
		var err error
		args.Domain, err = hostOf(args.Domain)
		if err != nil {
			return nil, err
		}
	}
	switch args.Action {
	case "set":
		return setCookie(ctx, c, tab, args)
	case "clear":
		if err := c.keeper.Spec.Need(device.Clearing); err != nil {
			return nil, err
		}
		return clearCookies(ctx, tab, args)
	}
	return args.find(ctx, tab)
}

func hostOf(typed string) (string, error) {
	whole, err := address.Complete(typed)
	if err != nil {
		return "", err
	}
	parsed, err := url.Parse(whole)
	if err != nil || parsed.Hostname() == "" {
		return "", fmt.Errorf("%.80s has no host to keep a cookie for: open a site first, or give domain", typed)
	}
	return strings.ToLower(parsed.Hostname()), nil
}

func (a cookiesArgs) checkNew() error {
	unfit := func(r rune) bool { return r == ';' || unicode.IsControl(r) }
	switch {
	case a.Name == "":
		return errors.New("set needs a name")
	case strings.ContainsAny(a.Name, "= ") || strings.ContainsFunc(a.Name+a.Value+a.Path, unfit):
		return errors.New("a cookie cannot hold a semicolon or a control character, nor its name a space or =: percent-encode it")
	case len(a.Name)+len(a.Value) > 4096:
		return errors.New("a cookie's name and value may have 4096 bytes together")
	case !strings.HasPrefix(a.Path, "/"):
		return fmt.Errorf("the path %q must start with /", a.Path)
	case a.Expires != 0 && a.Expires < float64(time.Now().Unix()):
		return fmt.Errorf("expires is in seconds since 1970, and %.0f is in the past. To remove a cookie use clear", a.Expires)
	}
	return nil
}

func setCookie(ctx context.Context, c *call, tab *page.Tab, args cookiesArgs) (any, error) {
	args.Path = cmp.Or(args.Path, "/")
	if err := args.checkNew(); err != nil {
		return nil, err
	}
	here, err := tab.Whereabouts(ctx)
	if err != nil {
		return nil, err
	}
	host, err := hostOf(here.URL)
	args.Domain = cmp.Or(args.Domain, host)
	if args.Domain == "" {
		return nil, err
	}
	cookie := page.Cookie{
		Name: args.Name, Value: args.Value, Domain: args.Domain, Path: args.Path, Expires: args.Expires,
		HTTPOnly: args.HTTPOnly, Secure: args.Secure, SameSite: cmp.Or(args.SameSite, "Lax"),
	}
	stored, err := login.Store{Phone: c.phone, Tab: tab}.SetCookie(ctx, c.visit(""), cookie)
	if err != nil {
		return nil, err
	}
	owner := &url.URL{Scheme: "https", Host: strings.TrimPrefix(args.Domain, "."), Path: args.Path}
	c.keeper.Journal.NoteCookie(args.Name, owner, cookie.SameSite == "Strict")
	if at := slices.IndexFunc(stored, func(c page.Cookie) bool { return args.passes(c) && c.Value == args.Value }); at >= 0 {
		return map[string]any{"confirmed": true, "cookie": stored[at]}, nil
	}
	if args.Domain == host && args.Path == "/" && (!args.Secure || strings.HasPrefix(here.URL, "https:")) {
		err = fmt.Errorf("the cookie %q was not stored: Safari refused it", args.Name)
	}
	return map[string]any{
		"confirmed": false, "note": "It was sent, but does not go with the open page, so it cannot be read back from here.",
	}, err
}

func clearCookies(ctx context.Context, tab *page.Tab, args cookiesArgs) (any, error) {
	doomed, err := args.find(ctx, tab)
	if err != nil {
		return nil, err
	}
	for _, cookie := range doomed {
		if err := tab.Cookies.Delete(ctx, cookie); err != nil {
			return nil, err
		}
	}
	left, err := args.find(ctx, tab)
	if len(left) > 0 {
		err = fmt.Errorf("%d of %d cookies are still there, such as %q: the page may be setting them again",
			len(left), len(doomed), left[0].Name)
	}
	return map[string]int{"cleared": len(doomed)}, err
}
