package input

import (
	"net/http"
	"strings"
	"testing"

	. "github.com/iossafari/ios-safari/internal/testkit/e2e"
	"github.com/iossafari/ios-safari/keyboard"
)

const keyLog = `<style>input, textarea, [contenteditable] { font-size: 16px; display: block; min-height: 20px }</style>
	<script>keys = []; addEventListener("keydown", (e) => keys.push(e.isTrusted ? e.key : "forged"))</script>`

func TestTypingOnEveryKeyboard(t *testing.T) {
	a := SharedPhone(t)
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
		got := a.Show(keyLog+c.field).TypeIn("input, textarea, [contenteditable]", c.text).Has(`"keys":"`+c.keys+`"`).Lacks("corrected", "note")
		if value := Decode[struct{ Value string }](got).Value; value != c.text {
			t.Errorf("%s holds %q, want %q", c.field, value, c.text)
		}
		if keys := Decode[string](a.JS(`keys.join("")`)); keys != strings.ReplaceAll(c.text, "\n", "Enter") {
			t.Errorf("%s got the keys %q for %q", c.field, keys, c.text)
		}
	}
}

func TestTypingGoesOnWhereItStoppedAndSubmits(t *testing.T) {
	site := ServePages(t, map[string]string{
		"/form":  keyLog + `<form action="/found"><input name="q"></form>`,
		"/found": `<title>Found</title>`,
	})
	a := SharedPhone(t).Open(site + "/form")
	a.TypeIn("input", "A1").Has(`"typed":2`, `"kind":"content"`)
	a.Call("type_text", Args{"text": "b", "submit": true}).Lacks("corrected").Has(`"value":"A1b"`, `"submitted":true`, `"kind":"navigation"`, "/found?q=A1b")
}

func TestTypingCorrectsAKeyboardThatWasLeftOnAnotherPlane(t *testing.T) {
	a := SharedPhone(t).Show(keyLog + `<input autocapitalize="off" value="keep ">`)
	a.Call("keyboard_show", Args{"selector": "input"})
	a.JS("document.activeElement.setSelectionRange(5, 5)")
	a.Call("tap", Args{"x": 47.0 / 375, "y": 712.0 / 812, "settle": false})
	a.Call("type_text", Args{"text": "we"}).Has(`"corrected":1`, `"value":"keep we"`)
	a.JS("keys.join()").Is(`"2,Backspace,w,e"`)
}

func TestTypingFollowsTheFocusFromBoxToBox(t *testing.T) {
	a := SharedPhone(t).Show(keyLog + `<form oninput="event.target.nextElementSibling?.focus()">` + strings.Repeat(`<input inputmode="numeric" maxlength="1">`, 4))
	a.TypeIn("input", "2468").Has(`"typed":4`, "changed or moved").Lacks("corrected")
	a.JS(`[...document.forms[0]].map((box) => box.value).join()`).Is(`"2,4,6,8"`)
}

func TestTypingInAFrameOfAnotherOrigin(t *testing.T) {
	site := ServePages(t, map[string]string{"/outer": `<iframe src="OTHER/inner"></iframe>`, "/inner": keyLog + `<input>`})
	SharedPhone(t).Open(site+"/outer").TypeIn("iframe >>> input", "Far away").Has(`"value":"Far away"`)
}

func TestTypingInsertsWhatHasNoKey(t *testing.T) {
	const text = "École à Genève 👩‍👧 ok"
	SharedPhone(t).Show(`<input>`).TypeIn("input", text).Has(`"value":"`+text+`"`, `"inserted":6`).Lacks("note", "corrected")
}

func TestTypingSaysWhatItCouldNotDo(t *testing.T) {
	a := SharedPhone(t).Show(keyLog + `<input id="text"><input id="pad" type="tel"><input id="short" maxlength="2">
		<input id="shy" oninput="value.length > 1 && this.blur()">
		<button style="position: fixed; inset: 400px 0 0; width: 100%" onclick="keys.push('click')">Under the keys</button>`)
	a.Fails("type_text", Args{"text": "a"}, "no keyboard", "keyboard_show")
	a.Call("keyboard_show", Args{"selector": "#text"})
	a.Fails("type_text", Args{"text": "Tab\t"}, "nothing was typed", `character 4, '\t'`)
	a.Fails("type_text", Args{"text": strings.Repeat("a", 2001)}, "longer than 2000")
	a.Call("keyboard_show", Args{"selector": "#pad"})
	a.Fails("type_text", Args{"text": "1é"}, "nothing was typed", `character 2, 'é'`)
	a.Fails("type_text", Args{"text": "1", "submit": true}, "no return key")
	a.JS("keys.length").Is("0")
	a.TypeIn("#short", "Long").Has(`"value":"Lo"`, "does not hold the text")
	a.Call("keyboard_show", Args{"selector": "#shy"})
	a.Fails("type_text", Args{"text": "Gone"}, "after 2 of 4 characters", "lost the focus")
	a.JS(`keys.join("")`).Is(`"LongGo"`)
}

func TestATypedPasswordIsNeverRepeated(t *testing.T) {
	a := SharedPhone(t).Show(keyLog + `<input type="password">`)
	a.Call("keyboard_events", Args{"action": "start"})
	a.TypeIn("input", "Zq7xzq").Has(`"typed":6`).Lacks("Zq7", "note")
	a.Call("type_text", Args{"text": "zqé"}).Has(`"inserted":1`).Lacks("é")
	a.Call("keyboard_events", Args{"action": "stop"}).Has(`"type":"keydown"`).Lacks(`"Z"`, `"7"`, "Zq7")
	a.Call("console_messages", nil).Lacks("Zq7", "ticket")
	a.JS("document.activeElement.value").Is(`"Zq7xzqzqé"`)
}

func TestTypingAnAddress(t *testing.T) {
	site := http.NewServeMux()
	site.Handle("/Old", http.RedirectHandler("/new", http.StatusFound))
	site.Handle("/new", HTMLPage(`<title>New</title>`))
	address := Serve(t, site) + "/Old?a=1"
	a := SharedPhone(t).Show(keyLog + `<input>`)
	a.Call("keyboard_show", Args{"selector": "input"})
	a.Fails("open_url", Args{"url": "example.com/é", "typing": true}, `'é'`)
	a.Call("open_url", Args{"url": address, "typing": true}).Has(`"title":"New"`, `"status":200`, address)
}

func TestTypingOnASimulatorWhoseKeysAreMoved(t *testing.T) {
	OnlyOnSim(t)
	page := ServePage(t, keyLog+`<form onsubmit="keys.push('submitted'); return false"><input></form>`)
	for name, by := range map[string]keyboard.Point{"left and down": {X: -24, Y: 40}, "up": {Y: -42}} {
		t.Run(name, func(t *testing.T) {
			a := WithHandset(t, func(h *keyboard.Handset) { h.Keys = h.Keys.Offset(by) })
			a.Call("open_url", Args{"url": page})
			a.Call("keyboard_show", Args{"selector": "input"})
			a.Call("type_text", Args{"text": "Moved keys, 24 off"}).Has(`"value":"Moved keys, 24 off"`, `"corrected":`)
			a.Call("type_text", Args{"text": " and Learnt"}).Has(`off and Learnt"`).Lacks("corrected")
			a.Call("js", Args{"expression": "keys.includes('submitted')"}).Is("false")
		})
	}
}

func TestTypingStopsWhenNoKeyAnswers_Slow(t *testing.T) {
	OnlyOnSim(t)
	a := WithHandset(t, func(h *keyboard.Handset) { h.Keys.Y = 800 })
	a.Call("open_url", Args{"url": ServePage(t, keyLog+`<input>`)})
	a.Call("keyboard_show", Args{"selector": "input"})
	a.Try("type_text", Args{"text": "Hi"}).Has("stopped after 0 of 2 characters", `the next key, "H", was not found`, "3 touches missed")
}
