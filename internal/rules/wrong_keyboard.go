package rules

import (
	"math"
	"regexp"
	"slices"
	"strings"

	"github.com/iossafari/ios-safari/internal/base/words"
	"github.com/iossafari/ios-safari/keyboard"
)

// The field's pad lacks a key that its `min`, `step`, `pattern`, value or purpose calls for: the minus, the decimal separator
// or letters. Or its form has no button, and pads have no return key. This is predicted from the field's attributes.
//
// Level: error; warning for a missing return key.
//
// Fix: Use `inputmode="decimal"` for fractions, `type="number"` with no `inputmode` for negatives, and plain text for
// postal codes.
//
// Silent for: a sign switch beside the field, a mask that inserts the separator, a missing `min`, a form that is sent
// by a link.
var _ = define(Rule{
	ID: "wrong-keyboard", Topic: Keyboard, Rank: 70,
	Title: "The keyboard lacks a key that the field needs",
	Why:   "A number pad has ten digits and nothing else: no minus, no letters and no return key.",
	At:    []Moment{KeyboardUp, Typed},
	Judge: wrongKeyboard,
})

func wrongKeyboard(v View) []Finding {
	f, kind := v.Subject, v.Subject.Traits().Kind
	if !kind.IsPad() {
		return nil
	}
	lacks := func(level Level, advice, inputMode, lack string) []Finding {
		remedy := fix{advice, attributed(v.field(), map[string]string{"inputmode": inputMode})}
		return v.only(level, v.field(), remedy, "The field gets the %s, which has %s.", strings.ReplaceAll(string(kind), "-", " "), lack)
	}
	if why := f.needsLetters(); why != "" {
		return lacks(Error, `Use type="text" with no inputmode and no digits-only pattern.`, "text", "no letters, but "+why)
	}
	if why := f.needsMinus(); why != "" {
		return lacks(Error, `Use type="number" with no inputmode and no digits-only pattern, which gets a full keyboard `+
			`opened on the digits. Or add a button that switches the sign.`, "text", "no minus key, but "+why)
	}
	if why := f.needsSeparator(); why != "" && kind != keyboard.DecimalPad {
		return lacks(Error, `Use inputmode="decimal".`, "decimal", "no decimal separator, but "+why)
	}
	if f.FormAction != "" && !f.HasSubmit && !f.speaksOf(words.OneTimeCode) {
		return lacks(Warning, "Add a submit button to the form.", "text", "no return key, and its form has no button to submit it with")
	}
	return nil
}

// accepts reports whether the field's pattern takes any of the samples. A pattern that Go cannot read takes none.
func (f Subject) accepts(samples ...string) bool {
	pattern, err := regexp.Compile("^(?:" + f.Pattern + ")$")
	return f.Pattern != "" && err == nil && slices.ContainsFunc(samples, pattern.MatchString)
}

var letterRange = regexp.MustCompile(`\[[^\]^]*(A-Z|a-z)`)

func (f Subject) needsLetters() string {
	switch {
	case letterRange.MatchString(f.Pattern):
		return "its pattern accepts letters"
	case f.Pattern != "" && f.Pattern != `\d*` && f.Pattern != "[0-9]*":
		return "" // the page has said what it takes; those two only ask for the pad
	case f.speaksOf(words.PostalCode) && !f.speaksOf(words.DigitPostalCode) && !digitsOnly.MatchString(f.Placeholder):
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
	case f.Negative:
		return "it shows a negative number"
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
