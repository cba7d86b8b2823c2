package sim

import (
	"context"
	"image"

	"github.com/iossafari/ios-safari/internal/sim/gtk"
	"github.com/iossafari/ios-safari/internal/sim/view"
	"github.com/iossafari/ios-safari/keyboard"
)

func (s *Sim) pose() view.Pose {
	pose := s.upright
	pose.Landscape = s.landscape.Load()
	return pose
}

// Geometry is where the page, the keys and Safari's controls are as the phone is held now.
func (s *Sim) Geometry() keyboard.Handset { return s.pose().Geometry() }

// Grab returns the whole screen in device pixels, as the phone is held.
func (s *Sim) Grab(ctx context.Context) (*image.RGBA, error) {
	picture, err := s.screen.Grab(ctx, s.landscape.Load())
	return picture, s.explain(err)
}

// Touch puts the finger at a fraction of the screen's width and height: pressed when down, else lifted.
func (s *Sim) Touch(ctx context.Context, x, y float64, down bool) error {
	return s.hold(ctx, x, y, gtk.FingerButton, down)
}

// Mirror gives each touch a second finger, opposite the first through a point, until it is turned off.
func (s *Sim) Mirror(ctx context.Context, x, y float64, on bool) error {
	return s.hold(ctx, x, y, gtk.MirrorButton, on)
}

// Turn holds the phone on its side, or upright.
func (s *Sim) Turn(ctx context.Context, landscape bool) error {
	button := byte(gtk.PortraitButton)
	if landscape {
		button = gtk.LandscapeButton
	}
	if err := s.hold(ctx, 0, 0, button, true); err != nil {
		return err
	}
	s.landscape.Store(landscape)
	return s.hold(context.WithoutCancel(ctx), 0, 0, button, false)
}

func (s *Sim) hold(ctx context.Context, x, y float64, button byte, down bool) error {
	pose := s.pose()
	at := pose.Upright(keyboard.Point{X: x * pose.Screen().Width, Y: y * pose.Screen().Height})
	ratio := float64(pose.Handset.PixelRatio)
	return s.explain(s.screen.Hold(ctx, image.Pt(int(at.X*ratio), int(at.Y*ratio)), button, down))
}

// explain prefers the death of a part to the broken connection that it caused.
func (s *Sim) explain(err error) error {
	if err != nil && (s.Err() != nil || s.display.Ending()) {
		<-s.Done()
		return s.Err()
	}
	return err
}
