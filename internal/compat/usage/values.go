package usage

import (
	"regexp"
	"slices"
	"strings"

	"github.com/tdewolff/parse/v2/js"

	"github.com/iossafari/ios-safari/internal/compat"
)

// A test is a place where a script looks for a lacking feature.
type test struct {
	feature compat.Feature
	name    []byte // as it stands in the script
	guessed bool   // only the member's name is known, not whose it is
	traced  bool   // we have seen what the script does with the answer
}

// A value is what an expression comes to in the chosen Safari, where that follows from a lacking feature.
type value struct {
	state state
	test  *test
}

type state int

const (
	unknown   state = iota
	missing         // the feature itself, and so undefined
	cutShort        // undefined, with the rest of an optional chain skipped
	itsType         // the string "undefined"
	falsy           // some other false value
	truthy          // a true one
	undecided       // it depends on the test, in a way that we cannot work out
)

func (v value) as(state state) value {
	if v.state == unknown {
		return v
	}
	return value{state, v.test}
}

func (v value) isUndefined() bool { return v.state == missing || v.state == cutShort }
func (v value) isFalse() bool     { return v.isUndefined() || v.state == falsy }
func (v value) isTrue() bool      { return v.state == truthy || v.state == itsType }

// rulesOut is whether the branch for this outcome of a condition counts as behind a feature test.
func (v value) rulesOut(outcome bool) bool {
	return v.state == undecided || outcome && v.isFalse() || !outcome && v.isTrue()
}

func (v value) is(outcome bool) value {
	switch {
	case v.state == undecided:
		return v
	case outcome:
		return v.as(truthy)
	}
	return v.as(falsy)
}

// remember computes once, and takes what depends on itself as unknown.
func (p *program) remember(subject any, compute func() value) value {
	v, known := p.values[subject]
	if !known {
		p.values[subject] = value{}
		v = compute()
		p.values[subject] = v
	}
	return v
}

func (p *program) valueOf(e js.IExpr) value {
	e = bare(e)
	if e == nil {
		return value{}
	}
	return p.remember(e, func() value { return p.evaluate(e) })
}

func (p *program) evaluate(e js.IExpr) value {
	if m, ok := memberOf(e); ok {
		return p.member(m)
	}
	switch e := e.(type) {
	case *js.Var:
		k, _ := p.keyOf(e)
		if name, global := k.(string); global && !p.filled[name] {
			return p.lookUp(window, e.Data)
		}
		return p.held(k)
	case *js.UnaryExpr:
		return unary(e.Op, p.valueOf(e.X))
	case *js.BinaryExpr:
		return p.binary(e)
	case *js.CondExpr:
		return p.either(e.Cond, e.X, e.Y)
	case *js.CallExpr:
		return p.result(e)
	}
	return value{}
}

// held is the value of a variable or a property.
func (p *program) held(k key) value {
	return p.remember(struct{ key }{k}, func() value {
		if only := p.onlyValue(k); only != nil {
			return p.valueOf(only)
		}
		return p.either(p.bound[k]...)
	})
}

// either is the value of a choice that these expressions have a part in.
func (p *program) either(parts ...js.IExpr) value {
	for _, part := range parts {
		if v := p.valueOf(part); v.state != unknown {
			return v.as(undecided)
		}
	}
	return value{}
}

// flagValues is how often a property can be set, in all the scripts, and still be taken for one flag.
const flagValues = 2

func (p *program) member(m member) value {
	switch object := p.valueOf(m.object); {
	case object.state == cutShort || object.state == missing && m.optional:
		return object.as(cutShort)
	case object.state == missing:
		return value{}
	}
	if v := p.lookUp(p.pathOf(m.object), m.name); v.state != unknown {
		return v
	}
	if k := "." + string(m.name); len(p.bound[k]) <= flagValues {
		if v := p.held(k); v.state != missing {
			return v
		}
		return p.held(k).as(falsy) // it may be another object's, so it is never blamed
	}
	return value{}
}

var capital = regexp.MustCompile(`[A-Z]`)

// isDistinctive is false for a plain word such as "connection", which on an unknown object is far more often the page's own.
func isDistinctive(name string) bool { return capital.MatchString(name) }

// lookUp is the value of a member of one of Safari's objects.
func (p *program) lookUp(owner string, name []byte) value {
	safari, member := p.survey.safari, string(name)
	path := join(owner, member)
	feature, lacks := safari.Lacks(compat.API, path)
	if !lacks && owner == element {
		feature, lacks = safari.Lacks(compat.API, "Element.prototype."+member)
	}
	if event, isHandler := strings.CutPrefix(member, "on"); !lacks && isHandler {
		feature, lacks = safari.Lacks(compat.Event, event)
	}
	guessed := !lacks && owner != window
	if guessed && strings.HasSuffix(owner, ".style") {
		dashed := capital.ReplaceAllStringFunc(member, func(letter string) string { return "-" + strings.ToLower(letter) })
		feature, lacks = safari.Lacks(compat.Property, dashed)
	} else if guessed {
		feature, lacks = safari.Lacks(compat.Member, member)
		lacks = lacks && (feature.Since != compat.Never || isDistinctive(member))
	}
	if !lacks || p.filled[path] || p.filled[feature.Name] && !guessed || p.filled["."+member] && (guessed || owner == element) {
		return value{}
	}
	return p.newTest(missing, &test{feature: feature, name: name, guessed: guessed && owner != element})
}

func (p *program) newTest(state state, t *test) value {
	p.tests = append(p.tests, t)
	return value{state, t}
}

func unary(operator js.TokenType, operand value) value {
	switch {
	case operator == js.NotToken:
		return operand.is(operand.isFalse())
	case operator == js.TypeofToken && operand.isUndefined():
		return operand.as(itsType)
	case operator == js.AwaitToken:
		return operand
	case operator == js.TypeofToken:
		return operand.as(undecided)
	}
	return value{}
}

func (p *program) binary(e *js.BinaryExpr) value {
	left, right := p.valueOf(e.X), p.valueOf(e.Y)
	switch e.Op {
	case js.EqToken:
		return right
	case js.InToken:
		return p.has(e.Y, e.X)
	case js.AndToken:
		switch {
		case left.isFalse():
			return left
		case left.isTrue() && right.state != unknown, right.isFalse():
			return right
		}
		return p.either(e.X, e.Y)
	case js.OrToken, js.NullishToken:
		switch {
		case left.isTrue():
			return left
		case left.isFalse() && right.state != unknown, right.isTrue():
			return right
		}
		return p.either(e.X, e.Y)
	case js.EqEqToken, js.EqEqEqToken, js.NotEqToken, js.NotEqEqToken, js.LtToken, js.GtToken, js.InstanceofToken:
		if left.state == unknown {
			return compare(e.Op, right, e.X, true)
		}
		return compare(e.Op, left, e.Y, false)
	}
	return value{}
}

// compare is the value of v beside a constant.
func compare(operator js.TokenType, v value, other js.IExpr, swapped bool) value {
	word, isText := text(other)
	var equal bool
	switch {
	case v.state == itsType && isText && (operator == js.LtToken || operator == js.GtToken):
		return v.is(operator == js.GtToken != swapped) // minifiers write typeof x < "u"
	case v.state == itsType && isText:
		equal = string(word) == "undefined"
	case v.isUndefined() && isUndefined(other):
		equal = true
	default:
		return v.as(undecided)
	}
	return v.is(equal == (operator == js.EqEqToken || operator == js.EqEqEqToken))
}

func isUndefined(e js.IExpr) bool {
	switch e := bare(e).(type) {
	case *js.Var:
		return string(e.Data) == "undefined"
	case *js.UnaryExpr:
		return e.Op == js.VoidToken
	}
	return false
}

// has is the value of `name in object`.
func (p *program) has(object, name js.IExpr) value {
	if word, ok := text(name); ok {
		return p.lookUp(p.pathOf(object), word).as(falsy)
	}
	return value{}
}

func (p *program) result(call *js.CallExpr) value {
	first, second := argument(&call.Args, 0), argument(&call.Args, 1)
	method, _ := memberOf(bare(call.X))
	switch callee := p.valueOf(call.X); {
	case callee.state == cutShort || callee.state == missing && call.Optional:
		return callee.as(cutShort)
	case p.pathOf(call.X) == "CSS.supports":
		return p.cssSupports(first, second)
	case string(method.name) == "hasOwnProperty":
		return p.has(method.object, first)
	case slices.Contains([]string{"has", "hasOwn", "call"}, string(method.name)) && len(call.Args.List) == 2:
		return p.has(first, second)
	case len(call.Args.List) == 1 && p.valueOf(first).state != unknown: // Boolean, isFunction, isUndefined
		return p.valueOf(first).as(undecided)
	}
	function := bare(call.X)
	if k, named := p.keyOf(function); named {
		function = bare(p.onlyValue(k))
	}
	o := p.outcomes[function]
	if o == nil || len(o.returned) == 0 {
		return value{}
	}
	return p.remember(o, func() value {
		if len(o.returned) == 1 && o.conditions == nil {
			return p.valueOf(o.returned[0])
		}
		return p.either(slices.Concat(o.returned, o.conditions)...)
	})
}

func (p *program) cssSupports(first, second js.IExpr) value {
	name, _ := text(first)
	condition := string(name)
	if value, given := text(second); given || second != nil {
		condition += ":" + string(value)
	}
	holds, tested := supports(p.survey.safari, parseCSS(condition))
	if tested == nil {
		return value{}
	}
	state := map[answer]state{no: falsy, perhaps: undecided, yes: truthy}[holds]
	return p.newTest(state, &test{feature: tested[0].feature, name: name})
}
