package sim

import (
	"context"
	"errors"
	"image"
	"os"
	"time"

	"github.com/iossafari/ios-safari/internal/base/deadline"
	"github.com/iossafari/ios-safari/internal/sim/gtk"
	"github.com/iossafari/ios-safari/internal/sim/inbox"
)

// Arrivals lists what the phone has downloaded, or is downloading.
func (s *Sim) Arrivals() ([]inbox.Arrival, error) { return s.inbox.Arrivals() }

// Print gives the tab on screen as a PDF.
func (s *Sim) Print(ctx context.Context) ([]byte, error) {
	printout, err := s.order(ctx, gtk.PrintButton, inbox.Printout)
	switch {
	case err != nil:
		return nil, err
	case printout.Failure != "":
		return nil, errors.New(printout.Failure)
	}
	defer os.Remove(printout.File)
	return os.ReadFile(printout.File)
}

// SetFlightMode cuts the phone off from every server, or connects it again.
func (s *Sim) SetFlightMode(ctx context.Context, on bool) error {
	if s.flightMode.Swap(on) == on {
		return nil
	}
	_, err := s.order(ctx, gtk.FlightButton, inbox.FlightMode)
	return err
}

// order presses a button, and waits for what the simulator then leaves in the inbox under a name.
func (s *Sim) order(ctx context.Context, button byte, name string) (answer inbox.Arrival, err error) {
	if err := s.inbox.Tell(name, inbox.Arrival{}); err != nil {
		return answer, err
	}
	for _, down := range []bool{true, false} {
		if err := s.screen.Hold(context.WithoutCancel(ctx), image.Point{}, button, down); err != nil {
			return answer, s.explain(err)
		}
	}
	err = deadline.Poll(ctx, 20*time.Millisecond, func() (over bool, err error) {
		answer, err = s.inbox.Read(name)
		return answer.Over, err
	})
	return answer, err
}
