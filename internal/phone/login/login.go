// Package login gets a phone behind a site's login: it saves and restores cookies and storage, and carries headers.
package login

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"github.com/iossafari/ios-safari/internal/base/address"
	"github.com/iossafari/ios-safari/internal/base/storagestate"
	"github.com/iossafari/ios-safari/internal/device"
	"github.com/iossafari/ios-safari/internal/page"
	"github.com/iossafari/ios-safari/internal/page/js"
	"github.com/iossafari/ios-safari/internal/phone"
)

// Store is a phone's cookies and storage. The protocol reaches only those of the page that a tab shows, so most of its
// methods leave the tab on an empty page.
type Store struct {
	Phone *phone.Phone
	Tab   *page.Tab
	// Traceless has each empty page replace the last in the tab's history.
	Traceless bool
}

const (
	emptyQuery  = "ios-safari-empty-page"
	emptyMarkup = `<!doctype html><meta name="referrer" content="no-referrer"><link rel="icon" href="data:,">`
)

var emptyPage = regexp.MustCompile(`\?` + emptyQuery + `$`)

// Enter shows an empty page at the origin and path of an address, without asking its server.
func (s Store) Enter(ctx context.Context, at *url.URL) error {
	release, err := s.Tab.Requests.Preempt(ctx, emptyPage, func(_ context.Context, request page.Held) bool {
		request.Answer(http.StatusOK, http.Header{"Content-Type": {"text/html"}}, []byte(emptyMarkup))
		return true
	})
	if err != nil {
		return err
	}
	defer release()
	empty := url.URL{Scheme: at.Scheme, Host: at.Host, Path: at.Path, RawPath: at.RawPath, RawQuery: emptyQuery}
	if s.Traceless {
		return s.Tab.Navigator.Replace(ctx, empty.String())
	}
	_, err = s.Phone.Browser.Navigate(ctx, s.Tab, phone.Visit{URL: empty.String()})
	return err
}

// enterFromWithin is Enter for reading cookies. A page that was reached from another site is not shown those that are
// SameSite=Strict, so it takes two steps.
func (s Store) enterFromWithin(ctx context.Context, at *url.URL) error {
	if err := s.Enter(ctx, at.JoinPath("on-the-way")); err != nil {
		return err
	}
	return s.Enter(ctx, at)
}

// Save reads all that the phone has for these addresses.
func (s Store) Save(ctx context.Context, addresses []string) (state storagestate.State, err error) {
	state = storagestate.State{Cookies: []storagestate.Cookie{}, Origins: []storagestate.Origin{}}
	var pages []*url.URL
	for _, typed := range addresses {
		if at, err := address.Parse(typed); err == nil {
			pages = append(pages, &url.URL{Scheme: at.Scheme, Host: at.Host, Path: at.Path})
		}
	}
	slices.SortFunc(pages, func(a, b *url.URL) int { return strings.Compare(a.String(), b.String()) })
	pages = slices.CompactFunc(pages, func(a, b *url.URL) bool { return *a == *b })
	for i, at := range pages {
		if origin := address.Origin(at.String()); i == 0 || origin != address.Origin(pages[i-1].String()) {
			stored := storagestate.Origin{Origin: origin}
			if err = s.enterFromWithin(ctx, at); err == nil {
				err = s.Tab.Main().Call(ctx, js.ReadStorage, nil, &stored)
			}
			if !stored.IsEmpty() {
				state.Origins = append(state.Origins, stored)
			}
		} else {
			err = s.Tab.Main().Call(ctx, js.TakeAddress, at.String(), nil) // a cookie may be for one path only
		}
		if err == nil {
			state.Cookies, err = s.addCookies(ctx, state.Cookies)
		}
		if err != nil {
			return state, fmt.Errorf("reading the cookies and storage of %s: %w", at, err)
		}
	}
	return state, nil
}

func (s Store) addCookies(ctx context.Context, known []storagestate.Cookie) ([]storagestate.Cookie, error) {
	listed, err := s.Tab.Cookies.List(ctx)
	for _, cookie := range listed {
		if !slices.ContainsFunc(known, saved(cookie).Same) {
			known = append(known, saved(cookie))
		}
	}
	return known, err
}

// Load adds a saved state to what the phone has.
func (s Store) Load(ctx context.Context, state storagestate.State) error {
	if err := s.Phone.Spec.Need(device.Clearing); err != nil && len(state.Cookies)+len(state.Origins) > 0 {
		return err
	}
	for _, stored := range state.Origins {
		at, err := address.Parse(stored.Origin)
		if err == nil {
			err = s.Enter(ctx, at)
		}
		if err == nil {
			err = s.Tab.Main().Call(ctx, js.WriteStorage, page.Args{"stored": stored}, nil)
		}
		if err != nil {
			return fmt.Errorf("restoring the storage of %s: %w", stored.Origin, err)
		}
	}
	return s.setCookies(ctx, state.Cookies, nil)
}

// Reset takes an address back to a state that was loaded earlier: it removes what has been added, and puts back what
// has been removed. A value that has changed stays, as a site may have renewed its token and voided the old one.
func (s Store) Reset(ctx context.Context, at *url.URL, state storagestate.State) error {
	err := s.Enter(ctx, at)
	if err == nil {
		err = s.Tab.Main().Call(ctx, js.WriteStorage, page.Args{"stored": state.Of(address.Origin(at.String())), "reset": true}, nil)
	}
	if err != nil {
		return err
	}
	kept, err := s.DropCookies(ctx, state)
	if err != nil {
		return err
	}
	// One that this page cannot see may be there all the same, and renewed.
	visible := slices.DeleteFunc(slices.Clone(state.Cookies), func(c storagestate.Cookie) bool { return !c.GoesTo(at) })
	return s.setCookies(ctx, visible, kept)
}

// DropCookies removes the cookies of the page on screen that state does not have, and gives the rest.
func (s Store) DropCookies(ctx context.Context, state storagestate.State) (kept []storagestate.Cookie, err error) {
	listed, err := s.Tab.Cookies.List(ctx)
	for _, cookie := range listed {
		if slices.ContainsFunc(state.Cookies, saved(cookie).Same) {
			kept = append(kept, saved(cookie))
		} else if err := s.Tab.Cookies.Delete(ctx, cookie); err != nil {
			return nil, err
		}
	}
	return kept, err
}

func (s Store) setCookies(ctx context.Context, cookies, except []storagestate.Cookie) error {
	byHost := func(a, b storagestate.Cookie) int { return strings.Compare(placeOf(a).Host, placeOf(b).Host) }
	for _, c := range slices.SortedStableFunc(slices.Values(cookies), byHost) {
		if c.Expired() || slices.ContainsFunc(except, c.Same) {
			continue
		}
		if err := s.setCookie(ctx, c); err != nil {
			return fmt.Errorf("setting the cookie %q: %w", c.Name, err)
		}
	}
	return nil
}

// setCookie enters the cookie's site if the tab is not there.
func (s Store) setCookie(ctx context.Context, c storagestate.Cookie) error {
	err := s.Tab.Cookies.Set(ctx, live(c))
	if !errors.Is(err, page.ErrOtherSite) {
		return err
	}
	s.Traceless = true
	if err := s.Enter(ctx, placeOf(c)); err != nil {
		return err
	}
	return s.Tab.Cookies.Set(ctx, live(c))
}

// placeOf is an address that a cookie goes to.
func placeOf(c storagestate.Cookie) *url.URL {
	place := &url.URL{Scheme: "http", Host: strings.TrimPrefix(c.Domain, "."), Path: c.Path}
	if c.Secure {
		place.Scheme = "https"
	}
	return place
}

func live(c storagestate.Cookie) page.Cookie {
	return page.Cookie{
		Name: c.Name, Value: c.Value, Domain: c.Domain, Path: c.Path, Expires: max(c.Expires, 0),
		HTTPOnly: c.HTTPOnly, Secure: c.Secure, SameSite: c.SameSite,
	}
}

func saved(c page.Cookie) storagestate.Cookie {
	if c.Session || c.Expires == 0 {
		c.Expires = -1
	}
	return storagestate.Cookie{
		Name: c.Name, Value: c.Value, Domain: c.Domain, Path: c.Path, Expires: c.Expires, HTTPOnly: c.HTTPOnly,
		Secure: c.Secure, SameSite: c.SameSite,
	}
}
