// Package steps reads lists of tool calls as users write them in YAML. A step is a tool's name with its arguments, or
// with its first required argument alone. ${NAME} stands for an environment variable, whose value is a secret.
package steps

import (
	"encoding/json"
	"fmt"
	"math"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/iossafari/ios-safari/internal/base/address"
	"github.com/iossafari/ios-safari/internal/base/secret"
)

// Step is one call of a tool.
type Step struct {
	Tool string
	Args json.RawMessage
	Line int
	File string
}

// Loads reports whether the step opens an address, whatever page was there before.
func (s Step) Loads() bool {
	return slices.Contains([]string{"open_url", "navigate", "safari_ready"}, s.Tool)
}

// Tool is what a step's reader must know of a tool.
type Tool struct {
	Params []Param
	// Check refuses arguments as a call would, without making one.
	Check func(json.RawMessage) error
}

// Param is one argument of a tool.
type Param struct {
	Name           string
	Type, ItemType string // of JSON Schema
	Required       bool
	Source         bool // it holds code, in which a ${name} that is no variable is the code's own
}

// Reader turns values into steps. Its errors name their line, and hold no variable's value.
type Reader struct {
	Tools   map[string]Tool
	Env     func(name string) (string, bool)
	Secrets *secret.Masker // is told the value of each variable
	Base    *url.URL       // what a path is relative to, if anything
	Dir     string         // what the name of another file of steps is relative to

	inSource bool
	depth    int // of files within files
}

// Steps reads a list of steps. An item may also be the name of a file of them.
func (r Reader) Steps(list Node) ([]Step, error) {
	var steps []Step
	for _, item := range list.Items() {
		more, err := r.stepsOf(item)
		if err != nil {
			return nil, r.Secrets.Error(err)
		}
		steps = append(steps, more...)
		if len(steps) > maxSteps {
			return nil, item.Errorf("there are more than %d steps", maxSteps)
		}
	}
	return steps, nil
}

func (r Reader) step(item Node) (Step, error) {
	name, value := item.yaml.Value, Node{}
	switch {
	case item.IsMapping() && len(item.yaml.Content) == 2:
		name, value = item.yaml.Content[0].Value, nodeOf(item.yaml.Content[1])
		if err := lostToComment(item.yaml.Content[0], item.yaml.Content[1]); err != nil {
			return Step{}, err
		}
	case item.IsMapping() && len(item.yaml.Content) > 2:
		return Step{}, Node{item.yaml.Content[2]}.Errorf("a step is one tool: put a dash before %s, "+
			"or indent it if it is an argument of %s",
			item.yaml.Content[2].Value, item.yaml.Content[0].Value)
	case name == "" || strings.ContainsAny(name, " :"):
		return Step{}, item.Errorf(`a step is a tool and its arguments, as in tap_element: "#save"`)
	}
	step := Step{Tool: canonical(name), Line: item.Line()}
	tool, ok := r.Tools[step.Tool]
	if !ok {
		return Step{}, item.Errorf("there is no tool %q; `ios-safari call --help` lists them", name)
	}
	args, err := r.arguments(step.Tool, tool.Params, value)
	if err != nil {
		return Step{}, err
	}
	step.Args, err = json.Marshal(args)
	if err == nil {
		err = tool.Check(step.Args)
	}
	if err != nil {
		return Step{}, item.Errorf("%s: %w", step.Tool, err)
	}
	return step, nil
}

func (r Reader) arguments(tool string, params []Param, value Node) (args map[string]any, err error) {
	var names []string
	for _, p := range params {
		names = append(names, p.Name)
	}
	given := map[string]Node{}
	switch {
	case value.IsEmpty():
	case value.IsMapping() || len(params) == 0:
		if given, err = value.Fields(tool, names...); err != nil {
			return nil, err
		}
	default:
		given[names[max(slices.IndexFunc(params, func(p Param) bool { return p.Required }), 0)]] = value
	}
	args = map[string]any{}
	for _, p := range params {
		switch node := given[p.Name]; {
		case node.IsEmpty():
		case tool == "open_url" && p.Name == "url":
			args[p.Name], err = r.Address(node)
		default:
			args[p.Name], err = r.value(node, p)
		}
		if err != nil {
			return nil, err
		}
	}
	return args, nil
}

// value goes by the argument's type and not by YAML's guess, so that a password of 007 keeps its zeros.
func (r Reader) value(node Node, p Param) (any, error) {
	r.inSource = p.Source
	switch p.Type {
	case "array":
		items := []any{}
		for _, item := range node.Items() {
			value, err := r.value(item, Param{Name: p.Name, Type: p.ItemType})
			if err != nil {
				return nil, err
			}
			items = append(items, value)
		}
		return items, nil
	case "object":
		var object any
		if err := node.yaml.Decode(&object); err != nil {
			return nil, node.Errorf("%s: %w", p.Name, err)
		}
		return r.expandWithin(node, object)
	}
	text, err := r.Text(node, p.Name)
	if err != nil || p.Type == "string" {
		return text, err
	}
	if p.Type == "boolean" {
		var on bool
		if yaml.Unmarshal([]byte(text), &on) != nil {
			return nil, node.Errorf("%s takes true or false, not %q", p.Name, text)
		}
		return on, nil
	}
	number, err := strconv.ParseFloat(strings.TrimSpace(text), 64)
	if err != nil || math.IsNaN(number) || math.IsInf(number, 0) {
		return nil, node.Errorf("%s takes a number with no unit, not %q", p.Name, text)
	}
	return number, nil
}

func (r Reader) expandWithin(node Node, value any) (_ any, err error) {
	switch value := value.(type) {
	case string:
		return r.expand(node, value)
	case []any:
		for i := 0; i < len(value) && err == nil; i++ {
			value[i], err = r.expandWithin(node, value[i])
		}
	case map[string]any:
		for key := range value {
			value[key], err = r.expandWithin(node, value[key])
			if err != nil {
				break
			}
		}
	}
	return value, err
}

// Text is a single value, with its variables filled in. what names it in an error.
func (r Reader) Text(node Node, what string) (string, error) {
	if node.IsEmpty() {
		return "", nil
	}
	if node.yaml.Kind != yaml.ScalarNode {
		return "", node.Errorf("%s takes one value: put it in quotes if it starts with [ or {, or has a colon in it", what)
	}
	return r.expand(node, node.yaml.Value)
}

// ForAddress follows a variable's name to have its value escaped for a query, as in ?password=${PASSWORD|url}.
const ForAddress = "|url"

var variable = regexp.MustCompile(`\$?\$\{([A-Za-z_]\w*)(:?-[^}]*|\|url)?\}`)

func (r Reader) expand(node Node, text string) (expanded string, err error) {
	expanded = variable.ReplaceAllStringFunc(text, func(written string) string {
		if strings.HasPrefix(written, "$$") {
			return written[1:]
		}
		match := variable.FindStringSubmatch(written)
		value, set := r.Env(match[1])
		switch fallback := match[2]; {
		case value == "" && fallback != "" && fallback != ForAddress:
			return strings.TrimPrefix(fallback, ":")[1:]
		case !set && r.inSource:
			return written
		case !set:
			err = node.Errorf("the environment variable %s is not set; to mean the text itself, write $%s", match[1], written)
		}
		r.Secrets.Add(value, "${"+match[1]+"}")
		if match[2] == ForAddress {
			return url.QueryEscape(value)
		}
		return value
	})
	return expanded, err
}

// Address is a web address, or a path on Base.
func (r Reader) Address(node Node) (string, error) {
	text, err := r.Text(node, "an address")
	if err == nil {
		if text, err = r.Resolve(text); err != nil {
			err = node.Errorf("%w", err)
		}
	}
	return text, r.Secrets.Error(err)
}

var hasHost = regexp.MustCompile(`(?i)^([a-z][\w+.-]*:|localhost(/|$)|[\d.]+:\d|\[)`)

// Resolve puts a path after Base. If Base has a path of its own, that is kept, and not repeated.
func (r Reader) Resolve(typed string) (string, error) {
	typed = strings.TrimSpace(typed)
	r.Secrets.AddAddress(typed)
	if r.Base == nil && strings.HasPrefix(typed, "/") {
		return "", fmt.Errorf("%s is a path, and there is no base to say on which server", typed)
	}
	if r.Base == nil || hasHost.MatchString(typed) {
		return address.Complete(typed)
	}
	server := url.URL{Scheme: r.Base.Scheme, User: r.Base.User, Host: r.Base.Host}
	folder, path := strings.TrimSuffix(r.Base.EscapedPath(), "/"), "/"+strings.TrimPrefix(strings.TrimPrefix(typed, "./"), "/")
	if strings.HasPrefix(path+"/", folder+"/") {
		folder = ""
	}
	return server.String() + folder + path, nil
}
