package rules

// The page has no viewport tag with a `width` or an `initial-scale`. `input-zoom` says nothing on such a page.
//
// Level: warning.
//
// Fix: `<meta name="viewport" content="width=device-width, initial-scale=1">`.
var _ = define(Rule{
	ID: "no-viewport-meta", Topic: Keyboard, Rank: 90,
	Title: "The page is laid out for a desktop",
	Why:   "Without a viewport tag iOS lays a page out 980 px wide and shrinks it to fit.",
	At:    []Moment{AtRest, KeyboardUp, Typed},
	Judge: noViewportMeta,
})

const desktopWidth = 980 // of a page's parameters, in WebKit's ViewportConfiguration.cpp

func noViewportMeta(v View) []Finding {
	const tag = `<meta name="viewport" content="width=device-width, initial-scale=1">`
	remedy := fix{"Put " + tag + " in the head.", []Patch{{Head: tag}}}
	switch {
	case v.Document.fitsPhone():
		return nil
	case v.Moment == AtRest && v.Document.ViewportMeta == nil && v.Viewport.Layout.Width == desktopWidth:
		return v.only(Warning, Box{Selector: "html"}, remedy,
			"The page has no viewport tag, so it is laid out %d px wide and shrunk to fit the screen.", desktopWidth)
	case v.Moment == AtRest:
		return nil
	}
	element, lack := "head", "has no viewport meta tag"
	if v.Document.ViewportMeta != nil {
		element, lack = `meta[name="viewport" i]`, "has a viewport meta tag with neither width nor initial-scale"
	}
	return v.only(Warning, Box{Selector: element, Rect: v.Field.Rect}, remedy,
		"The page %s, so iOS lays it out %d px wide, shrinks it to fit, and zooms in on every field that is tapped.",
		lack, desktopWidth)
}
