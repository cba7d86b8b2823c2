// Package shim holds the scripts that make a page in WebKitGTK read what it would on an iPhone: its viewports and
// their units, when focus opens the keyboard, and what a finger does. They run in every frame before the page's own.
package shim

import (
	"bytes"
	"embed"
	"encoding/json"
	"fmt"
	"hash/crc32"

	"github.com/iossafari/ios-safari/internal/base/bundle"
	"github.com/iossafari/ios-safari/internal/sim/picker"
	"github.com/iossafari/ios-safari/internal/sim/view"
	"github.com/iossafari/ios-safari/keyboard"
)

//go:embed js
var modules embed.FS

// Handler is the name under which Bridge posts a Message, and that of the script world in which it is to run.
const Handler = "simulator"

// TouchHandler is the name under which Bridge asks for a reply once nothing more follows the present touch.
const TouchHandler = "touchOver"

// Bridge is the source to run at the start of each document, in that world.
//
//go:embed js/bridge.js
var Bridge string

// Style hides scrollbars, which on iOS take no room and no touches.
// Either way of hiding them can be out of effect: an older Safari lacks the first, which overrides the second.
const Style = `* { scrollbar-width: none !important } ::-webkit-scrollbar { display: none !important }`

// Scripts for the main frame, which do what the buttons of Safari's bars do.
const (
	Dismiss       = hooks + ".command('dismiss')"
	PreviousField = hooks + ".command('previous')"
	NextField     = hooks + ".command('next')"
	MenuClosed    = hooks + ".menuClosed()"
	ShowBars      = hooks + ".showBars()"
)

// DragPage is the script for a move, in CSS pixels, of a finger that the page does not hear of. LetGo is for its lift.
func DragPage(x, y float64) string { return fmt.Sprintf("%s.dragPage(%g, %g)", hooks, x, y) }

// LetGo ends what DragPage began.
const LetGo = hooks + ".letGo()"

// Turn is the script that tells the main frame how the phone is held. It answers with a View.
func Turn(landscape bool) string { return fmt.Sprintf("globalThis.%s?.turn(%t)", hooks, landscape) }

// SheetsRewritten is the script that tells the main frame that the simulator has done what each Sheet asked.
const SheetsRewritten = "globalThis." + hooks + "?.sheetsRewritten()"

// Pick is the script that gives the focused date field a value.
func Pick(value string) string { return fmt.Sprintf("%s.pick(%q)", hooks, value) }

// BeginPinch is the script for two fingers that come down around a point, counted from the page's corner.
func BeginPinch(x, y float64) string { return fmt.Sprintf("%s.beginPinch(%g, %g)", hooks, x, y) }

// Pinch is the script for fingers that are so many times as far apart as they began.
func Pinch(spread float64) string { return fmt.Sprintf("%s.pinch(%g)", hooks, spread) }

const hooks = "__simulator"

// Message is a report from the scripts.
type Message struct {
	Kind    string
	Field   keyboard.Attributes
	Before  string // the end of the text before the caret
	Picker  picker.Field
	View    view.State
	Address string
	By      keyboard.Point // how far a tap is moved to reach the node that responds
	Native  bool           // WebKit has made pointer events of a touch
	Hovers  bool           // the tap has revealed something clickable, so no click follows
	Holds   bool           // what this tap or an earlier one revealed still shows
}

// The kinds of Message.
const (
	Show       = "show"        // the keyboard is up for Field
	Hide       = "hide"        // it is down
	Caret      = "caret"       // the caret has moved
	View       = "view"        // the page is to be shown as View says
	Sheet      = "sheet"       // the scripts cannot rewrite the style sheet at Address
	MenuWanted = "menu-wanted" // a select has got the focus during a touch elsewhere
	Picker     = "picker"      // a date field has got the focus during a touch
	MenuLeft   = "menu-left"   // the field whose menu or picker is open has lost the focus
	Prevented  = "prevented"   // the page has cancelled the touch or changed what is under it, so no click follows
	Touched    = "touched"     // a step of a touch has come
	Probed     = "probed"      // a hidden touch has come; see Native
	Aimed      = "aimed"       // a node responds to the tap, once that is moved By
	Unanswered = "unanswered"  // none does, so no mouse events follow
	Watching   = "watching"    // the mouse has moved, and the click must wait for Watched
	Watched    = "watched"     // see Hovers and Holds
	Close      = "close"       // window.close()
)

// Script is the source to run at the start of each document.
func Script(pose view.Pose, cacheDir string) (string, error) {
	name := fmt.Sprintf("simulator-%08x", crc32.ChecksumIEEE(describe(pose)))
	return bundle.Kept(cacheDir, name, func() (string, error) { return build(pose) })
}

func build(pose view.Pose) (string, error) {
	script, err := bundle.Script(modules, "js/main.js", "")
	if err != nil {
		return "", err
	}
	script, names, err := bundle.Shield(fmt.Sprintf("(function (phone) {%s})(%s);", script, describe(pose)))
	if err != nil {
		return "", err
	}
	natives, err := bundle.Natives(hooks, names)
	// document.open() keeps the window and its patches, but removes all listeners.
	return fmt.Sprintf(`(function () {"use strict"; if (window.%s) return window.%[1]s.listenAgain(); %s %s $natives.keepNow(false)})();`,
		hooks, natives, script), err
}

// Rewriter is the source of a function that rewrites a style sheet's text, and needs no document.
func Rewriter(pose view.Pose, lacks Lacks) (string, error) {
	script, err := bundle.Script(modules, "js/css/text.js", "text")
	return lacks.Around(fmt.Sprintf("(function (phone) {%s return text.rewrite})(%s)", script, describe(pose))), err
}

// Features are parts of CSS, by name.
type Features struct {
	Properties []string `json:"properties"`
	Functions  []string `json:"functions"`
	Values     []string `json:"values"` // each as "property:keyword"
	AtRules    []string `json:"atRules"`
	Selectors  []string `json:"selectors"`
}

// Lacks is the CSS that the scripts hide from a page.
type Lacks struct {
	Unsupported Features `json:"unsupported"` // @supports and CSS.supports deny these
	Removed     Features `json:"removed"`     // and these also have no effect
}

// Around tells a Script of them. They are known only once WebKit has loaded, which the bundling does not wait for.
func (l Lacks) Around(script string) string {
	encoded, _ := json.Marshal(l) // lists of strings
	return fmt.Sprintf("{const $lacks = %s; %s}", encoded, script)
}

// describe is what the scripts know as phone.
func describe(pose view.Pose) []byte {
	var rooms [][]view.Room
	for _, pose.Landscape = range []bool{false, true} {
		rooms = append(rooms, []view.Room{pose.Room(false), pose.Room(true)})
	}
	encoded, _ := json.Marshal(map[string]any{ // plain numbers
		"rooms": rooms, "standalone": pose.Standalone, "widest": view.Widest,
		"pixelRatio": pose.Handset.PixelRatio,
	})
	return encoded
}

// MarkGesture makes an inspector command that emulates a user's gesture announce it to the scripts. They cannot tell by
// themselves: what a page sees of a gesture lasts for seconds, while the flag that opens iOS's keyboard ends with the call.
func MarkGesture(message []byte) []byte {
	if !bytes.Contains(message, []byte("emulateUserGesture")) {
		return message
	}
	outer, wrapper := parseCommand(message)
	text, _ := wrapper["message"].(string)
	inner, params := parseCommand([]byte(text))
	if params["emulateUserGesture"] != true {
		return message
	}
	const mark = "globalThis." + hooks + "?.interact()"
	if expression, ok := params["expression"].(string); ok {
		params["expression"] = "{const _=" + mark + "}" + expression // a declaration leaves the result alone
	} else if function, ok := params["functionDeclaration"].(string); ok {
		params["functionDeclaration"] = mark + "," + function
	}
	// What was decoded from JSON encodes again.
	marked, _ := json.Marshal(inner)
	wrapper["message"] = string(marked)
	marked, _ = json.Marshal(outer)
	return marked
}

func parseCommand(text []byte) (command, params map[string]any) {
	_ = json.Unmarshal(text, &command) // WebKit answers a malformed one
	params, _ = command["params"].(map[string]any)
	return command, params
}
