package login

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/iossafari/ios-safari/internal/base/address"
	"github.com/iossafari/ios-safari/internal/base/storagestate"
	"github.com/iossafari/ios-safari/internal/page"
)

const (
	maxAnswerMB  = 32
	maxRedirects = 20
)

// Courier makes a tab's requests to the origins of some headers from this machine, and hands the tab the answers.
// WebKit would take a header of ours along a redirect to any host, and the protocol cannot hold a redirect; this way
// the phone never has the headers at all.
type Courier struct {
	tab     *page.Tab
	carries func(url string) bool // which redirects it follows itself
	client  *http.Client
	release func()

	// known are the cookies that the tab has shown, since it shows only those of what it has loaded.
	known []storagestate.Cookie
	// owed are those that the tab could not be given yet, as it shows another site too. They outrank what it shows.
	owed    []storagestate.Cookie
	cookies sync.Mutex

	failures sync.Map // why, by URL
}

// NewCourier gives a courier for the requests that its caller hands to Deliver.
func NewCourier(tab *page.Tab, headers Headers) *Courier {
	c := &Courier{tab: tab, carries: headers.covers, client: headers.Client(), release: func() {}}
	c.client.CheckRedirect = func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }
	return c
}

// Carry starts a courier that takes all of a tab's requests to the headers' origins.
func Carry(ctx context.Context, tab *page.Tab, headers Headers) (*Courier, error) {
	c := NewCourier(tab, headers)
	var origins []string
	for _, origin := range headers.Origins {
		origins = append(origins, strings.Replace(regexp.QuoteMeta(origin), "://", "://([^/]*@)?", 1))
	}
	release, err := tab.Requests.Hold(ctx, regexp.MustCompile("^("+strings.Join(origins, "|")+")/"), c.Deliver)
	if err != nil {
		return nil, err
	}
	c.release = release
	return c, nil
}

// Stop lets the tab make its own requests again.
func (c *Courier) Stop() {
	c.release()
	c.client.CloseIdleConnections()
}

// Failure is why the request for an address failed, which the tab is not told.
func (c *Courier) Failure(typed string) (why error) {
	complete, _ := address.Complete(typed)
	c.failures.Range(func(failed, err any) bool {
		if address.Same(failed.(string), complete) {
			why = err.(error)
		}
		return why == nil
	})
	return why
}

var (
	textual      = regexp.MustCompile(`(?i)^text/|json|xml|graphql|urlencoded|^multipart/form-data`)
	attachedFile = regexp.MustCompile(`filename="[^"]`)
)

// isWhole reports whether the protocol has shown all of a request's body, which it does only for text.
func isWhole(request page.Held) bool {
	kind := request.Header("Content-Type")
	switch {
	case request.Method == http.MethodGet || request.Method == http.MethodHead:
		return true
	case request.Body == "":
		return kind == "" || strings.Contains(kind, "json") || strings.Contains(kind, "urlencoded")
	}
	return textual.MatchString(kind) && (!strings.HasPrefix(kind, "multipart/") || !attachedFile.MatchString(request.Body))
}

var errWouldSpoil = errors.New("the inspector protocol cannot carry an event stream, or a request whose body is a file or binary")

// Deliver is a page.Handler. It leaves a request that it would spoil.
func (c *Courier) Deliver(ctx context.Context, request page.Held) bool {
	err := c.carry(ctx, request)
	if errors.Is(err, errWouldSpoil) {
		return false
	}
	if err != nil {
		c.failures.Store(request.URL, err)
		request.Fail()
	}
	return true
}

// carry has answered the request unless it fails.
func (c *Courier) carry(ctx context.Context, request page.Held) error {
	// An answer can be handed over only whole, so a stream cannot.
	if request.Header("Accept") == "text/event-stream" || !isWhole(request) {
		return errWouldSpoil
	}
	if request.IsTop && request.Method == http.MethodGet && address.Origin(request.PageURL) != address.Origin(request.URL) {
		// The tab shows the cookies for an address only once it is there.
		request.Stopover("<!doctype html><script>location.reload()</script>")
		return nil
	}
	return c.follow(ctx, request)
}

func (c *Courier) follow(ctx context.Context, request page.Held) error {
	for range maxRedirects {
		response, body, err := c.fetch(ctx, request) //nolint:bodyclose // fetch has read and closed it.
		if err != nil {
			return err
		}
		next, err := response.Location()
		if response.StatusCode/100 != 3 || err != nil {
			response.Header.Del("Set-Cookie")
			request.Answer(response.StatusCode, response.Header, body)
			return nil
		}
		if next.Scheme != "http" && next.Scheme != "https" {
			return fmt.Errorf("it redirects to a %s address", next.Scheme)
		}
		if address.Origin(next.String()) != address.Origin(request.URL) {
			delete(request.Headers, "Authorization")
		}
		request.URL = next.String()
		if response.StatusCode != http.StatusTemporaryRedirect && response.StatusCode != http.StatusPermanentRedirect {
			request.Method, request.Body = http.MethodGet, ""
		}
		switch {
		case request.IsDocument && (request.Method == http.MethodGet || !c.carries(request.URL)):
			request.Stopover(signpost(next))
			return nil
		case !c.carries(request.URL):
			request.Send()
			return nil
		}
	}
	return fmt.Errorf("it redirects over %d times", maxRedirects)
}

// signpost is a page that stands in for a document's redirect, so that the document gets its true address.
func signpost(to *url.URL) string {
	quoted, _ := json.Marshal(to.String()) // a string always can be, and comes with no < in it
	if to.Fragment == "" {
		quoted = append(quoted, " + location.hash"...)
	}
	return fmt.Sprintf("<!doctype html><script>location.replace(%s)</script>", quoted)
}

func (c *Courier) fetch(ctx context.Context, held page.Held) (*http.Response, []byte, error) {
	request, err := http.NewRequestWithContext(ctx, held.Method, held.URL, strings.NewReader(held.Body))
	if err != nil {
		return nil, nil, err
	}
	request.Header.Set("Accept-Language", "en-US,en;q=0.9") // WebKit would add its own only as the request leaves
	for name, value := range held.Headers {
		request.Header.Set(name, value)
	}
	// Go unpacks only what it has asked for itself, and the tab's cache is not there to fall back on.
	for _, name := range []string{"Accept-Encoding", "If-None-Match", "If-Modified-Since"} {
		request.Header.Del(name)
	}
	if cookies := c.cookiesFor(ctx, request.URL, held.PageURL); cookies != "" {
		request.Header.Set("Cookie", cookies)
	}
	response, err := c.client.Do(request)
	if err != nil {
		return nil, nil, err
	}
	defer response.Body.Close()
	c.keep(ctx, request.URL, response.Header.Values("Set-Cookie"))
	body, err := io.ReadAll(io.LimitReader(response.Body, maxAnswerMB<<20+1))
	if len(body) > maxAnswerMB<<20 {
		err = fmt.Errorf("the answer is over the limit of %d MB for a request that this machine makes for the phone", maxAnswerMB)
	}
	return response, body, err
}

func (c *Courier) cookiesFor(ctx context.Context, at *url.URL, pageURL string) string {
	c.cookies.Lock()
	defer c.cookies.Unlock()
	c.handOver(ctx)
	shown, err := c.tab.Cookies.List(ctx) // a tab between two pages may not answer
	if open, unreadable := address.Parse(pageURL); err == nil && unreadable == nil {
		c.known = slices.DeleteFunc(c.known, func(cookie storagestate.Cookie) bool { return cookie.GoesTo(open) })
	}
	for _, cookie := range shown {
		c.remember(saved(cookie))
	}
	for _, cookie := range c.owed {
		c.remember(cookie)
	}
	slices.SortStableFunc(c.known, func(a, b storagestate.Cookie) int { return len(b.Path) - len(a.Path) })
	var pairs []string
	for _, cookie := range c.known {
		if cookie.GoesTo(at) && !cookie.Expired() {
			pairs = append(pairs, cookie.Name+"="+cookie.Value) // AddCookie would drop quotes and commas
		}
	}
	return strings.Join(pairs, "; ")
}

func (c *Courier) remember(cookie storagestate.Cookie) {
	c.known = append(slices.DeleteFunc(c.known, cookie.Same), cookie)
}

// handOver gives the tab the cookies that it is owed, as far as it can take them now.
func (c *Courier) handOver(ctx context.Context) {
	c.owed = slices.DeleteFunc(c.owed, func(cookie storagestate.Cookie) bool { return c.tab.Cookies.Set(ctx, live(cookie)) == nil })
}

// keep gives the tab the cookies of an answer. One that it refuses is lost, as it would be in any answer.
func (c *Courier) keep(ctx context.Context, from *url.URL, lines []string) {
	c.cookies.Lock()
	defer c.cookies.Unlock()
	defer c.handOver(ctx)
	for _, line := range lines {
		given, err := storagestate.ParseSetCookie(line)
		if err != nil {
			continue
		}
		cookie := page.Cookie{
			Name: given.Name, Value: given.Value, Domain: from.Hostname(), Path: cmp.Or(given.Path, path.Dir(from.Path)),
			HTTPOnly: given.HttpOnly, Secure: given.Secure,
			SameSite: cmp.Or(sameSiteNames[given.SameSite], "None"),
		}
		if given.Domain != "" {
			cookie.Domain = "." + strings.ToLower(strings.TrimPrefix(given.Domain, "."))
		}
		expires := given.Expires
		if given.MaxAge != 0 {
			expires = time.Now().Add(time.Duration(given.MaxAge) * time.Second)
		}
		if !strings.HasSuffix("."+from.Hostname(), cookie.Domain) {
			continue
		}
		c.owed = slices.DeleteFunc(c.owed, saved(cookie).Same)
		switch {
		case expires.IsZero() || expires.After(time.Now()):
			cookie.Expires = float64(max(0, expires.Unix()))
			c.remember(saved(cookie))
			c.owed = append(c.owed, saved(cookie))
		default:
			c.known = slices.DeleteFunc(c.known, saved(cookie).Same)
			_ = c.tab.Cookies.Delete(ctx, cookie)
		}
	}
}

var sameSiteNames = map[http.SameSite]string{http.SameSiteLaxMode: "Lax", http.SameSiteStrictMode: "Strict"}
