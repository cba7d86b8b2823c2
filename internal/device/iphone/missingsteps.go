package iphone

import (
	"errors"
	"fmt"
	"strings"

	"github.com/kballard/go-shellquote"

	"github.com/iossafari/ios-safari/internal/device"
	"github.com/iossafari/ios-safari/internal/device/iphone/lockdown"
	"github.com/iossafari/ios-safari/internal/device/iphone/usbmux"
	"github.com/iossafari/ios-safari/internal/device/iphone/webinspector"
)

func noDaemon(daemon usbmux.Daemon, cause error) error {
	missing := &device.MissingStep{Step: device.StepUsbmuxd, Seen: fmt.Sprintf("usbmuxd does not answer at %s", daemon), Cause: cause}
	if daemon.String() == usbmux.SystemSocket {
		missing.Cure = "It runs only while a phone is plugged in, so connect the iPhone with a data cable. If it is connected, " +
			"install usbmuxd and plug it in again"
		missing.Command = "sudo apt-get install usbmuxd"
	} else {
		missing.Cure = "Start usbmuxd there and connect the iPhone with a data cable, or use the system's usbmuxd"
		missing.Command = "unset USBMUXD_SOCKET_ADDRESS"
	}
	return missing
}

func noPhone() error {
	return &device.MissingStep{
		Step: device.StepCable, Seen: "no iPhone is on a cable",
		Cure: "Plug it in with a cable that carries data, which some charging cables do not, and unlock it",
	}
}

func udidsOf(devices []usbmux.Device) string {
	var udids []string
	for _, d := range devices {
		udids = append(udids, printable(d.UDID))
	}
	return strings.Join(udids, ", ")
}

func notThatPhone(udid string, others []usbmux.Device) error {
	return &device.MissingStep{
		Step: device.StepCable, Seen: fmt.Sprintf("the iPhone %s is not on a cable, which has %s", printable(udid), udidsOf(others)),
		Cure: "Plug it in, or give another --udid", Command: "ios-safari phones",
	}
}

func severalPhones(devices []usbmux.Device) error {
	return &device.MissingStep{
		Step: device.StepCable, Seen: fmt.Sprintf("%d iPhones are on a cable: %s", len(devices), udidsOf(devices)),
		Cure: "Choose one with --udid", Command: "ios-safari phones",
	}
}

func inspectorOff(did string) error {
	return &device.MissingStep{
		Step: device.StepInspector, Seen: "the iPhone " + did + ", as it does while Web Inspector is off",
		Cure: "Turn on Settings > Apps > Safari > Advanced > Web Inspector (before iOS 18, Settings > Safari). If it is on, " +
			"the phone may still be starting",
	}
}

// explain turns a failure on the way to a phone's lockdown, or in it, into the step that is missing.
func explain(err error, udid string) error {
	pair := shellquote.Join("idevicepair", "-u", printable(udid), "pair")
	switch {
	case err == nil:
		return nil
	case errors.Is(err, lockdown.Locked):
		return &device.MissingStep{
			Step: device.StepUnlock, Seen: "the iPhone is locked", Cure: "Unlock it with its passcode. " + device.KeepAwake,
		}
	case errors.Is(err, lockdown.NoSuchService):
		// Appium holds that this service is gone from iOS 18, though go-ios and pymobiledevice3 still use it there.
		return &device.MissingStep{
			Step: device.StepInspector, Seen: "the iPhone refuses to start the inspector's service, " + webinspector.Service, Cause: err,
			Cure: "Its iOS may offer the inspector only through a tunnel, which this program cannot use. Plugging it in again " +
				"will not help. Please report its version of iOS, and use --device sim meanwhile",
		}
	case errors.Is(err, lockdown.TrustDenied):
		return &device.MissingStep{
			Step: device.StepTrust, Seen: "\"Don't Trust\" was tapped on the iPhone", Cure: "Unplug it, plug it in again, and tap Trust",
		}
	case errors.Is(err, errNoRecord), errors.Is(err, lockdown.TrustAsked):
		return &device.MissingStep{
			Step: device.StepTrust, Seen: "the iPhone is not paired with this computer", Command: pair,
			Cure: "Unlock it, and tap Trust when it asks. If it does not ask, plug it in again, or pair by hand",
		}
	case errors.Is(err, lockdown.UnknownHost), errors.Is(err, lockdown.ErrRejected), errors.Is(err, lockdown.ErrBadRecord):
		return &device.MissingStep{
			Step: device.StepPairing, Seen: "the pairing with the iPhone is out of date", Cause: err, Command: pair,
			Cure: "Pair again, and tap Trust on the phone",
		}
	}
	return &device.MissingStep{
		Step: device.StepCable, Seen: "the iPhone is on the cable, but does not answer as it should", Cause: err,
		Cure: "Unlock it, and plug it in again",
	}
}
