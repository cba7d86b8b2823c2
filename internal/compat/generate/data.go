package main

import (
	"encoding/json"
	"strings"

	"github.com/iossafari/ios-safari/internal/compat"
)

// data is the part of browser-compat-data's data.json that we read.
type data struct {
	Meta     struct{ Version string } `json:"__meta"`
	Browsers struct {
		IOS struct {
			Releases map[string]struct{ Status string }
		} `json:"safari_ios"`
	}
	API, CSS, JavaScript node
}

// A node is a feature, a group of features, or both.
type node struct {
	facts    facts
	children map[string]node
}

type facts struct {
	Description string
	Spec        oneOrMany[string] `json:"spec_url"`
	Support     struct {
		IOS oneOrMany[supportRange] `json:"safari_ios"`
	}
}

type supportRange struct {
	Added       any    `json:"version_added"` // a version, or false
	Removed     string `json:"version_removed"`
	Prefix      string
	Alternative string `json:"alternative_name"`
	Flags       []any
}

type oneOrMany[T any] []T

func (list *oneOrMany[T]) UnmarshalJSON(text []byte) error {
	if text[0] != '[' {
		text = []byte("[" + string(text) + "]")
	}
	return json.Unmarshal(text, (*[]T)(list))
}

func (n *node) UnmarshalJSON(text []byte) error {
	var fields map[string]json.RawMessage
	if err := json.Unmarshal(text, &fields); err != nil {
		return err
	}
	n.children = map[string]node{}
	for name, field := range fields {
		var child node
		var err error
		if name == "__compat" {
			err = json.Unmarshal(field, &n.facts)
		} else if err = json.Unmarshal(field, &child); err == nil {
			n.children[name] = child
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (n node) at(path string) node {
	for name := range strings.SplitSeq(path, ".") {
		n = n.children[name]
	}
	return n
}

// since is the earliest release that has the feature under its own name, even in part: the latest range alone would
// date old features by their last fix.
func (d *data) since(n node) compat.Version {
	if n.facts.Support.IOS == nil {
		return 0 // only a group
	}
	earliest, lasts := compat.Never, false
	for _, r := range n.facts.Support.IOS {
		added, _ := r.Added.(string)
		added = strings.TrimPrefix(added, "≤")
		status := d.Browsers.IOS.Releases[added].Status
		version, err := compat.ParseVersion(added)
		if err == nil && (status == "retired" || status == "current") && r.Prefix == "" && r.Alternative == "" && r.Flags == nil {
			earliest, lasts = min(earliest, version), lasts || r.Removed == ""
		}
	}
	if !lasts && earliest > compat.Oldest {
		return compat.Never
	}
	return earliest
}
