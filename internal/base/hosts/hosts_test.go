package hosts

import (
	"regexp"
	"strings"
	"testing"
)

func TestNamesAreMatchedAsWritten(t *testing.T) {
	list, err := Parse(" LocalHost, *.Example.com,,[::1] bücher.test\r\n")
	if want := List("*.example.com,::1,localhost,xn--bcher-kva.test"); err != nil || list != want {
		t.Fatalf("got %q, %v", list, err)
	}
	pattern := regexp.MustCompile(`^\w+://(?:[^/]*@)?` + list.Pattern() + `(:\d+)?/`)
	for address, refused := range map[string]string{
		"http://localhost:3000/100%":       "",
		"wss://a.b.example.com/":           "",
		"http://[::1]:80/":                 "",
		"http://ann:pw@localhost/":         "",
		"http://127.0.0.1/":                "127.0.0.1",
		"http://app.localhost/":            "app.localhost",
		"https://example.com/":             "example.com",
		"https://notexample.com/":          "notexample.com",
		"https://a.example.com.test/":      "a.example.com.test",
		"http://localhost@other.test/":     "other.test",
		"http://other.test/a.example.com/": "other.test",
	} {
		if got := list.Refused(address); got != refused || pattern.MatchString(address) != (refused == "") {
			t.Errorf("%s: refused %q, and the pattern matches: %t", address, got, pattern.MatchString(address))
		}
	}
	if list.Refused("about:blank") != "" || List("").Refused("http://other.test/") != "" {
		t.Error("an address with no host, or an empty list, was refused")
	}
}

func TestWhatIsNoHostIsRefused(t *testing.T) {
	for typed, want := range map[string]string{
		"localhost:3000": "no scheme, port or path", "https://example.com": "no scheme", "*": "is not a host", "a.*.com": "is not a host", ", ,": "names no host",
	} {
		if _, err := Parse(typed); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", typed, err, want)
		}
	}
}
