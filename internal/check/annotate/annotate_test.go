package annotate

import (
	"image"
	"testing"

	"github.com/iossafari/ios-safari/internal/rules"
	"github.com/iossafari/ios-safari/keyboard"
)

func TestOutlinesFollowTheZoomAndStayOnThePicture(t *testing.T) {
	screen := image.NewRGBA(image.Rect(0, 0, 375, 812))
	zoomed := keyboard.Mapping{Origin: keyboard.Point{Y: 44}, Scale: 1.25}
	findings := []rules.Finding{
		{Rule: "input-zoom", Level: rules.Error, Rect: keyboard.Rect{X: 80, Y: 160, Width: 80, Height: 40}},
		{Rule: "top-bar-lost", Level: rules.Warning, Rect: keyboard.Rect{Y: -269, Width: 375, Height: 50}},
		{Rule: "popup-covered", Level: rules.Note, Rect: keyboard.Rect{X: 290, Y: 1e6, Width: 1e6, Height: 1e6}},
	}
	if err := Outline(screen, 375, zoomed, keyboard.Rect{Width: 300, Height: 293}, findings); err != nil {
		t.Fatal(err)
	}
	for at, level := range map[image.Point]rules.Level{{199, 293}: rules.Error, {1, 45}: rules.Warning, {373, 409}: rules.Note} {
		if got := screen.RGBAAt(at.X, at.Y); got != levelColour(level) {
			t.Errorf("%v is %v, want the colour of a %s", at, got, level)
		}
	}
}
