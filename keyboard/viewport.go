package keyboard

import "math"

// Size is a width and a height.
type Size struct {
	Width  float64 `json:"width"`
	Height float64 `json:"height"`
}

// VisualViewport holds the values of window.visualViewport.
type VisualViewport struct {
	Width      float64 `json:"width"`
	Height     float64 `json:"height"`
	OffsetLeft float64 `json:"offsetLeft"`
	OffsetTop  float64 `json:"offsetTop"`
	PageLeft   float64 `json:"pageLeft"`
	PageTop    float64 `json:"pageTop"`
	Scale      float64 `json:"scale"`
}

// Viewport is one reading of a top-level page's viewports, in CSS pixels.
type Viewport struct {
	Layout Size           `json:"layoutViewport"` // clientWidth and clientHeight, which the keyboard leaves alone
	Visual VisualViewport `json:"visualViewport"`
	Inner  Size           `json:"inner"` // innerWidth and innerHeight
	Scroll Point          `json:"scroll"`
	// ShortenedBy is how much the keyboard has taken from Layout, as it does from iOS 27.3 on a page that has
	// interactive-widget=resizes-content. See WebKit's pull requests 70058 and 71390.
	ShortenedBy float64 `json:"shortenedBy,omitempty"`
}

// LeastHeight tells a keyboard, which takes over 200 points, from Safari's own bars, which change the height by up to 84.
const LeastHeight = 120

// Band is the visible part of the page in client coordinates. On iOS client rectangles already include the pan,
// so it starts at 0 whatever offsetTop is. See documentToClientOffset in WebKit's FrameView.cpp.
func (v Viewport) Band() Rect { return Rect{Width: v.Visual.Width, Height: v.Visual.Height} }

// KeyboardHeight is how much of the page the keyboard hides, in CSS pixels at the present zoom; 0 when it is down.
// It does not use innerHeight, which shrinks along with the visual viewport at the end of a page.
func (v Viewport) KeyboardHeight() float64 {
	if v.Layout.Width == 0 {
		return 0
	}
	// The two viewports have the same shape until the keyboard shortens one.
	hidden := (v.Layout.Height+v.ShortenedBy)*v.Visual.Width/v.Layout.Width - v.Visual.Height
	if hidden*v.Visual.Scale < LeastHeight {
		return 0
	}
	return math.Round(hidden)
}

// KeyboardUp reports whether the keyboard covers part of the page.
func (v Viewport) KeyboardUp() bool { return v.KeyboardHeight() > 0 }

// Recovered reports whether the keyboard is down and has left no pan behind. A zoomed page may stay panned.
func (v Viewport) Recovered() bool {
	zoomed := v.Visual.Width < v.Layout.Width-1
	return !v.KeyboardUp() && (zoomed || math.Abs(v.Visual.OffsetTop) < 1)
}

// BehindKeyboard reports whether the keyboard hides more than a sliver of r.
func (v Viewport) BehindKeyboard(r Rect) bool {
	const sliver = 2
	return v.KeyboardUp() && r.Bottom() > v.Band().Bottom()+sliver
}
