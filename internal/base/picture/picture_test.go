package picture

import (
	"image"
	"image/color"
	"testing"
)

func TestShrinkAveragesEachSquareOfAnyPartOfAPicture(t *testing.T) {
	whole := image.NewRGBA(image.Rect(0, 0, 9, 9))
	whole.SetRGBA(2, 2, color.RGBA{200, 100, 40, 255})
	small := Shrink(whole.SubImage(image.Rect(2, 2, 7, 6)).(*image.RGBA), 2)
	if small.Rect != image.Rect(0, 0, 2, 2) || small.RGBAAt(0, 0) != (color.RGBA{50, 25, 10, 255}) || small.RGBAAt(1, 1) != (color.RGBA{A: 255}) {
		t.Errorf("got %v with %v", small.Rect, small.Pix)
	}
}

func TestDifferenceBoundsWhatChangedInTheArea(t *testing.T) {
	a, b := image.NewRGBA(image.Rect(0, 0, 9, 9)), image.NewRGBA(image.Rect(0, 0, 9, 9))
	for _, at := range []image.Point{{8, 0}, {5, 3}, {2, 6}} {
		b.SetRGBA(at.X, at.Y, color.RGBA{G: 1})
	}
	if got := Difference(a, b, image.Rect(1, 1, 9, 9)); got != image.Rect(2, 3, 6, 7) {
		t.Errorf("got %v", got)
	}
}

func BenchmarkScreenshot(b *testing.B) {
	screen := image.NewRGBA(image.Rect(0, 0, 1125, 2436))
	for b.Loop() {
		if _, err := PNG(Shrink(screen, 3)); err != nil {
			b.Fatal(err)
		}
	}
}
