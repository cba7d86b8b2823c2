// Package storagestate is a saved login, in the format of Playwright's storageState.
package storagestate

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/iossafari/ios-safari/internal/base/address"
	"github.com/iossafari/ios-safari/internal/base/textfile"
)

// MaxFileMB is the most that Read takes.
const MaxFileMB = 16

// State is a browser's cookies and storage.
type State struct {
	Cookies []Cookie `json:"cookies"`
	Origins []Origin `json:"origins"`
}

// Cookie is for Domain alone, or with a dot in front for its subdomains too.
type Cookie struct {
	Name     string  `json:"name"`
	Value    string  `json:"value"`
	Domain   string  `json:"domain"`
	Path     string  `json:"path"`
	Expires  float64 `json:"expires"` // seconds since 1970, or -1 for a session cookie
	HTTPOnly bool    `json:"httpOnly"`
	Secure   bool    `json:"secure"`
	SameSite string  `json:"sameSite"` // Strict, Lax or None
	// URL may stand for Domain and Path in a file that was written by hand.
	URL string `json:"url,omitempty"`
}

// Origin is what one origin has stored.
type Origin struct {
	Origin       string `json:"origin"`
	LocalStorage []Item `json:"localStorage"`
	// SessionStorage is an addition of ours, which Playwright ignores.
	SessionStorage []Item `json:"sessionStorage,omitempty"`
	// IndexedDB is for a page script to read.
	IndexedDB []json.RawMessage `json:"indexedDB,omitempty"`
}

// IsEmpty reports whether the origin has stored nothing.
func (o Origin) IsEmpty() bool {
	return len(o.LocalStorage)+len(o.SessionStorage)+len(o.IndexedDB) == 0
}

// Item is one key of a storage area.
type Item struct {
	Name  string `json:"name"`
	Value string `json:"value"`
}

// Read loads a file. Its errors quote no value.
func Read(path string) (State, error) {
	var s State
	if err := textfile.ReadJSON(path, MaxFileMB, &s); err != nil {
		return s, err
	}
	if s.Cookies == nil && s.Origins == nil {
		return s, fmt.Errorf(`%s has neither "cookies" nor "origins", which Playwright's storageState() writes`, path)
	}
	for i := range s.Cookies {
		if err := s.Cookies[i].complete(); err != nil {
			return s, fmt.Errorf("%s: cookie %d %w", path, i+1, err)
		}
	}
	for i, stored := range s.Origins {
		s.Origins[i].Origin = address.Origin(stored.Origin)
		if s.Origins[i].Origin == "" {
			return s, fmt.Errorf("%s: origin %d must be an address such as http://localhost:3000, not %q", path, i+1, stored.Origin)
		}
	}
	return s, nil
}

func (c *Cookie) complete() error {
	if page, err := address.Parse(c.URL); err == nil && c.Domain == "" {
		c.Domain, c.Path = page.Hostname(), page.Path[:strings.LastIndex(page.Path, "/")+1]
	}
	c.Domain, c.Path, c.URL = strings.ToLower(c.Domain), cmp.Or(c.Path, "/"), ""
	if c.Expires <= 0 {
		c.Expires = -1
	}
	policies := []string{"Strict", "Lax", "None"}
	at := slices.IndexFunc(policies, func(p string) bool { return strings.EqualFold(p, cmp.Or(c.SameSite, "Lax")) })
	switch {
	case c.Name == "":
		return errors.New("has no name")
	case c.Domain == "" || strings.ContainsAny(c.Domain, "/ ") || strings.Count(c.Domain, ":") == 1:
		return fmt.Errorf("(%s) needs a domain such as localhost, with no scheme or port", c.Name)
	case at < 0:
		return fmt.Errorf("(%s) has the sameSite %q, which is not Strict, Lax or None", c.Name, c.SameSite)
	}
	c.SameSite = policies[at]
	return nil
}

// ParseSetCookie reads a Set-Cookie header. Unlike net/http it takes any name and value, such as JSON, as a browser does.
func ParseSetCookie(line string) (*http.Cookie, error) {
	pair, attributes, _ := strings.Cut(line, ";")
	name, value, found := strings.Cut(pair, "=")
	cookie, err := http.ParseSetCookie("a=b;" + attributes)
	if err != nil || !found {
		return nil, errors.New("it sets no cookie")
	}
	cookie.Name, cookie.Value = strings.TrimSpace(name), strings.TrimSpace(value)
	return cookie, nil
}

// Expired reports whether a browser would drop the cookie at once.
func (c Cookie) Expired() bool { return c.Expires > 0 && c.Expires < float64(time.Now().Unix()) }

// Same reports whether setting one cookie would replace the other.
func (c Cookie) Same(other Cookie) bool {
	return c.Name == other.Name && c.Domain == other.Domain && c.Path == other.Path
}

// GoesTo reports whether a browser would send the cookie to an address.
func (c Cookie) GoesTo(at *url.URL) bool {
	host := at.Hostname()
	return (host == c.Domain || strings.HasPrefix(c.Domain, ".") && strings.HasSuffix("."+host, c.Domain)) &&
		strings.HasPrefix(at.Path+"/", strings.TrimSuffix(c.Path, "/")+"/") && (!c.Secure || at.Scheme == "https")
}

// Of is what an origin has stored, which may be nothing.
func (s State) Of(origin string) Origin {
	if at := slices.IndexFunc(s.Origins, func(o Origin) bool { return o.Origin == origin }); at >= 0 {
		return s.Origins[at]
	}
	return Origin{Origin: origin}
}

// Values are those of the cookies and the storage, any of which may be a secret.
func (s State) Values() []string {
	var values []string
	for _, cookie := range s.Cookies {
		values = append(values, cookie.Value)
	}
	for _, origin := range s.Origins {
		for _, item := range slices.Concat(origin.LocalStorage, origin.SessionStorage) {
			values = append(values, item.Value)
		}
	}
	return values
}

// With is s with what newer has for the same cookies and origins in their place.
func (s State) With(newer State) State {
	joined := State{slices.Clone(newer.Cookies), slices.Clone(newer.Origins)}
	for _, cookie := range s.Cookies {
		if !slices.ContainsFunc(newer.Cookies, cookie.Same) {
			joined.Cookies = append(joined.Cookies, cookie)
		}
	}
	for _, origin := range s.Origins {
		if !slices.ContainsFunc(newer.Origins, func(o Origin) bool { return o.Origin == origin.Origin }) {
			joined.Origins = append(joined.Origins, origin)
		}
	}
	return joined
}
