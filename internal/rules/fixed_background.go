package rules

// A photo has `background-attachment: fixed` and `background-size: cover`, on a page of two screens or more. This is
// predicted from its style: the simulator's picture does not show it.
//
// Level: warning.
//
// Fix: `background-attachment: scroll` on touch devices, or put the photo in a layer with `position: fixed`.
//
// Silent for: gradients, SVG, tiled patterns, a short page, `fixed` only under a `hover` or width query.
var _ = define(Rule{
	ID: "fixed-background", Topic: IPhone, Rank: 375,
	Title: "A background photo is blown up",
	Why:   "iOS does not fix a background to the screen: it makes the picture cover the whole document.",
	At:    []Moment{AtRest},
	Judge: fixedBackground,
})

func fixedBackground(v View) (findings []Finding) {
	for _, photo := range reading[[]measured](v, "fixedBackgrounds") {
		remedy := fix{words: "Put the photo in a layer of its own with position: fixed and inset: 0, behind the page."}
		// A box as long as the page would stretch its photo just as far.
		if photo.Box.Rect.Height < 2*v.Viewport.Layout.Height {
			remedy = fix{
				"Use background-attachment: fixed only under @media (hover: hover).",
				styled(photo.Box, "background-attachment: scroll"),
			}
		}
		findings = append(findings, v.blame(Warning, photo.culprit, remedy,
			"Its background is fixed, so iOS stretches the photo over all %.0f screens of the page, and shows a blurred part of it.",
			photo.By))
	}
	return findings
}
