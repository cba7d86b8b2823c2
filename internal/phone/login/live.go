package login

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"slices"

	"github.com/iossafari/ios-safari/internal/base/address"
	"github.com/iossafari/ios-safari/internal/base/deadline"
	"github.com/iossafari/ios-safari/internal/base/storagestate"
	"github.com/iossafari/ios-safari/internal/page"
	"github.com/iossafari/ios-safari/internal/page/js"
	"github.com/iossafari/ios-safari/internal/phone"
)

// These are for a phone in use, whose tab must show the same page afterwards.

// maxConfirmed is how many places of cookies Restore looks at.
const maxConfirmed = 30

// Capture reads the open page where it stands, and the phone's other sites and these addresses in a tab that it opens and closes.
func (s Store) Capture(ctx context.Context, visit phone.Visit, also ...string) (storagestate.State, error) {
	open := storagestate.State{}
	here, err := s.Tab.Whereabouts(ctx)
	if err != nil {
		return open, err
	}
	if at, err := address.Parse(here.URL); err == nil {
		if open, err = s.readOpenPage(ctx, at); err != nil {
			return open, err
		}
	}
	others := slices.DeleteFunc(slices.Clone(also), func(typed string) bool { return address.Same(typed, here.URL) })
	for _, site := range s.Phone.Journal.Sites() {
		isRead := site.Cookie == "" || slices.ContainsFunc(open.Cookies, func(c storagestate.Cookie) bool { return c.Name == site.Cookie })
		if !isRead || site.Origin != address.Origin(here.URL) {
			others = append(others, site.Origin+(&url.URL{Path: site.Path}).EscapedPath())
		}
	}
	if len(others) == 0 {
		return open, nil
	}
	var rest storagestate.State
	err = s.inSpareTab(ctx, visit, func(spare Store) (err error) {
		rest, err = spare.Save(ctx, others)
		return err
	})
	return rest.With(open), err
}

// SetCookie stores a cookie for any site, and gives those that Safari then has for the open page, or else for the
// cookie's own address. What cannot be set from the open page is set in a tab that it opens and closes.
func (s Store) SetCookie(ctx context.Context, visit phone.Visit, cookie page.Cookie) (kept []page.Cookie, err error) {
	switch err := s.Tab.Cookies.Set(ctx, cookie); {
	case err == nil:
		return s.Tab.Cookies.List(ctx)
	case !errors.Is(err, page.ErrOtherSite):
		return nil, err
	}
	err = s.inSpareTab(ctx, visit, func(spare Store) error {
		err := spare.enterFromWithin(ctx, placeOf(saved(cookie)))
		if err == nil {
			err = spare.Tab.Cookies.Set(ctx, cookie)
		}
		if err == nil {
			kept, err = spare.Tab.Cookies.List(ctx)
		}
		return err
	})
	return kept, err
}

// SetElsewhere stores cookies of any sites, from one tab that it opens and closes.
func (s Store) SetElsewhere(ctx context.Context, visit phone.Visit, cookies []page.Cookie) error {
	var all []storagestate.Cookie
	for _, cookie := range cookies {
		all = append(all, saved(cookie))
	}
	return s.inSpareTab(ctx, visit, func(spare Store) error { return spare.setCookies(ctx, all, nil) })
}

func (s Store) inSpareTab(ctx context.Context, visit phone.Visit, work func(Store) error) error {
	here, err := s.Tab.Whereabouts(ctx)
	if err != nil {
		return err
	}
	spare, err := s.Phone.Browser.NewTab(ctx, visit)
	if err != nil {
		return fmt.Errorf("opening a tab in which to reach other sites: %w", err)
	}
	err = work(Store{Phone: s.Phone, Tab: spare, Traceless: true})
	return errors.Join(err, deadline.Undo(ctx, s.Phone.Spec.Load, func(ctx context.Context) error {
		if err := s.Phone.Browser.CloseTab(ctx, spare); err != nil || here.URL == "about:blank" {
			return err
		}
		if front, err := s.Phone.Tabs.Front(ctx); err != nil || front == s.Tab {
			return err
		}
		return s.Phone.Browser.Switch(ctx, s.Tab)
	}))
}

func (s Store) readOpenPage(ctx context.Context, at *url.URL) (state storagestate.State, err error) {
	stored := storagestate.Origin{Origin: address.Origin(at.String())}
	if err := s.Tab.Main().Call(ctx, js.ReadStorage, nil, &stored); err != nil {
		return state, fmt.Errorf("reading the storage of %s: %w", stored.Origin, err)
	}
	if !stored.IsEmpty() {
		state.Origins = []storagestate.Origin{stored}
	}
	state.Cookies, err = s.addCookies(ctx, nil)
	return state, err
}

// Restore is Load, and gives the names of the cookies that Safari turns out not to have taken. It leaves the tab on an
// empty page, which is in no history.
func (s Store) Restore(ctx context.Context, state storagestate.State) (refused []string, err error) {
	s.Traceless = true
	if err := s.Load(ctx, state); err != nil {
		return nil, err
	}
	found := map[string][]storagestate.Cookie{} // by place
	for _, cookie := range state.Cookies {
		place := placeOf(cookie)
		s.Phone.Journal.NoteCookie(cookie.Name, place, cookie.SameSite == "Strict")
		there, isRead := found[place.String()]
		if cookie.Expired() || !isRead && len(found) == maxConfirmed {
			continue
		}
		if !isRead {
			if err = s.enterFromWithin(ctx, place); err == nil {
				there, err = s.addCookies(ctx, nil)
			}
			if err != nil {
				return nil, fmt.Errorf("reading back the cookies of %s: %w", place.Host, err)
			}
			found[place.String()] = there
		}
		isSame := func(kept storagestate.Cookie) bool { return kept.Name == cookie.Name && kept.Value == cookie.Value }
		if !slices.ContainsFunc(there, isSame) {
			refused = append(refused, cookie.Name)
		}
	}
	return refused, nil
}

// Return takes the tab from an empty page of ours back to an address.
func (s Store) Return(ctx context.Context, to string) error {
	at, err := address.Parse(to)
	if err != nil {
		return s.Tab.Navigator.Blank(ctx)
	}
	// A load that starts from another site goes without the cookies that are SameSite=Strict.
	if err := s.Enter(ctx, at); err != nil {
		return err
	}
	return s.Tab.Navigator.Replace(ctx, to)
}
