package rules

// The page draws on a canvas of more than 4096 × 4096 pixels, or 8192 × 8192 from Safari 18. This is predicted from its
// size, by the `check` command only.
//
// Level: error.
//
// Fix: Cap the pixel ratio, scale the picture down, or draw it in tiles.
//
// Silent for: a library that probes for the limit, a canvas that is never drawn on.
var _ = define(Rule{
	ID: "canvas-too-large", Topic: IPhone, Rank: 390,
	Title: "A canvas is too large to draw on",
	Why:   "iOS gives a canvas above its limit no buffer, so it stays blank.",
	At:    []Moment{InUse},
	Judge: canvasTooLarge,
})

func canvasTooLarge(v View) (findings []Finding) {
	// maxCanvasArea in WebKit's CanvasBase.cpp, which pull request 25901 raised in March 2024.
	side := 4096.0
	if v.Document.safari() >= 18_00 {
		side = 8192
	}
	for _, canvas := range reading[[]Mishap](v, "largeCanvas") {
		if canvas.Width*canvas.Height > side*side {
			findings = append(findings, v.finding(Error, canvas.Box, fix{words: "Cap the pixel ratio, scale down, or draw in tiles."},
				"The canvas is %.0f × %.0f pixels, and Safari %s draws on at most %.0f × %.0f.",
				canvas.Width, canvas.Height, v.Document.safari(), side, side))
		}
	}
	return findings
}
