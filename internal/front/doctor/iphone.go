package doctor

import (
	"context"
	"errors"
	"fmt"

	"github.com/iossafari/ios-safari/internal/device"
	"github.com/iossafari/ios-safari/internal/device/iphone"
	"github.com/iossafari/ios-safari/internal/device/iphone/usbmux"
	"github.com/iossafari/ios-safari/internal/tools"
)

// iphoneChecks goes through the owner's steps up to the first that is missing. It reads nothing of their pages into the report.
func iphoneChecks(ctx context.Context, settings device.Settings, safari tools.Caller) []Check {
	checks := []Check{{
		Name: "experimental", Status: Warning,
		Seen: "this device has never been run on a real iPhone, only on a stand-in. Please report what doctor --compare finds",
	}}
	phone, err := iphone.Identify(ctx, usbmux.Daemon(settings.Usbmuxd), settings.UDID)
	if err != nil {
		return append(checks, omitted(device.StepCable, err))
	}
	checks = append(checks, passed(device.StepPairing, fmt.Sprintf("%s with iOS %s trusts this computer", phone.Model, phone.Version)))
	for _, step := range []struct{ name, tool, seen string }{
		{device.StepInspector, "inspector_pages", "answers"},
		{device.StepTab, "safari_ready", "one is on screen, and answers"},
	} {
		if _, err := safari.Call(ctx, tools.Request{Tool: step.tool}, nil); err != nil {
			return append(checks, omitted(step.name, err))
		}
		checks = append(checks, passed(step.name, step.seen))
	}
	return checks
}

// omitted names the step that the error names. One that has come through a daemon is only text.
func omitted(step string, err error) Check {
	if missing, ok := errors.AsType[*device.MissingStep](err); ok {
		return failed(missing.Step, missing.Advice(), missing.Command)
	}
	return failed(step, err.Error(), "")
}
