package tests

import (
	"net/http"
	"strings"
	"testing"

	"github.com/iossafari/ios-safari/keyboard"
)

const keyLog = `<style>input, textarea, [contenteditable] { font-size: 16px; display: block; min-height: 20px }</style>
	<script>keys = []; addEventListener("keydown", (e) => keys.push(e.isTrusted ? e.key : "forged"))</script>`

func (a *agent) typeIn(selector, text string) answer {
	a.t.Helper()
	a.call("keyboard_show", args{"selector": selector})
	return a.call("type_text", args{"text": text})
}

func TestTypingOnEveryKeyboard(t *testing.T) {
	a := sharedPhone(t)
	for _, c := range []struct{ field, keys, text string }{
		{`<input>`, "default", `It's 5 o'clock. go to [B] & "pay" €3!`},
		{`<input autocapitalize="words">`, "default", "Ann van Dyke"},
		{`<input autocapitalize="characters">`, "default", "AB-c1"},
		{`<input type="email">`, "email", "Ann_1+x@example.com"},
		{`<input type="url">`, "url", "https://a.com/b?c=1"},
		{`<input inputmode="search">`, "search", "Go 1.26 a.b"},
		{`<input type="number">`, "numbers-and-punctuation", "-12.5"},
		{`<input inputmode="numeric">`, "number-pad", "0123456789"},
		{`<input inputmode="decimal">`, "decimal-pad", "10.5"},
		{`<input type="tel">`, "phone-pad", "+46#1*"},
		{`<textarea></textarea>`, "default", "One\ntwo\nThree"},
		{`<div contenteditable></div>`, "default", "Rich text"},
	} {
		got := a.show(keyLog+c.field).typeIn("input, textarea, [contenteditable]", c.text).has(`"keys":"`+c.keys+`"`).lacks("corrected", "note")
		if value := decode[struct{ Value string }](got).Value; value != c.text {
			t.Errorf("%s holds %q, want %q", c.field, value, c.text)
		}
		if keys := decode[string](a.js(`keys.join("")`)); keys != strings.ReplaceAll(c.text, "\n", "Enter") {
			t.Errorf("%s got the keys %q for %q", c.field, keys, c.text)
		}
	}
}

func TestTypingGoesOnWhereItStoppedAndSubmits(t *testing.T) {
	site := servePages(t, map[string]string{
		"/form":  keyLog + `<form action="/found"><input name="q"></form>`,
		"/found": `<title>Found</title>`,
	})
	a := sharedPhone(t).open(site + "/form")
	a.typeIn("input", "A1").has(`"typed":2`, `"kind":"content"`)
	a.call("type_text", args{"text": "b", "submit": true}).lacks("corrected").has(`"value":"A1b"`, `"submitted":true`, `"kind":"navigation"`, "/found?q=A1b")
}

func TestTypingCorrectsAKeyboardThatWasLeftOnAnotherPlane(t *testing.T) {
	a := sharedPhone(t).show(keyLog + `<input autocapitalize="off" value="keep ">`)
	a.call("keyboard_show", args{"selector": "input"})
	a.js("document.activeElement.setSelectionRange(5, 5)")
	a.call("tap", args{"x": 47.0 / 375, "y": 712.0 / 812, "settle": false})
	a.call("type_text", args{"text": "we"}).has(`"corrected":1`, `"value":"keep we"`)
	a.js("keys.join()").is(`"2,Backspace,w,e"`)
}

func TestTypingFollowsTheFocusFromBoxToBox(t *testing.T) {
	a := sharedPhone(t).show(keyLog + `<form oninput="event.target.nextElementSibling?.focus()">` + strings.Repeat(`<input inputmode="numeric" maxlength="1">`, 4))
	a.typeIn("input", "2468").has(`"typed":4`, "changed or moved").lacks("corrected")
	a.js(`[...document.forms[0]].map((box) => box.value).join()`).is(`"2,4,6,8"`)
}

func TestTypingInAFrameOfAnotherOrigin(t *testing.T) {
	site := servePages(t, map[string]string{"/outer": `<iframe src="OTHER/inner"></iframe>`, "/inner": keyLog + `<input>`})
	sharedPhone(t).open(site+"/outer").typeIn("iframe >>> input", "Far away").has(`"value":"Far away"`)
}

func TestTypingSaysWhatItCouldNotDo(t *testing.T) {
	a := sharedPhone(t).show(keyLog + `<input id="text"><input id="pad" type="tel"><input id="short" maxlength="2">
		<input id="shy" oninput="value.length > 1 && this.blur()">
		<button style="position: fixed; inset: 400px 0 0; width: 100%" onclick="keys.push('click')">Under the keys</button>`)
	a.fails("type_text", args{"text": "a"}, "no keyboard", "keyboard_show")
	a.call("keyboard_show", args{"selector": "#text"})
	a.fails("type_text", args{"text": "Café"}, "nothing was typed", `character 4, 'é'`)
	a.fails("type_text", args{"text": strings.Repeat("a", 2001)}, "longer than 2000")
	a.call("keyboard_show", args{"selector": "#pad"})
	a.fails("type_text", args{"text": "1", "submit": true}, "no return key")
	a.js("keys.length").is("0")
	a.typeIn("#short", "Long").has(`"value":"Lo"`, "does not hold the text")
	a.call("keyboard_show", args{"selector": "#shy"})
	a.fails("type_text", args{"text": "Gone"}, "after 2 of 4 characters", "lost the focus")
	a.js(`keys.join("")`).is(`"LongGo"`)
}

func TestATypedPasswordIsNeverRepeated(t *testing.T) {
	a := sharedPhone(t).show(keyLog + `<input type="password">`)
	a.call("keyboard_events", args{"action": "start"})
	a.typeIn("input", "Zq7xzq").has(`"typed":6`).lacks("Zq7", "note")
	a.fails("type_text", args{"text": "zqé"}, "character 3").lacks("é")
	a.call("keyboard_events", args{"action": "stop"}).has(`"type":"keydown"`).lacks(`"Z"`, `"7"`, "Zq7")
	a.call("console_messages", nil).lacks("Zq7", "ticket")
	a.js("document.activeElement.value").is(`"Zq7xzq"`)
}

func TestTypingAnAddress(t *testing.T) {
	site := http.NewServeMux()
	site.Handle("/Old", http.RedirectHandler("/new", http.StatusFound))
	site.Handle("/new", htmlPage(`<title>New</title>`))
	address := serve(t, site) + "/Old?a=1"
	a := sharedPhone(t).show(keyLog + `<input>`)
	a.call("keyboard_show", args{"selector": "input"})
	a.fails("open_url", args{"url": "example.com/é", "typing": true}, `'é'`)
	a.call("open_url", args{"url": address, "typing": true}).has(`"title":"New"`, `"status":200`, address)
}

func TestTypingOnASimulatorWhoseKeysAreMoved(t *testing.T) {
	onlyOnSim(t)
	page := servePage(t, keyLog+`<form onsubmit="keys.push('submitted'); return false"><input></form>`)
	for name, by := range map[string]keyboard.Point{"left and down": {X: -24, Y: 40}, "up": {Y: -42}} {
		t.Run(name, func(t *testing.T) {
			a := withHandset(t, func(h *keyboard.Handset) { h.Keys = h.Keys.Offset(by) })
			a.call("open_url", args{"url": page})
			a.call("keyboard_show", args{"selector": "input"})
			a.call("type_text", args{"text": "Moved keys, 24 off"}).has(`"value":"Moved keys, 24 off"`, `"corrected":`)
			a.call("type_text", args{"text": " and Learnt"}).has(`off and Learnt"`).lacks("corrected")
			a.call("js", args{"expression": "keys.includes('submitted')"}).is("false")
		})
	}
}

func TestTypingStopsWhenNoKeyAnswers_Slow(t *testing.T) {
	onlyOnSim(t)
	a := withHandset(t, func(h *keyboard.Handset) { h.Keys.Y = 800 })
	a.call("open_url", args{"url": servePage(t, keyLog+`<input>`)})
	a.call("keyboard_show", args{"selector": "input"})
	a.try("type_text", args{"text": "Hi"}).has("stopped after 0 of 2 characters", `the next key, "H", was not found`, "3 touches missed")
}
