package setup

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"github.com/pelletier/go-toml/v2/unstable"
)

var tomlFormat = format{name: "TOML", decode: decodeTOML, locate: locateTOML}

func decodeTOML(text string) (settings map[string]any, err error) {
	err = toml.Unmarshal([]byte(text), &settings)
	if syntax, ok := errors.AsType[*toml.DecodeError](err); ok {
		line, _ := syntax.Position()
		return nil, fmt.Errorf("line %d: %s", line, strings.TrimPrefix(syntax.Error(), "toml: "))
	}
	return settings, err
}

func locateTOML(text string, path []string, value string) ([]splice, error) {
	table, key := path[:len(path)-1], path[len(path)-1]
	var parser unstable.Parser
	parser.Reset([]byte(text))
	var current []string
	tableEnd := -1
	for parser.NextExpression() {
		node := parser.Expression()
		keys, end := keysOf(node)
		if node.Kind == unstable.KeyValue {
			keyEnd := end
			end = int(node.Raw.Offset + node.Raw.Length)
			if slices.Equal(slices.Concat(current, keys), path) {
				return []splice{{keyEnd, end, " = " + value}}, nil
			}
		} else {
			current = keys
		}
		if slices.Equal(current, table) {
			tableEnd = endOfLine(text, end)
		}
	}
	line := "\n" + key + " = " + value
	if tableEnd >= 0 {
		return []splice{{tableEnd, tableEnd, line}}, parser.Error()
	}
	header := "[" + strings.Join(table, ".") + "]"
	if strings.TrimSpace(text) != "" {
		header = "\n" + header
	}
	return appendLines(text, header+line), parser.Error()
}

// keysOf returns the parts of a table's or a setting's dotted key, and the offset of its end.
func keysOf(node *unstable.Node) (keys []string, end int) {
	for parts := node.Key(); parts.Next(); {
		part := parts.Node()
		keys = append(keys, string(part.Data))
		end = int(part.Raw.Offset + part.Raw.Length)
	}
	return keys, end
}
