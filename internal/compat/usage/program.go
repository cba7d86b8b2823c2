package usage

import (
	"encoding/json"
	"errors"
	"maps"
	"reflect"
	"regexp"
	"slices"
	"strings"

	"github.com/tdewolff/parse/v2"
	"github.com/tdewolff/parse/v2/js"

	"github.com/iossafari/ios-safari/internal/compat"
	"github.com/iossafari/ios-safari/internal/rules"
)

// A script is a parsed Source.
type script struct {
	*Source
	tree   *js.AST
	buffer []byte // what the tree's names are slices of
}

// offsetOf finds a name in the text, or gives -1. The tree has no positions, but its names are not copies.
func (s *script) offsetOf(name []byte) int {
	offset := int(reflect.ValueOf(name).Pointer() - reflect.ValueOf(s.buffer).Pointer())
	if offset < 0 || offset > len(s.Text) {
		return -1
	}
	return offset
}

// A key stands for a name that can hold a value: a *js.Var for a local variable, "name" for a global one, and ".name"
// for the properties of that name on every object.
type key any

// program is all the scripts of a frame, with what they define.
type program struct {
	survey  *Survey
	scripts []*script

	globals  map[*js.Var]bool       // declared at the top of a classic script
	bound    map[key][]js.IExpr     // every value that a name is given; nil for one that is not known
	outcomes map[js.IExpr]*outcomes // by function
	patches  []patch
	own      map[string]bool // names that the page gives to members of its own
	filled   map[string]bool // paths that a polyfill defines, and the last part of each

	paths  map[js.IExpr]string
	values map[any]value // by expression, by key, and by function's outcomes
	tests  []*test
	found  []*use
}

func newProgram(survey *Survey) *program {
	return &program{
		survey: survey, globals: map[*js.Var]bool{}, bound: map[key][]js.IExpr{}, outcomes: map[js.IExpr]*outcomes{},
		own: map[string]bool{}, filled: map[string]bool{}, paths: map[js.IExpr]string{}, values: map[any]value{},
	}
}

var usingDeclaration = regexp.MustCompile(`\busing\s+[\w$]+\s*=`)

func (p *program) read(source *Source) {
	input := parse.NewInputString(source.Text)
	tree, err := js.Parse(input, js.Options{Inline: source.Language == Handler})
	if refusal, refused := errors.AsType[*parse.Error](err); refused && usingDeclaration.MatchString(refusal.Context) {
		p.badSyntax(source, compat.Using, max(0, strings.Index(source.Text, usingDeclaration.FindString(refusal.Context))))
	}
	if err != nil {
		reason, _, _ := strings.Cut(err.Error(), "\n")
		source.Unread = "it could not be parsed (" + reason + ")"
		p.survey.unread = append(p.survey.unread, source)
		return
	}
	s := &script{source, tree, input.Bytes()}
	p.scripts = append(p.scripts, s)
	classic := source.Language == Script && !importsOrExports(tree)
	for _, variable := range tree.Declared {
		p.own[string(variable.Data)] = true // as a member of the window, or of a module
		if classic {
			p.globals[variable], p.filled[string(variable.Data)] = true, true
		}
	}
	js.Walk(collector{program: p, script: s}, tree)
}

func importsOrExports(tree *js.AST) bool {
	for _, statement := range tree.List {
		switch statement.(type) {
		case *js.ImportStmt, *js.ExportStmt:
			return true
		}
	}
	return false
}

var sourceURL = regexp.MustCompile(`//# sourceURL=(\S+)\s*(?:\}\s*)?$`)

// readEvaluated reads the argument of eval, in which webpack's development builds keep every module as a JSON string.
func (p *program) readEvaluated(in *script, argument js.IExpr) {
	if wrapper, ok := argument.(*js.CallExpr); ok && len(wrapper.Args.List) == 1 {
		argument = wrapper.Args.List[0].Value // for Trusted Types
	}
	source := Source{Language: Module, Name: "code evaluated by the script", Element: in.Element}
	literal, ok := argument.(*js.LiteralExpr)
	if !ok || literal.TokenType != js.StringToken || json.Unmarshal(literal.Data, &source.Text) != nil {
		return
	}
	if name := sourceURL.FindStringSubmatch(source.Text); name != nil {
		source.Name, source.Whole = name[1], true
	}
	p.read(&source)
}

func (p *program) badSyntax(source *Source, name string, offset int) {
	if feature, lacks := p.survey.safari.Lacks(compat.Syntax, name); lacks {
		p.found = append(p.found, &use{
			feature: feature, source: source, offset: offset, level: rules.Error, effect: "it is a syntax error, which stops the script",
		})
	}
}

var (
	escapesAndClasses = regexp.MustCompile(`\\.|\[(?:\\.|[^\]\\])*\]`)
	regExpModifier    = regexp.MustCompile(`\(\?(?:[ims]+(?:-[ims]*)?|-[ims]+):`)
	regExpGroupName   = regexp.MustCompile(`\(\?<([\w$]+)>`)
)

// newSyntaxIn names what a regular expression has that an older Safari cannot parse.
func newSyntaxIn(pattern, flags string) (names []string) {
	if strings.Contains(flags, "v") {
		names = append(names, compat.RegExpSets)
	}
	pattern = escapesAndClasses.ReplaceAllString(pattern, "x")
	if regExpModifier.MatchString(pattern) {
		names = append(names, compat.RegExpModifiers)
	}
	groups := map[string]bool{}
	for _, group := range regExpGroupName.FindAllString(pattern, -1) {
		if groups[group] {
			return append(names, compat.RegExpSameNames)
		}
		groups[group] = true
	}
	return names
}

// locate finds a name of any of the trees in its source.
func (p *program) locate(name []byte) (*Source, int) {
	for _, s := range p.scripts {
		if offset := s.offsetOf(name); offset >= 0 {
			return s.Source, offset
		}
	}
	return p.scripts[0].Source, 0
}

// untraced holds where the page tests for a feature and does something with the answer that we cannot follow, such as
// loading a polyfill or exporting a flag. It is by the feature's last name, in lower case.
type untraced map[string]string

func lastWord(f compat.Feature) string {
	return strings.ToLower(f.Name[strings.LastIndexByte(f.Name, '.')+1:])
}

func (p *program) untracedTests() untraced {
	places := untraced{}
	for _, t := range p.tests {
		if name := lastWord(t.feature); !t.traced && places[name] == "" && (!t.guessed || !p.own[string(t.name)]) {
			source, offset := p.locate(t.name)
			places[name] = source.where(offset)
		}
	}
	return places
}

// of also finds the test of "popover" for "showPopover".
func (u untraced) of(f compat.Feature) (place string, found bool) {
	for _, name := range slices.Sorted(maps.Keys(u)) {
		if strings.Contains(lastWord(f), name) {
			return u[name], true
		}
	}
	return "", false
}
