package input

import (
	"testing"

	. "github.com/iossafari/ios-safari/internal/testkit/e2e"
)

func TestTypingGoesWhereItIsToldAndKeysArePressed(t *testing.T) {
	a := SharedPhone(t).Show(`<style>input, textarea, div { font-size: 16px; display: block; width: 300px }</style>
		<form onsubmit="sent++; return false"><input id="a" value="The quick brown fox jumps over">
		<input id="mail" type="email" value="someone.with.a.long.name@example.org"><input type="submit"></form>
		<textarea id="lines">one
two</textarea><div id="rich" contenteditable><p>Rich <b>text</b> that goes on well past the middle</p></div>
		<input id="kept" value="mine" oninput="this.value = 'mine'"><script>sent = 0</script>`)
	a.Call("keyboard_show", Args{"selector": "#a"})
	a.Call("type_text", Args{"text": " it"}).Has(`"value":"The quick brown fox jumps over it"`)
	a.JS(`a.setSelectionRange(3, 3)`)
	a.Call("type_text", Args{"text": "m"}).Has(`"value":"Them quick`)
	a.Call("press", Args{"key": "backspace", "times": 2}).Has(`"value":"Th quick`)
	a.Fails("type_text", Args{"text": "\a", "clear": true}, "nothing was typed")
	a.JS(`a.value.length`).Is("32")
	a.Call("type_text", Args{"text": "New", "clear": true}).Has(`"value":"New"`).Lacks("corrected")
	a.Fails("press", Args{"key": "previous"}, "did not move on from #a")
	a.Call("press", Args{"key": "return"})
	a.JS("sent").Is("1")
	a.Call("press", Args{"key": "next", "times": 2}).Has(`"field":"#lines"`)
	a.Call("press", Args{"key": "previous"}).Has(`"field":"#mail"`)
	a.Call("type_text", Args{"selector": "#mail", "text": "x"}).Has(`example.orgx"`)
	a.Call("type_text", Args{"selector": "#lines", "text": "", "clear": true}).Has(`"value":""`)
	a.Call("type_text", Args{"selector": "#rich", "text": "s"}).Has(`the middles`)
	a.Call("type_text", Args{"text": "a", "clear": true})
	a.JS("rich.textContent").Is(`"a"`)
	a.Fails("type_text", Args{"selector": "#kept", "text": "x", "clear": true}, "still holds")
	a.Call("press", Args{"key": "done"}).Has(`"role":"keyboard","name":"","to":"down"`)
	a.Fails("press", Args{"key": "next"}, "no keyboard")
}

func TestAFingerPressesDragsAndSwipes(t *testing.T) {
	a := SharedPhone(t).Show(`<style>body { margin: 0 } div { height: 60px } #pad, #card { touch-action: none }</style>
		<a id="link" href="#followed" style="display: block; height: 60px">link</a><div id="pad"></div>
		<input id="range" type="range" value="0" style="width: 300px"><span id="end">end</span>
		<div id="row" style="overflow: auto"><p style="width: 2000px; height: 20px"></div>
		<div id="card" draggable="true" ondragstart="event.dataTransfer.setData('text/plain', 'card')">card</div>
		<div id="bin" ondragover="event.preventDefault()" ondrop="this.textContent = event.dataTransfer.getData('text/plain') + ' dropped'">bin</div>
		<div id="far" style="margin-top: 2000px"></div>
		<script>seen = []; changes = 0; range.onchange = () => changes++
		for (const type of ["pointerdown", "pointerup", "click"]) addEventListener(type, (e) => seen.push(e))</script>`)
	const stroke = `(([down, up, click]) => [up.timeStamp - down.timeStamp > 500, Math.round((up.x - down.x) / 5) * 5, Math.round((up.y - down.y) / 5) * 5, !!click])(seen.splice(0))`
	a.Call("gesture", Args{"kind": "long_press", "selector": "#link"})
	a.JS(stroke).Is("[true,0,0,false]")
	a.Call("gesture", Args{"kind": "drag", "selector": "#pad", "to": "#link"})
	a.JS(stroke).Is("[true,0,-60,false]")
	a.Call("gesture", Args{"kind": "drag", "selector": "#pad", "direction": "left", "distance": 100})
	a.JS(stroke).Is("[true,-100,0,false]")
	a.Call("gesture", Args{"kind": "drag", "selector": "#range", "direction": "right", "distance": 141}).Has(`"role":"slider"`)
	a.JS("[Math.abs(range.value - 50) < 3, changes]").Is("[true,1]")
	a.Call("gesture", Args{"kind": "drag", "selector": "#range", "to": "#end"}).Has(`"to":"100"`)
	a.Call("gesture", Args{"kind": "swipe", "selector": "#row", "direction": "left"})
	a.JS("row.scrollLeft > 200").Is("true")
	a.Call("gesture", Args{"kind": "drag", "selector": "#card", "to": "#bin"}).Has("card dropped")
	a.Fails("gesture", Args{"kind": "drag", "selector": "#pad", "to": "#far"}, "not on screen together")
	a.Fails("gesture", Args{"kind": "drag", "selector": "#pad", "to": "#pad"}, "is a tap", "Nothing was touched")
	a.Fails("gesture", Args{"kind": "swipe"}, "needs either to or direction")
	a.Call("gesture", Args{"kind": "swipe", "direction": "up"})
	a.JS("[scrollY > 200, location.hash]").Is(`[true,""]`)
}

func TestAPickerIsReportedAndCanBeAnswered(t *testing.T) {
	a := SharedPhone(t).Open(ServePages(t, map[string]string{
		"/": `<style>input, select { font-size: 16px }</style><label id="l" for="s">Size</label>
			<select id="s" onchange="seen.push(value)"><option>A<option>B<option disabled>C</select>
			<p><input id="d" type="date" aria-label="Born"><p><input id="f" type="file" accept=".txt" oncancel="seen.push('cancel')">
			<p><button id="b" onclick="this.title++">b</button><iframe src="OTHER/inner"></iframe><script>seen = []</script>`,
		"/inner": `<select id="i"><option>X<option>Y</select>`,
	}))
	a.Fails("tap_element", Args{"selector": "role=option[name=B]"}, "menu that is closed")
	a.Tap("#s").Has(`"role":"menu","name":"Size"`, `"role":"option","name":"B","ref"`)
	a.Call("snapshot", nil).Has(`menu "Size"`, `option "A"`)
	a.Fails("tap_element", Args{"selector": "text=C"}, "disabled")
	a.Tap("text=B").Has(`"chosen":"B"`, `"kind":"removed","role":"menu"`)
	for _, opener := range []string{"#s", "#l", "#i", "#d", "#f"} {
		a.Tap(opener).Has(`"note":"open: `)
		a.Tap("#b")
	}
	a.JS("[b.title, seen]").Is(`["5",["B","cancel"]]`)
	a.Tap("#d").Has("date picker: Born", "2030-12-31")
	a.Call("fill", Args{"selector": "#d", "value": "2001-02-03"}).Has(`"kind":"removed","role":"dialog"`)
	a.Tap("#f").Has("file chooser", "upload one file of .txt")

	OnlyOnSim(t) // where the menu's rows are known
	a.Tap("#s")
	a.Call("tap", Args{"x": 0.5, "y": 0.42})
	a.Call("snapshot", nil).Has(`value="A"`).Lacks(`menu "Size"`)
}
