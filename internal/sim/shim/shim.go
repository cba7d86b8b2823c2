// Package shim holds the scripts that make a page in WebKitGTK read what it would on an iPhone: the keyboard's effect
// on the viewport, when focus opens it, and scrolling by touch. They run in every frame before the page's own.
package shim

import (
	"bytes"
	"embed"
	"encoding/json"
	"fmt"
	"strings"

	"github.com/iossafari/ios-safari/keyboard"
)

//go:embed *.js
var files embed.FS

// The scripts share one scope, in this order.
var order = []string{"base", "pointer", "device", "model", "viewport", "scrolling", "field", "gesture", "keyboard", "focus", "touch"}

// Handler is the name under which the scripts post a Message.
const Handler = "simulator"

// Style hides scrollbars, which on iOS take no room and no touches, and gives controls iOS's small default text.
// Either way of hiding them can be out of effect: an older Safari lacks the first, which overrides the second.
const Style = `* { scrollbar-width: none !important } ::-webkit-scrollbar { display: none !important }
input, textarea, select, button { font-size: 11px }`

// Scripts for the main frame, which do what the accessory bar's buttons do.
const (
	Dismiss       = hooks + ".command('dismiss')"
	PreviousField = hooks + ".command('previous')"
	NextField     = hooks + ".command('next')"
)

const hooks = "__simulator"

// Message is a report from the scripts.
type Message struct {
	Kind   string
	Field  keyboard.Attributes
	Before string // the end of the text before the caret
	Pan    float64
}

// The kinds of Message.
const (
	Show      = "show"      // the keyboard is up for Field
	Hide      = "hide"      // it is down
	Caret     = "caret"     // the caret has moved
	Pan       = "pan"       // the view has to move up by Pan
	Prevented = "prevented" // the page has cancelled the touch, so no click follows
	Close     = "close"     // window.close()
)

// Script is the source to run at the start of each document.
func Script(h keyboard.Handset) string {
	var script strings.Builder
	// document.open() keeps the window and its patches, but removes all listeners.
	fmt.Fprintf(&script, "(function (handset) {\n'use strict';\nif (window.%s) return window.%[1]s.listenAgain();\n", hooks)
	for _, name := range order {
		source, err := files.ReadFile(name + ".js")
		if err != nil {
			panic(err)
		}
		script.Write(source)
	}
	fmt.Fprintf(&script, "})({height: %g, band: %g});", h.Page.Height, h.Band)
	return script.String()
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
