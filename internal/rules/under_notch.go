package rules

import (
	"cmp"
	"strings"
)

// With `viewport-fit=cover`, a control's words, or a quarter of one with no words, are in a safe-area inset that no
// scrolling takes them out of. Upright in Safari the insets are 0, so look with `--orientation landscape` and with
// `--standalone`.
//
// Level: warning.
//
// Fix: Add `env(safe-area-inset-bottom)`, or that of the side in question, to the padding.
//
// Silent for: backgrounds and pictures that run to the edge.
var _ = define(Rule{
	ID: "under-notch", Topic: Layout, Rank: 210,
	Title: "Controls are under the notch or the home indicator",
	Why:   "With viewport-fit=cover Safari no longer keeps the page inside the safe area, and leaves that to the page.",
	At:    []Moment{AtRest},
	Judge: underNotch,
	Blind: func(v View) string {
		if v.Document.meta()["viewport-fit"] == "cover" && !reading[bool](v, "hasInsets") {
			return "the page has viewport-fit=cover, but no inset reaches it here. Look again on a phone with a notch, " +
				"in landscape or as a home-screen app (--orientation landscape, --standalone)."
		}
		return ""
	},
})

func underNotch(v View) (findings []Finding) {
	type unpadded struct {
		culprit
		Sides []string
	}
	for _, box := range reading[[]unpadded](v, "underNotch") {
		var places, insets []string
		declarations := []string{"box-sizing: content-box"}
		for _, side := range box.Sides {
			place := map[string]string{"top": "the status bar", "bottom": "the home indicator"}[side]
			places = append(places, cmp.Or(place, "the notch or the corners at the "+side))
			inset := "env(safe-area-inset-" + side + ")"
			insets = append(insets, inset)
			declarations = append(declarations, "padding-"+side+": max(8px, "+inset+")")
		}
		remedy := fix{
			"Add " + strings.Join(insets, " and ") + " to its padding, or take viewport-fit=cover out of the viewport tag.",
			append(styled(box.Box, declarations[1:]...), styled(box.Box, declarations...)...),
		}
		findings = append(findings, v.blame(Warning, box.culprit, remedy,
			"With viewport-fit=cover the page fills the screen, and %s under %s.", box.controlsAre(), strings.Join(places, " and ")))
	}
	return findings
}
