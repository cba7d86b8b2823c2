package keyboard

import (
	"math"
	"regexp"
	"slices"
	"strings"
)

func (f Subject) multiline() bool { return f.Type == "textarea" || f.Type == "contenteditable" }

// returnSubmits reports whether the keyboard has a return key that does what the form's button does.
func (f Subject) returnSubmits() bool {
	if f.Traits().Kind.IsPad() {
		return false
	}
	return slices.Contains([]string{"go", "search", "send"}, strings.ToLower(f.EnterKeyHint)) || f.InForm && !f.multiline()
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

// accepts reports whether the field's pattern takes any of the samples. A pattern that Go cannot read takes none.
func (f Subject) accepts(samples ...string) bool {
	pattern, err := regexp.Compile("^(?:" + f.Pattern + ")$")
	return f.Pattern != "" && err == nil && slices.ContainsFunc(samples, pattern.MatchString)
}

// wrongKeyboard: the field takes a character that its keyboard does not have.
func wrongKeyboard(o Observation, s Scene) []Finding {
	f, kind := o.Field, o.Field.Traits().Kind
	if !kind.IsPad() {
		return nil
	}
	fault := func(level Level, fix, lack string) []Finding {
		return []Finding{finding(level, o.subject(s), fix, "The field gets the %s, which has %s.",
			strings.ReplaceAll(string(kind), "-", " "), lack)}
	}
	if why := f.needsLetters(); why != "" {
		return fault(Error, `Use type="text" with no inputmode and no digits-only pattern.`, "no letters, but "+why)
	}
	if why := f.needsMinus(); why != "" {
		return fault(Error, `Use type="number" with no inputmode and no digits-only pattern, which gets a full keyboard `+
			`opened on the digits. Or add a button that switches the sign.`, "no minus key, but "+why)
	}
	if why := f.needsSeparator(); why != "" && kind != DecimalPad {
		return fault(Error, `Use inputmode="decimal".`, "no decimal separator, but "+why)
	}
	if f.FormAction != "" && !f.HasSubmit && !f.is("one time code", "otp") {
		return fault(Warning, "Add a submit button to the form.", "no return key, and its form has no button to submit it with")
	}
	return nil
}

var letterRange = regexp.MustCompile(`\[[^\]^]*(A-Z|a-z)`)

func (f Subject) needsLetters() string {
	switch {
	case letterRange.MatchString(f.Pattern):
		return "its pattern accepts letters"
	case f.Pattern != "" && f.Pattern != `\d*` && f.Pattern != "[0-9]*":
		return "" // the page has said what it takes; those two only ask for the pad
	case f.is("postal code", "postcode", "post code") && !f.is("zip", "zipcode", "plz", "postleitzahl", "cep", "cap", "pin", "pincode") &&
		!digitsOnly.MatchString(f.Placeholder):
		return "postal codes in Canada, the UK and the Netherlands have them"
	}
	return ""
}

var (
	digitsOnly = regexp.MustCompile(`^[\d -]+$`)
	fraction   = regexp.MustCompile(`^\D{0,2}\d+\.\d{1,2}$`)
)

func (f Subject) needsMinus() string {
	switch {
	case f.HasSignSwitch:
		return ""
	case number(f.Min, 0) < 0:
		return "its min is " + f.Min
	case f.accepts("-1", "-1.5", "-1.50") && !f.accepts("1-1", "--"):
		return "its pattern accepts negative numbers"
	}
	return ""
}

func (f Subject) needsSeparator() string {
	step := number(f.Step, 1)
	switch {
	case f.Masked:
		return ""
	case step != math.Trunc(step) || strings.EqualFold(f.Step, "any"):
		return "its step is " + f.Step
	case f.accepts("1.5", "1.50", "1,5", "1,50") && !f.accepts("1.1.1", "1,1,1", "1a5"):
		return "its pattern accepts fractions"
	case fraction.MatchString(f.Placeholder):
		return "its placeholder is " + f.Placeholder
	}
	return ""
}

// textAltered: iOS treats the field as prose although every character in it matters.
func textAltered(o Observation, s Scene) []Finding {
	traits := o.Field.Traits()
	level, holds, quoted := o.Field.exactText()
	if holds == "" || o.Field.Type == "number" {
		return nil
	}
	var changes []string
	// Capitals for every character are asked for, never a default.
	if traits.Capitals == CapitalizeSentences || traits.Capitals == CapitalizeWords {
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
	return []Finding{finding(level, o.subject(s), `Add autocapitalize="none" autocorrect="off" spellcheck="false".`,
		"The field holds %s, but iOS %s.", holds, strings.Join(changes, " and "))}
}

// exactText says what the field holds if that is not prose, and whether quotes are a part of such text.
func (f Subject) exactText() (level Level, holds string, quoted bool) {
	switch {
	case f.is("sql", "json", "regex", "regexp", "yaml", "css", "javascript", "graphql", "source code", "shell command", "terminal"):
		return Warning, "code", true
	case f.multiline():
		if f.is("code") && !f.is("conduct", "dress", "review") {
			return Warning, "code", true
		}
	case f.is("subject", "title", "message", "comment", "note", "description", "search", "display name", "full name", "token name", "key name"):
		// Prose, or a search, that only mentions an identifier: "Email subject".
	case f.is("username", "user name", "user id", "userid", "login", "handle", "slug", "hostname", "subdomain", "domain"):
		return Warning, "an identifier", false
	case f.is("email", "e mail", "url", "website") || f.Traits().Kind == Email || f.Traits().Kind == URL:
		return Warning, "an address", false
	case f.is("token", "api key", "license key", "licence key", "otp", "coupon", "voucher", "password") ||
		f.is("code") && !f.is("postal", "post", "zip", "area", "country", "dress", "sort"):
		return Warning, "a code", false
	}
	// Most searches ignore case, and many users welcome the correction.
	if !f.multiline() && (f.Type == "search" || f.is("search", "query")) {
		return Note, "a query", false
	}
	return "", "", false
}
