package devices

import (
	"encoding/json"
	"errors"
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
)

// protocolUse is a method of the inspector protocol named in our source, with the parameters written beside it.
type protocolUse struct {
	method, where string
	sent          bool // as against compared with an event's name
	params        []string
}

var methodName = regexp.MustCompile(`^[A-Z][A-Za-z]+\.[a-z][A-Za-z]+$`)

func stringOf(node ast.Expr) string {
	if pair, ok := node.(*ast.KeyValueExpr); ok {
		node = pair.Value
	}
	literal, _ := node.(*ast.BasicLit)
	if literal == nil {
		return ""
	}
	text, _ := strconv.Unquote(literal.Value)
	return text
}

// meanings has what a name stands for: the last value of a variable, or the result of a function of one statement.
type meanings map[string]ast.Expr

func (m meanings) note(node ast.Node) {
	switch node := node.(type) {
	case *ast.AssignStmt:
		if name, ok := node.Lhs[0].(*ast.Ident); ok {
			m[name.Name] = node.Rhs[0]
		}
	case *ast.FuncDecl:
		if node.Body == nil || len(node.Body.List) != 1 {
			return
		}
		if result, ok := node.Body.List[0].(*ast.ReturnStmt); ok && len(result.Results) == 1 {
			m[node.Name.Name] = result.Results[0]
		}
	}
}

// paramNames reads a Params literal, or nil. Anything else hides its keys, so it counts as a parameter iOS lacks.
func (m meanings) paramNames(node ast.Expr) (names []string) {
	if pair, ok := node.(*ast.KeyValueExpr); ok {
		node = pair.Value
	}
	if call, ok := node.(*ast.CallExpr); ok {
		node = call.Fun
	}
	if name, ok := node.(*ast.Ident); ok {
		if name.Name == "nil" {
			return nil
		}
		node = m[name.Name]
	}
	literal, ok := node.(*ast.CompositeLit)
	if !ok {
		return []string{"(not written as a literal)"}
	}
	for _, element := range literal.Elts {
		names = append(names, stringOf(element.(*ast.KeyValueExpr).Key))
	}
	return names
}

func usesIn(files *token.FileSet, file *ast.File, known meanings) (uses []protocolUse) {
	for _, declaration := range file.Decls {
		known.note(declaration)
	}
	ast.Inspect(file, func(node ast.Node) bool {
		known.note(node)
		var list []ast.Expr
		sent := false
		switch node := node.(type) {
		case *ast.CallExpr:
			// A command comes after its context.
			list, sent = node.Args, len(node.Args) > 2
		case *ast.CompositeLit:
			list, sent = node.Elts, true
		case *ast.CaseClause:
			list = node.List
		case *ast.BinaryExpr:
			list = []ast.Expr{node.Y}
		}
		for i, item := range list {
			if pair, ok := item.(*ast.KeyValueExpr); ok && methodName.MatchString(stringOf(pair.Key)) {
				uses = append(uses, protocolUse{method: stringOf(pair.Key), where: files.Position(item.Pos()).String()})
			}
			if method := stringOf(item); methodName.MatchString(method) {
				use := protocolUse{method: method, where: files.Position(item.Pos()).String(), sent: sent}
				if sent && i+1 < len(list) {
					use.params = known.paramNames(list[i+1])
				}
				uses = append(uses, use)
			}
		}
		return true
	})
	return uses
}

// protocolUses reads every file of the host that can reach the inspector.
func protocolUses(t *testing.T) (uses []protocolUse) {
	files, known := token.NewFileSet(), meanings{}
	// The endpoint names the commands that its clients send, and its own.
	others := []string{"sim", "compat", "setup", "chromium", "endpoint", "tests", "node_modules", ".tools", ".git"}
	err := filepath.WalkDir("..", func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() && slices.Contains(others, entry.Name()) {
			return filepath.SkipDir
		}
		if err != nil || !strings.HasSuffix(path, ".go") || strings.HasSuffix(path, "_test.go") {
			return err
		}
		file, err := parser.ParseFile(files, path, nil, 0)
		if err == nil {
			uses = append(uses, usesIn(files, file, known)...)
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return uses
}

func TestTheScanFindsCommandsWithTheirParameters(t *testing.T) {
	uses := protocolUses(t)
	for method, param := range map[string]string{"Runtime.evaluate": "contextId", "Page.setBootstrapScript": "source", "Target.resume": "targetId"} {
		if !slices.ContainsFunc(uses, func(use protocolUse) bool { return use.method == method && slices.Contains(use.params, param) }) {
			t.Errorf("did not find %s with %s", method, param)
		}
	}
	for _, use := range uses {
		// Newer WebKit takes this parameter on some commands, and iOS 16.5 ignores it in silence.
		if slices.Contains(use.params, "awaitPromise") {
			t.Errorf("%s: %s has no awaitPromise on iOS 16.5", use.where, use.method)
		}
	}
}

func TestEveryCommandAndEventIsOneThatIOSHas(t *testing.T) {
	for _, use := range protocolUses(t) {
		command, isCommand := iosCommands[use.method]
		if !isCommand && !slices.Contains(iosEvents, use.method) {
			t.Errorf("%s: %s is not in iosprotocol_test.go; add it if iOS 16.4 has it", use.where, use.method)
		}
		if !isCommand || !use.sent {
			continue
		}
		needs, takes := strings.Fields(command.needs), strings.Fields(command.needs+" "+command.takes)
		for _, param := range use.params {
			if !slices.Contains(takes, param) {
				t.Errorf("%s: %s has no parameter %s in iosprotocol_test.go; add it if iOS 16.4 has it", use.where, use.method, param)
			}
		}
		for _, param := range needs {
			if !slices.Contains(use.params, param) {
				t.Errorf("%s: %s needs the parameter %s on iOS", use.where, use.method, param)
			}
		}
	}
}

func TestOurListAgreesWithWebKitsTableForIOS(t *testing.T) {
	data, err := os.ReadFile("../../shared/data/protocol-ios-16.4.json")
	if errors.Is(err, fs.ErrNotExist) {
		t.Skip("../shared/data, which has the protocol of iOS 16.4, is missing")
	}
	var ios struct{ Commands, Events map[string][]string } // an optional parameter ends in ?
	if err := errors.Join(err, json.Unmarshal(data, &ios)); err != nil {
		t.Fatal(err)
	}
	for method, command := range iosCommands {
		params, known := ios.Commands[method]
		needs := slices.DeleteFunc(slices.Clone(params), func(param string) bool { return strings.HasSuffix(param, "?") })
		lacks := func(param string) bool { return !slices.Contains(params, param+"?") }
		ours := strings.Fields(command.needs)
		slices.Sort(needs)
		slices.Sort(ours)
		if !known || !slices.Equal(needs, ours) || slices.ContainsFunc(strings.Fields(command.takes), lacks) {
			t.Errorf("we have %s as %+v, and iOS (known: %t) as %q", method, command, known, params)
		}
	}
	for _, event := range iosEvents {
		if _, known := ios.Events[event]; !known {
			t.Errorf("iOS has no event %s", event)
		}
	}
}
