package rules

// A control is hidden, and the only rule that shows it needs `:hover` under a query such as `(hover: hover)`. Tailwind 4
// puts every `hover:` there.
//
// Level: warning.
//
// Fix: Put the hiding under the same query.
//
// Silent for: a heading's anchor, a slider's arrows, decoration, a control with a twin or a menu beside it, one that a
// tap on its row reveals.
var _ = define(Rule{
	ID: "hover-only", Topic: IPhone, Rank: 320,
	Title: "A control shows only for a mouse",
	Why:   "A touch screen does not match (hover: hover), so the rule that shows the control never applies.",
	At:    []Moment{AtRest},
	Judge: hoverOnly,
})

// unrevealed is a hidden element, with the rule of style that would show it.
type unrevealed struct {
	culprit
	Selector     string // the rule's, without its states; empty if that will not outlast a build
	Declarations []string
}

func hoverOnly(v View) (findings []Finding) {
	for _, hidden := range reading[[]unrevealed](v, "hoverOnly") {
		remedy := fix{words: "Hide it only under @media (hover: hover), so that a touch screen always shows it."}
		if hidden.Selector != "" {
			css := "@media (hover: none) {\n" + cssRule(hidden.Selector, hidden.Declarations...) + "}\n"
			remedy.patches = []Patch{{CSS: css, Target: hidden.Selector}}
		}
		findings = append(findings, v.blame(Warning, hidden.culprit, remedy,
			"%s hidden until a mouse hovers, so a finger never sees it.", hidden.controlsAre()))
	}
	return findings
}
