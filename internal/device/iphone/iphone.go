// Package iphone is the backend of a real iPhone on a cable: through usbmuxd to the phone's lockdown, and from there to
// its webinspectord. That gives Safari's pages, and neither the screen nor touches.
package iphone

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"sync/atomic"
	"time"

	"golang.org/x/sync/semaphore"

	"github.com/iossafari/ios-safari/internal/base/deadline"
	"github.com/iossafari/ios-safari/internal/device"
	"github.com/iossafari/ios-safari/internal/device/iphone/usbmux"
	"github.com/iossafari/ios-safari/internal/device/iphone/webinspector"
)

// gateLimit is the wait for the inspector's TLS handshake. A phone lets a connection in only about ten seconds after the
// one before it began, and another program may be in the queue too.
const gateLimit = 25 * time.Second

// greetingLimit is the wait for an answer once the phone has let the connection in.
const greetingLimit = 8 * time.Second

var errHungUp = errors.New("the connection was cut")

type iphone struct {
	settings device.Settings
	daemon   usbmux.Daemon
	finding  *semaphore.Weighted
	last     atomic.Pointer[pluggedIn]
}

// pluggedIn is one run, which lasts until a link to it breaks.
type pluggedIn struct {
	daemon usbmux.Daemon
	udid   string
	run    device.Run
	end    context.CancelCauseFunc
}

// Open gives the device, without reaching for it.
func Open(settings device.Settings) device.Device {
	return &iphone{settings: settings, daemon: usbmux.Daemon(settings.Usbmuxd), finding: semaphore.NewWeighted(1)}
}

func (p *iphone) Spec() device.Spec {
	spec := p.settings.Spec(device.Pages)
	spec.Model = ""
	const byHand = "it is a real phone, so do that by hand"
	spec.Remedies = map[device.Capability]string{
		device.Screen:    "a cable carries no touches. Use tap_element, type_text and scroll, which go through the page, or do it by hand",
		device.Lifecycle: "it is a real phone. `ios-safari stop` lets go of it",
		device.Buttons:   byHand, device.Rotation: byHand, device.Pinching: byHand,
	}
	return spec
}

// udid is the phone that is meant. Once one has been used, no other takes its place.
func (p *iphone) udid() string {
	if last := p.last.Load(); last != nil {
		return last.udid
	}
	return p.settings.UDID
}

func (p *iphone) Find(ctx context.Context) (*device.Run, error) {
	if p.finding.Acquire(ctx, 1) != nil {
		return nil, fmt.Errorf("looking for the iPhone: %w", context.Cause(ctx))
	}
	defer p.finding.Release(1)
	if last := p.last.Load(); last != nil && last.run.Life.Err() == nil {
		return &last.run, nil
	}
	phone, err := Identify(ctx, p.daemon, p.udid())
	if err != nil {
		return nil, err
	}
	found := &pluggedIn{daemon: p.daemon, udid: phone.UDID}
	found.run = device.Run{
		Boot: found, Connector: found,
		Model: cmp.Or(phone.Model, "iPhone"), System: "iOS " + cmp.Or(phone.Version, "of an unknown version"),
	}
	found.run.Life, found.end = context.WithCancelCause(context.Background())
	p.last.Store(found)
	return &found.run, nil
}

func (p *iphone) Status(ctx context.Context) device.Status {
	if _, err := Identify(ctx, p.daemon, p.udid()); err != nil {
		return device.Status{Device: p.settings.Device, Phase: device.PhaseStopped, Problem: err.Error()}
	}
	return device.Status{Device: p.settings.Device, Running: true, Phase: device.PhaseReady}
}

func (p *iphone) Start(context.Context, device.StartOptions) (bool, error) {
	return false, p.Spec().Need(device.Lifecycle)
}

func (p *iphone) Stop(context.Context) error { return p.Spec().Need(device.Lifecycle) }

func (p *iphone) Close() error { return nil }

// Wait has no phases to follow: a phone that answers has booted.
func (p *pluggedIn) Wait(context.Context, string) error { return context.Cause(p.run.Life) }

// Connect tries twice, since a phone that is still starting hangs up just as one does with Web Inspector off.
func (p *pluggedIn) Connect(ctx context.Context) (device.Link, error) {
	transport, err := p.openInspector(ctx)
	if errors.Is(err, errHungUp) && deadline.Pause(ctx, time.Second) == nil {
		if transport, err = p.openInspector(ctx); errors.Is(err, errHungUp) {
			err = inspectorOff("hung up on the inspector twice")
		}
	}
	if err != nil {
		return device.Link{}, err
	}
	return device.Link{Transport: transport, OneWay: true}, nil
}

// openInspector tells two silences apart as pymobiledevice3 does: the gate stalls the TLS handshake, and a phone with
// Web Inspector off says nothing after it.
func (p *pluggedIn) openInspector(ctx context.Context) (*webinspector.Transport, error) {
	conn, err := p.passGate(ctx)
	if err != nil {
		return nil, err
	}
	greeting, cancel := deadline.Within(ctx, greetingLimit)
	defer cancel()
	transport, err := webinspector.Open(greeting, conn, p.broke)
	switch {
	case err == nil:
		return transport, nil
	case greeting.Err() != nil:
		return nil, inspectorOff("let the inspector in and then said nothing")
	}
	return nil, fmt.Errorf("%w: %w", errHungUp, err)
}

func (p *pluggedIn) passGate(ctx context.Context) (net.Conn, error) {
	ctx, cancel := deadline.Within(ctx, gateLimit)
	defer cancel()
	v, err := reach(ctx, p.daemon, p.udid)
	defer v.close()
	if err != nil {
		return nil, err
	}
	service, err := v.lockdown.StartService(ctx, webinspector.Service)
	if err != nil {
		return nil, explain(err, p.udid)
	}
	conn, err := p.daemon.Connect(ctx, v.device, service.Port)
	if err != nil || !service.Secure {
		return conn, explain(err, p.udid)
	}
	secure, err := v.record.Secure(ctx, conn)
	if err == nil {
		return secure, nil
	}
	_ = conn.Close() // it has failed already
	if ctx.Err() != nil {
		return nil, fmt.Errorf("the iPhone has not let the inspector in (%w). It admits one connection every ten seconds: "+
			"close other inspectors, and try again", context.Cause(ctx))
	}
	return nil, fmt.Errorf("%w: %w", errHungUp, err)
}

func (p *pluggedIn) broke(cause error) error {
	p.end(fmt.Errorf("the iPhone was unplugged, or Web Inspector was turned off (%w). The next call looks for it again", cause))
	return context.Cause(p.run.Life)
}
