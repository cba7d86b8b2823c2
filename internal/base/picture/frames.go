package picture

import (
	"bytes"
	"image"
	"image/jpeg"
)

// Changed is the part of a frame that differs from the one before: all of it if that is nil or has another shape.
func Changed(before, now *image.RGBA) image.Rectangle {
	if before == nil || before.Rect != now.Rect {
		return now.Rect
	}
	return Difference(before, now, now.Rect)
}

// JPEG encodes a picture in a time and a size that depend little on what it shows.
func JPEG(picture image.Image) ([]byte, error) {
	var out bytes.Buffer
	err := jpeg.Encode(&out, picture, &jpeg.Options{Quality: 85})
	return out.Bytes(), err
}
