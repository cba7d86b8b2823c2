// Package address reads web addresses as people type them.
package address

import (
	"cmp"
	"errors"
	"fmt"
	"net/netip"
	"net/url"
	"path"
	"regexp"
	"strconv"
	"strings"
)

// A scheme, unless what follows the colon is a port: localhost:3000 has none.
var (
	hasScheme   = regexp.MustCompile(`^[A-Za-z][A-Za-z0-9+.-]*:`)
	hostAndPort = regexp.MustCompile(`^[^/:]+:\d+([/?#]|$)`)
)

var defaultPorts = map[string]string{"http": "80", "ws": "80", "https": "443", "wss": "443"}

// Complete makes a typed address absolute. A bare host gets https; localhost and IP addresses get http.
func Complete(typed string) (string, error) {
	typed = strings.TrimSpace(typed)
	if typed == "" {
		return "", errors.New("the address is empty")
	}
	if !hasScheme.MatchString(typed) || hostAndPort.MatchString(typed) {
		parsed, err := url.Parse("//" + strings.TrimPrefix(typed, "//"))
		if err != nil || strings.Trim(parsed.Hostname(), ".") == "" {
			return "", fmt.Errorf("%q is not a web address such as example.com/path or localhost:3000", typed)
		}
		if extension := strings.ToLower(path.Ext(parsed.Host)); extension == ".html" || extension == ".htm" {
			return "", fmt.Errorf("%q looks like a file, and the phone opens web addresses: serve it on localhost, "+
				"or give it to `ios-safari check`", typed)
		}
		scheme := "https://"
		if _, err := netip.ParseAddr(parsed.Hostname()); err == nil || isLoopback(parsed.Hostname()) {
			scheme = "http://"
		}
		return scheme + strings.TrimPrefix(typed, "//"), nil
	}
	scheme, rest, _ := strings.Cut(typed, ":")
	scheme = strings.ToLower(scheme)
	switch scheme {
	case "about":
	case "http", "https":
		if strings.Trim(rest, "/") == "" {
			return "", fmt.Errorf("%q has no host", typed)
		}
	default:
		return "", fmt.Errorf("the phone opens http, https and about addresses, not %s: serve the page on localhost", scheme)
	}
	return scheme + ":" + rest, nil
}

// Same reports whether two absolute addresses ask a server for the same thing, however each is spelt.
func Same(a, b string) bool {
	request := func(address string) string {
		parsed, err := url.Parse(address)
		if err != nil {
			return address
		}
		query, _ := url.PathUnescape(parsed.RawQuery) // a malformed one is left out of both
		port := cmp.Or(parsed.Port(), defaultPorts[parsed.Scheme])
		parts := []string{parsed.Scheme, parsed.Opaque, strings.ToLower(parsed.Hostname()), port, path.Join("/", parsed.Path), query}
		return strings.Join(parts, " ")
	}
	return request(a) == request(b)
}

// LoopbackPort is the port of an http or WebSocket address on localhost.
func LoopbackPort(address string) (port int, ok bool) {
	parsed, err := url.Parse(address)
	if err != nil || !isLoopback(parsed.Hostname()) {
		return 0, false
	}
	port, err = strconv.Atoi(cmp.Or(parsed.Port(), defaultPorts[parsed.Scheme]))
	return port, err == nil
}

func isLoopback(host string) bool {
	host = strings.ToLower(host)
	ip, err := netip.ParseAddr(host)
	return host == "localhost" || strings.HasSuffix(host, ".localhost") || err == nil && ip.IsLoopback()
}
