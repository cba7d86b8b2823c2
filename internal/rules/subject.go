package rules

import (
	"slices"
	"strings"

	"github.com/iossafari/ios-safari/internal/base/words"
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
	Negative     bool   `json:"negative,omitzero"` // it holds a negative number, or has one for a placeholder
	Empty        bool   `json:"empty,omitzero"`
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

// speaksOf reports whether the field's name, id, label or autocomplete token does.
func (f Subject) speaksOf(meaning words.Meaning) bool {
	return meaning.In(f.Name, f.ID, f.Autocomplete, f.Label)
}

// autofills reports whether the field has one of these autocomplete tokens, which are the same in every language.
func (f Subject) autofills(tokens ...string) bool {
	own := strings.Fields(strings.ToLower(f.Autocomplete))
	return slices.ContainsFunc(own, func(token string) bool { return slices.Contains(tokens, token) })
}

// IsSelect reports whether the field opens a menu, and no keyboard.
func (f Subject) IsSelect() bool { return f.Type == "select" }
