// Package facts holds what iOS is known to do, each as a small page, what is done to it, and the answer. The tests hold
// the simulator to them, and doctor --compare tries them on a real Safari.
//
// The answers are Apple's: from WebKit's layout tests, whose results were recorded on iOS, or else read in its source.
// The pages and words are ours. To add facts, write a file with a list of them, and name the list in [All].
package facts

import (
	"slices"
	"strings"

	"github.com/iossafari/ios-safari/internal/device"
)

// A Fact is one thing that iOS does.
type Fact struct {
	Says   string // in a sentence, which is also its name
	Source string // a path in WebKit's tree, under LayoutTests/ or Source/
	Page   string // markup, which follows prelude.html
	Do     []Step
	Read   string // JavaScript, which may give a promise
	Want   string // its value on iOS, as compact JSON
	// Differs says why the simulator is known to give another value. The test fails once it no longer does.
	Differs string
}

// All lists every fact.
func All() []Fact {
	return slices.Concat(
		taps,
		hovering,
		pointers,
		touches,
		viewports,
		fields,
		keyboards,
		scrolling,
		looks,
	)
}

// IsRecorded tells a result that Apple recorded on iOS from one that was read in the source.
func (f Fact) IsRecorded() bool { return strings.HasPrefix(f.Source, "LayoutTests/") }

// Fits reports whether a device can do all that the fact needs. A touch that the page stands in for proves nothing.
func (f Fact) Fits(spec device.Spec) bool {
	return !slices.ContainsFunc(f.Do, func(step Step) bool { return spec.Need(step.needs...) != nil })
}

// Args are a tool's arguments.
type Args = map[string]any

// A Step is the call of a tool.
type Step struct {
	tool  string
	args  Args
	needs []device.Capability
}

// Touch is a step that calls a tool which touches the screen, such as swipe or type_text.
func Touch(tool string, args Args) Step { return Step{tool, args, []device.Capability{device.Screen}} }

// Script runs JavaScript in the page, and waits if that gives a promise.
func Script(expression string) Step { return Step{tool: "js", args: Args{"expression": expression}} }

// Tap taps an element.
func Tap(selector string) Step { return Touch("tap_element", Args{"selector": selector}) }

// TapAt taps a point in the page's client coordinates.
func TapAt(x, y float64) Step { return Touch("tap_css", Args{"x": x, "y": y}) }

// Focus taps an element and waits for the keyboard.
func Focus(selector string) Step { return Touch("keyboard_show", Args{"selector": selector}) }

// Type types on the keyboard.
func Type(text string) Step { return Touch("type_text", Args{"text": text}) }

// Press presses backspace, return, next, previous or done.
func Press(key string) Step { return Touch("press", Args{"key": key}) }

// Gesture is a long_press or a double_tap on an element.
func Gesture(kind, selector string) Step {
	return Touch("gesture", Args{"kind": kind, "selector": selector})
}

// Drag moves a finger from an element, left, right, up or down, by CSS pixels.
func Drag(selector, direction string, distance float64) Step {
	return Touch("gesture", Args{"kind": "drag", "selector": selector, "direction": direction, "distance": distance, "ms": 1})
}

// Pinch spreads two fingers on an element.
func Pinch(selector string, scale float64) Step {
	return Step{"gesture", Args{"kind": "pinch", "selector": selector, "scale": scale}, []device.Capability{device.Pinching}}
}

// Turn holds the phone in portrait or landscape. It is upright again for the next fact.
func Turn(orientation string) Step {
	return Step{"emulate", Args{"orientation": orientation}, []device.Capability{device.Rotation}}
}
