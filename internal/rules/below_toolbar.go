package rules

import "slices"

// The end of a box that is `100vh` high is behind Safari's bottom bar, with a control in it. The rule is not judged
// while the bars are collapsed.
//
// Level: error if no scrolling brings the control out; warning for an app whose own list takes the swipe.
//
// Fix: `height: 100vh; height: 100dvh`.
//
// Silent for: a `100vh` hero in a page that scrolls, a short page that is stretched to `100vh`, a closed drawer, a box
// with no control in its last part.
var _ = define(Rule{
	ID: "below-toolbar", Topic: Layout, Rank: 200, Properties: []string{"height", "min-height"},
	Title: "Controls are behind Safari's bar",
	Why:   "100vh is the height of the screen with Safari's bars collapsed, and they collapse only when the document scrolls.",
	At:    []Moment{AtRest},
	Judge: belowToolbar,
	Blind: func(v View) string {
		if reading[bool](v, "barsCollapsed") {
			return "Safari's bars are collapsed. Load the page again to bring them back."
		}
		return ""
	},
})

func belowToolbar(v View) (findings []Finding) {
	type tallBox struct {
		culprit
		By      float64
		Scrolls bool // scrolling the whole page would show the controls
	}
	for _, tall := range reading[[]tallBox](v, "belowToolbar") {
		level, outcome := Error, "No scrolling brings that part out."
		if tall.Scrolls {
			level, outcome = Warning, "A swipe on the page's own list does not bring that part out."
		}
		remedy := fix{
			"Size it with 100dvh in place of 100vh, and keep the old line before it for older browsers.",
			slices.Concat(
				styled(tall.Box, "height: 100dvh", "min-height: 0"),
				styled(tall.Box, "height: calc(100dvh - "+cssPixels(v.laidOut(tall.Box.Rect).Y)+")", "min-height: 0"),
			),
		}
		findings = append(findings, v.blame(level, tall.culprit, remedy,
			"100vh is %.0f px more than the room between Safari's bars, so %s behind the bottom bar. %s",
			tall.By, tall.controlsAre(), outcome))
	}
	return findings
}
