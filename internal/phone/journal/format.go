package journal

import (
	"encoding/json"
	"regexp"
	"strconv"
	"strings"
)

// remoteObject is an argument of a console call, or a property in the preview of one.
type remoteObject struct {
	Type, Subtype, Name, Description string
	Value                            json.RawMessage
	Preview, ValuePreview            *preview
}

// preview is the first few members of an object, as they were when it was logged.
type preview struct {
	Type, Subtype, Description string
	Overflow                   bool
	Properties                 []remoteObject
	Entries                    []struct{ Key, Value *preview }
}

var placeholder = regexp.MustCompile(`%[sdifoOc%]`)

// formatArguments writes the arguments of a console call as a browser's console shows them.
func formatArguments(args []remoteObject) string {
	var parts []string
	if len(args) > 1 && args[0].Type == "string" {
		format := args[0].text()
		args = args[1:]
		parts = append(parts, placeholder.ReplaceAllStringFunc(format, func(found string) string {
			if found == "%%" {
				return "%"
			}
			if len(args) == 0 {
				return found
			}
			next := args[0]
			args = args[1:]
			if found == "%c" {
				return ""
			}
			return next.text()
		}))
	}
	for _, arg := range args {
		parts = append(parts, arg.text())
	}
	return strings.Join(parts, " ")
}

func (o remoteObject) text() string {
	var text string
	switch {
	case o.Preview != nil:
		return o.Preview.text()
	case o.ValuePreview != nil:
		return o.ValuePreview.text()
	case o.Description != "":
		return o.Description
	case o.Subtype == "null":
		return "null"
	case o.Value == nil:
		return o.Type
	case json.Unmarshal(o.Value, &text) == nil:
		return text
	}
	return string(o.Value)
}

func (p *preview) text() string {
	switch {
	case p == nil:
		return ""
	case p.Type == "string":
		return strconv.Quote(p.Description)
	case p.Type != "object" || p.Subtype != "" && p.Subtype != "array" && p.Entries == nil:
		return p.Description
	}
	members := strings.Join(p.members(), ", ")
	switch {
	case p.Subtype == "array":
		return "[" + members + "]"
	case p.Description == "Object":
		return "{" + members + "}"
	}
	return p.Description + " {" + members + "}"
}

func (p *preview) members() (members []string) {
	for _, property := range p.Properties {
		member := property.text()
		if property.Type == "string" {
			member = strconv.Quote(member)
		}
		if p.Subtype != "array" {
			member = property.Name + ": " + member
		}
		members = append(members, member)
	}
	for _, pair := range p.Entries {
		members = append(members, strings.TrimPrefix(pair.Key.text()+" => "+pair.Value.text(), " => "))
	}
	if p.Overflow {
		members = append(members, "…")
	}
	return members
}

// thrownAt reads the place that JavaScriptCore gives each Error as properties, from the first among the arguments.
func thrownAt(args []remoteObject) (place Place) {
	for _, arg := range args {
		if arg.Subtype != "error" || arg.Preview == nil {
			continue
		}
		properties := map[string]string{}
		for _, property := range arg.Preview.Properties {
			properties[property.Name] = property.text()
		}
		place.URL = clip(properties["sourceURL"], maxURLBytes)
		place.Line, _ = strconv.Atoi(properties["line"]) // without one it is 0
		place.Column, _ = strconv.Atoi(properties["column"])
		break
	}
	return place
}
