package device

import (
	"cmp"
	"fmt"
	"slices"
)

// Capability is something that only some devices can do.
type Capability struct{ what, where string }

// The capabilities. Ask for one of these, and never for the kind of device.
var (
	Pages     = Capability{"link to Safari's pages", "add --relay"}
	Screen    = Capability{"screen to see and touch", "add --qmp"}
	Lifecycle = Capability{"way to be started or stopped from here", "the devices sim, sim-vm and ios have one (--device)"}
	SystemLog = Capability{"system log to read", "the devices sim, sim-vm and ios have one (--device)"}
	Buttons   = Capability{"buttons, home screen or display that sleeps", "iOS has them (--device ios)"}
	Rotation  = Capability{"way to be turned", "only the device sim has one (--device sim)"}
	Pinching  = Capability{"second finger to pinch with", "only the device sim has one (--device sim). A double_tap zooms too"}
	Snapshots = Capability{"snapshots", "the devices sim-vm and ios have them (--device)"}
	Clearing  = Capability{"leave to clear or replace cookies or storage", "they are its owner's. Do it by hand, or use the device sim"}
	Switching = Capability{"way to bring a tab to the front from here", "tap the tab on the phone"}
	OwnTabs   = Capability{"tabs for us to use as we like", "they are its owner's"}
	Scripting = Capability{"page that stands in for its screen and touches", "only a phone on a cable needs one"}
	Processes = Capability{"processes to ask about", "the devices sim-vm and ios have them (--device)"}
)

// Capabilities are what one device can do.
type Capabilities struct {
	Has []Capability
	// Remedies say how to get a capability, where the usual advice would be wrong for this device.
	Remedies map[Capability]string
}

// MissingError is the one way in which a tool is refused for what its device cannot do.
type MissingError struct {
	Device     string
	Capability Capability
	remedy     string
}

func (e *MissingError) Error() string {
	return fmt.Sprintf("this %s phone has no %s: %s", e.Device, e.Capability.what, cmp.Or(e.remedy, e.Capability.where))
}

// Can reports whether the device has a capability.
func (c Capabilities) Can(capability Capability) bool { return slices.Contains(c.Has, capability) }

// Need is a *MissingError for the first of the capabilities that the device lacks, or nil.
func (s Spec) Need(wanted ...Capability) error {
	for _, capability := range wanted {
		if !s.Can(capability) {
			return &MissingError{s.Name, capability, s.Remedies[capability]}
		}
	}
	return nil
}
