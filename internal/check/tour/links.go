package tour

import (
	"cmp"
	"net/url"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/iossafari/ios-safari/internal/base/address"
	"github.com/iossafari/ios-safari/internal/base/words"
	"github.com/iossafari/ios-safari/internal/check"
	"github.com/iossafari/ios-safari/internal/check/localsite"
	"github.com/iossafari/ios-safari/internal/check/visit"
)

// A link is a page that a crawl could go to.
type link struct {
	address string // a URL or a local file
	scope   localsite.Scope
	reason  string // not to go there
	unread  string // why this link does not vouch for its address, though another link may
}

var (
	fileTypes = strings.Fields(`.pdf .zip .gz .tgz .bz2 .xz .tar .7z .dmg .exe .msi .apk .deb .rpm .bundle
		.csv .tsv .txt .json .xml .rss .atom .ics .vcf .doc .docx .xls .xlsx .ppt .pptx
		.png .jpg .jpeg .gif .webp .avif .svg .ico .mp3 .mp4 .webm .mov .css .js .map .diff .patch`)
	// A link needs one of these only if following it does something.
	forgeryToken = regexp.MustCompile(`(?i)(^|&)[^=&]*(csrf|xsrf|nonce|token|sesskey|_method)[^=&]*=`)
	indexFile    = regexp.MustCompile(`/(index\.html?)?$`)
)

// linksOf judges the links of a page, which site served if it is a local file.
func linksOf(found visit.Links, page check.Page, site *localsite.Site) []link {
	// A site may send its bare address on to https, or to www.
	origins := []string{address.Origin(page.URL)}
	if page.Error == "" {
		origins = append(origins, address.Origin(page.LoadedURL))
	}
	foreign := words.Foreign(found.Text)
	var links []link
	for _, l := range found.Links {
		to, err := address.Parse(l.URL)
		if err != nil {
			continue
		}
		if !isRoute(to.Fragment) {
			to.Fragment, to.RawFragment = "", ""
		}
		next := link{address: to.String(), reason: reasonAgainst(l, to), unread: whyUnread(l, foreign)}
		switch {
		case !slices.Contains(origins, address.Origin(l.URL)):
			next.reason = "it is on another origin"
		case site != nil:
			file := site.FileAt(to.Path)
			next.address, next.scope = fromHere(file)+(&url.URL{RawQuery: to.RawQuery, Fragment: to.Fragment}).String(), site.Scope
			if _, err := os.Stat(file); err != nil {
				next.reason = cmp.Or(next.reason, "there is no page there")
			}
		case to.User == nil && to.Host == page.ParsedURL().Host:
			to.User = page.ParsedURL().User
			next.address = to.String()
		}
		links = append(links, next)
	}
	return links
}

func reasonAgainst(l visit.Link, to *url.URL) string {
	query, _ := url.QueryUnescape(to.RawQuery) // a malformed one is judged as it stands
	texts := slices.Concat(l.Words, []string{words.Among(l.Looks), to.Path, cmp.Or(query, to.RawQuery), to.Fragment})
	if reason := words.Changes(texts...); reason != "" {
		return reason
	}
	switch {
	case l.Acts || forgeryToken.MatchString(to.RawQuery):
		return "it may change something"
	case l.Download || slices.Contains(fileTypes, strings.ToLower(path.Ext(to.Path))):
		return "it is a file, not a page"
	}
	return ""
}

// whyUnread says why finding no harm in a link means nothing. A page's navigation is trusted to lead to pages.
func whyUnread(l visit.Link, foreignPage bool) string {
	unreadable := func(text string) bool { return !words.Readable(text, l.Language) }
	switch {
	case l.InNavigation:
		return ""
	case !slices.ContainsFunc(l.Words, words.Worded):
		return "it has no words that say what it does"
	case foreignPage && !l.OwnLanguage || slices.ContainsFunc(l.Words, unreadable):
		return "it is in a language that the crawl cannot read"
	}
	return ""
}

func isRoute(fragment string) bool { return strings.HasPrefix(strings.TrimPrefix(fragment, "!"), "/") }

// fromHere is a file's path as the user would type it.
func fromHere(file string) string {
	here, _ := os.Getwd() // with none, the path stays whole
	if relative, err := filepath.Rel(here, file); err == nil && filepath.IsLocal(relative) {
		return relative
	}
	return file
}

// keyOf is the same for two spellings of one page. Its second result is the same for two queries too.
func keyOf(target, root string) (key, withoutQuery string) {
	at, err := address.Parse(target)
	if file, suffix, _ := localsite.Locate(target, root); file != "" {
		at, err = (&url.URL{Path: file}).Parse(suffix)
	}
	if err != nil {
		return target, target
	}
	withoutQuery = at.Scheme + "://" + at.Host + indexFile.ReplaceAllString(at.Path, "")
	if route := strings.TrimPrefix(at.Fragment, "!"); isRoute(route) && route != "/" {
		withoutQuery += "#" + route
	}
	return withoutQuery + "?" + at.Query().Encode(), withoutQuery
}
