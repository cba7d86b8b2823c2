// Package attached is the backend of a guest that something else started, which is known only by the addresses of its
// relay and its QMP.
package attached

import (
	"context"
	"errors"
	"image"
	"net"
	"sync/atomic"
	"time"

	"github.com/iossafari/ios-safari/inspector"
	"github.com/iossafari/ios-safari/internal/device"
	"github.com/iossafari/ios-safari/internal/device/virtual"
	"github.com/iossafari/ios-safari/relay"
	"github.com/iossafari/ios-safari/vm"
)

// probeLimit keeps Status quick when the guest does not answer.
const probeLimit = 2 * time.Second

const notOurs = "this guest was started by something else, which has its console and its life. Leave out --relay and --qmp to run one here"

type attached struct {
	settings device.Settings
	run      device.Run
	monitor  atomic.Pointer[vm.Monitor]
}

// Open gives the device, without reaching for it.
func Open(settings device.Settings) device.Device {
	a := &attached{settings: settings}
	geometry := device.Fixed(settings.Handset())
	// Only whoever started the guest can tell that it has ended. Here its link and its QMP just stop answering.
	a.run = device.Run{Life: context.Background(), Boot: a, Geometry: geometry}
	if settings.Relay != "" {
		a.run.Connector = a
	}
	if settings.QMP != "" {
		a.run.Pictures, a.run.Presser = a, a
		a.run.Gestures = device.Panel{Touch: a.touch, Geometry: geometry, Limit: a.Spec().Answer}
	}
	return a
}

func (a *attached) Spec() device.Spec {
	spec := a.settings.Spec()
	if a.settings.Relay != "" {
		spec.Has = append(spec.Has, device.Pages)
	}
	if a.settings.QMP != "" {
		spec.Has = append(spec.Has, device.Screen, device.Buttons)
	}
	spec.Remedies = map[device.Capability]string{
		device.Buttons:   "add --qmp",
		device.Lifecycle: notOurs, device.SystemLog: notOurs, device.Snapshots: notOurs, device.Processes: notOurs,
	}
	return spec
}

func (a *attached) Find(context.Context) (*device.Run, error) { return &a.run, nil }

func (a *attached) Start(context.Context, device.StartOptions) (bool, error) {
	return false, a.Spec().Need(device.Lifecycle)
}

func (a *attached) Stop(context.Context) error { return a.Spec().Need(device.Lifecycle) }

func (a *attached) Close() error { return nil }

func (a *attached) Status(ctx context.Context) device.Status {
	if err := a.probe(ctx); err != nil {
		return device.Status{Device: a.settings.Device, Phase: device.PhaseStopped, Problem: err.Error()}
	}
	return device.Status{Device: a.settings.Device, Running: true, Phase: vm.PhaseRunning, Touchscreen: a.settings.QMP != ""}
}

// probe sends the relay no hello, which would displace the link in use. It still prefers QMP, since the relay of
// ios-safari-mcp gives way to any connection.
func (a *attached) probe(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, probeLimit)
	defer cancel()
	if a.settings.QMP != "" {
		_, err := vm.Attach(ctx, a.settings.QMP, a.settings.ScreenPixels())
		return err
	}
	conn, err := new(net.Dialer).DialContext(ctx, "tcp", a.settings.Relay)
	if err != nil {
		return err
	}
	return conn.Close()
}

func (a *attached) Wait(ctx context.Context, phase string) error {
	if phase != "" && phase != vm.PhaseRunning {
		return errors.New("the phases of its boot are not known: " + notOurs)
	}
	return a.probe(ctx)
}

func (a *attached) Connect(ctx context.Context) (device.Link, error) {
	client, err := relay.Dial(ctx, a.settings.Relay, a.settings.RelayToken)
	if err != nil {
		return device.Link{}, err
	}
	link := device.Link{Transport: inspector.RelayTransport(client), Opener: client, Forwarder: client}
	if a.settings.Device == device.Sim {
		link.Forwarder = nil // it runs on this machine
	}
	return link, nil
}

// withMonitor reaches QEMU when it is first needed, so that pages can be read while QMP is busy or wrong.
func (a *attached) withMonitor(ctx context.Context, use func(*vm.Monitor) error) error {
	if a.monitor.Load() == nil {
		monitor, err := vm.Attach(ctx, a.settings.QMP, a.settings.ScreenPixels())
		if err != nil {
			return err
		}
		a.monitor.CompareAndSwap(nil, monitor)
	}
	return use(a.monitor.Load())
}

func (a *attached) Grab(ctx context.Context) (picture *image.RGBA, err error) {
	err = a.withMonitor(ctx, func(m *vm.Monitor) error {
		picture, err = m.Grab(ctx)
		return err
	})
	return picture, err
}

func (a *attached) touch(ctx context.Context, x, y float64, down bool) error {
	return a.withMonitor(ctx, func(m *vm.Monitor) error { return m.Touch(ctx, x, y, down) })
}

func (a *attached) Press(ctx context.Context, button string, hold time.Duration) error {
	return a.withMonitor(ctx, func(m *vm.Monitor) error { return m.Press(ctx, virtual.Buttons[button], hold) })
}
