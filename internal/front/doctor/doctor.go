// Package doctor finds what keeps each device from working on this machine, and the command that fixes it.
package doctor

import (
	"context"
	"runtime"
	"slices"

	"github.com/iossafari/ios-safari/internal/base/version"
	"github.com/iossafari/ios-safari/internal/device"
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

// Examine checks the device that the settings choose, and with all the other two as well. It starts no phone, and
// writes only in the state folder.
func Examine(ctx context.Context, settings device.Settings, all bool) Report {
	report := Report{Chosen: settings.Device, Version: version.String(), Host: osRelease("PRETTY_NAME") + ", " + runtime.GOARCH}
	report.Devices = []Device{examine(ctx, settings)}
	report.OK = report.Devices[0].Ready
	for _, name := range []string{device.Sim, device.SimVM, device.IOS} {
		if all && name != settings.Device {
			other := device.Settings{Device: name, HackiOS: settings.HackiOS, State: settings.State, Name: settings.Name}
			report.Devices = append(report.Devices, examine(ctx, other))
		}
	}
	return report
}

func examine(ctx context.Context, settings device.Settings) Device {
	var checks []Check
	switch state := stateFolder(settings); {
	case state.Status == Failed:
		checks = []Check{state}
	case settings.Attached():
		checks = []Check{state, attachedGuest(ctx, settings)}
	case settings.Device == device.Sim:
		checks = append(simChecks(ctx, settings), state)
	case settings.Device == device.SimVM:
		checks = append(simVMChecks(ctx, settings), state)
	default:
		checks = append(iosChecks(ctx, settings), state)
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
