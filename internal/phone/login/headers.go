package login

import (
	"crypto/tls"
	"errors"
	"fmt"
	"net/http"
	"net/http/cookiejar"
	"net/url"
	"slices"
	"strings"

	"golang.org/x/net/http/httpguts"

	"github.com/iossafari/ios-safari/internal/base/address"
	"github.com/iossafari/ios-safari/internal/base/hosts"
	"github.com/iossafari/ios-safari/internal/base/storagestate"
)

// connectionHeaders describe the transfer, which is not the caller's to set.
var connectionHeaders = []string{"Host", "Content-Length", "Transfer-Encoding", "Connection", "Accept-Encoding"}

// Headers are request headers that only some origins may see.
type Headers struct {
	Values   http.Header
	Origins  []string
	Insecure bool       // accept a certificate that cannot be verified
	Allowed  hosts.List // all that requests may go to
}

// ParseHeaders reads lines such as "Name: value". Its errors quote no value.
func ParseHeaders(lines []string) (http.Header, error) {
	headers := http.Header{}
	for i, line := range lines {
		name, value, found := strings.Cut(line, ":")
		name, value = strings.TrimSpace(name), strings.TrimSpace(value)
		switch {
		case !found || !httpguts.ValidHeaderFieldName(name):
			return nil, fmt.Errorf("header %d is not written as 'Name: value'", i+1)
		case value == "":
			return nil, fmt.Errorf("the header %s has no value; is a variable not set?", name)
		case !httpguts.ValidHeaderFieldValue(value):
			return nil, fmt.Errorf("the header %s has a line break or a control character in its value", name)
		case slices.Contains(connectionHeaders, http.CanonicalHeaderKey(name)):
			return nil, errors.New("the header " + name + " is the browser's own, and cannot be set")
		}
		headers.Add(name, value)
	}
	return headers, nil
}

// Client makes requests from this machine. It adds the headers to each one that goes to their origins, and so never
// takes them along a redirect to another.
func (h Headers) Client() *http.Client {
	transport := &http.Transport{
		Proxy: http.ProxyFromEnvironment, ForceAttemptHTTP2: true, DialContext: address.Dial, MaxIdleConnsPerHost: connectionsPerHost,
		TLSClientConfig: &tls.Config{InsecureSkipVerify: h.Insecure}, //nolint:gosec // the user's choice
	}
	return &http.Client{Transport: adding{transport, h}}
}

const connectionsPerHost = 6

func (h Headers) covers(url string) bool { return slices.Contains(h.Origins, address.Origin(url)) }

type adding struct {
	*http.Transport
	headers Headers
}

func (a adding) RoundTrip(request *http.Request) (*http.Response, error) {
	if err := a.headers.Allowed.Check(request.URL.String()); err != nil {
		return nil, err
	}
	if a.headers.covers(request.URL.String()) {
		request = request.Clone(request.Context())
		for name, values := range a.headers.Values {
			if own := request.Header.Get(name); name == "Cookie" && own != "" {
				values = []string{strings.Join(values, "; ") + "; " + own}
			}
			request.Header[name] = values
		}
	}
	return a.Transport.RoundTrip(request)
}

// ClientWith is a Client that also has the cookies of a saved login.
func (h Headers) ClientWith(state storagestate.State) (*http.Client, error) {
	jar, err := cookiejar.New(nil)
	for _, cookie := range state.Cookies {
		if err == nil && !cookie.Expired() {
			putIn(jar, cookie)
		}
	}
	client := h.Client()
	client.Jar = jar
	return client, err
}

func putIn(jar http.CookieJar, cookie storagestate.Cookie) {
	kept := &http.Cookie{Name: cookie.Name, Value: cookie.Value, Path: cookie.Path, Secure: cookie.Secure}
	host, forSubdomains := strings.CutPrefix(cookie.Domain, ".")
	if forSubdomains {
		kept.Domain = host
	}
	jar.SetCookies(&url.URL{Scheme: "https", Host: host}, []*http.Cookie{kept})
}
