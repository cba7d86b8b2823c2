package report

import (
	"bytes"
	"image"
	"image/draw"
	"image/png"
	"slices"

	"github.com/iossafari/ios-safari/internal/base/picture"
	"github.com/iossafari/ios-safari/internal/check"
	"github.com/iossafari/ios-safari/keyboard"
)

// separatePictures takes apart a picture of keyboard_check's, which holds two screens unless the keyboard was up from
// the start.
func separatePictures(field *check.Result) error {
	joined := field.Picture
	if field.Picture = nil; len(field.Pictures) > 0 || joined == nil {
		return nil
	}
	pair, err := png.Decode(bytes.NewReader(joined))
	if err != nil {
		return err
	}
	moments := []check.Moment{check.BeforeTap, check.KeyboardUp}
	if slices.ContainsFunc(field.Findings, func(f keyboard.Finding) bool { return f.Rule == "keyboard-dismissed" }) {
		moments[1] = check.KeyboardLost
	}
	size := pair.Bounds().Size()
	if size.X < size.Y*3/4 {
		moments = moments[1:]
	}
	for i, moment := range moments {
		half := image.NewRGBA(image.Rect(0, 0, size.X/len(moments), size.Y))
		draw.Draw(half, half.Rect, pair, image.Pt(i*size.X/2, 0), draw.Src)
		encoded, err := picture.PNG(half)
		if err != nil {
			return err
		}
		field.Pictures = append(field.Pictures, check.Picture{Moment: moment, PNG: encoded})
	}
	return nil
}
