package report

import (
	"regexp"
	"strings"
)

// codeInProse finds what a fix's sentences quote from HTML, CSS and JavaScript.
var codeInProse = regexp.MustCompile(strings.Join([]string{
	`<meta [^>]+>`, `@media \([^)]+\)`, `[a-z-]+="[^"]*"( [a-z-]+="[^"]*")*`, `\b\w+\([^()]*\)(\.\w+)?`,
	`\b(document|visualViewport)(\.\w+)*( - visualViewport\.\w+)*`, `\b(font-size|overflow|overflow-y): \w+`,
	`\b(maximum-scale=1|100[ds]?vh|max-height|scroll-padding|padding-bottom|aria-busy)\b`,
	`\b(interactive-widget|inputmode|innerHeight|scrollY|scrollTo|focusout)\b`,
	`:focus-within`,
}, "|"))

type prosePart struct {
	Text string
	Code bool
}

func markCode(prose string) []prosePart {
	var parts []prosePart
	end := 0
	for _, at := range codeInProse.FindAllStringIndex(prose, -1) {
		parts, end = append(parts, prosePart{prose[end:at[0]], false}, prosePart{prose[at[0]:at[1]], true}), at[1]
	}
	return append(parts, prosePart{prose[end:], false})
}
