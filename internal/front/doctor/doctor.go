// Package doctor finds what keeps each device from working on this machine, and the command that fixes it.
package doctor

import (
	"context"
	"runtime"
	"slices"

	"github.com/iossafari/ios-safari/internal/base/version"
	"github.com/iossafari/ios-safari/internal/device"
	"github.com/iossafari/ios-safari/internal/tools"
)

// Status is how a check came out.
type Status string

// Only Failed keeps a device from being ready.
const (
	OK      Status = "ok"
	Warning Status = "warning"
	Failed  Status = "failed"
	Skipped Status = "skipped" // a step of the self-test after one that failed
)

// Check is one thing that was looked at.
type Check struct {
	Name    string  `json:"name"`
	Status  Status  `json:"status"`
	Seen    string  `json:"seen,omitempty"`
	Fix     string  `json:"fix,omitempty"`     // a shell command
	Seconds float64 `json:"seconds,omitempty"` // in the self-test
}

// Device is the checks of one device.
type Device struct {
	Name   string  `json:"device"`
	Ready  bool    `json:"ready"`
	Checks []Check `json:"checks"`
}

// Report is all that doctor found.
type Report struct {
	OK      bool      `json:"ok"`     // the chosen device is ready, and has passed the self-test if there was one
	Chosen  string    `json:"device"` // the one that other commands would use
	Version string    `json:"version"`
	Host    string    `json:"host"`
	Devices []Device  `json:"devices"`
	Live    *SelfTest `json:"live,omitempty"`
}

// Opener gives the device of some settings, without starting it.
type Opener func(device.Settings) (device.Device, error)

// checklists has what this machine needs in order to start each kind of device.
var checklists = map[string]func(context.Context, device.Settings, device.Status) []Check{
	device.Sim: simChecks, device.SimVM: simVMChecks, device.IOS: iosChecks,
}

// Program is this one's version, and the system that it runs on.
func Program() string { return version.String() + " on " + host() }

func host() string { return osRelease("PRETTY_NAME") + ", " + runtime.GOARCH }

// Examiner checks devices. It starts no phone, and writes only in the state folder.
type Examiner struct {
	Open   Opener
	Safari tools.Caller // reaches an iPhone on a cable, if that is the chosen device
}

// Examine checks the device that the settings choose, and with all the others that this machine could start.
func (e Examiner) Examine(ctx context.Context, settings device.Settings, all bool) Report {
	report := Report{Chosen: settings.Device, Version: version.String(), Host: host()}
	report.Devices = []Device{e.examine(ctx, settings)}
	report.OK = report.Devices[0].Ready
	for _, name := range []string{device.Sim, device.SimVM, device.IOS} {
		if all && name != settings.Device {
			other := device.Settings{Device: name, HackiOS: settings.HackiOS, State: settings.State, Name: settings.Name}
			report.Devices = append(report.Devices, e.examine(ctx, other))
		}
	}
	return report
}

func (e Examiner) examine(ctx context.Context, settings device.Settings) Device {
	checks := []Check{stateFolder(settings)}
	switch d, err := e.Open(settings); {
	case err != nil:
		checks = append(checks, failed("settings", err.Error(), "unset IOS_SAFARI_LAG"))
	case anyFailed(checks):
	case settings.Device == device.IPhone:
		checks = append(checks, iphoneChecks(ctx, settings, e.Safari)...)
	case d.Spec().Need(device.Lifecycle) != nil:
		checks = append(checks, attachedGuest(d.Status(ctx)))
	default:
		checks = append(checklists[settings.Device](ctx, settings, d.Status(ctx)), checks...)
	}
	return Device{Name: settings.Device, Ready: !anyFailed(checks), Checks: checks}
}

func anyFailed(checks []Check) bool {
	return slices.ContainsFunc(checks, func(c Check) bool { return c.Status == Failed })
}

func passed(name, seen string) Check { return Check{Name: name, Status: OK, Seen: seen} }

func failed(name, seen, fix string) Check {
	return Check{Name: name, Status: Failed, Seen: seen, Fix: fix}
}

// advisory makes a failure one that the device can do without.
func (c Check) advisory() Check {
	if c.Status == Failed {
		c.Status = Warning
	}
	return c
}
