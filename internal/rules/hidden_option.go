package rules

// A `<select>` hides an option by `hidden` or `display: none`, and leaves it enabled. This is predicted from MDN's
// compatibility data, and is a note until it has been measured on iOS.
//
// Level: note.
//
// Fix: Remove the option, or disable it as well.
//
// Silent for: a prompt with no value, a disabled option.
var _ = define(Rule{
	ID: "hidden-option", Topic: IPhone, Rank: 420,
	Title: "Hidden options can be chosen",
	Why:   "iOS draws a select's menu itself, and lists options whatever their style.",
	At:    []Moment{AtRest},
	Judge: func(v View) (findings []Finding) {
		for _, menu := range reading[[]measured](v, "hiddenOptions") {
			findings = append(findings, v.blame(Note, menu.culprit, fix{words: "Remove those options from the select, or disable them too."},
				"The page hides %.0f of its options by style, and iOS lists them all the same.", menu.By))
		}
		return findings
	},
})
