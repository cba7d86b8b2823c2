// Package view is the simulator's geometry: where the page is on the screen, and which part of the page shows there.
package view

import "github.com/iossafari/ios-safari/keyboard"

type (
	point = keyboard.Point
	size  = keyboard.Size
	rect  = keyboard.Rect
)

// Pose is a phone, how it is held, and whether it shows the page as a home-screen app.
type Pose struct {
	Handset    keyboard.Handset // upright, in Safari
	Landscape  bool
	Standalone bool
}

// Insets are the edges of a page that the notch, the corners or the home bar may hide.
type Insets struct {
	Top    float64 `json:"top"`
	Right  float64 `json:"right"`
	Bottom float64 `json:"bottom"`
	Left   float64 `json:"left"`
}

// Room is where a page is on the screen, in points.
type Room struct {
	Small  rect   `json:"small"`  // between Safari's bars
	Large  rect   `json:"large"`  // with the bars collapsed
	Typing rect   `json:"typing"` // above the keyboard
	Insets Insets `json:"insets"`
}

// measures are a phone's heights beyond those in its Handset. docs/devices.md says which are readings.
type measures struct {
	large   float64 // the page with the bars collapsed
	appBand float64 // what the keyboard leaves of a home-screen app, below the status bar
	homeBar float64

	wideSmall   float64 // the page in landscape
	wideSide    float64
	wideHomeBar float64
	wideKeys    float64
}

var measuresOf = map[string]measures{
	"iphone-x":  {large: 716, appBand: 388, homeBar: 34, wideSmall: 325, wideSide: 44, wideHomeBar: 21, wideKeys: 150},
	"iphone-se": {large: 625, appBand: 319, wideSmall: 331, wideKeys: 162},
	"iphone-17": {large: 754, appBand: 409, homeBar: 34, wideSmall: 292, wideSide: 62, wideHomeBar: 20, wideKeys: 160},
}

// The bars above the keys in landscape.
const suggestionsHeight, accessoriesHeight = 38, 44

// Screen is the whole screen as it is held.
func (p Pose) Screen() keyboard.Rect {
	upright := p.Handset.Screen
	if p.Landscape {
		return rect{Width: upright.Height, Height: upright.Width}
	}
	return rect{Width: upright.Width, Height: upright.Height}
}

// Upright is where a point of the screen as it is held lies on the upright one, which is what the X server has.
func (p Pose) Upright(at keyboard.Point) keyboard.Point {
	if p.Landscape {
		return point{X: p.Handset.Screen.Width - at.Y, Y: at.X}
	}
	return at
}

// Held undoes Upright.
func (p Pose) Held(at keyboard.Point) keyboard.Point {
	if p.Landscape {
		return point{X: at.Y, Y: p.Handset.Screen.Width - at.X}
	}
	return at
}

// HasNotch tells a phone with no home button.
func (p Pose) HasNotch() bool { return measuresOf[p.Handset.Name].homeBar > 0 }

// Room is the place of a page that does or does not ask for viewport-fit=cover.
func (p Pose) Room(cover bool) Room {
	m, screen := measuresOf[p.Handset.Name], p.Screen()
	left, top, insets := 0.0, p.Handset.Page.Y, Insets{}
	strip := func(top, bottom float64) rect {
		return rect{X: left, Y: top, Width: screen.Width - 2*left, Height: bottom - top}
	}
	switch {
	case p.Landscape:
		left, top = m.wideSide, screen.Height-m.wideSmall
		if cover {
			left, insets = 0, Insets{Left: m.wideSide, Right: m.wideSide, Bottom: m.wideHomeBar}
		}
		if p.Standalone {
			top = 0
		}
		return Room{strip(top, screen.Height), strip(0, screen.Height), strip(0, p.wideKeyboardTop()), insets}
	case p.Standalone:
		keyboardTop := top + m.appBand
		if cover {
			top, insets = 0, Insets{Top: top, Bottom: m.homeBar}
		}
		return Room{strip(top, screen.Height), strip(top, screen.Height), strip(top, keyboardTop), insets}
	}
	return Room{p.Handset.Page, strip(top, top+m.large), strip(top, top+p.Handset.Band), insets}
}

func (p Pose) wideKeyboardTop() float64 {
	m := measuresOf[p.Handset.Name]
	return p.Screen().Height - m.wideHomeBar - m.wideKeys - suggestionsHeight - accessoriesHeight
}

// Geometry is where the page, the keys and Safari's controls are in this pose. A control that it lacks is zero.
func (p Pose) Geometry() keyboard.Handset {
	h, room := p.Handset, p.Room(false)
	h.Screen = size{Width: p.Screen().Width, Height: p.Screen().Height}
	h.Page, h.Band = room.Small, room.Typing.Bottom()-room.Small.Y
	if p.Landscape {
		top := p.wideKeyboardTop()
		h.Keys = rect{X: h.Page.X, Y: top + accessoriesHeight + suggestionsHeight, Width: h.Page.Width, Height: measuresOf[h.Name].wideKeys}
		h.Done = point{X: h.Page.Right() - 34, Y: top + accessoriesHeight/2 + 1}
		h.AddressBar = point{X: h.Screen.Width / 2, Y: h.Page.Y / 2}
		h.BackArrow = point{X: h.Page.X + 28, Y: h.Page.Y / 2}
	}
	if p.Standalone {
		h.AddressBar, h.BackArrow = point{}, point{}
	}
	return h
}
