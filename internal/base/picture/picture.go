// Package picture scales, compares and encodes screenshots.
package picture

import (
	"bytes"
	"image"
	"image/png"
)

// Difference is the smallest box that holds every pixel within area that differs between two pictures of one size.
func Difference(a, b *image.RGBA, area image.Rectangle) image.Rectangle {
	var box image.Rectangle
	area = area.Intersect(a.Rect).Intersect(b.Rect)
	for y := area.Min.Y; y < area.Max.Y; y++ {
		rowA := a.Pix[a.PixOffset(area.Min.X, y):][:4*area.Dx()]
		rowB := b.Pix[b.PixOffset(area.Min.X, y):][:4*area.Dx()]
		if bytes.Equal(rowA, rowB) {
			continue
		}
		first, last := 0, len(rowA)-1
		for rowA[first] == rowB[first] {
			first++
		}
		for rowA[last] == rowB[last] {
			last--
		}
		box = box.Union(image.Rect(area.Min.X+first/4, y, area.Min.X+last/4+1, y+1))
	}
	return box
}

// PNG encodes a picture, favouring speed over size.
func PNG(picture image.Image) ([]byte, error) {
	var out bytes.Buffer
	err := (&png.Encoder{CompressionLevel: png.BestSpeed}).Encode(&out, picture)
	return out.Bytes(), err
}
