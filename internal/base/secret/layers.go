package secret

import (
	"html"
	"iter"
	"regexp"
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"
)

// maxLayers is how many times a secret may have been escaped, as in JSON in an address in JSON in a trace.
const maxLayers = 6

// A layer is a text with some of its escapes undone.
type layer struct {
	text string
	// from has the place in the first text of each byte, and then of its end. It is nil for the first text itself.
	from []int32
}

func (l layer) origin(at int) int {
	if l.from == nil {
		return at
	}
	return int(l.from[at])
}

// layersOf gives a text, and then what it is each time that its escapes are undone.
func layersOf(text string) iter.Seq[layer] {
	return func(yield func(layer) bool) {
		l, changed := layer{text: text}, true
		for depth := 0; depth <= maxLayers && changed && yield(l); depth++ {
			l, changed = l.unescaped()
		}
	}
}

// unescaped undoes one round of the escapes of addresses, of JSON, Go and JavaScript strings, and of HTML.
func (l layer) unescaped() (next layer, changed bool) {
	if !strings.ContainsAny(l.text, `%\&`) {
		return l, false
	}
	text, from := make([]byte, 0, len(l.text)), make([]int32, 0, len(l.text)+1)
	for at := 0; at < len(l.text); {
		plain, size := unescape(l.text[at:])
		changed = changed || size > 1
		text = append(text, plain...)
		for range len(plain) {
			from = append(from, int32(l.origin(at)))
		}
		at += size
	}
	return layer{string(text), append(from, int32(l.origin(len(l.text))))}, changed
}

var entity = regexp.MustCompile(`^&(#\d{1,7}|#[xX][[:xdigit:]]{1,6}|[A-Za-z]{2,8});`)

// unescape gives what the start of a text stands for, and how many bytes that takes.
func unescape(text string) (plain string, size int) {
	switch {
	case len(text) < 2:
	case text[0] == '%' || text[0] == '\\':
		if r, size := codePoint(text); size > 0 {
			return string(r), size
		}
		if text[0] == '%' {
			return hexByte(text, 1)
		}
		return backslashed(text)
	case text[0] == '&':
		if written := entity.FindString(text[:min(len(text), 12)]); html.UnescapeString(written) != written {
			return html.UnescapeString(written), len(written)
		}
	}
	return text[:1], 1
}

func backslashed(text string) (plain string, size int) {
	const written, meant = `\"'/nrtbfva`, "\\\"'/\n\r\t\b\f\v\a"
	if at := strings.IndexByte(written, text[1]); at >= 0 {
		return meant[at : at+1], 2
	}
	if text[1] == 'x' {
		return hexByte(text, 2)
	}
	return text[:1], 1
}

func hexByte(text string, at int) (plain string, size int) {
	if value, ok := hexAt(text, at, 2); ok {
		return string([]byte{byte(value)}), at + 2
	}
	return text[:1], 1
}

// codePoint reads \uXXXX, a pair of those, \UXXXXXXXX, or the %uXXXX of JavaScript's escape.
func codePoint(text string) (r rune, size int) {
	if r, ok := hexAt(text, 2, 8); ok && text[1] == 'U' && utf8.ValidRune(r) {
		return r, 10
	}
	r, ok := hexAt(text, 2, 4)
	if !ok || text[1] != 'u' {
		return 0, 0
	}
	if low, ok := hexAt(text, 8, 4); ok && utf16.IsSurrogate(r) && text[6:8] == text[:2] {
		return utf16.DecodeRune(r, low), 12
	}
	return r, 6
}

func hexAt(text string, at, digits int) (rune, bool) {
	if len(text) < at+digits || strings.Trim(text[at:at+digits], "0123456789abcdefABCDEF") != "" {
		return 0, false
	}
	value, err := strconv.ParseUint(text[at:at+digits], 16, 31)
	return rune(value), err == nil
}

// foldPlus takes a plus for a space, as a form's encoding does.
func foldPlus(text string) string { return strings.ReplaceAll(text, "+", " ") }
