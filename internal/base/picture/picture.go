// Package picture scales, compares and encodes screenshots.
package picture

import (
	"bytes"
	"image"
	"image/png"
)

// Shrink divides both sides by a whole number, averaging each square of pixels. It is ten times faster than a
// general scaler, which a screenshot call would spend most of its time in.
func Shrink(src *image.RGBA, by int) *image.RGBA {
	if by == 1 {
		return src
	}
	bounds := src.Bounds()
	dst := image.NewRGBA(image.Rect(0, 0, bounds.Dx()/by, bounds.Dy()/by))
	sums := make([][3]uint32, dst.Rect.Dx())
	area := uint32(by * by)
	for y := range dst.Rect.Dy() {
		clear(sums)
		for dy := range by {
			row := src.Pix[src.PixOffset(bounds.Min.X, bounds.Min.Y+y*by+dy):]
			for x := range sums {
				sum := &sums[x]
				for square := row[4*x*by : 4*(x+1)*by]; len(square) >= 4; square = square[4:] {
					sum[0] += uint32(square[0])
					sum[1] += uint32(square[1])
					sum[2] += uint32(square[2])
				}
			}
		}
		out := dst.Pix[y*dst.Stride:]
		for x, sum := range sums {
			out[4*x], out[4*x+1], out[4*x+2], out[4*x+3] = byte(sum[0]/area), byte(sum[1]/area), byte(sum[2]/area), 255
		}
	}
	return dst
}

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
