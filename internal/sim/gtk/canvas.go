package gtk

import (
	"math"
	"unsafe"

	"github.com/ebitengine/purego"

	"github.com/iossafari/ios-safari/keyboard"
)

// These take floating-point arguments, which Call cannot pass.
var (
	setSource    func(c Canvas, r, g, b, a float64)
	setLineWidth func(c Canvas, width float64)
	moveTo       func(c Canvas, x, y float64)
	lineTo       func(c Canvas, x, y float64)
	rectangle    func(c Canvas, x, y, width, height float64)
	arc          func(c Canvas, x, y, radius, from, to float64)
)

func bindCairo() {
	purego.RegisterFunc(&setSource, symbol("cairo_set_source_rgba"))
	purego.RegisterFunc(&setLineWidth, symbol("cairo_set_line_width"))
	purego.RegisterFunc(&moveTo, symbol("cairo_move_to"))
	purego.RegisterFunc(&lineTo, symbol("cairo_line_to"))
	purego.RegisterFunc(&rectangle, symbol("cairo_rectangle"))
	purego.RegisterFunc(&arc, symbol("cairo_arc"))
}

// Canvas is a Cairo context that measures in points.
type Canvas Value

// Color is 0xRRGGBBAA.
type Color uint32

func (c Canvas) use(color Color) {
	part := func(shift int) float64 { return float64(color>>shift&0xff) / 0xff }
	setSource(c, part(24), part(16), part(8), part(0))
}

// Damage is the box around what needs painting.
func (c Canvas) Damage() keyboard.Rect {
	box := new(cairoBox)
	Call("gdk_cairo_get_clip_rectangle", Value(c), unsafe.Pointer(box))
	return box.rect()
}

// Within undoes the clipping and transforming that draw does.
func (c Canvas) Within(draw func()) {
	Call("cairo_save", Value(c))
	defer Call("cairo_restore", Value(c))
	draw()
}

// Clip keeps what is drawn next inside a box.
func (c Canvas) Clip(r keyboard.Rect) {
	Call("cairo_new_path", Value(c))
	rectangle(c, r.X, r.Y, r.Width, r.Height)
	Call("cairo_clip", Value(c))
}

// Turn turns what is drawn next a quarter clockwise, about its corner, and puts that at origin.
func (c Canvas) Turn(origin keyboard.Point) {
	Call("cairo_transform", Value(c), unsafe.Pointer(&[6]float64{0, 1, -1, 0, origin.X, origin.Y}))
}

// Map scales and moves what is drawn next.
func (c Canvas) Map(m keyboard.Mapping) {
	Call("cairo_transform", Value(c), unsafe.Pointer(&[6]float64{m.Scale, 0, 0, m.Scale, m.Origin.X, m.Origin.Y}))
}

// Fill paints a box with corners of the given radius.
func (c Canvas) Fill(r keyboard.Rect, radius float64, color Color) {
	c.use(color)
	Call("cairo_new_path", Value(c))
	if radius == 0 {
		rectangle(c, r.X, r.Y, r.Width, r.Height)
	} else {
		arc(c, r.Right()-radius, r.Bottom()-radius, radius, 0, math.Pi/2)
		arc(c, r.X+radius, r.Bottom()-radius, radius, math.Pi/2, math.Pi)
		arc(c, r.X+radius, r.Y+radius, radius, math.Pi, 3*math.Pi/2)
		arc(c, r.Right()-radius, r.Y+radius, radius, 3*math.Pi/2, 2*math.Pi)
	}
	Call("cairo_fill", Value(c))
}

// Stroke draws a line through points given as x, y, x, y… from an origin.
func (c Canvas) Stroke(origin keyboard.Point, width float64, color Color, path ...float64) {
	const round = 1
	c.use(color)
	setLineWidth(c, width)
	Call("cairo_set_line_cap", Value(c), round)
	Call("cairo_set_line_join", Value(c), round)
	Call("cairo_new_path", Value(c))
	for i := 0; i < len(path); i += 2 {
		lineTo(c, origin.X+path[i], origin.Y+path[i+1])
	}
	Call("cairo_stroke", Value(c))
}

// Text writes in the middle of a box, wrapping at its width and cutting what does not fit.
// The style is Pango's, such as "Bold 17px".
func (c Canvas) Text(text string, r keyboard.Rect, style string, color Color) {
	const unit, centred, wrapAnywhere, cutAtEnd = 1024, 1, 2, 3
	layout := Call("pango_cairo_create_layout", Value(c))
	defer Call("g_object_unref", layout)
	font := Call("pango_font_description_from_string", "system-ui "+style)
	defer Call("pango_font_description_free", font)
	Call("pango_layout_set_font_description", layout, font)
	Call("pango_layout_set_width", layout, int(r.Width*unit))
	Call("pango_layout_set_height", layout, int(r.Height*unit))
	Call("pango_layout_set_alignment", layout, centred)
	Call("pango_layout_set_wrap", layout, wrapAnywhere)
	Call("pango_layout_set_ellipsize", layout, cutAtEnd)
	Call("pango_layout_set_text", layout, text, -1)
	height := new(int32)
	Call("pango_layout_get_size", layout, 0, unsafe.Pointer(height))
	c.use(color)
	moveTo(c, r.X, r.Center().Y-float64(*height)/unit/2)
	Call("pango_cairo_show_layout", Value(c), layout)
}

// Widget paints a widget with its corner at the origin, where each of its units takes so many of the screen's pixels.
// It is recorded whole first: when WebKit composites, it turns the area to paint upside down, and so paints the wrong
// part of any that is less than all.
func (c Canvas) Widget(widget Value, size keyboard.Size, pixels float64) {
	const colourAndAlpha = 0x3000
	extent := &[4]float64{0, 0, math.Ceil(size.Width * pixels), math.Ceil(size.Height * pixels)}
	recording := Call("cairo_recording_surface_create", colourAndAlpha, unsafe.Pointer(extent))
	defer Call("cairo_surface_destroy", recording)
	recorder := Call("cairo_create", recording)
	Canvas(recorder).Map(keyboard.Mapping{Scale: pixels})
	Call("gtk_widget_draw", widget, recorder)
	Call("cairo_destroy", recorder)
	pattern := Call("cairo_pattern_create_for_surface", recording)
	defer Call("cairo_pattern_destroy", pattern)
	c.Within(func() {
		c.Map(keyboard.Mapping{Scale: 1 / pixels})
		Call("cairo_set_source", Value(c), pattern)
		Call("cairo_paint", Value(c))
	})
}
