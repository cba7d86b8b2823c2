package steps

import (
	"maps"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
)

// Escape makes text read back as itself, also where it looks like a variable.
func Escape(text string) string {
	return variable.ReplaceAllStringFunc(text, func(written string) string { return "$" + written })
}

// Needed lists the variables that a text has no default for, in the order of their first use.
func Needed(text string) (names []string) {
	for _, match := range variable.FindAllStringSubmatch(text, -1) {
		isNeeded := !strings.HasPrefix(match[0], "$$") && (match[2] == "" || match[2] == ForAddress)
		if isNeeded && !slices.Contains(names, match[1]) {
			names = append(names, match[1])
		}
	}
	return names
}

// Format is one step as a line of a list. Its texts are written as they are: Escape those that hold no variable.
func Format(tool string, params []Param, args map[string]any) (string, error) {
	names := slices.SortedFunc(maps.Keys(args), func(a, b string) int { return placeOf(params, a) - placeOf(params, b) })
	step := &yaml.Node{Kind: yaml.MappingNode, Content: []*yaml.Node{written(tool), {Kind: yaml.MappingNode, Style: yaml.FlowStyle}}}
	for _, name := range names {
		step.Content[1].Content = append(step.Content[1].Content, written(name), written(args[name]))
	}
	switch {
	case len(names) == 0:
		step = step.Content[0]
	case len(names) == 1 && placeOf(params, names[0]) == slices.IndexFunc(params, func(p Param) bool { return p.Required }):
		if value := step.Content[1].Content[1]; value.Kind == yaml.ScalarNode {
			step.Content[1] = value
		}
	}
	line, err := yaml.Marshal(&yaml.Node{Kind: yaml.SequenceNode, Content: []*yaml.Node{step}})
	return string(line), err
}

func placeOf(params []Param, name string) int {
	return slices.IndexFunc(params, func(p Param) bool { return p.Name == name })
}

// written is a value of JSON as YAML that fits on one line.
func written(value any) *yaml.Node {
	node := asYAML(value)
	var flatten func(*yaml.Node)
	flatten = func(node *yaml.Node) {
		switch {
		case node.Kind != yaml.ScalarNode:
			node.Style = yaml.FlowStyle
		case strings.Contains(node.Value, "\n") || variable.MatchString(node.Value) && !strings.Contains(node.Value, `"`):
			node.Style = yaml.DoubleQuotedStyle
		}
		for _, inner := range node.Content {
			flatten(inner)
		}
	}
	flatten(node)
	return node
}
