package secret

import (
	"encoding/json"
	"reflect"
	"regexp"
	"slices"
	"strings"

	"github.com/iossafari/ios-safari/internal/base/jsontext"
)

// Text is text with no secret in it.
func (m *Masker) Text(text string) string {
	return m.Replace(text, func(found Found) string { return found.StandIn })
}

// Error is err, with other words if they hold a secret.
func (m *Masker) Error(err error) error {
	if err == nil {
		return nil
	}
	if text := m.Text(err.Error()); text != err.Error() {
		return maskedError{text, err}
	}
	return err
}

type maskedError struct {
	text  string
	cause error
}

func (e maskedError) Error() string { return e.text }
func (e maskedError) Unwrap() error { return e.cause }

var jsonValue = regexp.MustCompile(`"(?:\\.|[^"\\])*"\s*:?|-?\d[\d.eE+-]*`)

// JSON masks a document, which stays JSON of the same shape. A number that is a secret becomes a string. Names that are
// plain words are left, and so are the values under the names in own, which are the program's and not a page's.
func (m *Masker) JSON(document string, own ...string) string {
	name := ""
	return jsonValue.ReplaceAllStringFunc(document, func(written string) string {
		literal, isName := strings.CutSuffix(written, ":")
		text, under := literal, name
		isString := literal[0] == '"' && json.Unmarshal([]byte(literal), &text) == nil
		name = ""
		switch {
		case isName && !Distinctive(strings.ReplaceAll(text, "_", "")):
			name = text
			return written
		case !isName && slices.Contains(own, under):
			return written
		case !isString && (len(text) < 4 || strings.Contains(text, ".")):
			return written // a size may well equal a card's three digits
		}
		masked := m.Text(text)
		if masked == text {
			return written
		}
		return jsontext.Of(masked) + written[len(literal):]
	})
}

// Fields masks every string that pointer leads to, so that a field added to a result later cannot leak. It leaves
// named string types, which are a program's own words, and struct fields whose names are in except.
func (m *Masker) Fields(pointer any, except ...string) { m.walk(reflect.ValueOf(pointer), except) }

func (m *Masker) walk(v reflect.Value, except []string) {
	switch v.Kind() {
	case reflect.String:
		if v.Type() == reflect.TypeFor[string]() {
			v.SetString(m.Text(v.String()))
		}
	case reflect.Pointer:
		m.walk(v.Elem(), except)
	case reflect.Interface:
		if !v.IsNil() {
			v.Set(m.copyOf(v.Elem(), except))
		}
	case reflect.Struct:
		for field, value := range v.Fields() {
			isPromoted := field.Anonymous && value.Kind() == reflect.Struct
			if (field.IsExported() || isPromoted) && !slices.Contains(except, field.Name) {
				m.walk(value, except)
			}
		}
	case reflect.Slice, reflect.Array:
		for i := 0; i < v.Len() && v.Type().Elem().Kind() != reflect.Uint8; i++ {
			m.walk(v.Index(i), except)
		}
	case reflect.Map:
		masked := reflect.MakeMap(v.Type())
		for key, value := range v.Seq2() {
			masked.SetMapIndex(m.copyOf(key, except), m.copyOf(value, except))
		}
		if v.Len() > 0 {
			v.Set(masked)
		}
	default:
	}
}

func (m *Masker) copyOf(v reflect.Value, except []string) reflect.Value {
	masked := reflect.New(v.Type()).Elem()
	masked.Set(v)
	m.walk(masked, except)
	return masked
}
