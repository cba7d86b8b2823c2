package address

import (
	"cmp"
	"fmt"
	"net/url"
	"strings"
)

// Parse reads a typed http or https address. Its host is in lower case with no default port, and its path is never empty.
func Parse(typed string) (*url.URL, error) {
	complete, err := Complete(typed)
	if err != nil {
		return nil, err
	}
	parsed, err := url.Parse(complete)
	if err != nil || parsed.Host == "" {
		return nil, fmt.Errorf("%q is not an http or https address", typed)
	}
	parsed.Host = strings.TrimSuffix(strings.ToLower(parsed.Host), ":"+defaultPorts[parsed.Scheme])
	parsed.Path = cmp.Or(parsed.Path, "/")
	return parsed, nil
}

// Origin is the scheme, host and port of a typed address, as a browser writes them. It is empty if there are none.
func Origin(typed string) string {
	parsed, err := Parse(typed)
	if err != nil {
		return ""
	}
	return parsed.Scheme + "://" + parsed.Host
}
