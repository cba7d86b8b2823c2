package chrome

import "github.com/iossafari/ios-safari/internal/sim/gtk"

// safariIcon is where HackiOS's home screen was seen to have Safari: in the second place of the dock.
func (s Screen) safariIcon() rect { return around(point{X: 144, Y: s.Screen().Height - 58}, 60, 60) }

func (s Screen) drawHome(c gtk.Canvas) {
	all, icon := s.Screen(), s.safariIcon()
	c.Fill(all, 0, 0xb8c4d9ff)
	c.Fill(around(point{X: all.Width / 2, Y: icon.Center().Y}, all.Width-24, 92), 30, 0xffffff55)
	c.Fill(icon, 14, white)
	c.Fill(around(icon.Center(), 50, 50), 25, 0x3f9bf5ff)
	c.Stroke(icon.Center(), 4, white, -13, 13, 13, -13)
}

func (s Screen) continueButton() rect {
	return around(point{X: s.Screen().Width / 2, Y: s.Screen().Height * 0.8}, 280, 50)
}

// drawIntroduction is the sheet that iOS was seen to show at the first use of the address bar.
func (s Screen) drawIntroduction(c gtk.Canvas) {
	all := s.Screen()
	c.Fill(all, 0, white)
	c.Text("Search suggestions", around(point{X: all.Width / 2, Y: all.Height * 0.3}, 300, 40), "Bold 26px", black)
	c.Fill(s.continueButton(), 12, blue)
	c.Text("Continue", s.continueButton(), "Bold 17px", white)
}
