package setup

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"slices"
	"strings"

	"github.com/tailscale/hujson"
)

// jsonFormat allows comments and trailing commas, as VS Code and the editors built on it do.
var jsonFormat = format{name: "JSON", decode: decodeJSON, locate: locateJSON}

// parseJSON returns nil for a text with nothing but comments and blank lines.
func parseJSON(text string) (*hujson.Value, error) {
	// hujson wants a line break after a last comment.
	source := []byte(text + "\n")
	if hujson.Extra(source).IsValid() {
		return nil, nil
	}
	root, err := hujson.Parse(source)
	if err != nil {
		return nil, errors.New(strings.TrimPrefix(err.Error(), "hujson: "))
	}
	if root.Value.Kind() != '{' {
		return nil, errors.New("the file must hold one object")
	}
	return &root, nil
}

func decodeJSON(text string) (settings map[string]any, err error) {
	root, err := parseJSON(text)
	if root == nil {
		return nil, err
	}
	root.Standardize()
	decoder := json.NewDecoder(bytes.NewReader(root.Pack()))
	decoder.UseNumber()
	err = decoder.Decode(&settings)
	return settings, err
}

func locateJSON(text string, path []string, value string) ([]splice, error) {
	at, err := parseJSON(text)
	if err != nil {
		return nil, err
	}
	if at == nil {
		return appendLines(text, nestJSON(path, value, "", "  ")), nil
	}
	step := "  "
	if members := at.Value.(*hujson.Object).Members; len(members) > 0 {
		step = cmp.Or(indentAt(text, members[0].Name.StartOffset), step)
	}
	for ; len(path) > 0 && at.Value.Kind() == '{'; path = path[1:] {
		member := memberOf(at, path[0])
		if member == nil {
			return addMember(text, at, path, value, step), nil
		}
		at = member
	}
	return []splice{{at.StartOffset, at.EndOffset, nestJSON(path, value, indentAt(text, at.StartOffset), step)}}, nil
}

// memberOf finds the last member of that name, which is the one that clients read.
func memberOf(object *hujson.Value, name string) *hujson.Value {
	for _, member := range slices.Backward(object.Value.(*hujson.Object).Members) {
		if member.Name.Value.(hujson.Literal).String() == name {
			return &member.Value
		}
	}
	return nil
}

// addMember adds path[0] to the end of object, below any comment that closes it.
func addMember(text string, object *hujson.Value, path []string, value, step string) []splice {
	outer := indentAt(text, object.StartOffset)
	brace := object.EndOffset - 1
	end := len(strings.TrimRight(text[:brace], " \t\r\n"))
	member := splice{end, brace, "\n" + outer + step + literal(path[0]) + ": " + nestJSON(path[1:], value, outer+step, step) + "\n" + outer}

	members := object.Value.(*hujson.Object).Members
	if len(members) == 0 {
		return []splice{member}
	}
	last := members[len(members)-1].Value
	if hasTrailingComma := last.AfterExtra != nil; hasTrailingComma {
		return []splice{member}
	}
	return []splice{{last.EndOffset, last.EndOffset, ","}, member}
}

// nestJSON wraps value in one object for each key of path.
func nestJSON(path []string, value, indent, step string) string {
	if len(path) == 0 {
		return value
	}
	return "{\n" + indent + step + literal(path[0]) + ": " + nestJSON(path[1:], value, indent+step, step) + "\n" + indent + "}"
}

// indentAt is the white space that starts the line of offset.
func indentAt(text string, offset int) string {
	line := text[strings.LastIndexByte(text[:offset], '\n')+1 : offset]
	return line[:len(line)-len(strings.TrimLeft(line, " \t"))]
}
