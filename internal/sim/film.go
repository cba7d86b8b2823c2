package sim

import (
	"context"
	"image"
	"iter"
	"slices"
)

// Film gives the screen at one pixel a point, as the phone is held: at once, and then whenever it has changed.
func (s *Sim) Film(ctx context.Context) iter.Seq2[*image.RGBA, error] {
	return func(yield func(*image.RGBA, error) bool) {
		for upright, err := range s.screen.Film(ctx, s.upright.Handset.PixelRatio) {
			if err != nil {
				yield(nil, s.explain(err))
				return
			}
			if !yield(s.asHeld(upright), nil) {
				return
			}
		}
	}
}

func (s *Sim) asHeld(upright *image.RGBA) *image.RGBA {
	if !s.landscape.Load() {
		return &image.RGBA{Pix: slices.Clone(upright.Pix), Stride: upright.Stride, Rect: upright.Rect}
	}
	width, height := upright.Rect.Dx(), upright.Rect.Dy()
	turned := image.NewRGBA(image.Rect(0, 0, height, width))
	for y := range height {
		for x := range width {
			turned.SetRGBA(y, width-1-x, upright.RGBAAt(x, y))
		}
	}
	return turned
}
