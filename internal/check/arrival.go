package check

import (
	"cmp"
	"fmt"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/text/language"

	"github.com/iossafari/ios-safari/internal/page"
	"github.com/iossafari/ios-safari/internal/phone"
	"github.com/iossafari/ios-safari/internal/phone/journal"
)

var (
	languagePrefix = regexp.MustCompile(`^/([a-z]{2})([-_][A-Za-z0-9]{2,4}){0,2}(/|$)`)
	signInPath     = regexp.MustCompile(`(?i)(^|[^a-z])((log|sign)[-_]?(in|on)|auth|authorize|sso)($|[^a-z])`)
)

// wentElsewhere reports whether a page that was asked for at one address and is now at another is some other page.
func wentElsewhere(asked string, now drawing) bool {
	from, err := url.Parse(asked)
	to, unreadable := url.Parse(now.URL)
	if err != nil || unreadable != nil {
		return false
	}
	samePath := pagePath(from.Path) == pagePath(to.Path)
	if samePath && hashRoute(from) == hashRoute(to) && site(from) == site(to) {
		return false
	}
	// These may lead on to a first screen, but a sign-in form means that the screen was not reached.
	if samePath || withoutLanguage(from.Path) == "" {
		return now.SignIn || now.Fields > 0 && signInPath.MatchString(to.Path+hashRoute(to))
	}
	return true
}

func site(address *url.URL) string {
	return strings.TrimPrefix(strings.ToLower(address.Hostname()), "www.")
}

// pagePath leaves out what a server adds to a path, or takes from it, with no change of page.
func pagePath(path string) string {
	return strings.TrimSuffix(strings.TrimSuffix(withoutLanguage(path), "/index.html"), ".html")
}

func withoutLanguage(path string) string {
	if prefix := languagePrefix.FindStringSubmatch(path); prefix != nil {
		if _, err := language.ParseBase(prefix[1]); err == nil {
			path = "/" + path[len(prefix[0]):]
		}
	}
	return strings.TrimRight(path, "/")
}

// hashRoute is the path that an app keeps in the fragment, as in #/login.
func hashRoute(address *url.URL) string {
	route, _, _ := strings.Cut(strings.TrimPrefix(address.Fragment, "!"), "?")
	if !strings.HasPrefix(route, "/") {
		return ""
	}
	return strings.TrimRight(route, "/")
}

func sameOrigin(a, b string) bool {
	first, err := url.Parse(a)
	second, unreadable := url.Parse(b)
	return err == nil && unreadable == nil && first.Scheme == second.Scheme && first.Host == second.Host
}

// documentRequests is the request for the tab's document and all that came after it, if the journal still has that.
func documentRequests(ph *phone.Phone, tab *page.Tab) []journal.Request {
	requests, _ := ph.Journal.Requests(phone.IDOf(tab), false)
	for i, request := range slices.Backward(requests) {
		if _, id := request.Handle(); id != "" && id == tab.Navigator.Request() {
			return requests[i:]
		}
	}
	return nil
}

// otherType is the type of a document that Safari shows in a viewer of its own, such as a PDF's, and "" for a page.
func otherType(requests []journal.Request) string {
	if len(requests) == 0 || strings.Contains(requests[0].MIME, "html") {
		return ""
	}
	return requests[0].MIME
}

// failedResources lists the style sheets and scripts among a page's requests that it had to do without.
func failedResources(pageURL string, requests []journal.Request, atGate func(url string) error) (failed []FailedResource) {
	for _, r := range requests {
		if r.Type != "StyleSheet" && r.Type != "Script" || r.Redirect != "" {
			continue
		}
		var reason string
		switch {
		case r.Status >= 400:
			reason = fmt.Sprintf("HTTP %d", r.Status)
		case r.MIME == "text/html" && (r.Type == "StyleSheet" || scriptFile.MatchString(r.URL)):
			reason = "the server sent an HTML page in its place"
		case r.Bad() && atGate(r.URL) != nil:
			reason = atGate(r.URL).Error()
		case r.Bad():
			reason = cmp.Or(r.Error, "it did not arrive")
		}
		// A second try that works makes up for the first.
		failed = slices.DeleteFunc(failed, func(earlier FailedResource) bool { return earlier.URL == r.URL })
		if reason != "" {
			failed = append(failed, FailedResource{r.URL, strings.ToLower(r.Type), reason, sameOrigin(pageURL, r.URL)})
		}
	}
	return failed
}

// A script that a server makes, as for JSONP, often goes by the wrong type and runs all the same.
var scriptFile = regexp.MustCompile(`\.m?[jt]sx?($|\?)`)
