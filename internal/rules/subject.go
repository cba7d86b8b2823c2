package rules

import (
	"regexp"
	"slices"
	"strings"

	"github.com/iossafari/ios-safari/keyboard"
)

// Subject is the field under check: what it declares, and the styles that iOS would give it.
type Subject struct {
	keyboard.Attributes
	Selector     string `json:"selector"`
	Label        string `json:"label,omitzero"` // its accessible name or placeholder
	Autocomplete string `json:"autocomplete,omitzero"`
	Placeholder  string `json:"placeholder,omitzero"`
	Min          string `json:"min,omitzero"`
	Step         string `json:"step,omitzero"`
	Autofocus    bool   `json:"autofocus,omitzero"`

	FontSize    float64 `json:"fontSize,omitzero"`    // while focused, with the rules meant for touch devices applied
	DefaultFont bool    `json:"defaultFont,omitzero"` // the page does not set the size, so the browser's own applies
	Proxy       bool    `json:"proxy,omitzero"`       // invisible: the page draws the text somewhere else

	InForm        bool `json:"inForm,omitzero"`
	HasSubmit     bool `json:"hasSubmit,omitzero"`     // its form has a button
	HasSignSwitch bool `json:"hasSignSwitch,omitzero"` // a control beside it makes the number negative
	Masked        bool `json:"masked,omitzero"`        // the page added characters of its own to what was typed
}

// Multiline reports whether the field takes line breaks.
func (f Subject) Multiline() bool { return f.Type == "textarea" || f.Type == "contenteditable" }

// returnSubmits reports whether the keyboard has a return key that does what the form's button does.
func (f Subject) returnSubmits() bool {
	if f.Traits().Kind.IsPad() {
		return false
	}
	return slices.Contains([]string{"go", "search", "send"}, strings.ToLower(f.EnterKeyHint)) || f.InForm && !f.Multiline()
}

var (
	camelHump = regexp.MustCompile(`([a-z])([A-Z])`)
	nonLetter = regexp.MustCompile(`[^a-z]+`)
)

// is reports whether the field's name, id, label or autocomplete token has one of the phrases as whole words.
func (f Subject) is(phrases ...string) bool {
	text := camelHump.ReplaceAllString(strings.Join([]string{f.Name, f.ID, f.Autocomplete, f.Label}, " _ "), "$1 $2")
	words := " " + nonLetter.ReplaceAllString(strings.ToLower(text), " ") + " "
	return slices.ContainsFunc(phrases, func(phrase string) bool { return strings.Contains(words, " "+phrase+" ") })
}
