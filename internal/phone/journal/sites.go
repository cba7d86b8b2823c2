package journal

import (
	"cmp"
	"net/http"
	"net/url"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/iossafari/ios-safari/internal/base/storagestate"
)

// maxSites bounds the work of saving a login, which looks at each.
const maxSites = 200

// Site is a place where the phone may have stored something. The protocol lists neither origins nor all cookies.
type Site struct {
	Origin string
	Cookie string // the name of one that goes to Path, or "" for the origin's storage
	Path   string
	Strict bool // the cookie is known to be SameSite=Strict
}

// Sites are the latest, oldest first. Clearing a log leaves them.
func (j *Journal) Sites() []Site {
	j.mu.Lock()
	defer j.mu.Unlock()
	return slices.Clone(j.sites)
}

// NoteCookie tells of a cookie that no server has set.
func (j *Journal) NoteCookie(name string, at *url.URL, strict bool) {
	j.mu.Lock()
	defer j.mu.Unlock()
	j.noteSite(Site{at.Scheme + "://" + at.Host, name, at.Path, strict})
}

// noteSite keeps a cookie's shortest path, so that most share one.
func (j *Journal) noteSite(site Site) {
	at := slices.IndexFunc(j.sites, func(known Site) bool { return known.Origin == site.Origin && known.Cookie == site.Cookie })
	if at >= 0 {
		if len(j.sites[at].Path) <= len(site.Path) {
			site.Path = j.sites[at].Path
		}
		site.Strict = site.Strict || j.sites[at].Strict
		j.sites = slices.Delete(j.sites, at, at+1)
	}
	j.sites = append(j.sites[max(0, len(j.sites)+1-maxSites):], site)
}

// noteSites also goes by the cookies that were sent, since WebKit hides those that a redirect sets.
func (j *Journal) noteSites(request *Request) {
	if !slices.Contains([]string{"Document", "XHR", "Fetch"}, request.Type) || request.Status == 0 && request.Redirect == "" {
		return
	}
	at, err := url.Parse(request.URL)
	if err != nil || !strings.HasPrefix(at.Scheme, "http") {
		return
	}
	origin := at.Scheme + "://" + at.Host
	if request.Type == "Document" {
		j.noteSite(Site{Origin: origin, Path: "/"})
	}
	for _, cookie := range SetCookies(request.Detail.ResponseHeaders.Get("Set-Cookie")) {
		j.noteSite(Site{origin, cookie.Name, cmp.Or(cookie.Path, path.Dir(at.Path)), cookie.SameSite == http.SameSiteStrictMode})
	}
	for pair := range strings.SplitSeq(request.Detail.RequestHeaders.Get("Cookie"), "; ") {
		if name, _, found := strings.Cut(pair, "="); found {
			j.noteSite(Site{Origin: origin, Cookie: name, Path: at.Path})
		}
	}
}

// nextCookie is where WebKit has joined two Set-Cookie headers. The comma of a date has no = after it.
var nextCookie = regexp.MustCompile(`(?:, |\n)([^\s=;,]+=)`)

// SetCookies reads the Set-Cookie headers of a response, as WebKit has joined them.
func SetCookies(header string) (cookies []*http.Cookie) {
	for line := range strings.Lines(nextCookie.ReplaceAllString(header, "\n$1")) {
		if cookie, err := storagestate.ParseSetCookie(line); err == nil {
			cookies = append(cookies, cookie)
		}
	}
	return cookies
}
