package rules

import "slices"

// An element reaches past the side of the page. The finding names the outermost that sticks out, or the one whose text
// does.
//
// Level: warning; note for 4 px or less, or if no element can be seen to stick out.
//
// Fix: `max-width: 100%`, or `overflow-wrap: anywhere` for text.
//
// Silent for: what is in a box that scrolls or clips, what is fixed, a page with `overflow-x: hidden` on its root.
var _ = define(Rule{
	ID: "wider-than-screen", Topic: Layout, Rank: 220, Properties: []string{"width", "min-width"},
	Title: "The page is wider than the screen",
	Why:   "One element that reaches past the side widens the whole document, which then slides under the finger.",
	At:    []Moment{AtRest},
	Judge: widerThanScreen,
})

func widerThanScreen(v View) (findings []Finding) {
	type wideBox struct {
		culprit
		By   float64
		Text bool // it is the element's text that is too wide
		// Unseen is set when the document is too wide and no element is, so that no picture can bear the finding out.
		Unseen bool
	}
	for _, wide := range reading[[]wideBox](v, "widerThanScreen") {
		level := Warning
		if wide.By <= 4 || wide.Unseen {
			level = Note // a few pixels are not felt as a page that slides
		}
		scrolls := styled(wide.Box, "display: block", "max-width: 100%", "min-width: 0", "overflow-x: auto")
		what, remedy := "It reaches", fix{
			"Give it max-width: 100% and box-sizing: border-box, or put it in a box with overflow-x: auto.",
			slices.Concat(styled(wide.Box, "max-width: 100%", "min-width: 0", "box-sizing: border-box"), scrolls),
		}
		if wide.Text {
			what, remedy = "Its text reaches", fix{
				"Let its text break with overflow-wrap: anywhere, or give it overflow-x: auto.",
				slices.Concat(styled(wide.Box, "overflow-wrap: anywhere"), scrolls),
			}
		}
		findings = append(findings, v.blame(level, wide.culprit, remedy,
			"%s %.0f px past the side of a page that is %.0f px wide, so the whole page slides sideways or is shrunk.",
			what, wide.By, v.Viewport.Layout.Width))
	}
	return findings
}
