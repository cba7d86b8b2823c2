package usage

import (
	"regexp"
	"slices"
	"strings"

	"github.com/tdewolff/parse/v2/js"

	"github.com/iossafari/ios-safari/internal/compat"
	"github.com/iossafari/ios-safari/internal/rules"
)

// A try block counts as a feature test of what its first statements use.
const probingStatements = 2

// gated matches what is of use only after navigator.xr or navigator.gpu has answered, so that the test of those covers it.
var gated = regexp.MustCompile(`^(XR|GPU)|makeXRCompatible`)

// A site is a place in a script, with what decides whether the chosen Safari gets there.
type site struct {
	guard  *test  // the feature test that keeps Safari out
	owners *owner // the named functions around it
	try    int    // which statement of a try block it is in, from 1, if the same function has one around it
}

type owner struct {
	name  key
	outer *owner
}

type sitedUse struct {
	*use
	site
}

// reach is the second pass. It finds each use, and each mention of a named function.
type reach struct {
	*program
	*sightings
	site
}

type sightings struct {
	sighted  []sitedUse
	mentions map[key][]site
}

// uses are those that the chosen Safari can get to.
func (p *program) uses() []*use {
	p.findPolyfills()
	found := &sightings{mentions: map[key][]site{}}
	for _, s := range p.scripts {
		js.Walk(reach{program: p, sightings: found}, s.tree)
	}
	guarded := map[key]bool{}
	for _, u := range found.sighted {
		if !found.isGuarded(u.site, guarded) {
			p.found = append(p.found, u.use)
		}
	}
	return p.found
}

// isGuarded also holds inside a function that is mentioned only behind feature tests.
func (f *sightings) isGuarded(at site, known map[key]bool) bool {
	for o := at.owners; o != nil && at.guard == nil; o = o.outer {
		if _, asked := known[o.name]; !asked {
			known[o.name] = false
			mentions := slices.DeleteFunc(slices.Clone(f.mentions[o.name]), func(m site) bool { return m.owners.include(o.name) })
			known[o.name] = len(mentions) > 0 && !slices.ContainsFunc(mentions, func(m site) bool { return !f.isGuarded(m, known) })
		}
		if known[o.name] {
			return true
		}
	}
	return at.guard != nil
}

func (o *owner) include(name key) bool { return o != nil && (o.name == name || o.outer.include(name)) }

func (reach) Exit(js.INode) {}

func (r reach) Enter(node js.INode) js.IVisitor {
	switch n := node.(type) {
	case *js.BlockStmt:
		r.statements(n.List, false)
	case *js.CaseClause:
		js.Walk(r, n.Cond)
		r.statements(n.List, false)
	case *js.IfStmt:
		r.branches(n.Cond, n.Body, n.Else)
	case *js.CondExpr:
		if _, constant := n.X.(*js.LiteralExpr); constant && r.valueOf(n.Cond).state != unknown {
			r.valueOf(n.Cond).test.traced = true // it only picks a value
		}
		r.branches(n.Cond, n.X, n.Y)
	case *js.TryStmt:
		r.attempt(n)
	case *js.BindingElement:
		r.binding(n)
	case *js.Property:
		r.define("."+propertyName(*n), n.Value)
	case *js.FuncDecl:
		r.function(n.Name, &n.Params, &n.Body)
	case *js.ArrowFunc:
		r.function(nil, &n.Params, &n.Body)
	case *js.MethodDecl:
		r.within("."+nameOf(&n.Name.PropertyName)).function(nil, &n.Params, &n.Body)
	case js.LiteralExpr, *js.LiteralExpr:
	case js.IExpr:
		return r.expression(n)
	default:
		return r
	}
	return nil
}

// expression returns nil once it has walked the operands itself.
func (r reach) expression(e js.IExpr) js.IVisitor {
	r.mention(e)
	switch e := e.(type) {
	case *js.Var:
		if v := r.valueOf(e); v.state == missing && declared(e).Decl == js.NoDecl && string(v.test.name) == string(e.Data) {
			r.blame(v.test, "it throws a ReferenceError")
		}
	case *js.UnaryExpr:
		if _, isName := bare(e.X).(*js.Var); isName && e.Op == js.TypeofToken {
			r.mention(bare(e.X))
			return nil
		}
	case *js.BinaryExpr:
		return r.binary(e)
	case *js.DotExpr:
		r.need(e.X, e.Optional, false)
	case *js.IndexExpr:
		r.need(e.X, e.Optional, false)
	case *js.CallExpr:
		if k, named := r.keyOf(namedBy(e)); named && isDefinition(r.onlyValue(k)) {
			return nil
		}
		r.need(e.X, e.Optional, true)
		r.call(e.X, &e.Args)
		js.Walk(r, e.X)
		if v := r.valueOf(e); v.state == cutShort {
			r.guard = v.test
		}
		js.Walk(r, &e.Args)
		return nil
	case *js.NewExpr:
		r.need(e.X, false, false)
		r.call(e.X, e.Args)
		r.byName(compat.Constructor, r.pathOf(e.X), lastName(e.X), rules.Error, "it throws a TypeError")
	case *js.ClassDecl:
		r.need(e.Extends, false, false)
		if e.Name != nil {
			k, _ := r.keyOf(e.Name)
			r = r.within(k)
		}
	}
	return r
}

func lastName(e js.IExpr) []byte {
	if name, ok := bare(e).(*js.Var); ok {
		return name.Data
	}
	m, _ := memberOf(bare(e))
	return m.name
}

func (r reach) mention(e js.IExpr) {
	v := r.valueOf(e)
	if v.state == missing && r.guard != nil {
		r.guard.traced, v.test.traced = true, true
	}
	if _, isMember := memberOf(e); isMember && v.state == missing && v.test.feature.Name == "URLSearchParams.prototype.size" {
		r.blame(v.test, "it is undefined") // a count, which no one reads as a test
	}
	if k, named := r.keyOf(e); named && slices.ContainsFunc(r.bound[k][:min(flagValues, len(r.bound[k]))], isDefinition) {
		r.mentions[k] = append(r.mentions[k], r.site)
	}
}

func isDefinition(e js.IExpr) bool {
	_, isFunction := parametersOf(bare(e))
	_, isClass := bare(e).(*js.ClassDecl)
	return isFunction || isClass
}

func (r reach) behind(condition value, outcome bool) reach {
	if r.guard == nil && condition.rulesOut(outcome) {
		r.guard = condition.test
	}
	return r
}

func (r reach) branches(condition js.IExpr, whenTrue, whenFalse js.INode) {
	js.Walk(r, condition)
	v := r.valueOf(condition)
	js.Walk(r.behind(v, true), whenTrue)
	js.Walk(r.behind(v, false), whenFalse)
}

// statements follows early exits, as in `if (!supported) return`.
func (r reach) statements(list []js.IStmt, tried bool) {
	start := r
	for i, statement := range list {
		if tried {
			r.try = i + 1
		}
		if _, hoisted := statement.(*js.FuncDecl); hoisted {
			js.Walk(start, statement)
			continue
		}
		js.Walk(r, statement)
		if s, ok := statement.(*js.IfStmt); ok && leaves(s.Body) != leaves(s.Else) {
			r = r.behind(r.valueOf(s.Cond), leaves(s.Else))
		}
	}
}

func (r reach) attempt(s *js.TryStmt) {
	if s.Catch == nil {
		js.Walk(r, s.Body)
	} else {
		r.statements(s.Body.List, true)
		js.Walk(r, s.Catch)
	}
	if s.Finally != nil {
		js.Walk(r, s.Finally)
	}
}

func (r reach) within(name key) reach {
	r.owners = &owner{name, r.owners}
	return r
}

func (r reach) function(name *js.Var, parameters *js.Params, body *js.BlockStmt) {
	r.try = 0
	if name != nil {
		k, _ := r.keyOf(name)
		r = r.within(k)
	}
	js.Walk(r, parameters)
	js.Walk(r, body)
}

// define walks the value that a name is given.
func (r reach) define(name key, e js.IExpr) {
	if isDefinition(e) {
		r = r.within(name)
	}
	js.Walk(r, e)
}

func (r reach) binding(element *js.BindingElement) {
	if name, ok := element.Binding.(*js.Var); ok {
		k, _ := r.keyOf(name)
		r.define(k, element.Default)
		return
	}
	r.need(element.Default, false, false)
	js.Walk(r, element.Binding)
	js.Walk(r, element.Default)
}

func (r reach) binary(e *js.BinaryExpr) js.IVisitor {
	left := r.valueOf(e.X)
	switch {
	case e.Op == js.AndToken:
		js.Walk(r, e.X)
		js.Walk(r.behind(left, true), e.Y)
	case e.Op == js.OrToken || e.Op == js.NullishToken:
		if left.isUndefined() {
			left.test.traced = true // the right side is its fallback
		}
		js.Walk(r, e.X)
		js.Walk(r.behind(left, false), e.Y)
	case isAssignment(e.Op):
		if m, ok := memberOf(e.X); ok {
			r.need(m.object, false, false)
			js.Walk(r, m.object)
		}
		if left.state == missing {
			left.test.traced = true
		}
		k, _ := r.keyOf(e.X)
		r.define(k, e.Y)
	default:
		if e.Op == js.InstanceofToken || e.Op == js.InToken {
			r.need(e.Y, false, false)
		}
		return r
	}
	return nil
}

// need blames an expression that throws there if it is undefined.
func (r reach) need(e js.IExpr, optional, called bool) {
	v := r.valueOf(e)
	if v.state != missing {
		return
	}
	_, direct := memberOf(bare(e))
	name, isName := bare(e).(*js.Var)
	switch {
	case isName && declared(name).Decl == js.NoDecl && string(v.test.name) == string(name.Data): // blamed where it is read
	case optional, v.test.guessed && (!called || !direct || r.own[string(v.test.name)]), v.test.feature.Kind == compat.Event:
		v.test.traced = true
	default:
		r.blame(v.test, "it throws a TypeError")
	}
}

// call looks at the arguments of the calls that name a feature in a string.
func (r reach) call(callee js.IExpr, args *js.Args) {
	first, _ := text(argument(args, 0))
	switch string(lastName(callee)) {
	case "addEventListener":
		level := rules.Note // libraries listen for many events in case they come
		if string(first) == "scrollend" {
			level = rules.Warning
		}
		r.byName(compat.Event, string(first), first, level, "the listener is never called")
	case "RegExp":
		flags, _ := text(argument(args, 1))
		for _, name := range newSyntaxIn(strings.ReplaceAll(string(first), `\\`, `\`), string(flags)) {
			r.byName(compat.Syntax, name, lastName(callee), rules.Error, "it throws a SyntaxError")
		}
	}
}

func (r reach) byName(kind compat.Kind, name string, at []byte, level rules.Level, effect string) {
	if feature, lacks := r.survey.safari.Lacks(kind, name); lacks && !r.filled[name] {
		r.record(&test{feature: feature, name: at}, level, effect)
	}
}

func (r reach) blame(t *test, effect string) { r.record(t, rules.Error, effect) }

func (r reach) record(t *test, level rules.Level, effect string) {
	switch {
	case r.guard != nil:
		r.guard.traced, t.traced = true, true
	case r.try > 0 && r.try <= probingStatements && level == rules.Error, gated.MatchString(t.feature.Name):
		t.traced = true
	default:
		t.traced = true
		u := &use{feature: t.feature, level: level, effect: effect}
		u.source, u.offset = r.locate(t.name)
		if r.try > 0 && level == rules.Error {
			u.excused("A catch around it takes the error, and the rest of its try block is skipped")
		}
		r.sighted = append(r.sighted, sitedUse{u, r.site})
	}
}
