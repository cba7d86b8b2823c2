package picture

import (
	"image"
	"image/color"
	"math/rand/v2"
	"testing"
)

func TestShrinkingGivesEachSquaresAverage(t *testing.T) {
	whole := image.NewRGBA(image.Rect(0, 0, 60, 40))
	_, _ = rand.NewChaCha8([32]byte{}).Read(whole.Pix)
	src := whole.SubImage(image.Rect(3, 2, 54, 39)).(*image.RGBA)
	for _, by := range []int{2, 3, 5, 6, 16} {
		got := Shrink(src, by)
		for i := range (51 / by) * (37 / by) {
			x, y := i%(51/by), i/(51/by)
			var r, g, b int
			for j := range by * by {
				c := src.RGBAAt(3+x*by+j%by, 2+y*by+j/by)
				r, g, b = r+int(c.R), g+int(c.G), b+int(c.B)
			}
			if want := (color.RGBA{uint8(r / by / by), uint8(g / by / by), uint8(b / by / by), 255}); got.RGBAAt(x, y) != want {
				t.Fatalf("by %d, at %d, %d: got %v, want %v", by, x, y, got.RGBAAt(x, y), want)
			}
		}
	}
}
