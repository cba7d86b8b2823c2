package rules

// An `<svg>` that has a `viewBox` and no width is laid out with a height and no width, so it does not show.
//
// Level: warning.
//
// Fix: Give it a width and a height.
//
// Silent for: sprite sheets, an explicit 0, a picture in a collapsed box.
var _ = define(Rule{
	ID: "svg-collapsed", Topic: IPhone, Rank: 350,
	Title: "An icon has no width",
	Why:   "In a flex box that shrinks to fit, WebKit gives no width to an svg that has only a viewBox.",
	At:    []Moment{AtRest},
	Judge: svgCollapsed,
})

func svgCollapsed(v View) (findings []Finding) {
	for _, svg := range reading[[]measured](v, "collapsedPictures") {
		remedy := fix{"Give the svg a width and a height.", styled(svg.Box, "width: "+cssPixels(svg.By), "flex: none")}
		findings = append(findings, v.blame(Warning, svg.culprit, remedy,
			"The svg is %.0f px high and 0 px wide, so it does not show.", svg.Box.Rect.Height))
	}
	return findings
}
