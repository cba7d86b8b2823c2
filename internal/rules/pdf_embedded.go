package rules

// An `<iframe>`, `<embed>` or `<object>` shows a PDF. This is predicted from its address or type, and is a note because
// the file may have only one page.
//
// Level: note.
//
// Fix: Link to the file, or draw it with a library such as PDF.js.
//
// Silent for: a PDF that the page also links to, a hidden frame for printing, a viewer that is given the file's address.
var _ = define(Rule{
	ID: "pdf-embedded", Topic: IPhone, Rank: 430,
	Title: "Only the first page of a PDF shows",
	Why:   "Inside a page, iOS draws a PDF as a picture of its first page.",
	At:    []Moment{AtRest},
	Judge: func(v View) (findings []Finding) {
		remedy := fix{words: "Add a link that opens the file in a tab, or draw its pages with a library such as PDF.js."}
		for _, frame := range reading[[]culprit](v, "embeddedDocuments") {
			findings = append(findings, v.blame(Note, frame, remedy, "It holds a PDF, of which an iPhone shows only the first page."))
		}
		return findings
	},
})
