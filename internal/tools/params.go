package tools

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/iossafari/ios-safari/internal/base/jsontext"
)

// Param is one argument of a tool. It comes from a field of the tool's argument struct, with these tags:
//
//	json:"name"  required:"true"  default:"4"  enum:"a,b"  min:"1"  max:"6"  words:"for true,for false"
//	help:"in the schema, which every client loads"  doc:"only in the reference page and --help"
type Param struct {
	Name     string
	Type     string // of JSON Schema
	ItemType string // of an array
	Help     string
	Doc      string
	Required bool
	Default  json.RawMessage
	Enum     []string
	Words    []string // that a boolean also takes, for true and for false
	Min, Max *float64 // of a number, or of an array's length
}

func paramsOf(args reflect.Type) []Param {
	var params []Param
	for _, field := range reflect.VisibleFields(args) {
		tag := field.Tag
		if field.Anonymous || !field.IsExported() {
			continue
		}
		p := Param{
			Name: tag.Get("json"), Type: schemaType(field.Type), Help: tag.Get("help"), Doc: tag.Get("doc"),
			Required: tag.Get("required") == "true", Min: bound(tag.Get("min")), Max: bound(tag.Get("max")),
		}
		if p.Type == "array" {
			p.ItemType = schemaType(field.Type.Elem())
		}
		if enum := tag.Get("enum"); enum != "" {
			p.Enum = strings.Split(enum, ",")
		}
		if words := tag.Get("words"); words != "" {
			p.Words = strings.Split(words, ",")
		}
		if value := tag.Get("default"); value != "" {
			if p.Type == "string" {
				value = strconv.Quote(value)
			}
			p.Default = json.RawMessage(value)
		}
		params = append(params, p)
	}
	return params
}

func bound(tag string) *float64 {
	value, err := strconv.ParseFloat(tag, 64)
	if err != nil {
		return nil
	}
	return &value
}

func schemaType(t reflect.Type) string {
	if t == reflect.TypeFor[json.RawMessage]() {
		return "object"
	}
	switch t.Kind() {
	case reflect.Pointer:
		return schemaType(t.Elem())
	case reflect.String:
		return "string"
	case reflect.Bool:
		return "boolean"
	case reflect.Int:
		return "integer"
	case reflect.Float64:
		return "number"
	case reflect.Slice:
		return "array"
	default:
		return "object"
	}
}

// Schema is the JSON Schema of a tool's arguments, in the plain form that strict clients accept.
func (t Tool) Schema() json.RawMessage {
	type items struct {
		Type string `json:"type"`
		openObject
	}
	type property struct {
		Type string `json:"type"`
		openObject
		Items       items           `json:"items,omitzero"`
		Description string          `json:"description,omitempty"`
		Enum        []string        `json:"enum,omitempty"`
		Default     json.RawMessage `json:"default,omitempty"`
		Minimum     *float64        `json:"minimum,omitempty"`
		Maximum     *float64        `json:"maximum,omitempty"`
		MinItems    *float64        `json:"minItems,omitempty"`
		MaxItems    *float64        `json:"maxItems,omitempty"`
	}
	schema := struct {
		Type       string              `json:"type"`
		Properties map[string]property `json:"properties"`
		Required   []string            `json:"required,omitempty"`
	}{Type: "object", Properties: map[string]property{}}
	for _, p := range t.Params {
		described := property{Type: p.Type, Description: p.Help, Enum: p.Enum, Default: p.Default}
		described.openObject, described.Items = openIfObject(p.Type), items{p.ItemType, openIfObject(p.ItemType)}
		if p.Type == "array" {
			described.MinItems, described.MaxItems = p.Min, p.Max
		} else {
			described.Minimum, described.Maximum = p.Min, p.Max
		}
		schema.Properties[p.Name] = described
		if p.Required {
			schema.Required = append(schema.Required, p.Name)
		}
	}
	// Only a default tag that is not JSON could fail, and the table's test would show it.
	data, _ := jsontext.Compact(schema)
	return data
}

// openObject is for an object that takes any keys. Strict clients refuse the schema of an object that has no properties.
type openObject struct {
	Properties *struct{} `json:"properties,omitempty"`
}

func openIfObject(schemaType string) openObject {
	if schemaType != "object" {
		return openObject{}
	}
	return openObject{&struct{}{}}
}

// decodeArgs checks raw against params, fills in the defaults, and decodes the outcome into args.
func decodeArgs(params []Param, raw json.RawMessage, args any) error {
	var given map[string]json.RawMessage
	if len(raw) > 0 && json.Unmarshal(raw, &given) != nil {
		return errors.New("the arguments must be a JSON object")
	}
	var names []string
	checked := map[string]json.RawMessage{}
	for _, p := range params {
		value, err := p.check(given[p.Name])
		if err != nil {
			return fmt.Errorf("the argument %s %w", p.Name, err)
		}
		names, checked[p.Name] = append(names, p.Name), value
	}
	for name := range given {
		if !slices.Contains(names, name) {
			return fmt.Errorf("there is no argument %q; this tool takes: %s", name, cmp.Or(strings.Join(names, ", "), "none"))
		}
	}
	data, err := json.Marshal(checked)
	if err != nil {
		return err
	}
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.DisallowUnknownFields()
	err = decoder.Decode(args)
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		name := wrong.Field[strings.LastIndex(wrong.Field, ".")+1:]
		return fmt.Errorf("the argument %s must be of type %s, not %s", name, schemaType(wrong.Type), wrong.Value)
	}
	return err
}

// check gives the value to decode: the default for a missing one, and an enum's own spelling.
func (p Param) check(value json.RawMessage) (json.RawMessage, error) {
	if value == nil || string(value) == "null" {
		if p.Required {
			return nil, errors.New("is required")
		}
		return p.Default, nil
	}
	var text string
	if json.Unmarshal(value, &text) == nil && slices.Contains(p.Words, text) {
		return json.Marshal(text == p.Words[0])
	}
	if p.Enum != nil && json.Unmarshal(value, &text) == nil {
		at := slices.IndexFunc(p.Enum, func(choice string) bool { return strings.EqualFold(choice, strings.TrimSpace(text)) })
		if at < 0 {
			return nil, fmt.Errorf("must be one of %s, not %q", strings.Join(p.Enum, ", "), text)
		}
		return json.Marshal(p.Enum[at])
	}
	var number float64
	var items []json.RawMessage
	bounded := "must be %s %.10g, not %.10g"
	if p.Type == "array" && json.Unmarshal(value, &items) == nil {
		number, bounded = float64(len(items)), "must have %s %.10g in its list, not %.10g"
	} else if json.Unmarshal(value, &number) != nil {
		return value, nil //nolint:nilerr // Only numbers and lists have bounds.
	}
	switch {
	case p.Min != nil && number < *p.Min:
		return nil, fmt.Errorf(bounded, "at least", *p.Min, number)
	case p.Max != nil && number > *p.Max:
		return nil, fmt.Errorf(bounded, "at most", *p.Max, number)
	}
	return value, nil
}
