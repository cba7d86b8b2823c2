package live

import (
	"context"
	"encoding/binary"
	"image"
	"sync"
	"time"

	"github.com/iossafari/ios-safari/internal/base/deadline"
	"github.com/iossafari/ios-safari/internal/base/picture"
	"github.com/iossafari/ios-safari/internal/phone"
)

const (
	// A picture is taken only when the viewer has drawn all but so many, so a slow one misses some and holds nobody up.
	picturesInFlight = 2
	framePace        = 25 * time.Millisecond
	// sharpAfter is how long the phone must rest before the whole screen is sent in its own pixels.
	sharpAfter = 400 * time.Millisecond

	caretPoints = 4      // a change that is no wider is not worth a sharp picture
	smallPoints = 40_000 // a patch of up to this area is sent without loss, so that its edges do not show
)

// The first byte of a picture's message. Then come the screen's size and the picture's place, in points, as four
// numbers of 16 bits, and then a PNG or a JPEG.
const (
	patchKind = 1 // the part that has changed, at one pixel a point
	sharpKind = 2
)

// A camera films one run of the phone for one viewer.
type camera struct {
	*viewer
	phone *phone.Phone

	mu    sync.Mutex // orders the two kinds of picture
	moves int
}

func (c *camera) run(ctx context.Context) {
	defer signal(c.stirred)
	ctx, cancel := context.WithCancel(ctx)
	var sharpening sync.WaitGroup
	defer sharpening.Wait()
	defer cancel()
	moved := make(chan struct{}, 1)
	sharpening.Go(func() { c.sharpen(ctx, moved) })
	// A phone that is still starting, or whose page is its screen, may have no picture yet.
	for c.film(ctx, moved); c.phone.Err() == nil && deadline.Pause(ctx, afterglow) == nil; {
		c.film(ctx, moved)
	}
}

func (c *camera) film(ctx context.Context, moved chan<- struct{}) {
	var last *image.RGBA
	for frame, err := range c.phone.Screen.Film(ctx) {
		if err != nil {
			return
		}
		began := time.Now()
		if changed := picture.Changed(last, frame); !changed.Empty() {
			last = frame
			if !c.sendPatch(ctx, frame, changed, moved) {
				return
			}
		}
		_ = deadline.Pause(ctx, framePace-time.Since(began)) // the film tells of the end
	}
}

// sendPatch returns once the viewer can take another, so that the next is not stale.
func (c *camera) sendPatch(ctx context.Context, frame *image.RGBA, changed image.Rectangle, moved chan<- struct{}) (goOn bool) {
	encode := picture.JPEG
	if changed.Dx()*changed.Dy() <= smallPoints {
		encode = picture.PNG
	}
	encoded, err := encode(frame.SubImage(changed))
	if err != nil {
		return false
	}
	c.mu.Lock()
	c.send(pictureMessage(patchKind, frame.Rect.Size(), changed.Min, encoded))
	if changed.Dx() > caretPoints {
		c.moves++
		signal(moved)
		signal(c.stirred)
	}
	c.mu.Unlock()
	select {
	case <-c.credits:
		return true
	case <-ctx.Done():
		return false
	}
}

func (c *camera) sharpen(ctx context.Context, moved <-chan struct{}) {
	var rested <-chan time.Time
	for {
		select {
		case <-ctx.Done():
			return
		case <-moved:
			rested = time.After(sharpAfter)
		case <-rested:
			if c.busy.Load() {
				rested = time.After(sharpAfter)
			} else {
				c.sendSharp(ctx)
			}
		}
	}
}

// sendSharp leaves the viewer with the patches if it fails.
func (c *camera) sendSharp(ctx context.Context) {
	c.mu.Lock()
	moves := c.moves
	c.mu.Unlock()
	screen, err := c.phone.Screen.Screenshot(ctx)
	if err != nil {
		return
	}
	encoded, err := picture.JPEG(screen)
	c.mu.Lock()
	defer c.mu.Unlock()
	if err == nil && moves == c.moves {
		c.send(pictureMessage(sharpKind, screen.Rect.Size().Div(c.phone.Screen.Handset().PixelRatio), image.Point{}, encoded))
	}
}

func pictureMessage(kind byte, screen, at image.Point, encoded []byte) []byte {
	message := []byte{kind}
	for _, number := range []int{screen.X, screen.Y, at.X, at.Y} {
		message = binary.BigEndian.AppendUint16(message, uint16(number))
	}
	return append(message, encoded...)
}
