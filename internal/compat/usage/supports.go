package usage

import (
	"regexp"

	"github.com/tdewolff/parse/v2/css"

	"github.com/iossafari/ios-safari/internal/compat"
)

// An answer is what a condition comes to in the chosen Safari. "And" takes the least, and "or" the greatest.
type answer int

const (
	no answer = iota - 1
	perhaps
	yes
)

var otherEngine = regexp.MustCompile(`(?i)^-(moz|ms|o)-`)

// supports judges the condition of @supports or CSS.supports, and gives the lacking features that it asks about.
func supports(safari compat.Version, condition terms) (holds answer, tested []place) {
	words := condition.words()
	if property, value, ok := words.declaration(); ok {
		tested = lackingInDeclaration(safari, property, value)
		if tested != nil || otherEngine.MatchString(property.text) {
			return no, tested
		}
		return perhaps, nil
	}
	joiner := ""
	for _, t := range words {
		part, places := perhaps, []place(nil)
		switch {
		case t.kind == css.IdentToken:
			joiner = t.name()
			continue
		case t.kind == css.LeftParenthesisToken:
			part, places = supports(safari, t.inside)
		case t.name() == "selector":
			places = lackingInSelector(safari, t.inside)
			if places != nil {
				part = no
			}
		}
		tested = append(tested, places...)
		switch joiner {
		case "not":
			holds = -part
		case "and":
			holds = min(holds, part)
		case "or":
			holds = max(holds, part)
		default:
			holds = part
		}
	}
	return holds, tested
}
