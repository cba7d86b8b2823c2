package device

import "fmt"

// Omission is a step that the owner of a real phone has yet to take.
type Omission struct {
	Step    string // as doctor names its check
	Seen    string
	Cure    string
	Command string // the part of the cure that a shell can do, if any
	Cause   error
}

// The steps, in the order in which they are needed.
const (
	StepUsbmuxd   = "usbmuxd"
	StepCable     = "cable"
	StepUnlock    = "unlocked"
	StepTrust     = "trust"
	StepPairing   = "pairing"
	StepInspector = "Web Inspector"
	StepTab       = "tab"
)

// Advice is what was seen, and the cure without its command.
func (o *Omission) Advice() string {
	if o.Cause != nil {
		return fmt.Sprintf("%s (%v). %s", o.Seen, o.Cause, o.Cure)
	}
	return o.Seen + ". " + o.Cure
}

func (o *Omission) Error() string {
	if o.Command != "" {
		return o.Advice() + "; run: " + o.Command
	}
	return o.Advice()
}

func (o *Omission) Unwrap() error { return o.Cause }

// KeepAwake is advice for whenever an iPhone may have locked itself. Events that a script sends are not expected to
// hold off Auto-Lock, whose shortest time is 30 seconds.
const KeepAwake = "While you use it here, set Settings > Display & Brightness > Auto-Lock to Never"
