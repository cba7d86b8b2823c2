// Package jsontext writes JSON for people and agents to read: <, > and & stay as they are.
package jsontext

import (
	"bytes"
	"encoding/json"
)

// Compact is a value on one line, with no line break at its end.
func Compact(value any) ([]byte, error) {
	text, err := encode(value, "")
	return bytes.TrimSuffix(text, []byte("\n")), err
}

// Indented is a value as a file has it.
func Indented(value any) ([]byte, error) { return encode(value, "  ") }

// Of is Compact for a value that cannot fail to encode, such as a string. The text is valid JavaScript too.
func Of(value any) string {
	text, _ := Compact(value)
	return string(text)
}

func encode(value any, indent string) ([]byte, error) {
	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", indent)
	err := encoder.Encode(value)
	return text.Bytes(), err
}
