package source

import (
	"regexp"
	"slices"
	"strings"

	"golang.org/x/net/html"

	"github.com/iossafari/ios-safari/internal/base/srcmap"
	"github.com/iossafari/ios-safari/internal/rules"
)

// tagIn gives the line of the one start tag in some markup that can have made the element, or 0.
func tagIn(markup string, o Origin) int {
	tokens := html.NewTokenizer(strings.NewReader(markup))
	var best []int
	line, mostShared := 1, 0
	for kind := tokens.Next(); kind != html.ErrorToken; kind = tokens.Next() {
		start := line
		line += strings.Count(string(tokens.Raw()), "\n")
		token := tokens.Token()
		if kind != html.StartTagToken && kind != html.SelfClosingTagToken || token.Data != o.Tag {
			continue
		}
		switch shared := sharedAttributes(token, o.Attributes); {
		case shared > mostShared:
			best, mostShared = []int{start}, shared
		case shared == mostShared:
			best = append(best, start)
		}
	}
	// A bare tag may be some other element's, when this one has marks that it lacks.
	if len(best) != 1 || mostShared == 0 && len(o.Attributes) > 0 {
		return 0
	}
	return best[0]
}

// sharedAttributes counts those that the tag and the element agree on. It is -1 if they differ in one.
func sharedAttributes(tag html.Token, attributes map[string]string) (shared int) {
	for _, written := range tag.Attr {
		if !slices.Contains([]string{"id", "name", "class", "placeholder", "aria-label", "type"}, written.Key) {
			continue
		}
		actual := attributes[written.Key]
		lacks := func(class string) bool { return !slices.Contains(strings.Fields(actual), class) }
		if actual != written.Val && (written.Key != "class" || slices.ContainsFunc(strings.Fields(written.Val), lacks)) {
			return -1
		}
		shared++
	}
	return shared
}

var (
	// scoping is what Vue and Svelte add to a selector, and moduleClass how CSS modules rename a class.
	scoping     = regexp.MustCompile(`\[data-v-\w+\]|:where\(\.(svelte|s)-[\w-]+\)|\.(svelte|s)-[\w-]{5,}`)
	moduleClass = regexp.MustCompile(`\._(\w+)_[a-z\d]{5}_\d+`)
	// builtModuleClass is what Turbopack puts before a class of a CSS module.
	builtModuleClass = regexp.MustCompile(`\.[\w-]+-module__[\w-]{6}__`)
	block            = regexp.MustCompile(`([^{};]+)\{`)
	beforeRule       = regexp.MustCompile(`^(?s:.*(?:\*/|<style[^>]*>))?\s*`)
	unspaced         = strings.NewReplacer(" ", "", "\n", "", "\r", "", "\t", "", `"`, "", "'", "")
)

// ruleIn gives the place of the one rule in a text that has this selector and sets the property. Its line is 0 if there is none.
func ruleIn(text string, style Style) (place rules.Place, selector string) {
	selector = moduleClass.ReplaceAllString(scoping.ReplaceAllString(style.Selector, ""), ".$1")
	// A shorthand sets it too, as font does font-size.
	shorthand, _, _ := strings.Cut(style.Property, "-size")
	sets := regexp.MustCompile(`(^|[\s;])(` + regexp.QuoteMeta(style.Property) + `|` + regexp.QuoteMeta(shorthand) + `)\s*:`)
	for _, at := range block.FindAllStringSubmatchIndex(text, -1) {
		start := at[2] + len(beforeRule.FindString(text[at[2]:at[3]]))
		body, _, _ := strings.Cut(text[at[1]:], "}")
		if unspaced.Replace(text[start:at[3]]) != unspaced.Replace(selector) || !sets.MatchString(body) {
			continue
		}
		if place.Line > 0 {
			return rules.Place{}, ""
		}
		place.Line, place.Column = srcmap.PlaceAfter(text[:start])
	}
	return place, selector
}
