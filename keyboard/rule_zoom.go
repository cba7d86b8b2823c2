package keyboard

import (
	"math"
	"strconv"
)

const (
	unzoomedFont    = 16 // Safari zooms until the field's text is this size
	defaultFont     = 11 // of a field that the page does not style
	defaultMaxScale = 5
	desktopWidth    = 980
)

// inputZoom gives the zoom that was seen. Where there was none, as on the simulator in an old snapshot, it predicts
// Safari's from the styles.
func inputZoom(o Observation, s Scene) []Finding {
	font, whose := o.Field.FontSize, ""
	if o.Field.DefaultFont {
		font, whose = defaultFont, " (iOS's default, as the page sets none)"
	}
	meta, seen := o.Document.meta(), s.Viewport.Visual
	if font <= 0 || !o.Document.fitsPhone() || !scalable(meta) {
		return nil
	}
	unzoomed := max(number(meta["initial-scale"], 1), 1, o.Before.fit()) * 1.01
	scale := min(unzoomedFont/font, number(meta["maximum-scale"], defaultMaxScale))
	if scale <= unzoomed {
		return nil
	}
	left, source := o.predictedLeft(scale), ""
	if seen.Scale > unzoomed {
		scale, left, source = seen.Scale, seen.OffsetLeft, " The zoom was seen, not only predicted."
	}
	level, crops := Warning, ""
	if cropped, ok := o.croppedAction(left, o.Before.Viewport.Layout.Width*o.Before.fit()/scale); ok {
		level, crops = Error, " That crops the "+cropped.words()+" beside it."
	}
	return []Finding{finding(level, o.subject(s),
		"Give the field font-size: 16px or more, on touch devices at least: @media (pointer: coarse). "+
			"maximum-scale=1 also stops the zoom, but takes pinch zoom from users of other browsers.",
		"The field's font is %.4gpx%s, so Safari zooms to %.0f%% on focus and stays zoomed afterwards.%s%s",
		font, whose, scale*100, crops, source)}
}

// predictedLeft is where the part that shows would start, with the field in its middle.
func (o Observation) predictedLeft(scale float64) float64 {
	field, width := o.Before.laidOut(o.Before.Field.Rect), o.Before.Viewport.Layout.Width
	view := width / scale
	return min(max(field.Center().X-view/2, 0), field.X, width-view)
}

// croppedAction finds a button on the field's row that a view of this part of the page cuts a third or more off.
func (o Observation) croppedAction(left, width float64) (Button, bool) {
	field := o.Before.laidOut(o.Before.Field.Rect)
	for _, action := range o.Before.Actions {
		r := o.Before.laidOut(action.Rect)
		if r.Intersect(Rect{left, field.Y, width, field.Height}).Width < r.Width*2/3 && distance(field, r) == 0 {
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

func number(text string, otherwise float64) float64 {
	if n, err := strconv.ParseFloat(text, 64); err == nil {
		return n
	}
	return otherwise
}

// fitsPhone reports whether the page chooses its own width, instead of getting a desktop's.
func (d Document) fitsPhone() bool {
	meta := d.meta()
	return meta["width"] != "" || meta["initial-scale"] != ""
}

// noViewportMeta: the page is laid out for a desktop, so every focus zooms a long way in.
func noViewportMeta(o Observation, s Scene) []Finding {
	if o.Document.fitsPhone() {
		return nil
	}
	element, lack := "head", "has no viewport meta tag"
	if o.Document.ViewportMeta != nil {
		element, lack = `meta[name="viewport" i]`, "has a viewport meta tag with neither width nor initial-scale"
	}
	return []Finding{finding(Warning, Box{Selector: element, Rect: s.Field.Rect},
		`Put <meta name="viewport" content="width=device-width, initial-scale=1"> in the head.`,
		"The page %s, so iOS lays it out %d px wide, shrinks it to fit, and zooms in on every field that is tapped.",
		lack, desktopWidth)}
}
