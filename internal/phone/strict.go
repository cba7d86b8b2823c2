package phone

import (
	"context"
	"regexp"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/iossafari/ios-safari/internal/base/address"
	"github.com/iossafari/ios-safari/internal/page"
	"github.com/iossafari/ios-safari/internal/phone/journal"
)

// reloadingPage asks for its own address again, from its own site. It first takes another, or a fragment would load nothing.
const reloadingPage = `<!doctype html><meta name="referrer" content="no-referrer"><link rel="icon" href="data:,">
<script>const url = location.href; history.replaceState(null, '', '?' + Math.random()); location.replace(url)</script>`

var webAddress = regexp.MustCompile(`^https?:`)

// admitStrictCookies is for a caller's navigation, until release. WebKit takes that for a link on the open page, and so
// withholds the SameSite=Strict cookies of another site, which an address that a person typed would get.
func (n Network) admitStrictCookies(ctx context.Context, tab *page.Tab, url string) (release func(), err error) {
	hostOf := func(url string) string {
		if at, err := address.Parse(url); err == nil {
			return at.Hostname()
		}
		return ""
	}
	host := hostOf(url)
	hasStrict := slices.ContainsFunc(n.phone.Journal.Sites(), func(site journal.Site) bool {
		return site.Strict && strings.HasSuffix("."+host, "."+hostOf(site.Origin))
	})
	if !hasStrict || n.phone.Tabs.settings.Obstacle(url) != "" {
		return func() {}, nil
	}
	var passed atomic.Bool
	return tab.Requests.Preempt(ctx, webAddress, func(_ context.Context, request page.Held) bool {
		if !request.IsAsked || passed.Swap(true) || hostOf(request.PageURL) == host {
			return false
		}
		request.Stopover(reloadingPage)
		return true
	})
}
