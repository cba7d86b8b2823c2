package steps

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"slices"

	"go.yaml.in/yaml/v3"
)

// FromJSON reads steps that came as a tool's argument. They have no lines, so an error names the step by its number.
func (r Reader) FromJSON(list []json.RawMessage) ([]Step, error) {
	var steps []Step
	for i, raw := range list {
		step, err := r.stepFromJSON(raw)
		if err != nil {
			return nil, r.Secrets.Error(fmt.Errorf("step %d: %w", i+1, err))
		}
		steps = append(steps, step)
	}
	return steps, nil
}

func (r Reader) stepFromJSON(raw json.RawMessage) (Step, error) {
	var value any
	decoder := json.NewDecoder(bytes.NewReader(raw))
	decoder.UseNumber()
	if err := decoder.Decode(&value); err != nil {
		return Step{}, err
	}
	if fields, ok := value.(map[string]any); ok && len(fields) != 1 {
		return Step{}, errors.New(`a step has one key, the tool's name, as in {"fill": {"selector": "#a", "value": "b"}}`)
	}
	return r.step(Node{asYAML(value)})
}

// asYAML builds the tree itself, because a parser of YAML refuses some JSON, such as an escaped emoji.
func asYAML(value any) *yaml.Node {
	switch value := value.(type) {
	case map[string]any:
		node := &yaml.Node{Kind: yaml.MappingNode}
		for _, name := range slices.Sorted(maps.Keys(value)) {
			node.Content = append(node.Content, asYAML(name), asYAML(value[name]))
		}
		return node
	case []any:
		node := &yaml.Node{Kind: yaml.SequenceNode}
		for _, item := range value {
			node.Content = append(node.Content, asYAML(item))
		}
		return node
	case string:
		return &yaml.Node{Kind: yaml.ScalarNode, Tag: "!!str", Value: value}
	case nil:
		return &yaml.Node{Kind: yaml.ScalarNode, Tag: "!!null"}
	}
	return &yaml.Node{Kind: yaml.ScalarNode, Value: fmt.Sprint(value)}
}

// Variables are those of this process's environment that text names.
func Variables(text string) map[string]string {
	named := map[string]string{}
	for _, match := range variable.FindAllStringSubmatch(text, -1) {
		if value, set := os.LookupEnv(match[1]); set && match[0][1] != '$' {
			named[match[1]] = value
		}
	}
	return named
}
