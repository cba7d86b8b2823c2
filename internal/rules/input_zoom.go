package rules

import "math"

// The field's font is under 16px, so Safari zooms by 16 ÷ size on focus and stays zoomed. iOS gives an unstyled field
// 11px. The zoom is predicted for a `<select>`, which the check does not tap, and where the device does not zoom, as in an
// old `sim-vm` snapshot.
//
// Level: warning; error if the zoom crops the button beside the field.
//
// Fix: `font-size: 16px`, at least under `@media (pointer: coarse)`.
//
// Silent for: `maximum-scale=1` or `user-scalable=no`; 16px set on `:focus`, under a `pointer` or `hover` query or under
// `@supports (-webkit-touch-callout: none)`; 16px shrunk by a transform.
var _ = define(Rule{
	ID: "input-zoom", Topic: Keyboard, Rank: 80, MovesAll: true, Properties: []string{"font-size"},
	Title: "Safari zooms in on the field",
	Why:   "Safari zooms until a focused field's text is 16px high, and does not zoom back.",
	At:    []Moment{BeforeTap, KeyboardUp, Typed},
	Judge: inputZoom,
})

const (
	unzoomedFont    = 16 // webViewStandardFontSize, in _zoomToFocusRect of WebKit's WKWebViewIOS.mm
	defaultFont     = 11 // of a field that the page does not style, in WebKit's html.css for iOS
	defaultMaxScale = 5  // of a page's parameters, in WebKit's ViewportConfiguration.cpp
)

func inputZoom(v View) []Finding {
	if v.Moment == BeforeTap && !v.Subject.IsSelect() {
		return nil // a text field may change its font with the focus
	}
	font, whose := v.Subject.FontSize, ""
	if v.Subject.DefaultFont {
		font, whose = defaultFont, " (iOS's default, as the page sets none)"
	}
	meta, seen := v.Document.meta(), v.Viewport.Visual
	if font <= 0 || !v.Document.fitsPhone() || !scalable(meta) {
		return nil
	}
	unzoomed := max(number(meta["initial-scale"], 1), 1, v.Before.fit()) * 1.01
	scale := min(unzoomedFont/font, number(meta["maximum-scale"], defaultMaxScale))
	if scale <= unzoomed {
		return nil
	}
	left, source := v.predictedLeft(scale), ""
	if seen.Scale > unzoomed && v.Moment != BeforeTap {
		scale, left, source = seen.Scale, seen.OffsetLeft, " The zoom was seen, not only predicted."
	}
	level, crops := Warning, ""
	if cropped, ok := v.croppedAction(left, v.Before.Viewport.Layout.Width*v.Before.fit()/scale); ok {
		level, crops = Error, " That crops the "+cropped.words()+" beside it."
	}
	remedy := fix{
		"Give the field font-size: 16px or more, on touch devices at least: @media (pointer: coarse). " +
			"maximum-scale=1 also stops the zoom, but takes pinch zoom from users of other browsers.",
		styled(v.field(), "font-size: 16px"),
	}
	return v.only(level, v.field(), remedy,
		"The field's font is %.4gpx%s, so Safari zooms to %.0f%% on focus and stays zoomed afterwards.%s%s",
		font, whose, scale*100, crops, source)
}

// predictedLeft is where the part that shows would start, with the field in its middle.
func (v View) predictedLeft(scale float64) float64 {
	field, width := v.Before.laidOut(v.Before.Field.Rect), v.Before.Viewport.Layout.Width
	view := width / scale
	return min(max(field.Center().X-view/2, 0), field.X, width-view)
}

// croppedAction finds a button on the field's row that a view of this part of the page cuts a third or more off.
func (v View) croppedAction(left, width float64) (Button, bool) {
	field := v.Before.laidOut(v.Before.Field.Rect)
	for _, action := range v.Before.Actions {
		r := v.Before.laidOut(action.Rect)
		if r.Intersect(Rect{X: left, Y: field.Y, Width: width, Height: field.Height}).Width < r.Width*2/3 && distance(field, r) == 0 {
			return action, true
		}
	}
	return Button{}, false
}

func scalable(meta map[string]string) bool {
	value, set := meta["user-scalable"]
	// Safari takes any word that it does not know, such as "false", for no.
	return !set || value == "yes" || value == "device-width" || value == "device-height" || math.Abs(number(value, 0)) >= 1
}
