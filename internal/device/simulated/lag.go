package simulated

import (
	"bytes"
	"context"
	"fmt"
	"image"
	"strings"
	"sync"
	"time"

	"github.com/iossafari/ios-safari/inspector"
	"github.com/iossafari/ios-safari/internal/device"
)

// lagVariable makes the simulator as slow as a VM, to rehearse on: "200ms,3s" adds 200 ms to each round trip of the
// link and shows the screen as it was 3 s before.
const lagVariable = "IOS_SAFARI_LAG"

// lag is how far a phone's link and screen are behind.
type lag struct{ link, screen time.Duration }

func parseLag(setting string) (l lag, err error) {
	if setting == "" {
		return l, nil
	}
	link, screen, _ := strings.Cut(setting, ",")
	l.link, err = time.ParseDuration(strings.TrimSpace(link))
	if err == nil {
		l.screen, err = time.ParseDuration(strings.TrimSpace(screen))
	}
	if err != nil {
		return l, fmt.Errorf("%s takes the delays of the link and the screen, such as 200ms,3s: %w", lagVariable, err)
	}
	return l, nil
}

func (l lag) allowFor(timing *device.Timing) {
	timing.React += 2*l.screen + 10*l.link
	timing.Poll = max(timing.Poll, l.screen/30)
}

func (l lag) slowDown(ctx context.Context, run *device.Run) error {
	if l == (lag{}) {
		return nil
	}
	pictures := &laggingPictures{Pictures: run.Pictures, lag: l.screen}
	if err := pictures.record(ctx); err != nil {
		return err
	}
	go pictures.film()
	run.Pictures, run.Connector = pictures, laggingConnector{run.Connector, l.link}
	return nil
}

type laggingConnector struct {
	device.Connector
	lag time.Duration
}

func (c laggingConnector) Connect(ctx context.Context) (device.Link, error) {
	link, err := c.Connector.Connect(ctx)
	if err != nil {
		return link, err
	}
	slow := &laggingTransport{Transport: link.Transport, arrivals: make(chan arrival, 1<<16)}
	go slow.read(c.lag)
	link.Transport = slow
	return link, nil
}

type arrival struct {
	update inspector.Update
	err    error
	due    time.Time
}

type laggingTransport struct {
	inspector.Transport
	arrivals chan arrival
}

func (t *laggingTransport) read(lag time.Duration) {
	for {
		update, err := t.Transport.Receive()
		t.arrivals <- arrival{update, err, time.Now().Add(lag)}
		if err != nil {
			return
		}
	}
}

func (t *laggingTransport) Receive() (inspector.Update, error) {
	next := <-t.arrivals
	<-time.After(time.Until(next.due))
	return next.update, next.err
}

type still struct {
	picture *image.RGBA
	since   time.Time
}

type laggingPictures struct {
	device.Pictures
	lag time.Duration

	mu     sync.Mutex
	stills []still // the first is the one to show
}

// film ends when the phone does.
func (s *laggingPictures) film() {
	for range time.Tick(100 * time.Millisecond) {
		if s.record(context.Background()) != nil {
			return
		}
	}
}

func (s *laggingPictures) record(ctx context.Context) error {
	picture, err := s.Pictures.Grab(ctx)
	if err != nil {
		return err
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if len(s.stills) == 0 || !bytes.Equal(picture.Pix, s.stills[len(s.stills)-1].picture.Pix) {
		s.stills = append(s.stills, still{picture, time.Now()})
	}
	for len(s.stills) > 1 && time.Since(s.stills[1].since) >= s.lag {
		s.stills = s.stills[1:]
	}
	return nil
}

func (s *laggingPictures) Grab(context.Context) (*image.RGBA, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	shown := *s.stills[0].picture
	shown.Pix = bytes.Clone(shown.Pix)
	return &shown, nil
}
