package device

import (
	"context"
	"errors"
	"time"

	"github.com/iossafari/ios-safari/internal/base/deadline"
	"github.com/iossafari/ios-safari/keyboard"
)

// dragStep is how often a dragging finger reports its place, as a 60 Hz touch panel would.
const dragStep = 16 * time.Millisecond

// Panel makes Gestures out of a touch panel that takes one report at a time.
type Panel struct {
	// Touch puts the finger at a fraction of the screen's width and height: pressed when down, else lifted.
	Touch    func(ctx context.Context, x, y float64, down bool) error
	Geometry Geometry
	Limit    time.Duration // for one report
}

// Drag is as Gestures has it.
func (p Panel) Drag(ctx context.Context, from, to keyboard.Point, over time.Duration) (err error) {
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	at := from
	report := func(down bool) error { return p.Track(ctx, at, down) }
	if err := report(true); err != nil {
		return err
	}
	defer func() { err = errors.Join(err, report(false)) }()
	if from == to {
		return deadline.Pause(ctx, over)
	}
	steps := max(1, int(over/dragStep))
	for step := 1; step <= steps; step++ {
		if err := deadline.Pause(ctx, dragStep); err != nil {
			return err
		}
		part := float64(step) / float64(steps)
		at = keyboard.Point{X: from.X + (to.X-from.X)*part, Y: from.Y + (to.Y-from.Y)*part}
		if err := report(true); err != nil {
			return err
		}
	}
	return nil
}
