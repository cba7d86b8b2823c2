package textfile

import (
	"encoding/json"
	"errors"
	"fmt"
)

// ReadJSON decodes a file into v. An error names the line, and quotes nothing of a file that may hold secrets.
func ReadJSON(path string, maxMB int, v any) error {
	text, err := Read(path, maxMB)
	if err != nil {
		return err
	}
	err = json.Unmarshal([]byte(text), v)
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		return fmt.Errorf("%s, line %d: this is not JSON: %w", path, LineAt(text, syntax.Offset), err)
	}
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		what := "the file"
		if wrong.Field != "" {
			what = wrong.Field
		}
		return fmt.Errorf("%s, line %d: %s cannot be a JSON %s", path, LineAt(text, wrong.Offset), what, wrong.Value)
	}
	return err
}
