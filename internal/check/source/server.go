package source

import (
	"strings"

	"golang.org/x/net/html"

	"github.com/iossafari/ios-safari/internal/base/srcmap"
	"github.com/iossafari/ios-safari/internal/rules"
)

// A development build of React evaluates a stand-in for each call that a server component made. Its code has the call at
// the server's line and column, and names the server's source map (createFakeFunction, in React's Flight client).
const (
	standInURL  = "about://React/"
	standInCall = "_()"
)

// IsStandIn reports whether an evaluated script of this name stands for a call in the app's own server code.
func IsStandIn(sourceURL string) bool {
	return strings.HasPrefix(sourceURL, standInURL) && !strings.Contains(sourceURL, "node_modules")
}

// onServer gives the line of an element that a server component made. WebKit's stacks do not say which stand-in is the
// element's, so it has to be the only one at a tag that fits, in a file that names the component.
func (f Finder) onServer(o Origin) *rules.Line {
	maps := map[string]*srcmap.Map{}
	var found *rules.Line
	for _, standIn := range f.StandIns() {
		reference := srcmap.Reference(standIn)
		if _, isRead := maps[reference]; !isRead {
			maps[reference] = srcmap.Of(o.Page, standIn, f.Fetch)
		}
		before, _, _ := strings.Cut(standIn, standInCall)
		servedLine, column := srcmap.PlaceAfter(before)
		file, line := maps[reference].Original(servedLine, column)
		text := maps[reference].OriginalText(servedLine, column)
		if strings.Contains(file, "node_modules") || !strings.Contains(text, o.ServerComponent) || !hasTagAt(text, line, o) {
			continue
		}
		place := rules.Line{File: file, Line: line}
		if found != nil && *found != place {
			return nil
		}
		found = &place
	}
	return found
}

// hasTagAt reports whether a tag starts on this line of some JSX that can have made the element.
func hasTagAt(jsx string, line int, o Origin) bool {
	lines := strings.SplitAfter(jsx, "\n")
	if line < 1 || line > len(lines) {
		return false
	}
	start := strings.Index(lines[line-1], "<"+o.Tag)
	if start < 0 {
		return false
	}
	tokens := html.NewTokenizer(strings.NewReader(strings.Join(lines[line-1:], "")[start:]))
	tokens.Next()
	tag := tokens.Token()
	return tag.Data == o.Tag && sharedAttributes(withLiteralAttributes(tag), o.Attributes) >= 0
}

// withLiteralAttributes leaves out the attributes that JSX computes, and names the others as HTML does.
func withLiteralAttributes(tag html.Token) html.Token {
	var literal []html.Attribute
	for _, written := range tag.Attr {
		if written.Key == "classname" {
			written.Key = "class"
		}
		if !strings.HasPrefix(written.Val, "{") {
			literal = append(literal, written)
		}
	}
	tag.Attr = literal
	return tag
}
