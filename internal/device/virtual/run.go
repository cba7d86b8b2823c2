package virtual

import (
	"context"
	"errors"
	"fmt"
	"image"
	"time"

	"github.com/iossafari/ios-safari/inspector"
	"github.com/iossafari/ios-safari/internal/base/deadline"
	"github.com/iossafari/ios-safari/internal/device"
	"github.com/iossafari/ios-safari/relay"
	"github.com/iossafari/ios-safari/vm"
)

var errDeadTouch = errors.New("this boot ignores every touch, as about one in ten does: call vm_stop and vm_start")

// Buttons are the hardware buttons by the names that a device.Presser takes.
var Buttons = map[string]vm.Button{"lock": vm.Lock, "home": vm.Home, "volup": vm.VolumeUp, "voldown": vm.VolumeDown}

// running is a VM from when it was found until it ends, freezes or panics. One that thaws is found anew.
type running struct {
	device   *virtual
	machine  *vm.VM
	panicked bool // before it was found
	run      device.Run
	end      context.CancelCauseFunc
}

func (d *virtual) follow(machine *vm.VM) *running {
	r := &running{device: d, machine: machine, panicked: errors.Is(machine.Status().Fault, vm.ErrPanicked)}
	geometry := device.Fixed(d.settings.Handset())
	r.run = device.Run{
		Boot: r, Geometry: geometry, Connector: r, Pictures: r, Presser: r, Machine: r,
		Gestures: device.Panel{Touch: r.touch, Geometry: geometry, Limit: d.Spec().Answer},
	}
	r.run.Life, r.end = context.WithCancelCause(context.Background())
	// A frozen or panicked guest leaves its connections open, so only a look can tell.
	go func() { _ = deadline.Poll(r.run.Life, d.Spec().Poll, func() (bool, error) { return false, r.check() }) }()
	return r
}

// check ends the run if the VM has a new fault, and says why the run has ended.
func (r *running) check() error {
	fault := r.machine.Status().Fault
	if fault != nil && (!r.panicked || errors.Is(fault, vm.ErrNotRunning) || errors.Is(fault, vm.ErrNoAnswer)) {
		r.end(advise(fault))
	}
	return context.Cause(r.run.Life)
}

// explain prefers the end of the run to the failure that it caused.
func (r *running) explain(err error) error {
	if err != nil && r.check() != nil {
		return r.check()
	}
	return advise(err)
}

func (r *running) Wait(ctx context.Context, phase string) error {
	return r.explain(r.machine.Wait(ctx, phase))
}

// ready returns once the guest has booted, if that can be within a call.
func (r *running) ready(ctx context.Context) error {
	if now := r.machine.Status(); r.device.guest.bootsInACall || now.Ready || now.Fault != nil {
		if err := r.Wait(ctx, ""); ctx.Err() == nil {
			return err
		}
	}
	return fmt.Errorf("the phone is still booting, and has reached the phase %s: call wait_for", r.machine.Status().Phase)
}

// Connect keeps trying, since QEMU accepts connections while the guest's network or relay is still starting.
func (r *running) Connect(ctx context.Context) (device.Link, error) {
	if err := r.ready(ctx); err != nil {
		return device.Link{}, err
	}
	for {
		client, err := relay.Dial(ctx, r.machine.Addr(), r.machine.Guest().Token)
		if err == nil {
			return device.Link{Transport: inspector.RelayTransport(client), Opener: client, Forwarder: client}, nil
		}
		if r.check() != nil || deadline.Pause(ctx, r.device.Spec().Poll) != nil {
			return device.Link{}, r.explain(fmt.Errorf("%w; log_tail shows what the guest is doing", err))
		}
	}
}

func (r *running) Grab(ctx context.Context) (*image.RGBA, error) {
	picture, err := r.machine.Grab(ctx)
	return picture, r.explain(err)
}

func (r *running) touch(ctx context.Context, x, y float64, down bool) error {
	if r.machine.Status().DeadTouch {
		return errDeadTouch
	}
	return r.explain(r.machine.Touch(ctx, x, y, down))
}

func (r *running) Press(ctx context.Context, button string, hold time.Duration) error {
	return r.explain(r.machine.Press(ctx, Buttons[button], hold))
}

func (r *running) Save(ctx context.Context, name string) (device.Snapshot, error) {
	snapshot, err := r.machine.Save(ctx, r.device.snapshots(), name)
	return describe(snapshot), err
}

func (r *running) Process(ctx context.Context, name string) (device.Process, error) {
	found, err := r.machine.Process(ctx, name)
	return device.Process{Running: found.Running, Name: name, PID: found.PID, Threads: found.Threads}, err
}
