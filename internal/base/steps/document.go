package steps

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"sort"
	"strings"
	"unicode"

	"go.yaml.in/yaml/v3"

	"github.com/iossafari/ios-safari/internal/base/textfile"
)

const maxFileMB = 1

// MaxFileBytes is the size of the largest file that is read.
const MaxFileBytes = maxFileMB << 20

// A Node is a value in a file of steps, which knows its line.
type Node struct{ yaml *yaml.Node }

// Load reads a file of YAML, or of JSON, which is YAML too.
func Load(path string) (Node, error) {
	text, err := textfile.Read(path, maxFileMB)
	if err != nil {
		return Node{}, err
	}
	decoder := yaml.NewDecoder(strings.NewReader(text))
	var first, second yaml.Node
	switch err := decoder.Decode(&first); {
	case errors.Is(err, io.EOF):
		return Node{}, fmt.Errorf("%s is empty", path)
	case err != nil:
		return Node{}, fmt.Errorf("%s, %w", path, syntaxError(text, err))
	}
	switch err := decoder.Decode(&second); {
	case errors.Is(err, io.EOF), err == nil && nodeOf(second.Content[0]).IsEmpty():
		return nodeOf(first.Content[0]), nil
	case err != nil:
		return Node{}, fmt.Errorf("%s, %w", path, syntaxError(text, err))
	}
	return Node{}, fmt.Errorf("%s, line %d: a second document starts here, and only one is read", path, second.Line)
}

var (
	yamlPrefix   = regexp.MustCompile(`^yaml: (line \d+: )?`)
	bareVariable = regexp.MustCompile(`[{,] *\w+: *\$\{`)
)

// syntaxError names the first line from which the text cannot be read. The parser names the start of the block that it
// was in, which may be far above.
func syntaxError(text string, err error) error {
	problem := yamlPrefix.ReplaceAllString(err.Error(), "")
	lines := strings.SplitAfter(text, "\n")
	at := sort.Search(len(lines), func(last int) bool {
		decoder := yaml.NewDecoder(strings.NewReader(strings.Join(lines[:last+1], "")))
		var err error
		for err == nil {
			err = decoder.Decode(new(yaml.Node))
		}
		return strings.HasSuffix(err.Error(), problem)
	})
	switch line := lines[min(at, len(lines)-1)]; {
	case strings.HasPrefix(strings.TrimLeft(line, " "), "\t"):
		problem = "it is indented with a tab, and YAML takes only spaces"
	case bareVariable.MatchString(line):
		problem = `inside { }, a variable needs quotes: "${NAME}"`
	}
	return fmt.Errorf("line %d: %s", at+1, problem)
}

func nodeOf(node *yaml.Node) Node {
	if node.Kind == yaml.AliasNode {
		return Node{node.Alias}
	}
	return Node{node}
}

// MarshalYAML writes the value as it was read, with its variables unexpanded.
func (n Node) MarshalYAML() (any, error) {
	var plain any
	err := n.yaml.Decode(&plain) // which also resolves its aliases
	return plain, err
}

// IsZero lets a missing value be left out of what is written.
func (n Node) IsZero() bool { return n.IsEmpty() }

// Line is where the value starts, from 1, or 0 if it is in no file.
func (n Node) Line() int { return n.yaml.Line }

// Errorf is a mistake in this value.
func (n Node) Errorf(format string, args ...any) error {
	if n.Line() == 0 {
		return fmt.Errorf(format, args...)
	}
	return fmt.Errorf("line %d: %w", n.Line(), fmt.Errorf(format, args...))
}

// IsEmpty reports whether the value is missing, or nothing follows its name.
func (n Node) IsEmpty() bool { return n.yaml == nil || n.yaml.ShortTag() == "!!null" }

// IsMapping reports whether the value has names and values of its own.
func (n Node) IsMapping() bool { return n.yaml.Kind == yaml.MappingNode }

// Items are those of a list. A value that is not one is a list of itself.
func (n Node) Items() []Node {
	if n.IsEmpty() {
		return nil
	}
	if n.yaml.Kind != yaml.SequenceNode {
		return []Node{n}
	}
	var items []Node
	for _, item := range n.yaml.Content {
		items = append(items, nodeOf(item))
	}
	return items
}

// Fields are the values of a mapping by name. what says in an error whose names they are.
func (n Node) Fields(what string, names ...string) (map[string]Node, error) {
	takes := what + " takes " + cmp.Or(strings.Join(names, ", "), "nothing")
	if !n.IsMapping() {
		return nil, n.Errorf("%s, each written as name: value", takes)
	}
	fields := map[string]Node{}
	for pair := range slices.Chunk(n.yaml.Content, 2) {
		key, name := Node{pair[0]}, canonical(pair[0].Value)
		if _, twice := fields[name]; twice {
			return nil, key.Errorf("%s is given twice", name)
		}
		if !slices.Contains(names, name) {
			return nil, key.Errorf("there is no %q: %s", pair[0].Value, takes)
		}
		if err := lostToComment(pair[0], pair[1]); err != nil {
			return nil, err
		}
		fields[name] = nodeOf(pair[1])
	}
	return fields, nil
}

// lostToComment catches the commonest slip: a selector such as #save, which YAML takes for a comment.
func lostToComment(key, value *yaml.Node) error {
	comment := key.LineComment + value.LineComment
	if value.Kind == yaml.ScalarNode && value.Style == 0 && len(comment) > 1 && unicode.IsLetter(rune(comment[1])) {
		return Node{key}.Errorf("YAML takes %s for a comment: put the value in quotes, or a space after # if it is one",
			strings.Fields(comment)[0])
	}
	return nil
}

func canonical(name string) string { return strings.ReplaceAll(strings.ToLower(name), "-", "_") }
