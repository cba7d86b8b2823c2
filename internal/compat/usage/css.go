package usage

import (
	"regexp"
	"slices"
	"strings"

	"github.com/tdewolff/parse/v2/css"

	"github.com/iossafari/ios-safari/internal/compat"
	"github.com/iossafari/ios-safari/internal/rules"
)

// polish matches the features whose loss leaves a page whole: finer typography, animation, scrollbars, hints and print.
var polish = regexp.MustCompile(`^(text-(wrap|decoration|underline|autospace|box|transform)|hyphen|font-|ruby-|scrollbar-|` +
	`(active-)?view-transition|transition-behavior|starting-style|linear$|animation-|(scroll|view)-timeline|timeline-|offset|` +
	`content-visibility|contain-intrinsic|overflow-anchor|dynamic-range|page$|target-text|(spelling|grammar)-error|highlight|` +
	`white-space-collapse|picker|checkmark|appearance)`)

// prefixedInSafari are the properties that older versions know with -webkit-.
var prefixedInSafari = []string{
	"backdrop-filter", "user-select", "text-size-adjust", "hyphens", "hyphenate-character", "box-decoration-break",
	"initial-letter", "line-clamp",
}

// styles reads the CSS of a frame.
type styles struct {
	survey  *Survey
	source  *Source
	found   []*use
	handled map[compat.Feature]bool // a block under "@supports not" stands in for these
}

func (s *styles) read(source *Source) {
	s.source = source
	s.block(parseCSS(source.Text), "")
}

func (s *styles) unhandled() []*use {
	return slices.DeleteFunc(s.found, func(u *use) bool { return s.handled[u.feature] })
}

// A place is a lacking feature where it is written.
type place struct {
	feature compat.Feature
	offset  int
}

func (s *styles) report(places []place, target, effect string, hurts bool) {
	for _, p := range places {
		u := &use{feature: p.feature, source: s.source, offset: p.offset, level: rules.Note, effect: effect, target: target}
		if hurts {
			u.level = rules.Warning
		}
		s.found = append(s.found, u)
	}
}

// essential is whether one of the features is more than polish. What no Safari has is mostly written knowingly, for
// other browsers.
func essential(places []place) bool {
	return slices.ContainsFunc(places, func(p place) bool {
		f := p.feature
		return !polish.MatchString(f.Name) && (f.Since != compat.Never || f.Kind == compat.Function || f.Kind == compat.Selector)
	})
}

// block reads the inside of a sheet or a rule. target is that of the style rule around it.
func (s *styles) block(inside terms, target string) {
	statements := inside.statements()
	working := map[string]bool{} // the properties that have a declaration which this Safari takes
	for _, st := range statements {
		property, value, ok := st.head.declaration()
		if ok && st.block == nil && lackingInDeclaration(s.survey.safari, property, value) == nil {
			working[strings.TrimPrefix(property.name(), "-webkit-")] = true
		}
	}
	for _, st := range statements {
		words := st.head.words()
		switch property, value, isDeclaration := words.declaration(); {
		case len(words) == 0:
		case words[0].kind == css.AtKeywordToken:
			s.atRule(words[0], words[1:], st.block, target)
		case st.block != nil:
			s.styleRule(st.head, st.block.inside, target)
		case isDeclaration:
			s.declaration(property, value, working, target)
		}
	}
}

func (s *styles) declaration(property term, value terms, working map[string]bool, target string) {
	places := lackingInDeclaration(s.survey.safari, property, value)
	// A value with var() is checked only once it has won over the fallback.
	checkedLate := property.kind == css.CustomPropertyNameToken
	value.each(func(t term) { checkedLate = checkedLate || t.kind == css.FunctionToken && t.name() == "var" })
	hasBackground := working["background"] || working["background-color"]
	hasFallback := working[property.name()] || strings.HasPrefix(property.name(), "background") && hasBackground
	switch {
	case places == nil, len(value) == 0 || asksForNothing(property, value[0]):
	case checkedLate && places[0].feature.Kind != compat.Property:
		s.report(places, target, "the value is invalid wherever it is used", essential(places))
	case !hasFallback:
		s.report(places, target, "the declaration is ignored, and its rule has no fallback",
			essential(places) && !polish.MatchString(property.name()))
	}
}

// asksForNothing is whether a declaration only resets its property, which a Safari without the property does anyway. A
// sheet that is read back from the device has many such, for the parts of each shorthand.
func asksForNothing(property, value term) bool {
	switch value.name() {
	case "inherit", "initial", "unset", "revert", "revert-layer", "normal":
		return true
	case "none", "auto":
		return !slices.Contains([]string{"user-select", "hyphens", "scrollbar-width", "content-visibility"}, property.name())
	}
	return false
}

func (s *styles) styleRule(head, inside terms, parent string) {
	target, selectors := head.target(parent), head.split(css.CommaToken)
	if first := head.words()[0]; parent != "" && first.kind == css.IdentToken {
		s.report(lacking(nil, s.survey.safari, compat.Syntax, compat.BareNesting, first), target, "the nested rule is ignored", true)
	}
	if places := lackingInSelector(s.survey.safari, head); places != nil {
		// A selector that works is lost with the others of its list.
		works := func(selector terms) bool { return lackingInSelector(s.survey.safari, selector) == nil }
		s.report(places, target, "the whole rule is ignored", slices.ContainsFunc(selectors, works) || essential(places))
		return
	}
	s.block(inside, target)
}

func (s *styles) atRule(keyword term, prelude terms, block *term, target string) {
	safari, name := s.survey.safari, keyword.name()
	places := lacking(nil, safari, compat.AtRule, name, keyword)
	switch name {
	case "supports":
		holds, tested := supports(safari, prelude)
		if holds == no {
			return
		}
		for _, p := range tested {
			s.handled[p.feature] = true
		}
	case "media":
		prelude.each(func(t term) {
			if words := t.inside.words(); t.kind == css.LeftParenthesisToken && len(words) > 0 {
				s.report(lacking(nil, safari, compat.Media, words[0].name(), words[0]), "", "the query never matches", false)
			}
		})
	case "container":
		prelude.each(func(t term) {
			if t.kind == css.FunctionToken && t.name() == "style" {
				places = lacking(places, safari, compat.Syntax, compat.StyleQuery, t)
			}
		})
	case "layer", "scope", "keyframes":
	default:
		block = nil // it has descriptors, which only look like properties
	}
	if name == "scope" && len(prelude) > 0 && prelude[0].kind == css.LeftParenthesisToken && places != nil {
		target = prelude[0].inside.target(target)
	}
	switch {
	case places != nil:
		s.report(places, target, "the whole rule is ignored", essential(places))
	case block == nil:
	case name == "keyframes":
		for _, frame := range block.inside.statements() {
			if frame.block != nil {
				s.block(frame.block.inside, "")
			}
		}
	default:
		s.block(block.inside, target)
	}
}

func lacking(places []place, safari compat.Version, kind compat.Kind, name string, at term) []place {
	if feature, lacks := safari.Lacks(kind, name); lacks {
		return append(places, place{feature, at.offset})
	}
	return places
}

func lackingInDeclaration(safari compat.Version, property term, value terms) []place {
	places := lacking(nil, safari, compat.Property, property.name(), property)
	forInternetExplorer := strings.HasSuffix(property.name(), "filter") && len(value) > 0 && value[0].name() == "alpha"
	if places != nil || forInternetExplorer {
		return places
	}
	for _, t := range value {
		if t.kind == css.IdentToken {
			places = lacking(places, safari, compat.Value, property.name()+": "+t.name(), t)
		}
	}
	value.each(func(t term) {
		switch t.kind {
		case css.FunctionToken:
			if t.name() != "type" { // that of image-set() is not the one in the table
				places = lacking(places, safari, compat.Function, t.name(), t)
			}
		case css.DimensionToken:
			places = lacking(places, safari, compat.Unit, strings.TrimLeft(t.name(), "+-.0123456789"), t)
		}
	})
	return places
}

// lackingInSelector passes over :is() and :where(), which forgive what they do not know.
func lackingInSelector(safari compat.Version, selector terms) (places []place) {
	for i, t := range selector {
		if i > 0 && selector[i-1].kind == css.ColonToken && t.name() != "is" && t.name() != "where" {
			places = append(lacking(places, safari, compat.Selector, t.name(), t), lackingInSelector(safari, t.inside)...)
		}
	}
	return places
}
