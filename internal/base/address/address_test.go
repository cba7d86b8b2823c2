package address

import (
	"errors"
	"net"
	"strings"
	"syscall"
	"testing"
)

func TestAddressesAreCompletedAsPeopleTypeThem(t *testing.T) {
	for typed, want := range map[string]string{
		"example.com":              "https://example.com",
		"\texample.com:8443/a?b\n": "https://example.com:8443/a?b",
		"//example.com/a":          "https://example.com/a",
		"LocalHost:3000":           "http://LocalHost:3000",
		"app.localhost/#top":       "http://app.localhost/#top",
		"192.168.1.5:80":           "http://192.168.1.5:80",
		"[::1]:3000/":              "http://[::1]:3000/",
		"HTTPS://Example.com/A":    "https://Example.com/A",
		"About:blank":              "about:blank",
	} {
		if got, err := Complete(typed); got != want || err != nil {
			t.Errorf("%q: got %q, %v; want %q", typed, got, err, want)
		}
	}
}

func TestWhatIsNoWebAddressIsRefusedWithItsCause(t *testing.T) {
	for typed, cause := range map[string]string{
		" ": "empty", "index.HTML": "looks like a file", "./page": "not a web address", "two words": "not a web address",
		"http://": "no host", "file:///etc/hosts": "not file", "javascript:go()": "not javascript",
	} {
		if got, err := Complete(typed); err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("%q: got %q, %v; want %q", typed, got, err, cause)
		}
	}
}

func TestSameIgnoresSpellingButNotMeaning(t *testing.T) {
	const url = "https://example.com/a?q=a b"
	for other, want := range map[string]bool{
		"https://EXAMPLE.com:443/a?q=a%20b#part": true,
		"http://example.com/a?q=a b":             false,
		"https://example.com:8443/a?q=a b":       false,
		"https://example.com/A?q=a b":            false,
		"https://example.com/a":                  false,
	} {
		if Same(url, other) != want {
			t.Errorf("%q: want %v", other, want)
		}
	}
}

func TestOnlyLoopbackAddressesHaveAPortToForward(t *testing.T) {
	for url, want := range map[string]int{
		"http://localhost/": 80, "wss://app.LOCALHOST/": 443, "http://127.0.0.2:3000": 3000, "ws://[::1]:81/": 81,
		"http://localhost.example.com/": 0, "http://10.0.2.2:3000/": 0, "about:blank": 0,
	} {
		if port, ok := LoopbackPort(url); port != want || ok != (want != 0) {
			t.Errorf("%q: got %d, %v", url, port, ok)
		}
	}
}

func TestAContainersLocalhostGoesOnToTheHostAroundIt(t *testing.T) {
	outside, err := net.Listen("tcp", "127.0.0.2:0")
	if err != nil {
		t.Fatal(err)
	}
	defer outside.Close()
	_, port, _ := net.SplitHostPort(outside.Addr().String())
	for outer, reaches := range map[string]bool{"": false, "127.0.0.2": true, "127.0.0.3": false} {
		t.Setenv(OuterHostVariable, outer)
		conn, err := Dial(t.Context(), "tcp", "app.localhost:"+port)
		if err == nil {
			conn.Close()
		}
		if reaches != (err == nil) || !reaches && !errors.Is(err, syscall.ECONNREFUSED) {
			t.Errorf("with the outer host %q: %v", outer, err)
		}
	}
}
