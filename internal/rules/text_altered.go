package rules

import (
	"strings"

	"github.com/iossafari/ios-safari/internal/base/words"
	"github.com/iossafari/ios-safari/keyboard"
)

// A field for a user name, an address or a code is capitalised or autocorrected, or one for source code gets curled
// quotes. This is predicted: the field's purpose is read from its `autocomplete`, `name`, `id` and label, in any
// of the languages that the crawl knows.
//
// Level: warning; note for a search.
//
// Fix: `autocapitalize="none" autocorrect="off" spellcheck="false"`.
//
// Silent for: names and prose; the email, URL and password types; a form whose action contains `login`; settings on
// the form.
var _ = define(Rule{
	ID: "text-altered", Topic: Keyboard, Rank: 140, OnKeys: true,
	Title: "iOS changes what is typed",
	Why:   "iOS treats every text field as prose: it adds capitals, corrects words and curls quotes.",
	At:    []Moment{KeyboardUp, Typed},
	Judge: textAltered,
})

func textAltered(v View) []Finding {
	traits := v.Subject.Traits()
	level, holds, quoted := v.Subject.exactText()
	if holds == "" || v.Subject.Type == "number" {
		return nil
	}
	var changes []string
	// Capitals for every character are asked for, never a default.
	if traits.Capitals == keyboard.CapitalizeSentences || traits.Capitals == keyboard.CapitalizeWords {
		changes = append(changes, "capitalises its first letter")
	}
	if traits.Autocorrect {
		changes = append(changes, "autocorrects it")
	}
	if traits.SmartPunctuation && quoted {
		changes = append(changes, "curls its quotes")
	}
	if len(changes) == 0 {
		return nil
	}
	remedy := fix{
		`Add autocapitalize="none" autocorrect="off" spellcheck="false".`,
		attributed(v.field(), map[string]string{"autocapitalize": "none", "autocorrect": "off", "spellcheck": "false"}),
	}
	return v.only(level, v.field(), remedy, "The field holds %s, but iOS %s.", holds, strings.Join(changes, " and "))
}

// exactText says what the field holds if that is not prose, and whether quotes are a part of such text.
func (f Subject) exactText() (level Level, holds string, quoted bool) {
	kind := f.Traits().Kind
	// The markup decides first, and then the words.
	switch {
	case f.autofills("name", "given-name", "family-name", "organization", "street-address", "postal-code"):
		return "", "", false
	case f.autofills("username"):
		return Warning, "an identifier", false
	case f.speaksOf(words.SourceCode), f.Multiline() && f.speaksOf(words.Code):
		return Warning, "code", true
	case f.Multiline():
		return "", "", false
	case f.speaksOf(words.Prose), f.speaksOf(words.Search):
		// Prose, or a search, that only mentions an identifier: "Email subject".
	case f.speaksOf(words.Identifier):
		return Warning, "an identifier", false
	case f.speaksOf(words.Address), kind == keyboard.Email, kind == keyboard.URL:
		return Warning, "an address", false
	case f.speaksOf(words.Code), f.speaksOf(words.OneTimeCode):
		return Warning, "a code", false
	}
	// Most searches ignore case, and many users welcome the correction.
	if f.Type == "search" || f.speaksOf(words.Search) {
		return Note, "a query", false
	}
	return "", "", false
}
