package view

import (
	"fmt"
	"math"
	"strings"

	"github.com/iossafari/ios-safari/keyboard"
)

// Widest is the most CSS pixels that a page is given across. WebKit paints them all, shown or not.
const Widest = 2000

// State is how a tab shows its page. The scripts in the page decide it, since the page must be able to read it at once.
type State struct {
	Landscape   bool
	Cover       bool // the page asks for viewport-fit=cover
	Collapsed   bool // Safari's bars
	Typing      bool
	Size        size    // of WebKit's view, which is the layout viewport, in CSS pixels
	LayoutWidth float64 // less than the view's where a page is shrunk to fit its content
	UnitScale   float64 // the scale at which viewport units are measured
	Scale       float64
	Pan         point // the corner of the view that shows
}

// Plain is the state of a page that is as wide as the device.
func (p Pose) Plain() State {
	room := p.Room(false).Small
	return State{
		Landscape: p.Landscape, Size: size{Width: room.Width, Height: room.Height}, LayoutWidth: room.Width, UnitScale: 1, Scale: 1,
	}
}

// Possible tells a state that the scripts could report from one that a page has forged.
func (s State) Possible() bool {
	within := func(value, low, high float64) bool { return value >= low && value <= high }
	return within(s.Size.Width, 10, Widest) && within(s.Size.Height, 10, 3*Widest) && within(s.LayoutWidth, 10, Widest) &&
		within(s.UnitScale, 0.1, 10) && within(s.Scale, 0.1, 10) && within(s.Pan.X, 0, s.Size.Width) &&
		within(s.Pan.Y, -s.Size.Height, 2*s.Size.Height) // a finger pulls a page past its ends
}

// IsLarge tells a view that would take seconds and most of a gigabyte to paint at the phone's pixel ratio.
func (p Pose) IsLarge(s State) bool {
	return s.Size.Width*s.Size.Height > 2.5*p.Handset.Screen.Width*p.Handset.Screen.Height
}

// Shown is the part of the screen that the page has.
func (p Pose) Shown(s State) keyboard.Rect {
	room := p.Room(s.Cover)
	switch {
	case s.Typing:
		return room.Typing
	case s.Collapsed:
		return room.Large
	}
	return room.Small
}

// Mapping is the one transform from WebKit's view to the screen. It lands on whole pixels, so that a page which is not
// zoomed is copied and not resampled.
func (p Pose) Mapping(s State) keyboard.Mapping {
	shown, ratio := p.Shown(s), float64(p.Handset.PixelRatio)
	origin := func(start, pan float64) float64 { return math.Round((start-pan*s.Scale)*ratio) / ratio }
	return keyboard.Mapping{Origin: point{X: origin(shown.X, s.Pan.X), Y: origin(shown.Y, s.Pan.Y)}, Scale: s.Scale}
}

// InView is where a point of the screen is in WebKit's view.
func (p Pose) InView(s State, at keyboard.Point) keyboard.Point {
	m := p.Mapping(s)
	return point{X: (at.X - m.Origin.X) / m.Scale, Y: (at.Y - m.Origin.Y) / m.Scale}
}

// The scripts rewrite viewport units and insets to custom properties with this prefix.
const property = "--ios-safari-"

// InsetStyle is the style sheet that gives every frame the page's insets.
func (p Pose) InsetStyle(s State) string {
	in := p.Room(s.Cover).Insets
	return fmt.Sprintf(":root, ::backdrop { %[1]stop: %gpx; %[1]sright: %[3]gpx; %[1]sbottom: %[4]gpx; %[1]sleft: %[5]gpx }",
		property+"safe-area-inset-", in.Top, in.Right, in.Bottom, in.Left)
}

// UnitStyle is the style sheet that gives the top frame iOS's viewport units, and holds it to the layout's width.
func (p Pose) UnitStyle(s State) string {
	room := p.Room(s.Cover)
	rooms := []struct {
		prefix string
		rect
	}{{"", room.Large}, {"l", room.Large}, {"s", room.Small}, {"d", room.Small}}
	if s.Collapsed {
		rooms[3].rect = room.Large
	}
	if math.Round(room.Small.Width/s.UnitScale) == s.Size.Width {
		rooms = rooms[:3] // WebKit's own dynamic units are right, and collapsing the bars then restyles nothing
	}
	var css strings.Builder
	css.WriteString(":root, ::backdrop {")
	for _, r := range rooms {
		w, h := r.Width/s.UnitScale/100, r.Height/s.UnitScale/100
		fmt.Fprintf(&css, " %[1]sw: %[2]gpx; %[1]si: %[2]gpx; %[1]sh: %[3]gpx; %[1]sb: %[3]gpx; %[1]smin: %[4]gpx; %[1]smax: %[5]gpx;",
			property+r.prefix+"v", w, h, min(w, h), max(w, h))
	}
	css.WriteString(" }")
	if s.Size.Width > s.LayoutWidth {
		fmt.Fprintf(&css, " :root { max-width: %gpx !important }", s.LayoutWidth)
	}
	return css.String()
}
