// Package words tells what a label, an address or a class name speaks of, in the commonest languages of the web.
//
// Every text is read in all of the languages at once, since pages often declare none or the wrong one. The words are
// data, one file a language; languages.go describes the files. They are model-written.
package words

import (
	"slices"
	"strings"
)

// A Meaning is something that words can speak of. Its value is its name in the files and in page scripts.
type Meaning string

// What following a link or tapping a control may do.
const (
	SignOut     Meaning = "sign-out"
	Delete      Meaning = "delete"
	Unsubscribe Meaning = "unsubscribe" // ends a subscription, an order or a grant for good
	Change      Meaning = "change"      // any other change, and words that only sometimes mean one of the above
)

// What a button or a bar is for.
const (
	Send     Meaning = "send"     // finishes what was typed, wherever the button is: send, save, next, pay
	Confirm  Meaning = "confirm"  // does so only in the field's own form or dialog: OK, add, search, sign in
	Close    Meaning = "close"    // dismisses a dialog
	Edit     Meaning = "edit"     // belongs to an editor's toolbar: save, undo, bold
	Consent  Meaning = "consent"  // cookies and privacy
	Opens    Meaning = "opens"    // often leads to a form: edit, new, settings
	Negative Meaning = "negative" // switches a number's sign
)

// What a field holds.
const (
	Identifier      Meaning = "identifier" // a user name, a handle or a domain
	Address         Meaning = "address"    // of e-mail or of a site
	Code            Meaning = "code"       // a password, a key or a coupon; not a postal or a dialling code
	OneTimeCode     Meaning = "one-time-code"
	SourceCode      Meaning = "source-code"
	Prose           Meaning = "prose" // a subject, a message or a person's name
	Search          Meaning = "search"
	PostalCode      Meaning = "postal-code"
	DigitPostalCode Meaning = "digit-postal-code" // named as in a country whose codes have no letters
)

// In reports whether any of the texts speaks of the meaning.
func (m Meaning) In(texts ...string) bool {
	return slices.ContainsFunc(texts, func(text string) bool { return m.inSpelled(spell(text)) })
}

// Leads reports whether a button's caption commands the meaning: "Pay now" does, and "How to pay" does not.
// In a language that may put the verb last, any place will do.
func (m Meaning) Leads(caption string) bool {
	phrases := Of(m)
	return containsAny(phrases.withoutExceptions(spell(caption)), phrases.Leading)
}

func (m Meaning) inSpelled(text string) bool {
	phrases := Of(m)
	return containsAny(phrases.withoutExceptions(text), phrases.Anywhere)
}

// Destroys says how the texts plainly sign out, delete or unsubscribe, or is empty if they do not.
// They may be labels, addresses or class names.
func Destroys(texts ...string) string { return harmOf(texts, SignOut, Delete, Unsubscribe) }

// Changes is Destroys for any change at all, so it errs on the side of caution.
func Changes(texts ...string) string { return harmOf(texts, SignOut, Delete, Unsubscribe, Change) }

var harms = map[Meaning]string{
	SignOut:     "it may sign out",
	Delete:      "it may delete something",
	Unsubscribe: "it may cancel something",
	Change:      "it may change something",
}

func harmOf(texts []string, meanings ...Meaning) string {
	var spelled, parts []string
	for _, text := range texts {
		spelled = append(spelled, spell(text))
		if !strings.Contains(text, " ") {
			for part := range strings.FieldsFuncSeq(text, dividesAddress) {
				parts = append(parts, spell(part))
			}
		}
	}
	for _, meaning := range meanings {
		if slices.ContainsFunc(spelled, meaning.inSpelled) || slices.ContainsFunc(parts, meaning.atEdgeOf) {
			return harms[meaning]
		}
	}
	return ""
}

// atEdgeOf looks only for the words that count at the start or the end of a text, which each part of an address has.
func (m Meaning) atEdgeOf(part string) bool {
	return slices.ContainsFunc(Of(m).Anywhere, func(piece string) bool {
		return strings.ContainsAny(piece, "^$") && strings.Contains(part, piece)
	})
}

// Among marks a list of class names, whose order means nothing: "block" there is no command, though it comes first.
func Among(names string) string { return "class " + names + " class" }

func dividesAddress(c rune) bool { return strings.ContainsRune("/?&=#.", c) }

// Phrases are the words of one meaning in every language, as pieces to look for in a spelled text.
type Phrases struct {
	Anywhere   []string `json:"anywhere"`
	Leading    []string `json:"leading"`
	Exceptions []string `json:"exceptions"` // hold one of the others, and mean something else
}

// Of gives the phrases of a meaning, for a page script to match as In and Leads do.
func Of(m Meaning) Phrases { return vocabulary().phrases[m] }

func (p Phrases) withoutExceptions(text string) string {
	for _, exception := range p.Exceptions {
		text = strings.ReplaceAll(text, exception, " | ")
	}
	return text
}

func containsAny(text string, pieces []string) bool {
	return slices.ContainsFunc(pieces, func(piece string) bool { return strings.Contains(text, piece) })
}
