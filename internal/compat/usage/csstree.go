package usage

import (
	"strings"

	"github.com/tdewolff/parse/v2"
	"github.com/tdewolff/parse/v2/css"
)

// maxNesting bounds the blocks and brackets that are looked into.
const maxNesting = 100

// A term is a token of CSS, with what it encloses if it opens a bracket or a function.
type term struct {
	kind   css.TokenType
	text   string
	offset int
	inside terms
}

type terms []term

// name is the lower-case name of a word, a function or an at-keyword.
func (t term) name() string { return strings.ToLower(strings.Trim(t.text, "@(")) }

var closers = map[css.TokenType]css.TokenType{
	css.LeftBraceToken: css.RightBraceToken, css.LeftBracketToken: css.RightBracketToken,
	css.LeftParenthesisToken: css.RightParenthesisToken, css.FunctionToken: css.RightParenthesisToken,
}

func parseCSS(text string) terms {
	input := parse.NewInputString(text)
	lexer := css.NewLexer(input)
	var until func(closer css.TokenType, depth int) terms
	until = func(closer css.TokenType, depth int) (list terms) {
		for {
			kind, data := lexer.Next()
			if kind == closer || kind == css.ErrorToken {
				return list
			}
			t := term{kind: kind, offset: input.Offset() - len(data)}
			t.text = text[t.offset:input.Offset()]
			if closer, opens := closers[kind]; opens && depth < maxNesting {
				t.inside = until(closer, depth+1)
			}
			if kind != css.CommentToken {
				list = append(list, t)
			}
		}
	}
	return until(css.ErrorToken, 0)
}

// words leaves out the white space.
func (list terms) words() (kept terms) {
	for _, t := range list {
		if t.kind != css.WhitespaceToken {
			kept = append(kept, t)
		}
	}
	return kept
}

func (list terms) split(separator css.TokenType) []terms {
	parts := []terms{nil}
	for _, t := range list {
		if t.kind == separator {
			parts = append(parts, nil)
		} else {
			parts[len(parts)-1] = append(parts[len(parts)-1], t)
		}
	}
	return parts
}

// each visits every term, at any depth.
func (list terms) each(visit func(term)) {
	for _, t := range list {
		visit(t)
		t.inside.each(visit)
	}
}

// A statement is a rule if it has a block, and otherwise a declaration or an at-rule such as @import.
type statement struct {
	head  terms
	block *term
}

func (list terms) statements() (found []statement) {
	start := 0
	for i, t := range list {
		switch t.kind {
		case css.SemicolonToken:
			found, start = append(found, statement{head: list[start:i]}), i+1
		case css.LeftBraceToken:
			found, start = append(found, statement{list[start:i], &list[i]}), i+1
		}
	}
	return append(found, statement{head: list[start:]})
}

// declaration takes "property: value" apart.
func (list terms) declaration() (property term, value terms, ok bool) {
	words := list.words()
	if len(words) < 2 || words[1].kind != css.ColonToken ||
		words[0].kind != css.IdentToken && words[0].kind != css.CustomPropertyNameToken {
		return term{}, nil, false
	}
	return words[0], words[2:], true
}

// target is a selector for every element that this one could come to match, and that any Safari can parse: it has none
// of the pseudo-classes and pseudo-elements. The parent is the target of the rule around it.
func (list terms) target(parent string) string {
	var selectors []string
	for _, selector := range list.split(css.CommaToken) {
		text, nested := "", false
		for i, t := range selector {
			switch {
			case t.text == "&" && parent != "":
				text, nested = text+":is("+parent+")", true
			case t.kind == css.ColonToken || t.text == "&":
				text += ":is(*)"
			case i > 0 && selector[i-1].kind == css.ColonToken:
			case t.kind == css.LeftBracketToken:
				// Attributes such as data-state come and go as pseudo-classes do.
				text += ":is(*)"
			default:
				text += t.text
			}
		}
		if parent != "" && !nested {
			text = ":is(" + parent + ") " + text
		}
		selectors = append(selectors, strings.TrimSpace(text))
	}
	if target := strings.Join(selectors, ", "); len(target) < maxTargetBytes {
		return target
	}
	return "*"
}

// maxTargetBytes keeps nested lists of selectors from multiplying.
const maxTargetBytes = 4096
