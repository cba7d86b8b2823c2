package e2e

import (
	"context"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"
)

// PageHead starts a page that is made for phones.
const PageHead = `<!doctype html><meta charset="utf-8"><meta name="viewport" content="width=device-width, initial-scale=1">`

// Serve runs a site for one test and gives its address on localhost.
func Serve(t testing.TB, site http.Handler) string {
	t.Helper()
	server := httptest.NewUnstartedServer(site)
	// WebKit repeats a request whose connection is cut, and Close would wait for one that is never answered.
	server.Config.BaseContext = func(net.Listener) context.Context { return t.Context() }
	server.Start()
	t.Cleanup(func() {
		server.CloseClientConnections()
		server.Close()
	})
	return strings.Replace(server.URL, "127.0.0.1", "localhost", 1)
}

// OtherSite is the same server as another site, which gets another origin and another web process.
func OtherSite(url string) string { return strings.Replace(url, "localhost", "127.0.0.1", 1) }

// HTMLPage answers with markup. In it, OTHER stands for this server as another site.
func HTMLPage(markup string) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "text/html")
		_, _ = io.WriteString(w, PageHead+strings.ReplaceAll(markup, "OTHER", OtherSite("http://"+r.Host)))
	}
}

// ServePages serves markup by path, and gives the site's address with no slash at the end.
func ServePages(t testing.TB, pages map[string]string) string {
	t.Helper()
	site := http.NewServeMux()
	for path, markup := range pages {
		site.Handle(path, HTMLPage(markup))
	}
	return Serve(t, site)
}

// ServePage serves one page, and gives its address.
func ServePage(t testing.TB, markup string) string {
	t.Helper()
	return Serve(t, HTMLPage(markup)) + "/"
}

// Beacon is an address for a page to fetch, and a channel that closes when it has.
func Beacon(t testing.TB) (url string, fetched <-chan struct{}) {
	signal := make(chan struct{})
	once := sync.OnceFunc(func() { close(signal) })
	return Serve(t, http.HandlerFunc(func(http.ResponseWriter, *http.Request) { once() })), signal
}

// NeverAnswer holds a request until its client gives up.
func NeverAnswer(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() }

// ClosedPort is an address on which a server of ours has just stopped listening.
func ClosedPort() string {
	server := httptest.NewServer(nil)
	server.Close()
	return server.URL + "/"
}

// TurnsGreen is a red page that a tap on #go turns green.
const TurnsGreen = `<body style="margin: 0; background: red">` +
	`<p id=go style="height: 100px; margin: 0" onclick="document.body.style.background = 'lime'">`
