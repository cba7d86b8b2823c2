package usage

import (
	"github.com/tdewolff/parse/v2/js"
)

func declared(v *js.Var) *js.Var {
	for v.Link != nil {
		v = v.Link
	}
	return v
}

// namedBy is the f of __name(f, "f"), which esbuild's keepNames writes for every function.
func namedBy(call *js.CallExpr) js.IExpr {
	if name, ok := argument(&call.Args, 1).(*js.LiteralExpr); ok && name.TokenType == js.StringToken && len(call.Args.List) == 2 {
		if _, helper := call.X.(*js.Var); helper {
			return call.Args.List[0].Value
		}
	}
	return nil
}

// bare takes off parentheses, whatever comes before a last comma, and the naming of a function.
func bare(e js.IExpr) js.IExpr {
	for {
		switch outer := e.(type) {
		case *js.GroupExpr:
			e = outer.X
		case *js.CommaExpr:
			e = outer.List[len(outer.List)-1]
		case *js.CallExpr:
			if _, isFunction := parametersOf(namedBy(outer)); !isFunction {
				return e
			}
			e = namedBy(outer)
		default:
			return e
		}
	}
}

// text is the inside of a string literal, with its escapes as they are written.
func text(e js.IExpr) ([]byte, bool) {
	switch e := bare(e).(type) {
	case *js.LiteralExpr:
		if e.TokenType == js.StringToken {
			return e.Data[1 : len(e.Data)-1], true
		}
	case *js.TemplateExpr:
		if e.Tag == nil && len(e.List) == 0 {
			return e.Tail[1 : len(e.Tail)-1], true
		}
	}
	return nil, false
}

// member is object.name or object["name"].
type member struct {
	object   js.IExpr
	name     []byte
	optional bool
}

func memberOf(e js.IExpr) (m member, ok bool) {
	switch e := e.(type) {
	case *js.DotExpr:
		name, ok := e.Y.(js.LiteralExpr)
		return member{e.X, name.Data, e.Optional}, ok
	case *js.IndexExpr:
		name, ok := text(e.Y)
		return member{e.X, name, e.Optional}, ok
	}
	return member{}, false
}

func nameOf(name *js.PropertyName) string {
	if name == nil || name.IsComputed() {
		return ""
	}
	if inside, ok := text(&name.Literal); ok {
		return string(inside)
	}
	return string(name.Literal.Data)
}

func propertyName(property js.Property) string {
	if method, ok := property.Value.(*js.MethodDecl); ok {
		return nameOf(&method.Name.PropertyName)
	}
	return nameOf(property.Name)
}

// argument is nil where the call has none.
func argument(args *js.Args, i int) js.IExpr {
	if args == nil || i >= len(args.List) {
		return nil
	}
	return args.List[i].Value
}

func isAssignment(operator js.TokenType) bool {
	return operator == js.EqToken || operator == js.OrEqToken || operator == js.NullishEqToken || operator == js.AndEqToken
}

func parametersOf(e js.IExpr) (*js.Params, bool) {
	switch function := e.(type) {
	case *js.FuncDecl:
		return &function.Params, true
	case *js.ArrowFunc:
		return &function.Params, true
	case *js.MethodDecl:
		return &function.Params, true
	}
	return nil, false
}

// leaves is whether what comes after the statement in its block is never reached through it.
func leaves(statement js.IStmt) bool {
	switch s := statement.(type) {
	case *js.ReturnStmt, *js.ThrowStmt, *js.BranchStmt:
		return true
	case *js.BlockStmt:
		return len(s.List) > 0 && leaves(s.List[len(s.List)-1])
	case *js.IfStmt:
		return leaves(s.Body) && leaves(s.Else)
	}
	return false
}

// tried is what a statement calls or constructs, if it does nothing else.
func tried(statement js.IStmt) js.IExpr {
	if s, ok := statement.(*js.ExprStmt); ok {
		switch e := s.Value.(type) {
		case *js.CallExpr:
			return e.X
		case *js.NewExpr:
			return e.X
		}
	}
	return nil
}
