package check

import (
	"image"

	"github.com/iossafari/ios-safari/internal/base/picture"
	"github.com/iossafari/ios-safari/internal/check/annotate"
	"github.com/iossafari/ios-safari/keyboard"
)

// Shots are the screenshots of a check, with what it takes to outline the findings on Up.
type Shots struct {
	Before, Up  *image.RGBA
	ScreenWidth float64 // in points
	Mapping     keyboard.Mapping
	Band        keyboard.Rect
}

// Picture is the screen with the keyboard up and the findings outlined, to the right of the screen before the tap if
// there is one. It is nil if no shot was taken.
func (s Shots) Picture(findings []keyboard.Finding, scale int) (png []byte, err error) {
	if s.Up == nil {
		return nil, nil
	}
	screen := picture.Shrink(s.Up, scale)
	if err := annotate.Outline(screen, s.ScreenWidth, s.Mapping, s.Band, findings); err != nil {
		return nil, err
	}
	if s.Before != nil {
		screen = picture.Beside(picture.Shrink(s.Before, scale), screen)
	}
	return picture.PNG(screen)
}
