// Package printable spells out the characters that a terminal would obey, or that reorder the text around them, so that
// a page cannot make a report say what it does not.
package printable

import (
	"bytes"
	"fmt"
	"strconv"
	"strings"
	"unicode"
)

func obeyed(c rune) bool { return unicode.IsControl(c) || unicode.Is(unicode.Bidi_Control, c) }

// Line is for text that must stay on one line.
func Line(text string) string {
	var out strings.Builder
	for _, c := range text {
		if obeyed(c) {
			out.WriteString(strings.Trim(strconv.QuoteRuneToASCII(c), "'"))
		} else {
			out.WriteRune(c)
		}
	}
	return out.String()
}

// Document is for finished HTML, XML or JSON, whose own line breaks and tabs stay. A string of JSON keeps its value.
func Document(document []byte) []byte {
	var out bytes.Buffer
	out.Grow(len(document))
	for _, c := range string(document) {
		if obeyed(c) && c != '\n' && c != '\t' {
			fmt.Fprintf(&out, `\u%04x`, c)
		} else {
			out.WriteRune(c)
		}
	}
	return out.Bytes()
}
