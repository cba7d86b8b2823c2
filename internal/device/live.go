package device

import (
	"context"
	"image"
	"iter"

	"github.com/iossafari/ios-safari/internal/base/deadline"
	"github.com/iossafari/ios-safari/keyboard"
)

// Filmer is Pictures that know when the screen changes, and so need not be polled.
type Filmer interface {
	// Film gives the screen at one pixel a point: at once, and then whenever it has changed since the last was taken.
	// The caller owns the pictures. An error is the last thing that it gives.
	Film(ctx context.Context) iter.Seq2[*image.RGBA, error]
}

// Tracker is Gestures that can follow a finger whose way is not known beforehand.
type Tracker interface {
	// Track puts the finger at a point: pressed when down, else lifted. It does so even if ctx ends first.
	Track(ctx context.Context, at keyboard.Point, down bool) error
}

// Track is as Tracker has it.
func (p Panel) Track(ctx context.Context, at keyboard.Point, down bool) error {
	// A report cut off halfway would leave it unknown whether the finger is down.
	ctx, cancel := deadline.Within(context.WithoutCancel(ctx), p.Limit)
	defer cancel()
	size := p.Geometry.Handset().Screen
	return p.Touch(ctx, at.X/size.Width, at.Y/size.Height, down)
}
