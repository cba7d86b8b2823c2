package record

import (
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"
)

// tidyEntries leaves one variable for what was typed twice, and none for a password that was wrong. A replay then needs
// only the right values, and still takes every step that was taken.
func tidyEntries(all []Step) {
	last := map[string]int{} // the step that last typed in each field
	for i, step := range all {
		if step.Entry == nil {
			continue
		}
		before, typedBefore := last[step.Entry.Field]
		last[step.Entry.Field] = i
		if !typedBefore {
			continue
		}
		earlier := all[before]
		argument := typedArgument[step.Tool]
		variable := earlier.Args[typedArgument[earlier.Tool]].(Variable)
		switch {
		case earlier.Entry.Text == step.Entry.Text:
			step.Args[argument] = variable
		case step.Entry.Secret && wasRefused(all[before:i+1]):
			step.Args[argument] = variable
			markWrong(all[:i], *earlier.Entry, variable)
		}
	}
}

// markWrong gives a refused entry a default. Zeros suit a code too, and as many as were typed suit a limit on length
// and any deletes that follow.
func markWrong(all []Step, refused Entry, variable Variable) {
	zeros := strings.Repeat("0", utf8.RuneCountInString(refused.Text))
	for _, step := range all {
		if step.Entry != nil && *step.Entry == refused {
			step.Args[typedArgument[step.Tool]] = Variable(fmt.Sprintf("WRONG_%s:-%s", variable, zeros))
		}
	}
}

// wasRefused reports whether the steps from one entry in a field to the next sent its form just once. Signing out and
// in as someone else takes more, or opens a page.
func wasRefused(between []Step) bool {
	sent := 0
	for i, step := range between[:len(between)-1] {
		next := between[i+1]
		switch {
		case slices.Contains([]string{"open_url", "navigate", "cookies", "storage"}, step.Tool):
			return false
		case step.Tool == "tap_element" && !focuses(step, next), step.Args["key"] == "return", step.Args["submit"] == true:
			sent++
		}
	}
	return sent == 1
}

// focuses reports whether a tap is on the field in which the next step types.
func focuses(tap, next Step) bool {
	_, types := typedArgument[next.Tool]
	selector, named := next.Args["selector"]
	return types && (!named || selector == tap.Args["selector"]) || next.Args["key"] == "backspace"
}
