package chrome

import (
	"github.com/iossafari/ios-safari/internal/sim/gtk"
	"github.com/iossafari/ios-safari/internal/sim/picker"
)

const (
	cellWidth  = 44
	cellHeight = 40
)

func (s Screen) pickerCard() rect {
	return around(s.Page.Center(), 7*cellWidth, min(float64(len(s.Sheet.Rows)*cellHeight), s.Page.Height))
}

// eachCell visits a picker's cells in the order in which they are counted.
func (s Screen) eachCell(visit func(picker.Cell, rect)) {
	card := s.pickerCard()
	height := card.Height / float64(len(s.Sheet.Rows))
	for i, row := range s.Sheet.Rows {
		x := card.Center().X
		for _, cell := range row {
			x -= float64(cell.Width*cellWidth) / 2
		}
		for _, cell := range row {
			area := rect{X: x, Y: card.Y + float64(i)*height, Width: float64(cell.Width * cellWidth), Height: height}
			visit(cell, area)
			x = area.Right()
		}
	}
}

func (s Screen) pickerControls() []Control {
	var controls []Control
	s.eachCell(func(_ picker.Cell, area rect) {
		controls = append(controls, Control{Kind: Choice, Choice: len(controls), area: area})
	})
	return append(controls, Control{Kind: Choice, Choice: -1, area: s.strip(0, s.Screen().Height)})
}

func (s Screen) drawPicker(c gtk.Canvas) {
	inks := map[picker.Look]gtk.Color{picker.Plain: black, picker.Faint: faint, picker.Button: blue, picker.Chosen: white}
	c.Fill(s.Page, 0, shade)
	c.Fill(s.pickerCard(), 14, paper)
	s.eachCell(func(cell picker.Cell, area rect) {
		if cell.Look == picker.Chosen {
			c.Fill(around(area.Center(), area.Width-8, area.Height-4), area.Height/2-2, blue)
		}
		c.Text(cell.Label, around(area.Center(), area.Width, 22), "17px", inks[cell.Look])
	})
}
