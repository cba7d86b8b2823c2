package usage

import (
	"bytes"

	"github.com/tdewolff/parse/v2/js"

	"github.com/iossafari/ios-safari/internal/compat"
)

// outcomes are the expressions that decide what a function returns.
type outcomes struct{ returned, conditions []js.IExpr }

// A patch may put a member on one of Safari's objects, which is known once every script has been read.
type patch struct {
	object js.IExpr
	name   string
}

// collector is the first pass over a script. It notes what the page defines, and syntax that no test can guard.
type collector struct {
	*program
	script   *script
	function *outcomes
}

func (collector) Exit(js.INode) {}

func (c collector) Enter(node js.INode) js.IVisitor {
	switch n := node.(type) {
	case *js.FuncDecl:
		c.bindName(n.Name, n)
		return c.inFunction(n)
	case *js.ArrowFunc:
		return c.inFunction(n)
	case *js.MethodDecl:
		c.bindMember(nameOf(&n.Name.PropertyName), n)
		return c.inFunction(n)
	case *js.ClassDecl:
		c.bindName(n.Name, n)
	case *js.Field:
		c.bindMember(nameOf(&n.Name.PropertyName), n.Init)
	case *js.Property:
		c.bindMember(nameOf(n.Name), n.Value)
	case *js.BindingElement:
		c.bindPattern(n)
	case *js.BinaryExpr:
		c.assignment(n)
	case *js.CallExpr:
		c.call(n)
	case *js.Alias:
		c.own[string(n.Binding)] = true // a member of `import * as`
	case *js.Element:
		c.mayDefine(n.Value)
	default:
		c.control(node)
		c.syntax(node)
	}
	return c
}

func (c collector) inFunction(function js.IExpr) collector {
	c.function = &outcomes{}
	c.outcomes[function] = c.function
	return c
}

func (c collector) control(node js.INode) {
	if c.function == nil {
		return
	}
	switch n := node.(type) {
	case *js.ReturnStmt:
		if n.Value != nil {
			c.function.returned = append(c.function.returned, n.Value)
		}
	case *js.IfStmt:
		c.function.conditions = append(c.function.conditions, n.Cond)
	case *js.TryStmt:
		if len(n.Body.List) > 0 {
			c.function.conditions = append(c.function.conditions, tried(n.Body.List[0]))
		}
	}
}

func (c collector) syntax(node js.INode) {
	report := func(name string, at []byte) { c.badSyntax(c.script.Source, name, c.script.offsetOf(at)) }
	switch n := node.(type) {
	case *js.ImportStmt:
		if n.Attributes != nil {
			report(compat.ImportAttributes, n.Module)
		}
	case *js.ExportStmt:
		if n.Attributes != nil {
			report(compat.ImportAttributes, n.Module)
		}
	case *js.LiteralExpr:
		if end := bytes.LastIndexByte(n.Data, '/'); n.TokenType == js.RegExpToken {
			for _, name := range newSyntaxIn(string(n.Data[:end]), string(n.Data[end:])) {
				report(name, n.Data)
			}
		}
	}
}

func (p *program) keyOf(e js.IExpr) (key, bool) {
	if v, ok := e.(*js.Var); ok {
		v = declared(v)
		if v.Decl == js.NoDecl || p.globals[v] {
			return string(v.Data), true
		}
		return v, true
	}
	m, ok := memberOf(e)
	return "." + string(m.name), ok
}

func (c collector) bindName(name *js.Var, to js.IExpr) {
	if name != nil {
		k, _ := c.keyOf(name)
		c.bound[k] = append(c.bound[k], to)
	}
}

func (c collector) bindMember(name string, to js.IExpr) {
	if name != "" {
		c.bound["."+name], c.own[name] = append(c.bound["."+name], to), true
	}
}

// bindPattern takes `const {name} = object` as `const name = object.name`.
func (c collector) bindPattern(element *js.BindingElement) {
	if element.Default == nil {
		return
	}
	switch pattern := element.Binding.(type) {
	case *js.Var:
		c.bindName(pattern, element.Default)
	case *js.BindingObject:
		for _, item := range pattern.List {
			if name, ok := item.Value.Binding.(*js.Var); ok && item.Key != nil && !item.Key.IsComputed() {
				c.bindName(name, &js.DotExpr{X: element.Default, Y: item.Key.Literal})
			}
		}
	}
}

func (c collector) assignment(e *js.BinaryExpr) {
	if !isAssignment(e.Op) {
		return
	}
	if m, ok := memberOf(e.X); ok {
		c.bindMember(string(m.name), e.Y)
		c.patches = append(c.patches, patch{m.object, string(m.name)})
	} else if name, ok := e.X.(*js.Var); ok {
		switch declared(name).Decl {
		case js.ArgumentDecl:
			c.bindName(name, nil) // what the caller gave
		case js.NoDecl:
			c.filled[string(name.Data)] = true
		}
		c.bindName(name, e.Y)
	}
}

// mayDefine notes a string that could become the name of a method, as in each(["take", "drop"], define).
func (c collector) mayDefine(e js.IExpr) {
	if name, ok := text(e); ok {
		c.own[string(name)] = true
	}
}

func (c collector) call(call *js.CallExpr) {
	first, second := argument(&call.Args, 0), argument(&call.Args, 1)
	if callee, ok := call.X.(*js.Var); ok && string(callee.Data) == "eval" {
		c.readEvaluated(c.script, first)
	}
	if parameters, ok := parametersOf(bare(call.X)); ok {
		for i, parameter := range parameters.List {
			if name, ok := parameter.Binding.(*js.Var); ok {
				c.bindName(name, argument(&call.Args, i))
			}
		}
	}
	// Object.defineProperty, Object.assign, and helpers like them.
	if name, ok := text(second); ok && len(call.Args.List) > 2 {
		c.patches, c.own[string(name)] = append(c.patches, patch{first, string(name)}), true
	}
	if members, ok := second.(*js.ObjectExpr); ok {
		for _, property := range members.List {
			c.patches = append(c.patches, patch{first, propertyName(property)})
		}
	}
}

// findPolyfills decides which of the patches are to Safari's own objects.
func (p *program) findPolyfills() {
	for _, patch := range p.patches {
		owner := p.pathOf(patch.object)
		if options, ok := patch.object.(*js.ObjectExpr); ok {
			owner = coreJSTarget(options)
			p.filled[owner+".prototype."+patch.name] = true
		}
		if owner != "" {
			p.filled[join(owner, patch.name)], p.filled["."+patch.name] = true, true
		} else if isDistinctive(patch.name) {
			p.filled[patch.name] = true // a bundle may reach the window by a way that we cannot follow
		}
	}
}

// coreJSTarget reads the first argument of core-js's $({target: "Set"}, {union}).
func coreJSTarget(options *js.ObjectExpr) string {
	for _, option := range options.List {
		if target, ok := text(option.Value); ok && propertyName(option) == "target" {
			return string(target)
		}
	}
	return ""
}
