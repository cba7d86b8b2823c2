package picture

import (
	"image"
	"image/draw"
)

// Beside joins two pictures of one size into one that is twice as wide.
func Beside(left, right image.Image) *image.RGBA {
	size := left.Bounds().Size()
	pair := image.NewRGBA(image.Rect(0, 0, 2*size.X, size.Y))
	draw.Draw(pair, pair.Rect, left, left.Bounds().Min, draw.Src)
	draw.Draw(pair, pair.Rect.Add(image.Pt(size.X, 0)), right, right.Bounds().Min, draw.Src)
	return pair
}
