package chrome

import (
	"github.com/iossafari/ios-safari/internal/sim/gtk"
	"github.com/iossafari/ios-safari/keyboard"
)

const darkKey gtk.Color = 0xabb0bcff

func (s Screen) drawKeys(c gtk.Canvas) {
	for _, key := range s.Geometry().Layout(s.Keyboard.Traits.Kind, s.Keyboard.Plane) {
		middle := key.Area.Center()
		face := around(middle, key.Area.Width-6, key.Area.Height*7/9)
		color, ink := s.keyColors(key)
		c.Fill(face.Offset(point{Y: 1}), 5, 0x898a8dff)
		c.Fill(face, 5, color)
		switch key.Action {
		case keyboard.Shift:
			c.Stroke(middle, 1.6, ink, 0, -9, 10, 1, 4.5, 1, 4.5, 8, -4.5, 8, -4.5, 1, -10, 1, 0, -9)
		case keyboard.Delete:
			c.Stroke(middle, 1.6, ink, -11, 0, -4, -8, 11, -8, 11, 8, -4, 8, -11, 0)
			c.Stroke(middle, 1.6, ink, -1, -3.5, 6, 3.5)
			c.Stroke(middle, 1.6, ink, -1, 3.5, 6, -3.5)
		default:
			label, style := s.keyLabel(key), "16px"
			if len([]rune(label)) == 1 {
				style = "23px"
			}
			c.Text(label, face, style, ink)
		}
	}
}

func (s Screen) keyColors(key keyboard.Key) (face, ink gtk.Color) {
	label := s.Keyboard.Traits.Return
	switch {
	case key.Action == keyboard.Insert, key.Action == keyboard.Shift && s.Keyboard.Shifted:
		return white, black
	case key.Action == keyboard.Return && label != "return" && label != "next":
		return blue, white
	}
	return darkKey, black
}

func (s Screen) keyLabel(key keyboard.Key) string {
	switch {
	case key.Action == keyboard.Return:
		return s.Keyboard.Traits.Return
	case key.Text == " ":
		return "space"
	case key.Action == keyboard.Insert:
		return s.Keyboard.Text(key)
	case key.Plane == keyboard.Symbols && s.Keyboard.Traits.Kind.IsPad():
		return "+ * #"
	}
	return map[keyboard.Plane]string{keyboard.Letters: "ABC", keyboard.Numbers: "123", keyboard.Symbols: "#+="}[key.Plane]
}
