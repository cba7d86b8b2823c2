package sim

import (
	"context"
	"errors"
	"image"
	"math"

	"github.com/iossafari/ios-safari/internal/sim/gtk"
	"github.com/iossafari/ios-safari/internal/sim/view"
	"github.com/iossafari/ios-safari/keyboard"
)

func (s *Sim) pose() view.Pose {
	pose := s.upright
	pose.Landscape = s.landscape.Load()
	return pose
}

// Handset says where the page, the keys and Safari's controls are as the phone is held now.
func (s *Sim) Handset() keyboard.Handset { return s.pose().Geometry() }

// Grab returns the whole screen in device pixels, as the phone is held.
func (s *Sim) Grab(ctx context.Context) (*image.RGBA, error) {
	picture, err := s.screen.Grab(ctx, s.landscape.Load())
	return picture, s.explain(err)
}

// Touch puts the finger at a fraction of the screen's width and height: pressed when down, else lifted.
func (s *Sim) Touch(ctx context.Context, x, y float64, down bool) error {
	screen := s.pose().Screen()
	return s.hold(ctx, keyboard.Point{X: x * screen.Width, Y: y * screen.Height}, gtk.FingerButton, down)
}

// Mirrored gives each touch that is made meanwhile a twin, opposite it through a point of the screen.
func (s *Sim) Mirrored(ctx context.Context, through keyboard.Point, meanwhile func() error) error {
	if err := s.hold(ctx, through, gtk.MirrorButton, true); err != nil {
		return err
	}
	return errors.Join(meanwhile(), s.hold(context.WithoutCancel(ctx), through, gtk.MirrorButton, false))
}

// Rotate holds the phone on its side, or upright.
func (s *Sim) Rotate(ctx context.Context, landscape bool) error {
	button := byte(gtk.PortraitButton)
	if landscape {
		button = gtk.LandscapeButton
	}
	if err := s.hold(ctx, keyboard.Point{}, button, true); err != nil {
		return err
	}
	s.landscape.Store(landscape)
	return s.hold(context.WithoutCancel(ctx), keyboard.Point{}, button, false)
}

func (s *Sim) hold(ctx context.Context, at keyboard.Point, button byte, down bool) error {
	pose := s.pose()
	at = pose.Upright(at)
	pixel := func(points float64) int { return int(math.Round(points * float64(pose.Handset.PixelRatio))) }
	return s.explain(s.screen.Hold(ctx, image.Pt(pixel(at.X), pixel(at.Y)), button, down))
}

// explain prefers the death of a part to the broken connection that it caused.
func (s *Sim) explain(err error) error {
	if err != nil && (s.Err() != nil || s.display.Ending()) {
		<-s.Done()
		return s.Err()
	}
	return err
}
