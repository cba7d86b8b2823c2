package rules

import (
	"strings"

	"github.com/iossafari/ios-safari/keyboard"
)

// A field for a user name, an address or a code is capitalised or autocorrected, or one for source code gets curled
// quotes. This is predicted: the field's purpose is read from its `autocomplete`, `name`, `id` and label.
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
	switch {
	case f.is("sql", "json", "regex", "regexp", "yaml", "css", "javascript", "graphql", "source code", "shell command", "terminal"):
		return Warning, "code", true
	case f.Multiline():
		if f.is("code") && !f.is("conduct", "dress", "review") {
			return Warning, "code", true
		}
	case f.is("subject", "title", "message", "comment", "note", "description", "search", "display name", "full name", "token name", "key name"):
		// Prose, or a search, that only mentions an identifier: "Email subject".
	case f.is("username", "user name", "user id", "userid", "login", "handle", "slug", "hostname", "subdomain", "domain"):
		return Warning, "an identifier", false
	case f.is("email", "e mail", "url", "website") || f.Traits().Kind == keyboard.Email || f.Traits().Kind == keyboard.URL:
		return Warning, "an address", false
	case f.is("token", "api key", "license key", "licence key", "otp", "coupon", "voucher", "password") ||
		f.is("code") && !f.is("postal", "post", "zip", "area", "country", "dress", "sort"):
		return Warning, "a code", false
	}
	// Most searches ignore case, and many users welcome the correction.
	if !f.Multiline() && (f.Type == "search" || f.is("search", "query")) {
		return Note, "a query", false
	}
	return "", "", false
}
