package device

import (
	"slices"
	"time"
)

// The kinds of device.
const (
	IOS    = "ios"
	Sim    = "sim"
	SimVM  = "sim-vm"
	IPhone = "iphone"
)

// Spec is what is known of a device before it runs.
type Spec struct {
	Name     string // for results and messages, never for a decision
	Keyboard string // "ios" or "modelled"
	Model    string // the handset's name
	System   string // its version of iOS, where a running phone tells it
	// StartsOnDemand is set for a phone that can be ready within the call that needs it.
	StartsOnDemand bool
	// Disposable is set for a phone that costs little to start, and that ends with the process that started it.
	Disposable bool
	// ButtonsNote goes with each press of a button, on a device that takes the press and does nothing.
	ButtonsNote string
	Capabilities
	Timing
}

// Timing says how long a device takes over things. Every wait in the program takes its times from here.
type Timing struct {
	Launch     time.Duration // the most for Safari to start and list a tab
	List       time.Duration // for every process to give its listing; 0 where only one does
	Answer     time.Duration // the most for one inspector command
	Load       time.Duration // the most for a page to load
	React      time.Duration // the most for a touch to reach the page, or a change in the page to reach the screen
	Slide      time.Duration // the most for the keyboard to slide in or out
	Quiet      time.Duration // how long values must hold still to count as settled
	Hold       time.Duration // how long the finger stays down in a tap
	AddressKey time.Duration // between two keys in the address bar, where nothing confirms a key
	Poll       time.Duration // between two looks at the screen
}

// dedicated is what we may do on a phone that is there only for us.
var dedicated = Capabilities{Has: []Capability{OwnTabs, Clearing, Switching}}

// specs has each kind of device, without the capabilities that depend on how it is reached.
var specs = map[string]Spec{
	Sim: {Keyboard: "modelled", Capabilities: dedicated, Timing: Timing{
		Launch: 20 * time.Second, Answer: 10 * time.Second, Load: 30 * time.Second, React: 5 * time.Second,
		Slide: 2 * time.Second, Quiet: 50 * time.Millisecond, Poll: 5 * time.Millisecond,
	}},
	SimVM: {
		Keyboard:     "modelled",
		Capabilities: dedicated,
		ButtonsNote:  "the guest got the input, but only ios has buttons, a home screen and a display that sleeps",
		Timing: Timing{
			Launch: 2 * time.Minute, Answer: time.Minute, Load: 2 * time.Minute, React: 30 * time.Second,
			Slide: 15 * time.Second, Quiet: 400 * time.Millisecond, Hold: 60 * time.Millisecond,
			AddressKey: 120 * time.Millisecond, Poll: 100 * time.Millisecond,
		},
	},
	// Reported from HackiOS: Safari starts in up to 130 s, a first page loads in up to 87 s, a tap can take 60 s to
	// show, and the keyboard 28 s more. These leave room for a busy host.
	IOS: {Keyboard: "ios", Capabilities: dedicated, Timing: Timing{
		Launch: 5 * time.Minute, List: 3 * time.Second, Answer: 2 * time.Minute, Load: 4 * time.Minute, React: 2 * time.Minute,
		Slide: 2 * time.Minute, Quiet: 1500 * time.Millisecond, Hold: 60 * time.Millisecond,
		AddressKey: 2500 * time.Millisecond, Poll: 500 * time.Millisecond,
	}},
	// Estimates, not measured. Launch has room for two waits at the inspector's gate.
	IPhone: {Keyboard: "ios", Capabilities: Capabilities{Has: []Capability{Scripting}}, Timing: Timing{
		Launch: time.Minute, List: 2 * time.Second, Answer: 15 * time.Second, Load: time.Minute, React: 5 * time.Second,
		Slide: 3 * time.Second, Quiet: 150 * time.Millisecond, Poll: 20 * time.Millisecond,
	}},
}

// Spec describes the device that the settings name, given what its backend can do.
func (s Settings) Spec(has ...Capability) Spec {
	spec := specs[s.Device]
	spec.Name, spec.Model, spec.Has = s.Device, s.Handset().Name, slices.Concat(spec.Has, has)
	return spec
}
