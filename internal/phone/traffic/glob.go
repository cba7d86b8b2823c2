package traffic

import (
	"errors"
	"fmt"
	"regexp"
	"strings"
)

var (
	hasScheme  = regexp.MustCompile(`^[\w*{},?]+://`)
	bareOrigin = regexp.MustCompile(`^([\w*{},]+://[^/*]+|[^/*]+:\d+)$`)
	globPart   = regexp.MustCompile(`/\*\*/|\*\*+|\*|\{[^{}]*,[^{}]*\}|.`)
)

// CompileGlob gives a pattern that means the same in JavaScript. The globs are Playwright's. Those that could match
// nothing there are read as they were probably meant: see docs/agents.md.
func CompileGlob(glob string) (*regexp.Regexp, error) {
	glob, _, _ = strings.Cut(strings.TrimSpace(glob), "#")
	if glob == "" {
		return nil, errors.New("url is empty: give a glob such as **/api/users")
	}
	if bareOrigin.MatchString(glob) {
		glob += "/"
	}
	star, start, end := `[^/]*`, `^`, `(\?.*)?$`
	switch {
	case hasScheme.MatchString(glob), strings.HasPrefix(glob, "**"):
	case strings.HasPrefix(glob, "*"):
		star = `.*`
	case strings.HasPrefix(glob, "/"):
		start = `^\w+://[^/]+`
	default:
		start = `^[^?]*/`
	}
	if strings.Contains(glob, "?") {
		end = `$`
	}
	// A browser writes the scheme and the host in lower case.
	if scheme := hasScheme.FindString(glob); scheme != "" {
		host, _, _ := strings.Cut(glob[len(scheme):], "/")
		glob = strings.ToLower(scheme+host) + glob[len(scheme+host):]
	}
	return regexp.Compile(start + translate(glob, star) + end)
}

func translate(glob, star string) string {
	return globPart.ReplaceAllStringFunc(glob, func(part string) string {
		switch {
		case part == "/**/":
			return `/(.*/)?`
		case strings.HasPrefix(part, "**"):
			return `.*`
		case part == "*":
			return star
		case part[0] == '{' && len(part) > 1:
			return "(" + strings.ReplaceAll(translate(part[1:len(part)-1], star), ",", "|") + ")"
		case part[0] <= ' ' || part[0] > '~':
			return strings.ReplaceAll(fmt.Sprintf(" % X", part), " ", "%") // as a browser sends it
		}
		return regexp.QuoteMeta(part)
	})
}
