// Package hosts reads a list of the hosts that a phone may load from.
package hosts

import (
	"fmt"
	"net/netip"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/net/idna"
)

const maxHosts = 500

// List is names such as localhost and *.example.com, sorted, with commas between. The empty list admits every host.
type List string

var hostName = regexp.MustCompile(`^[a-z0-9_-]+(\.[a-z0-9_-]+)*$`)

// Parse reads a list as it was typed.
func Parse(typed string) (List, error) {
	names := strings.FieldsFunc(typed, func(c rune) bool { return c == ',' || unicode.IsSpace(c) })
	switch {
	case len(names) == 0 && typed != "":
		return "", fmt.Errorf("%q names no host", typed)
	case len(names) > maxHosts:
		return "", fmt.Errorf("there may be at most %d hosts, not %d", maxHosts, len(names))
	}
	for i, name := range names {
		var err error
		names[i], err = parseOne(name)
		if err != nil {
			return "", err
		}
	}
	return List(strings.Join(slices.Compact(slices.Sorted(slices.Values(names))), ",")), nil
}

func parseOne(typed string) (string, error) {
	if ip, err := netip.ParseAddr(strings.Trim(typed, "[]")); err == nil {
		return ip.String(), nil
	}
	if strings.ContainsAny(typed, ":/") {
		return "", fmt.Errorf("%q must be a host alone, with no scheme, port or path: each of its ports is then allowed", typed)
	}
	bare := strings.TrimPrefix(typed, "*.")
	name, err := idna.ToASCII(strings.ToLower(bare))
	if err != nil || !hostName.MatchString(name) {
		return "", fmt.Errorf("%q is not a host such as localhost, example.com or *.example.com", typed)
	}
	return strings.TrimSuffix(typed, bare) + name, nil
}

// Admits compares names as they are written, and looks none up. *.example.com does not admit example.com itself.
func (l List) Admits(host string) bool {
	host = strings.ToLower(strings.Trim(host, "[]"))
	return l == "" || slices.ContainsFunc(strings.Split(string(l), ","), func(name string) bool {
		suffix, isWild := strings.CutPrefix(name, "*")
		return host == name || isWild && strings.HasSuffix(host, suffix)
	})
}

var hostOfURL = regexp.MustCompile(`(?i)^(?:http|ws)s?://(?:[^/?#]*@)?([^/?#]*)`)

// Refused is the host of an address if the list does not admit it, and otherwise "". An address such as about:blank
// has none.
func (l List) Refused(address string) string {
	// A browser sends addresses that net/url will not parse, such as one with a stray %.
	if match := hostOfURL.FindStringSubmatch(address); match != nil {
		if host := (&url.URL{Host: match[1]}).Hostname(); !l.Admits(host) {
			return host
		}
	}
	return ""
}

// Check is Refused as an error.
func (l List) Check(address string) error {
	if host := l.Refused(address); host != "" {
		return fmt.Errorf("--allow-hosts admits only %s, and not %s", l, host)
	}
	return nil
}

// Pattern is a regular expression, for Go or JavaScript, of the admitted hosts as they stand in an address.
func (l List) Pattern() string {
	var patterns []string
	for name := range strings.SplitSeq(string(l), ",") {
		if strings.Contains(name, ":") {
			name = "[" + name + "]"
		}
		patterns = append(patterns, strings.Replace(regexp.QuoteMeta(name), `\*`, `[^/?#@:]+`, 1))
	}
	return "(?:" + strings.Join(patterns, "|") + ")"
}
