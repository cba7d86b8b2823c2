// Package virtual is the backend of the devices ios and sim-vm: a phone in a QEMU of ours. The QEMU outlives this
// process, and any process may have started it.
package virtual

import (
	"context"
	"errors"
	"fmt"
	"os"
	"sync"
	"sync/atomic"

	"github.com/iossafari/ios-safari/internal/device"
	"github.com/iossafari/ios-safari/vm"
)

type virtual struct {
	settings device.Settings
	guest    Guest

	changing sync.Mutex // held while last changes, and through a stop
	last     atomic.Pointer[running]
}

// Open gives the device, without starting it.
func Open(settings device.Settings, guest Guest) device.Device {
	return &virtual{settings: settings, guest: guest}
}

func (d *virtual) Spec() device.Spec {
	spec := d.settings.Spec(device.Pages, device.Screen, device.Lifecycle, device.SystemLog, device.Buttons,
		device.Snapshots, device.Processes)
	spec.StartsOnDemand = d.guest.bootsInACall || d.settings.Snapshot != ""
	return spec
}

func (d *virtual) snapshots() vm.Snapshots { return vm.Snapshots(d.settings.SnapshotDir()) }

// Find gives a run for a guest that is booting or has panicked too, whose screen may say what is wrong.
func (d *virtual) Find(ctx context.Context) (*device.Run, error) {
	d.changing.Lock()
	defer d.changing.Unlock()
	if last := d.last.Load(); last != nil && last.check() == nil {
		return &last.run, nil
	}
	machine, err := d.machine(ctx)
	if err != nil {
		return nil, advise(err)
	}
	found := d.follow(machine)
	d.last.Store(found)
	return &found.run, found.check()
}

// machine is the VM whose QEMU is alive, in whatever state its guest is.
func (d *virtual) machine(ctx context.Context) (*vm.VM, error) {
	if last := d.last.Load(); last != nil && !errors.Is(last.machine.Status().Fault, vm.ErrNotRunning) {
		return last.machine, nil
	}
	return vm.Find(ctx, d.settings.VMDir())
}

func (d *virtual) Start(ctx context.Context, options device.StartOptions) (bool, error) {
	if machine, err := d.machine(ctx); err == nil {
		if options.Snapshot != "" {
			return false, fmt.Errorf("%w: call vm_stop first, which discards what is not saved", vm.ErrRunning)
		}
		return false, advise(machine.Status().Fault)
	}
	_, err := d.launch(ctx, options)
	return err == nil, err
}

func (d *virtual) launch(ctx context.Context, options device.StartOptions) (*vm.VM, error) {
	if options.Snapshot != "" {
		return d.snapshots().Restore(ctx, options.Snapshot, d.settings.Device, d.settings.VMDir())
	}
	if err := os.MkdirAll(d.settings.PhoneDir(), 0o700); err != nil {
		return nil, err
	}
	scratch, err := os.MkdirTemp(d.settings.PhoneDir(), "boot")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(scratch)
	guest, err := d.guest.describe(ctx, d.settings, options, scratch)
	if err != nil {
		return nil, err
	}
	return vm.Start(ctx, d.settings.VMDir(), guest)
}

func (d *virtual) Stop(ctx context.Context) error {
	d.changing.Lock()
	defer d.changing.Unlock() // so that no call finds the VM as it goes
	d.letGo(device.ErrStopped)
	return vm.Stop(ctx, d.settings.VMDir())
}

// Close leaves the VM running.
func (d *virtual) Close() error {
	d.changing.Lock()
	defer d.changing.Unlock()
	d.letGo(errors.New("this process has let go of the VM"))
	return nil
}

func (d *virtual) letGo(why error) {
	if last := d.last.Load(); last != nil {
		last.end(why)
	}
}

// Status tells what the console and the process table say.
func (d *virtual) Status(ctx context.Context) device.Status {
	status := device.Status{Device: d.settings.Device, Phase: device.PhaseStopped, Log: vm.LogPath(d.settings.VMDir())}
	machine, err := d.machine(ctx)
	if err != nil {
		status.Panicked = errors.Is(err, vm.ErrPanicked)
		if err != vm.ErrNotRunning { //nolint:errorlint // wrapped, it says what became of the last one
			status.Problem = advise(err).Error()
		}
		return status
	}
	now := machine.Status()
	status.Running, status.Phase, status.PID, status.Seconds = true, now.Phase, now.PID, device.SecondsSince(now.Started)
	status.Panicked, status.Touchscreen = errors.Is(now.Fault, vm.ErrPanicked), !now.DeadTouch
	if now.RestoredFrom != "" {
		status.RestoredFrom = &now.RestoredFrom
	}
	if now.Fault != nil {
		status.Problem = advise(now.Fault).Error()
	} else if now.DeadTouch {
		status.Problem = errDeadTouch.Error()
	}
	return status
}

func (d *virtual) Snapshots() ([]device.Snapshot, error) {
	saved, err := d.snapshots().List()
	list := make([]device.Snapshot, len(saved))
	for i, snapshot := range saved {
		list[i] = describe(snapshot)
	}
	return list, err
}

func (d *virtual) DeleteSnapshot(ctx context.Context, name string) error {
	return d.snapshots().Delete(ctx, name)
}

func describe(snapshot vm.Snapshot) device.Snapshot {
	described := device.Snapshot{Name: snapshot.Name, MB: snapshot.Bytes >> 20, Saved: snapshot.Saved}
	if snapshot.Fault != nil {
		described.Problem = snapshot.Fault.Error()
	}
	return described
}

// advice is a VM's fault with the next step.
type advice struct {
	fault error
	step  string
}

func (a advice) Error() string { return fmt.Sprintf("%s. %s", a.fault, a.step) }
func (a advice) Unwrap() error { return a.fault }

func (a advice) Is(target error) bool {
	return target == device.ErrNotRunning && errors.Is(a.fault, vm.ErrNotRunning)
}

func advise(err error) error {
	switch {
	case errors.Is(err, vm.ErrNotRunning):
		return advice{err, "Call vm_start, with a snapshot from vm_snapshots if there is one"}
	case errors.Is(err, vm.ErrPanicked):
		return advice{err, "Read log_tail, then call vm_stop and vm_start"}
	case errors.Is(err, vm.ErrNoAnswer):
		return advice{err, "If it stays so, call vm_stop and vm_start"}
	}
	return err
}
