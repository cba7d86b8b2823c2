package picture

import (
	"bytes"
	"fmt"
	"image"
	"image/color"
	"image/draw"
	"image/png"
	"io"
	"os"
)

// Marked is the colour of a pixel that differs, in a Comparison's picture.
var Marked = color.RGBA{0xff, 0x00, 0x40, 0xff}

// Comparison is how two pictures differ.
type Comparison struct {
	Pixels  int             // that differ, or that only one of the two has
	Box     image.Rectangle // around those
	Picture *image.RGBA     // the newer one faded, with those pixels Marked
}

// Compare lays two pictures over each other at their top left corners. The rows above fromRow do not count.
func Compare(old, now *image.RGBA, fromRow int) Comparison {
	result := Comparison{Picture: image.NewRGBA(old.Rect.Union(now.Rect))}
	both := old.Rect.Intersect(now.Rect)
	fade := func(channel uint8) uint8 { return 0xff - (0xff-channel)/4 }
	for y := range result.Picture.Rect.Dy() {
		for x := range result.Picture.Rect.Dx() {
			pixel := now.RGBAAt(x, y)
			if y < fromRow || image.Pt(x, y).In(both) && pixel == old.RGBAAt(x, y) {
				result.Picture.SetRGBA(x, y, color.RGBA{fade(pixel.R), fade(pixel.G), fade(pixel.B), 0xff})
				continue
			}
			result.Pixels, result.Box = result.Pixels+1, result.Box.Union(image.Rect(x, y, x+1, y+1))
			result.Picture.SetRGBA(x, y, Marked)
		}
	}
	return result
}

// ReadPNG reads a file, on white, if its picture is within a limit on each side and on its pixels.
func ReadPNG(path string, maxSide, maxPixels int) (*image.RGBA, error) {
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
		return nil, fmt.Errorf("%s is not a file", path)
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	var head bytes.Buffer
	size, err := png.DecodeConfig(io.TeeReader(file, &head))
	if err != nil {
		return nil, fmt.Errorf("%s is not a PNG picture: %w", path, err)
	}
	if max(size.Width, size.Height) > maxSide || size.Width*size.Height > maxPixels {
		return nil, fmt.Errorf("%s has %dx%d pixels, and the most is %d a side and %d in all",
			path, size.Width, size.Height, maxSide, maxPixels)
	}
	decoded, err := png.Decode(io.MultiReader(&head, file))
	if err != nil {
		return nil, fmt.Errorf("%s is damaged: %w", path, err)
	}
	return OnWhite(decoded), nil
}

// OnWhite is a picture without its transparency.
func OnWhite(picture image.Image) *image.RGBA {
	opaque := image.NewRGBA(picture.Bounds())
	draw.Draw(opaque, opaque.Rect, image.White, image.Point{}, draw.Src)
	draw.Draw(opaque, opaque.Rect, picture, image.Point{}, draw.Over)
	return opaque
}
