package picture

import (
	"image"
	"image/draw"
)

// Beside joins two pictures of one size into one that is twice as wide.
func Beside(left, right *image.RGBA) *image.RGBA {
	size := left.Rect.Size()
	pair := image.NewRGBA(image.Rect(0, 0, 2*size.X, size.Y))
	draw.Draw(pair, pair.Rect, left, left.Rect.Min, draw.Src)
	draw.Draw(pair, pair.Rect.Add(image.Pt(size.X, 0)), right, right.Rect.Min, draw.Src)
	return pair
}
