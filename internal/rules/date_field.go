package rules

// An empty date or time field is laid out with no room for a line, as one with `appearance: none` is. The simulator
// follows reports in this, so it is a note until it has been measured on iOS.
//
// Level: note.
//
// Fix: Give it a `min-height`.
//
// Silent for: a reset that sizes `::-webkit-date-and-time-value`, a stretched flex item.
var _ = define(Rule{
	ID: "date-field", Topic: IPhone, Rank: 410,
	Title: "An empty date field collapses",
	Why:   "iOS shows no placeholder in a date field, so an empty one with no native look has no line to give it a height.",
	At:    []Moment{AtRest},
	Judge: func(v View) (findings []Finding) {
		for _, field := range reading[[]culprit](v, "flatDateFields") {
			findings = append(findings, v.blame(Note, field, fix{words: "Give it a min-height, such as that of the text fields beside it."},
				"The field is empty and has no native look, so it is only as high as its padding."))
		}
		return findings
	},
})
