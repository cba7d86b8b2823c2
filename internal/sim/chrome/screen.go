// Package chrome draws all that the simulator shows around and over a page, and says what a touch there presses.
package chrome

import (
	"github.com/iossafari/ios-safari/internal/sim/gtk"
	"github.com/iossafari/ios-safari/internal/sim/view"
	"github.com/iossafari/ios-safari/keyboard"
)

type (
	point = keyboard.Point
	rect  = keyboard.Rect
)

const (
	black gtk.Color = 0x000000ff
	white gtk.Color = 0xffffffff
	paper gtk.Color = 0xf7f7f8ff
	rule  gtk.Color = 0xc6c6c8ff
	faint gtk.Color = 0x8a8a8eff
	blue  gtk.Color = 0x007affff
	shade gtk.Color = 0x00000055
)

const barHeight = 44

// Screen is everything that decides the picture, apart from the page.
type Screen struct {
	view.Pose
	Page                    keyboard.Rect // the part of the screen that no bar or keyboard covers
	Home                    bool          // Safari has not been started
	Introducing             bool          // a sheet is over the address being edited
	Collapsed               bool
	Address                 string
	EditingAddress          bool
	CanGoBack, CanGoForward bool
	Tabs                    int
	Keyboard                keyboard.State
	Sheet                   *Sheet
}

// ControlKind is a sort of thing to press.
type ControlKind int

// The controls.
const (
	Nothing ControlKind = iota
	Key
	Choice
	Done
	PreviousField
	NextField
	SafariIcon
	Continue
	CollapsedBar
	Address
	CancelAddress
	Back
	Forward
)

// Control is something on the screen that takes a tap.
type Control struct {
	Kind   ControlKind
	Key    keyboard.Key
	Choice int // an index into the sheet's choices, or -1 to close it
	area   rect
}

func around(center point, width, height float64) rect {
	return rect{X: center.X - width/2, Y: center.Y - height/2, Width: width, Height: height}
}

// strip is the screen's full width between two heights.
func (s Screen) strip(top, bottom float64) rect {
	return rect{Y: top, Width: s.Screen().Width, Height: bottom - top}
}

// OpenPage is where a touch goes to the page.
func (s Screen) OpenPage() keyboard.Rect {
	if s.Home || s.Sheet != nil || s.EditingAddress {
		return rect{}
	}
	return s.Page
}

// controls lists what can be pressed, topmost first.
func (s Screen) controls() []Control {
	switch {
	case s.Home:
		return []Control{{Kind: SafariIcon, area: s.safariIcon()}}
	case s.Introducing:
		return []Control{{Kind: Continue, area: s.continueButton()}}
	}
	var controls []Control
	if s.Keyboard.Up() {
		for _, key := range s.Geometry().Layout(s.Keyboard.Traits.Kind, s.Keyboard.Plane) {
			controls = append(controls, Control{Kind: Key, Key: key, area: key.Area})
		}
	}
	button := func(kind ControlKind, at point) Control { return Control{Kind: kind, area: around(at, 48, barHeight)} }
	switch {
	case s.EditingAddress:
		return append(controls, Control{Kind: CancelAddress, area: s.Page}, button(CancelAddress, s.Geometry().Done))
	case s.Sheet != nil:
		return append(controls, s.sheetControls()...)
	case s.Keyboard.Up():
		previous, next := s.Geometry().FieldArrows()
		return append(controls, button(Done, s.Geometry().Done), button(PreviousField, previous), button(NextField, next))
	case s.Standalone:
		return nil
	case s.Collapsed:
		return []Control{{Kind: CollapsedBar, area: s.Screen()}}
	}
	return []Control{button(Back, s.toolbarIcon(0)), button(Forward, s.toolbarIcon(1)), {Kind: Address, area: s.addressField()}}
}

// ControlAt is what a tap outside OpenPage presses.
func (s Screen) ControlAt(at keyboard.Point) Control {
	for _, control := range s.controls() {
		if control.area.Contains(at) {
			return control
		}
	}
	return Control{}
}

// Changes is the part of the screen to paint again since it looked like before.
func (s Screen) Changes(before Screen) keyboard.Rect {
	all, was, is := s.Screen(), before.Keyboard, s.Keyboard
	before.Keyboard, s.Keyboard = keyboard.State{}, keyboard.State{}
	moved := s.Pose != before.Pose || s.Page.X != before.Page.X || s.Page.Y != before.Page.Y
	covered := s.Home != before.Home || s.Introducing != before.Introducing || s.EditingAddress != before.EditingAddress
	switch {
	case s.Sheet != nil || before.Sheet != nil || covered || moved || s.Landscape && s != before:
		return all
	case s != before || was.Traits != is.Traits:
		return s.strip(min(s.Page.Bottom(), before.Page.Bottom()), all.Bottom())
	case was.Plane != is.Plane || was.Shifted != is.Shifted:
		return s.strip(s.Geometry().Keys.Y, all.Bottom())
	}
	return rect{}
}

// Draw paints around and over the page.
func (s Screen) Draw(c gtk.Canvas) {
	switch {
	case s.Home:
		s.drawHome(c)
	case s.Introducing:
		s.drawIntroduction(c)
	default:
		s.drawSafari(c)
	}
	if !s.Landscape && c.Damage().Y < s.Handset.Page.Y {
		s.drawStatusBar(c)
	}
	if s.HasNotch() {
		s.drawNotchAndHomeBar(c)
	}
}

func (s Screen) drawSafari(c gtk.Canvas) {
	all, page, damage := s.Screen(), s.Page, c.Damage()
	if s.EditingAddress {
		c.Fill(page, 0, 0xf2f2f7ff)
	} else if s.Sheet != nil {
		s.drawSheet(c)
	}
	if damage.Intersect(page) != damage {
		c.Fill(rect{Y: page.Y, Width: page.X, Height: page.Height}, 0, white)
		c.Fill(rect{X: page.Right(), Y: page.Y, Width: page.X, Height: page.Height}, 0, white)
		c.Fill(s.strip(0, page.Y), 0, paper)
		c.Fill(s.strip(page.Bottom(), all.Height), 0, paper)
		c.Fill(s.strip(page.Bottom(), page.Bottom()+0.5), 0, rule)
		if damage.Bottom() > page.Bottom() || s.Landscape {
			s.drawBars(c)
		}
	}
}

func (s Screen) drawBars(c gtk.Canvas) {
	switch {
	case s.Keyboard.Up():
		s.drawAccessories(c)
		s.drawKeys(c)
	case s.Collapsed:
		s.drawSmallAddress(c, s.Page.Bottom()+24)
	case !s.Standalone:
		s.drawToolbar(c)
	}
}
