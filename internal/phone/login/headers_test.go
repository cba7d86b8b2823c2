package login

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"testing"

	"github.com/iossafari/ios-safari/internal/base/storagestate"
	"github.com/iossafari/ios-safari/internal/page"
)

func TestABadHeaderIsRefusedWithoutItsValue(t *testing.T) {
	for line, want := range map[string]string{
		"Bearer s3cret": "header 1 is not written as", "X Key: s3cret": "header 1 is not written as", "X-Key: ": "has no value",
		"X-Key: s3cret\r\nX-More: 1": "line break", "host: s3cret": "browser's own",
	} {
		if _, err := ParseHeaders([]string{line}); err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "s3cret") {
			t.Errorf("%q: got %v, want %s", line, err, want)
		}
	}
}

func TestHeadersJoinALoginAndFollowNoRedirectToAnotherOrigin(t *testing.T) {
	site := http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if to := r.URL.Query().Get("to"); to != "" {
			http.Redirect(w, r, to, http.StatusFound)
			return
		}
		fmt.Fprintf(w, "[%s] [%s]", r.Header.Get("X-Key"), r.Header.Get("Cookie"))
	})
	own, other := httptest.NewServer(site), httptest.NewServer(site)
	defer own.Close()
	defer other.Close()
	values, err := ParseHeaders([]string{" x-key :  a:b ", "Cookie: given=1"})
	if err != nil {
		t.Fatal(err)
	}
	client, err := Headers{Values: values, Origins: []string{own.URL}}.ClientWith(storagestate.State{Cookies: []storagestate.Cookie{
		{Name: "saved", Value: "2", Domain: "127.0.0.1", Path: "/own", Expires: -1},
		{Name: "expired", Value: "3", Domain: "127.0.0.1", Path: "/", Expires: 1},
	}})
	if err != nil {
		t.Fatal(err)
	}
	for to, want := range map[string]string{own.URL + "/own": "[a:b] [given=1; saved=2]", other.URL: "[] []"} {
		response, err := client.Get(own.URL + "/?to=" + url.QueryEscape(to))
		if err != nil {
			t.Fatal(err)
		}
		got, _ := io.ReadAll(response.Body)
		if response.Body.Close(); string(got) != want {
			t.Errorf("%s got %s, want %s", to, got, want)
		}
	}
}

func TestARequestWhoseBodyTheProtocolHidesIsNotCarried(t *testing.T) {
	for _, c := range []struct {
		kind, body string
		whole      bool
	}{
		{"application/json", `{"a":1}`, true},
		{"", "", true},
		{"multipart/form-data; boundary=x", `name="a"; filename=""`, true},
		{"multipart/form-data; boundary=x", `name="a"; filename="photo.png"`, false},
		{"image/png", "", false},
		{"application/octet-stream", "abc", false},
	} {
		var request page.Held
		request.Method, request.Body, request.Headers = http.MethodPost, c.body, map[string]string{"Content-Type": c.kind}
		if isWhole(request) != c.whole {
			t.Errorf("%s %q: want whole to be %v", c.kind, c.body, c.whole)
		}
	}
}

func TestARedirectsAddressStaysTextInItsPage(t *testing.T) {
	to := &url.URL{Scheme: "http", Host: "localhost", RawQuery: `a="</script><script>alert(1)//`}
	if got := signpost(to); strings.Count(got, "script>") != 2 || !strings.Contains(got, `a=\"`) {
		t.Errorf("the page is %s", got)
	}
}
