package chrome

import (
	"github.com/iossafari/ios-safari/internal/sim/gtk"
	"github.com/iossafari/ios-safari/internal/sim/picker"
)

// Sheet is a card over the middle of the page: a dialog with a row of buttons, a menu with a column of them, or a picker.
type Sheet struct {
	Message  string
	HasInput bool
	Input    string
	Choices  []string
	Menu     bool
	Rows     [][]picker.Cell // of a picker
	first    int             // the first choice that a long menu shows
}

const (
	sheetWidth    = 270
	messageHeight = 104
)

// Scroll moves a long menu by a drag of so many points.
func (s Screen) Scroll(sheet *Sheet, points float64) {
	sheet.first = max(0, min(sheet.first+int(points/barHeight), len(sheet.Choices)-s.menuRows()))
}

func (s Screen) menuRows() int { return min(10, int(s.Page.Height/barHeight)) }

func (s Screen) card() rect {
	height := float64(messageHeight + barHeight)
	switch {
	case s.Sheet.Menu:
		height = float64(min(len(s.Sheet.Choices), s.menuRows()) * barHeight)
	case s.Sheet.HasInput:
		height += barHeight
	}
	return around(s.Page.Center(), sheetWidth, height)
}

func (s Screen) sheetControls() []Control {
	if s.Sheet.Rows != nil {
		return s.pickerControls()
	}
	card, choices := s.card(), s.Sheet.Choices
	var controls []Control
	for i := s.Sheet.first; i < min(len(choices), s.Sheet.first+s.menuRows()); i++ {
		width := card.Width / float64(len(choices))
		area := rect{X: card.X + float64(i)*width, Y: card.Bottom() - barHeight, Width: width, Height: barHeight}
		if s.Sheet.Menu {
			area = rect{X: card.X, Y: card.Y + float64((i-s.Sheet.first)*barHeight), Width: card.Width, Height: barHeight}
		}
		controls = append(controls, Control{Kind: Choice, Choice: i, area: area})
	}
	if s.Sheet.Menu {
		controls = append(controls, Control{Kind: Choice, Choice: -1, area: s.strip(0, s.Screen().Height)})
	}
	return controls
}

func (s Screen) drawSheet(c gtk.Canvas) {
	if s.Sheet.Rows != nil {
		s.drawPicker(c)
		return
	}
	card := s.card()
	c.Fill(s.Page, 0, shade)
	c.Fill(card, 14, paper)
	ink := black
	if !s.Sheet.Menu {
		ink = blue
		c.Text(s.Sheet.Message, rect{X: card.X + 16, Y: card.Y + 12, Width: card.Width - 32, Height: messageHeight - 24}, "16px", black)
	}
	if s.Sheet.HasInput {
		input := rect{X: card.X + 16, Y: card.Y + messageHeight, Width: card.Width - 32, Height: 30}
		c.Fill(input, 6, white)
		c.Text(s.Sheet.Input, around(input.Center(), input.Width-8, 18), "15px", black)
	}
	for _, control := range s.sheetControls() {
		if control.Choice < 0 {
			continue
		}
		area := control.area
		if area.Y > card.Y {
			c.Fill(rect{X: area.X, Y: area.Y, Width: area.Width, Height: 0.5}, 0, rule)
		}
		if area.X > card.X {
			c.Fill(rect{X: area.X, Y: area.Y, Width: 0.5, Height: area.Height}, 0, rule)
		}
		c.Text(s.Sheet.Choices[control.Choice], around(area.Center(), area.Width-16, 22), "17px", ink)
	}
}
