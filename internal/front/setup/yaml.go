package setup

import (
	"errors"
	"strings"

	"go.yaml.in/yaml/v3"
)

var yamlFormat = format{name: "YAML", decode: decodeYAML, locate: locateYAML}

func decodeYAML(text string) (settings map[string]any, err error) {
	err = yaml.Unmarshal([]byte(text), &settings)
	if misfit, ok := errors.AsType[*yaml.TypeError](err); ok {
		return nil, errors.New(misfit.Errors[0])
	} else if err != nil {
		return nil, errors.New(strings.TrimPrefix(err.Error(), "yaml: "))
	}
	return settings, nil
}

func locateYAML(text string, path []string, value string) ([]splice, error) {
	var document yaml.Node
	if err := yaml.Unmarshal([]byte(text), &document); err != nil {
		return nil, err
	}
	if len(document.Content) == 0 || len(document.Content[0].Content) == 0 {
		return appendLines(text, nestYAML(path, value, "")), nil
	}
	for mapping := document.Content[0]; mapping.Style&yaml.FlowStyle == 0; path = path[1:] {
		key, child := pairOf(mapping, path[0])
		if key == nil {
			last := mapping.Content[len(mapping.Content)-2]
			_, end := extentOf(text, last)
			return []splice{{end, end, "\n" + nestYAML(path, value, indentOf(last))}}, nil
		}
		if len(path) == 1 || len(child.Content) == 0 {
			return replacePair(text, key, child, nestYAML(path, value, indentOf(key)))
		}
		mapping = child
	}
	return nil, errLayout
}

// replacePair puts lines in the place of a key and its value, and moves their comments above it.
func replacePair(text string, key, value *yaml.Node, lines string) ([]splice, error) {
	if value.Kind == yaml.AliasNode {
		return nil, errLayout
	}
	comments := []string{key.LineComment, value.HeadComment, value.LineComment}
	for _, item := range value.Content {
		comments = append(comments, item.HeadComment, item.LineComment)
	}
	var above strings.Builder
	for comment := range strings.Lines(strings.Join(comments, "\n")) {
		comment = strings.TrimSpace(comment)
		if comment != "" {
			above.WriteString(indentOf(key) + comment + "\n")
		}
	}
	start, end := extentOf(text, key)
	if value.Kind == yaml.ScalarNode && value.Tag == "!!null" {
		// Whatever is indented below it is comments, which stay.
		end = endOfLine(text, start)
	}
	return []splice{{start, end, above.String() + lines}}, nil
}

func pairOf(mapping *yaml.Node, name string) (key, value *yaml.Node) {
	for i := 0; i < len(mapping.Content); i += 2 {
		if mapping.Content[i].Value == name {
			return mapping.Content[i], mapping.Content[i+1]
		}
	}
	return nil, nil
}

// extentOf spans the lines of a key and its value, which the parser does not tell: they go on
// while lines are indented deeper, or are items of a list, which may stand level with its key.
func extentOf(text string, key *yaml.Node) (start, end int) {
	offset, number := 0, 0
	for line := range strings.Lines(text) {
		number++
		content := strings.TrimSpace(line)
		depth := len(line) - len(strings.TrimLeft(line, " ")) - len(indentOf(key))
		switch {
		case number == key.Line:
			start, end = offset, endOfLine(text, offset)
		case number < key.Line || content == "":
		case depth > 0 || depth == 0 && (strings.HasPrefix(content, "- ") || content == "-" || content[0] == ']'):
			end = endOfLine(text, offset)
		case content[0] != '#':
			return start, end
		}
		offset += len(line)
	}
	return start, end
}

func indentOf(key *yaml.Node) string {
	return strings.Repeat(" ", key.Column-1)
}

func nestYAML(path []string, value, indent string) string {
	if len(path) == 1 {
		return indent + path[0] + ": " + value
	}
	return indent + path[0] + ":\n" + nestYAML(path[1:], value, indent+"  ")
}
