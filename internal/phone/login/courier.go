package login

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/cookiejar"
	"net/url"
	"path"
	"regexp"
	"strings"
	"sync"
	"time"

	"github.com/iossafari/ios-safari/internal/base/address"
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
	headers Headers
	client  *http.Client
	release func()

	// jar remembers the cookies that the tab has shown, since it shows none for a page that it has yet to load.
	jar     http.CookieJar
	cookies sync.Mutex

	failures sync.Map // why, by URL
}

// Carry starts a courier. The tab should be on one of the origins, so that its cookies can be read.
func Carry(ctx context.Context, tab *page.Tab, headers Headers) (c *Courier, err error) {
	c = &Courier{tab: tab, headers: headers, client: headers.Client()}
	c.client.CheckRedirect = func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }
	if c.jar, err = cookiejar.New(nil); err != nil {
		return nil, err
	}
	c.cookiesFor(ctx, &url.URL{})
	var origins []string
	for _, origin := range headers.Origins {
		origins = append(origins, strings.Replace(regexp.QuoteMeta(origin), "://", "://([^/]*@)?", 1))
	}
	c.release, err = tab.Requests.Hold(ctx, regexp.MustCompile("^("+strings.Join(origins, "|")+")/"), c.deliver)
	return c, err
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

func (c *Courier) deliver(ctx context.Context, request page.Held) bool {
	if request.Headers["Accept"] == "text/event-stream" {
		return false // an answer can be handed over only whole
	}
	if err := c.follow(ctx, request); err != nil {
		c.failures.Store(request.URL, err)
		request.Fail()
	}
	return true
}

func (c *Courier) follow(ctx context.Context, request page.Held) error {
	for range maxRedirects {
		response, body, err := c.fetch(ctx, request)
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
		request.URL = next.String()
		if response.StatusCode != http.StatusTemporaryRedirect && response.StatusCode != http.StatusPermanentRedirect {
			request.Method, request.Body = http.MethodGet, ""
		}
		switch {
		case request.IsDocument && (request.Method == http.MethodGet || !c.headers.covers(request.URL)):
			request.Answer(http.StatusOK, http.Header{"Content-Type": {"text/html"}}, signpost(next))
			return nil
		case !c.headers.covers(request.URL):
			request.Send()
			return nil
		}
	}
	return fmt.Errorf("it redirects over %d times", maxRedirects)
}

// signpost is a page that stands in for a document's redirect, so that the document gets its true address.
func signpost(to *url.URL) []byte {
	quoted, _ := json.Marshal(to.String()) // a string always can be, and comes with no < in it
	if to.Fragment == "" {
		quoted = append(quoted, " + location.hash"...)
	}
	return fmt.Appendf(nil, "<!doctype html><script>location.replace(%s)</script>", quoted)
}

func (c *Courier) fetch(ctx context.Context, held page.Held) (*http.Response, []byte, error) {
	request, err := http.NewRequestWithContext(ctx, held.Method, held.URL, strings.NewReader(held.Body))
	if err != nil {
		return nil, nil, err
	}
	for name, value := range held.Headers {
		request.Header.Set(name, value)
	}
	// Go unpacks only what it has asked for itself, and the tab's cache is not there to fall back on.
	for _, name := range []string{"Accept-Encoding", "If-None-Match", "If-Modified-Since"} {
		request.Header.Del(name)
	}
	if cookies := c.cookiesFor(ctx, request.URL); cookies != "" {
		request.Header.Set("Cookie", cookies)
	}
	response, err := c.client.Do(request)
	if err != nil {
		return nil, nil, err
	}
	defer response.Body.Close()
	c.keep(ctx, request.URL, response.Cookies())
	body, err := io.ReadAll(io.LimitReader(response.Body, maxAnswerMB<<20+1))
	if len(body) > maxAnswerMB<<20 {
		err = fmt.Errorf("the answer is over the limit of %d MB for a request with a header", maxAnswerMB)
	}
	return response, body, err
}

func (c *Courier) cookiesFor(ctx context.Context, at *url.URL) string {
	c.cookies.Lock()
	defer c.cookies.Unlock()
	shown, _ := c.tab.Cookies.List(ctx) // a tab between two pages shows none
	for _, cookie := range shown {
		putIn(c.jar, saved(cookie))
	}
	var pairs []string
	for _, cookie := range c.jar.Cookies(at) {
		pairs = append(pairs, cookie.Name+"="+valueOf(cookie)) // AddCookie would drop quotes and commas
	}
	return strings.Join(pairs, "; ")
}

func valueOf(cookie *http.Cookie) string {
	if cookie.Quoted {
		return `"` + cookie.Value + `"`
	}
	return cookie.Value
}

// keep gives the tab the cookies of an answer. One that it refuses is lost, as it would be in any answer.
func (c *Courier) keep(ctx context.Context, from *url.URL, cookies []*http.Cookie) {
	c.cookies.Lock()
	defer c.cookies.Unlock()
	c.jar.SetCookies(from, cookies)
	for _, given := range cookies {
		cookie := page.Cookie{
			Name: given.Name, Value: valueOf(given), Domain: from.Hostname(), Path: cmp.Or(given.Path, path.Dir(from.Path)),
			HTTPOnly: given.HttpOnly, Secure: given.Secure,
			SameSite: cmp.Or(map[http.SameSite]string{http.SameSiteLaxMode: "Lax", http.SameSiteStrictMode: "Strict"}[given.SameSite], "None"),
		}
		if given.Domain != "" {
			cookie.Domain = "." + strings.ToLower(strings.TrimPrefix(given.Domain, "."))
		}
		expires := given.Expires
		if given.MaxAge != 0 {
			expires = time.Now().Add(time.Duration(given.MaxAge) * time.Second)
		}
		switch {
		case !strings.HasSuffix("."+from.Hostname(), cookie.Domain):
		case expires.IsZero():
			_ = c.tab.Cookies.Set(ctx, cookie)
		case expires.After(time.Now()):
			cookie.Expires = float64(expires.Unix())
			_ = c.tab.Cookies.Set(ctx, cookie)
		default:
			_ = c.tab.Cookies.Delete(ctx, cookie)
		}
	}
}
