package device

import "fmt"

// MissingStep is a step that the owner of a real phone has yet to take.
type MissingStep struct {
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
func (m *MissingStep) Advice() string {
	if m.Cause != nil {
		return fmt.Sprintf("%s (%v). %s", m.Seen, m.Cause, m.Cure)
	}
	return m.Seen + ". " + m.Cure
}

func (m *MissingStep) Error() string {
	if m.Command != "" {
		return m.Advice() + "; run: " + m.Command
	}
	return m.Advice()
}

func (m *MissingStep) Unwrap() error { return m.Cause }

// KeepAwake is advice for whenever an iPhone may have locked itself. Events that a script sends are not expected to
// hold off Auto-Lock, whose shortest time is 30 seconds.
const KeepAwake = "While you use it here, set Settings > Display & Brightness > Auto-Lock to Never"
