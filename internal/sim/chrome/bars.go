package chrome

import (
	"cmp"
	"strconv"

	"github.com/iossafari/ios-safari/internal/sim/gtk"
)

// drawStatusBar shows a clock that stands still, so that the same page always gives the same picture.
func (s Screen) drawStatusBar(c gtk.Canvas) {
	bar := s.strip(0, s.Handset.Page.Y)
	y := bar.Center().Y
	c.Text("9:41", around(point{X: 48, Y: y}, 80, 20), "Bold 15px", black)
	for i := range 4 {
		height := 4 + 2.2*float64(i)
		c.Fill(rect{X: bar.Width - 68 + 4.7*float64(i), Y: y + 5.5 - height, Width: 3, Height: height}, 1, black)
	}
	battery := point{X: bar.Width - 29, Y: y}
	c.Fill(around(battery, 23, 12), 3.5, faint)
	c.Fill(around(battery, 21, 10), 2.5, paper)
	c.Fill(around(battery, 19, 8), 1.8, black)
	c.Fill(around(point{X: battery.X + 13.3, Y: y}, 1.6, 4), 0.8, faint)
}

// drawNotchAndHomeBar leaves out the notch, as a screenshot does, unless the page is under it.
func (s Screen) drawNotchAndHomeBar(c gtk.Canvas) {
	const length, depth = 209, 30
	all := s.Screen()
	switch {
	case s.Landscape && s.Page.X == 0:
		c.Fill(around(point{Y: all.Height / 2}, 2*depth, length), 20, black)
	case !s.Landscape && s.Page.Y == 0:
		c.Fill(around(point{X: all.Width / 2}, length, 2*depth), 20, black)
	}
	c.Fill(around(point{X: all.Width / 2, Y: all.Height - 10}, 134, 5), 2.5, black)
}

func (s Screen) addressField() rect {
	const margin = 28
	middle := s.Geometry().AddressBar
	if s.Landscape {
		return around(middle, s.Screen().Width/2, 34)
	}
	return around(middle, s.Screen().Width-2*margin, min(barHeight, 2*(middle.Y-s.Handset.Page.Bottom()-6)))
}

// drawSmallAddress fills the space below the page, if there is any.
func (s Screen) drawSmallAddress(c gtk.Canvas, bottom float64) {
	if !s.Landscape && !s.Standalone {
		c.Text(s.Address, around(s.strip(s.Page.Bottom(), bottom).Center(), s.Page.Width, 16), "12px", black)
	}
}

// toolbarIcon is the middle of one of the toolbar's five places.
func (s Screen) toolbarIcon(place float64) point {
	first := s.Geometry().BackArrow
	if s.Landscape && place == 1 {
		return point{X: first.X + 48, Y: first.Y}
	}
	return point{X: first.X + place*(s.Screen().Width-2*first.X)/4, Y: first.Y}
}

func enabled(is bool) gtk.Color {
	if is {
		return blue
	}
	return rule
}

func (s Screen) drawToolbar(c gtk.Canvas) {
	field := s.addressField()
	c.Fill(around(field.Center(), field.Width+2, field.Height+2).Offset(point{Y: 0.7}), 13, 0x00000018)
	c.Fill(field, 12, white)
	ink := black
	if s.Address == "" {
		ink = faint
	}
	c.Text(cmp.Or(s.Address, "Enter an address"), around(field.Center(), field.Width-32, 20), "16px", ink)

	c.Stroke(s.toolbarIcon(0), 2, enabled(s.CanGoBack), 5, -9, -5, 0, 5, 9)
	c.Stroke(s.toolbarIcon(1), 2, enabled(s.CanGoForward), -5, -9, 5, 0, -5, 9)
	tabs := s.toolbarIcon(4)
	c.Stroke(tabs, 1.6, blue, -9, -9, 9, -9, 9, 9, -9, 9, -9, -9)
	c.Text(strconv.Itoa(s.Tabs), around(tabs, 18, 16), "Bold 11px", blue)
}

// drawAccessories fills the space between the page and the keyboard.
func (s Screen) drawAccessories(c gtk.Canvas) {
	done := s.Geometry().Done
	bar := s.strip(done.Y-barHeight/2-1, done.Y+barHeight/2-1)
	switch {
	case s.EditingAddress:
		field := rect{X: 10, Y: bar.Y + 4, Width: done.X - 46, Height: bar.Height - 8}
		typed := []rune(s.Address)
		c.Fill(field, 10, white)
		c.Text(string(typed[max(0, len(typed)-30):]), around(field.Center(), field.Width, 20), "16px", black)
		c.Text("Cancel", around(done, 64, 22), "17px", blue)
	case s.Sheet == nil:
		s.drawSmallAddress(c, bar.Y)
		c.Fill(bar, 0, 0xeff0f3ff)
		c.Fill(s.strip(bar.Y, bar.Y+0.5), 0, rule)
		previous, next := s.Geometry().FieldArrows()
		c.Stroke(previous, 2, blue, -9, 4, 0, -5, 9, 4)
		c.Stroke(next, 2, blue, -9, -5, 0, 4, 9, -5)
		c.Text("Done", around(done, 64, 22), "Bold 17px", blue)
	}
	c.Fill(s.strip(bar.Bottom(), s.Screen().Height), 0, 0xd1d4daff)
}
