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
	if err := s.inbox.Tell(inbox.Printout, inbox.Arrival{}); err != nil {
		return nil, err
	}
	for _, down := range []bool{true, false} {
		if err := s.screen.Hold(context.WithoutCancel(ctx), image.Point{}, gtk.PrintButton, down); err != nil {
			return nil, s.explain(err)
		}
	}
	var printout inbox.Arrival
	err := deadline.Poll(ctx, 20*time.Millisecond, func() (over bool, err error) {
		printout, err = s.inbox.Read(inbox.Printout)
		return printout.Over, err
	})
	switch {
	case err != nil:
		return nil, err
	case printout.Failure != "":
		return nil, errors.New(printout.Failure)
	}
	defer os.Remove(printout.File)
	return os.ReadFile(printout.File)
}
