package setup

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"strings"
	"unicode/utf8"

	"go.yaml.in/yaml/v3"
)

// A format changes a settings file by splicing its text, because decoding and encoding it
// again would lose comments, order and spacing.
type format struct {
	name   string
	decode func(text string) (map[string]any, error)
	// locate says how to give the key at path a value. A number, a string or a list of strings
	// is written the same way in all three formats, so value is already text.
	locate func(text string, path []string, value string) ([]splice, error)
}

// A splice replaces text[from:to]. Several are listed from the start of the text to its end.
type splice struct {
	from, to int
	text     string
}

const byteOrderMark = "\uFEFF"

var errLayout = errors.New("its servers are laid out in a way that cannot be changed without touching other settings")

func (f format) read(text string) (map[string]any, error) {
	if !utf8.ValidString(text) {
		return nil, errors.New("it is not UTF-8 text")
	}
	settings, err := f.decode(strings.TrimPrefix(text, byteOrderMark))
	if err != nil {
		return nil, fmt.Errorf("it is not valid %s: %w", f.name, err)
	}
	return settings, nil
}

// set returns text with the key at path set to value. It reads its own result back, and fails
// unless that differs from the original in this key alone.
func (f format) set(text string, path []string, value any) (string, error) {
	before, err := f.read(text)
	if err != nil {
		return "", err
	}
	want, err := withValue(before, path, value)
	if err != nil {
		return "", err
	}
	if sameSettings(before, want) {
		return text, nil
	}

	body := strings.TrimPrefix(text, byteOrderMark)
	splices, err := f.locate(body, path, literal(value))
	if err != nil {
		return "", err
	}
	edited := text[:len(text)-len(body)] + apply(body, splices)
	if got, err := f.read(edited); err != nil || !sameSettings(got, want) {
		return "", errLayout
	}
	return edited, nil
}

func apply(text string, splices []splice) string {
	lineEnd := "\n"
	if first, _, _ := strings.Cut(text, "\n"); strings.HasSuffix(first, "\r") {
		lineEnd = "\r\n"
	}
	var out strings.Builder
	done := 0
	for _, s := range splices {
		out.WriteString(text[done:s.from])
		out.WriteString(strings.ReplaceAll(s.text, "\n", lineEnd))
		done = s.to
	}
	return out.String() + text[done:]
}

// withValue returns a copy of settings with the key at path set.
func withValue(settings map[string]any, path []string, value any) (map[string]any, error) {
	if len(path) > 1 {
		inner, isTable := settings[path[0]].(map[string]any)
		if !isTable && settings[path[0]] != nil {
			return nil, fmt.Errorf("its %q is not a set of named settings", path[0])
		}
		var err error
		if value, err = withValue(inner, path[1:], value); err != nil {
			return nil, err
		}
	}
	changed := map[string]any{}
	maps.Copy(changed, settings)
	changed[path[0]] = value
	return changed, nil
}

// sameSettings compares as YAML, the one encoding that holds every value of the three formats.
func sameSettings(a, b map[string]any) bool {
	first, errFirst := yaml.Marshal(a)
	second, errSecond := yaml.Marshal(b)
	return errFirst == nil && errSecond == nil && string(first) == string(second)
}

func literal(value any) string {
	if list, ok := value.([]string); ok {
		items := make([]string, len(list))
		for i, item := range list {
			items[i] = literal(item)
		}
		return "[" + strings.Join(items, ", ") + "]"
	}
	quoted, _ := json.Marshal(value) // a string always encodes
	return string(quoted)
}

// endOfLine is the offset of the line break at or after offset, or of the text's end.
func endOfLine(text string, offset int) int {
	if n := strings.IndexAny(text[offset:], "\r\n"); n >= 0 {
		return offset + n
	}
	return len(text)
}

// appendLines adds lines to the end of text, which may lack its last line break.
func appendLines(text, lines string) []splice {
	if text != "" && !strings.HasSuffix(text, "\n") {
		lines = "\n" + lines
	}
	return []splice{{len(text), len(text), lines + "\n"}}
}
