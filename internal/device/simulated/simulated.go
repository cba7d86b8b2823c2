// Package simulated is the backend of the device sim: a simulator that this process starts, and that ends with it.
package simulated

import (
	"context"
	"errors"
	"io"
	"os"
	"path/filepath"
	"sync/atomic"
	"time"

	"golang.org/x/sync/semaphore"

	"github.com/iossafari/ios-safari/inspector"
	"github.com/iossafari/ios-safari/internal/base/address"
	"github.com/iossafari/ios-safari/internal/device"
	"github.com/iossafari/ios-safari/internal/device/simulated/gate"
	"github.com/iossafari/ios-safari/internal/sim"
	"github.com/iossafari/ios-safari/keyboard"
	"github.com/iossafari/ios-safari/relay"
)

type simulated struct {
	settings device.Settings
	config   sim.Config
	lag      lag
	changing *semaphore.Weighted // held through a start or a stop
	last     atomic.Pointer[running]
}

// running is one simulator.
type running struct {
	*sim.Sim
	run     device.Run
	end     context.CancelCauseFunc
	started time.Time
}

// Open gives the device, without starting it.
func Open(settings device.Settings) (device.Device, error) {
	return OpenAs(settings, settings.Handset())
}

// OpenAs is Open for a simulator that is really shaped as another handset than the host is told of.
func OpenAs(settings device.Settings, shape keyboard.Handset) (device.Device, error) {
	lag, err := parseLag(os.Getenv(lagVariable))
	config := sim.Config{
		Dir: settings.PhoneDir(), CacheDir: settings.CacheDir(), Handset: shape, ProfileDir: settings.Profile, Safari: settings.Safari,
		Landscape: settings.Orientation == device.Landscape, Standalone: settings.Standalone.On(), Insecure: settings.Insecure.On(),
	}
	return &simulated{settings: settings, config: config, lag: lag, changing: semaphore.NewWeighted(1)}, err
}

func (s *simulated) Spec() device.Spec {
	spec := s.settings.Spec(device.Pages, device.Screen, device.Lifecycle, device.SystemLog,
		device.Rotation, device.Pinching, device.Printing, device.FlightMode)
	spec.StartsOnDemand, spec.Disposable = true, true
	s.lag.allowFor(&spec.Timing)
	return spec
}

func (s *simulated) Find(context.Context) (*device.Run, error) {
	if last := s.last.Load(); last != nil && last.Err() == nil {
		return &last.run, nil
	}
	return nil, device.ErrNotRunning
}

func (s *simulated) Start(ctx context.Context, _ device.StartOptions) (bool, error) {
	if err := s.changing.Acquire(ctx, 1); err != nil {
		return false, err
	}
	defer s.changing.Release(1)
	if _, err := s.Find(ctx); err == nil {
		return false, nil
	}
	if err := s.discard(); err != nil {
		return false, err
	}
	r := &running{started: time.Now()}
	life, end := context.WithCancelCause(context.Background())
	config := s.config
	wayOut, err := s.openGate(life, &config)
	if err == nil {
		r.Sim, err = sim.Start(ctx, config)
	}
	if err != nil {
		end(err)
		return false, err
	}
	var geometry device.Geometry = r.Sim
	if s.config.Handset != s.settings.Handset() {
		geometry = device.Fixed(s.settings.Handset())
	}
	r.run = device.Run{
		Life: life, Gate: wayOut, Radio: r, Boot: r, Geometry: geometry, Connector: r, Pictures: r,
		Rotator: r, Pincher: r, Inbox: r, Printer: r,
		Gestures: device.Panel{Touch: r.Touch, Geometry: geometry, Limit: s.Spec().Answer},
	}
	r.end = end
	go func() {
		<-r.Done()
		r.end(r.Err())
	}()
	if err := s.lag.slowDown(ctx, &r.run); err != nil {
		return false, errors.Join(err, r.Close())
	}
	s.last.Store(r)
	return true, nil
}

// openGate gives a simulator that needs one a gate, for as long as it lives.
func (s *simulated) openGate(life context.Context, config *sim.Config) (opened device.Gate, err error) {
	var proxy interface {
		device.Gate
		io.Closer
		URL() string
	}
	switch {
	case s.settings.Screened:
		proxy, err = gate.OpenScreener(life, s.settings.AllowHosts, config.Insecure)
		config.Insecure = true // it is shown the screener's certificate, and the screener verifies the server's
	case s.settings.AllowHosts != "", os.Getenv(address.OuterHostVariable) != "":
		proxy, err = gate.Open(life, s.settings.AllowHosts)
	default:
		return nil, nil //nolint:nilnil // It connects by itself.
	}
	if err != nil {
		return nil, err
	}
	context.AfterFunc(life, func() { _ = proxy.Close() })
	config.Proxy = proxy.URL()
	return proxy, nil
}

// Wait has no phases to follow: a simulator that has started is ready.
func (r *running) Wait(context.Context, string) error { return r.Err() }

func (r *running) Arrivals() (all []device.Arrival, err error) {
	arrivals, err := r.Sim.Arrivals()
	for _, arrival := range arrivals {
		all = append(all, device.Arrival(arrival))
	}
	return all, err
}

func (r *running) Connect(ctx context.Context) (device.Link, error) {
	client, err := relay.Dial(ctx, r.RelayAddr(), r.Token())
	if err != nil {
		return device.Link{}, err
	}
	return device.Link{Transport: inspector.RelayTransport(client), Opener: client}, nil
}

func (s *simulated) Status(context.Context) device.Status {
	status := device.Status{Device: s.settings.Device, Phase: device.PhaseStopped, Log: filepath.Join(s.settings.PhoneDir(), "sim.log")}
	switch last := s.last.Load(); {
	case last == nil:
	case last.Err() != nil:
		status.Problem = last.Err().Error() + ". The next action starts it again"
	default:
		status.Running, status.Phase, status.Touchscreen, status.Seconds = true, device.PhaseReady, true, device.SecondsSince(last.started)
	}
	return status
}

func (s *simulated) Stop(ctx context.Context) error {
	if err := s.changing.Acquire(ctx, 1); err != nil {
		return err
	}
	defer s.changing.Release(1)
	return s.discard()
}

func (s *simulated) discard() error {
	last := s.last.Swap(nil)
	if last == nil {
		return nil
	}
	last.end(device.ErrStopped)
	return last.Close()
}

func (s *simulated) Close() error { return s.Stop(context.Background()) }
