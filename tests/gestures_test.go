package tests

import "testing"

func TestTypingGoesWhereItIsToldAndKeysArePressed(t *testing.T) {
	a := sharedPhone(t).show(`<style>input, textarea, div { font-size: 16px; display: block; width: 300px }</style>
		<form onsubmit="sent++; return false"><input id="a" value="The quick brown fox jumps over">
		<input id="mail" type="email" value="someone.with.a.long.name@example.org"><input type="submit"></form>
		<textarea id="lines">one
two</textarea><div id="rich" contenteditable><p>Rich <b>text</b> that goes on well past the middle</p></div>
		<input id="kept" value="mine" oninput="this.value = 'mine'"><script>sent = 0</script>`)
	a.call("keyboard_show", args{"selector": "#a"})
	a.call("type_text", args{"text": " it"}).has(`"value":"The quick brown fox jumps over it"`)
	a.js(`a.setSelectionRange(3, 3)`)
	a.call("type_text", args{"text": "m"}).has(`"value":"Them quick`)
	a.call("press", args{"key": "backspace", "times": 2}).has(`"value":"Th quick`)
	a.fails("type_text", args{"text": "é", "clear": true}, "nothing was typed")
	a.js(`a.value.length`).is("32")
	a.call("type_text", args{"text": "New", "clear": true}).has(`"value":"New"`).lacks("corrected")
	a.fails("press", args{"key": "previous"}, "did not move on from #a")
	a.call("press", args{"key": "return"})
	a.js("sent").is("1")
	a.call("press", args{"key": "next", "times": 2}).has(`"field":"#lines"`)
	a.call("press", args{"key": "previous"}).has(`"field":"#mail"`)
	a.call("type_text", args{"selector": "#mail", "text": "x"}).has(`example.orgx"`)
	a.call("type_text", args{"selector": "#lines", "text": "", "clear": true}).has(`"value":""`)
	a.call("type_text", args{"selector": "#rich", "text": "s"}).has(`the middles`)
	a.call("type_text", args{"text": "a", "clear": true})
	a.js("rich.textContent").is(`"a"`)
	a.fails("type_text", args{"selector": "#kept", "text": "x", "clear": true}, "still holds")
	a.call("press", args{"key": "done"}).has(`"role":"keyboard","name":"","to":"down"`)
	a.fails("press", args{"key": "next"}, "no keyboard")
}

func TestAFingerPressesDragsAndSwipes(t *testing.T) {
	a := sharedPhone(t).show(`<style>body { margin: 0 } div { height: 60px } #pad, #card { touch-action: none }</style>
		<a id="link" href="#followed" style="display: block; height: 60px">link</a><div id="pad"></div>
		<input id="range" type="range" value="0" style="width: 300px"><span id="end">end</span>
		<div id="row" style="overflow: auto"><p style="width: 2000px; height: 20px"></div>
		<div id="card" draggable="true" ondragstart="event.dataTransfer.setData('text/plain', 'card')">card</div>
		<div id="bin" ondragover="event.preventDefault()" ondrop="this.textContent = event.dataTransfer.getData('text/plain') + ' dropped'">bin</div>
		<div id="far" style="margin-top: 2000px"></div>
		<script>seen = []; changes = 0; range.onchange = () => changes++
		for (const type of ["pointerdown", "pointerup", "click"]) addEventListener(type, (e) => seen.push(e))</script>`)
	const stroke = `(([down, up, click]) => [up.timeStamp - down.timeStamp > 500, Math.round((up.x - down.x) / 5) * 5, Math.round((up.y - down.y) / 5) * 5, !!click])(seen.splice(0))`
	a.call("gesture", args{"kind": "long_press", "selector": "#link"})
	a.js(stroke).is("[true,0,0,false]")
	a.call("gesture", args{"kind": "drag", "selector": "#pad", "to": "#link"})
	a.js(stroke).is("[true,0,-60,false]")
	a.call("gesture", args{"kind": "drag", "selector": "#pad", "direction": "left", "distance": 100})
	a.js(stroke).is("[true,-100,0,false]")
	a.call("gesture", args{"kind": "drag", "selector": "#range", "direction": "right", "distance": 141}).has(`"role":"slider"`)
	a.js("[Math.abs(range.value - 50) < 3, changes]").is("[true,1]")
	a.call("gesture", args{"kind": "drag", "selector": "#range", "to": "#end"}).has(`"to":"100"`)
	a.call("gesture", args{"kind": "swipe", "selector": "#row", "direction": "left"})
	a.js("row.scrollLeft > 200").is("true")
	a.call("gesture", args{"kind": "drag", "selector": "#card", "to": "#bin"}).has("card dropped")
	a.fails("gesture", args{"kind": "drag", "selector": "#pad", "to": "#far"}, "not on screen together")
	a.fails("gesture", args{"kind": "drag", "selector": "#pad", "to": "#pad"}, "is a tap", "Nothing was touched")
	a.fails("gesture", args{"kind": "swipe"}, "needs either to or direction")
	a.call("gesture", args{"kind": "swipe", "direction": "up"})
	a.js("[scrollY > 200, location.hash]").is(`[true,""]`)
}

func TestAPickerIsReportedAndCanBeAnswered(t *testing.T) {
	a := sharedPhone(t).open(servePages(t, map[string]string{
		"/": `<style>input, select { font-size: 16px }</style><label id="l" for="s">Size</label>
			<select id="s" onchange="seen.push(value)"><option>A<option>B<option disabled>C</select>
			<p><input id="d" type="date" aria-label="Born"><p><input id="f" type="file" accept=".txt" oncancel="seen.push('cancel')">
			<p><button id="b" onclick="this.title++">b</button><iframe src="OTHER/inner"></iframe><script>seen = []</script>`,
		"/inner": `<select id="i"><option>X<option>Y</select>`,
	}))
	a.fails("tap_element", args{"selector": "role=option[name=B]"}, "menu that is closed")
	a.tap("#s").has(`"role":"menu","name":"Size"`, `"role":"option","name":"B","ref"`)
	a.call("snapshot", nil).has(`menu "Size"`, `option "A"`)
	a.fails("tap_element", args{"selector": "text=C"}, "disabled")
	a.tap("text=B").has(`"chosen":"B"`, `"kind":"removed","role":"menu"`)
	for _, opener := range []string{"#s", "#l", "#i", "#d", "#f"} {
		a.tap(opener).has(`"note":"open: `)
		a.tap("#b")
	}
	a.js("[b.title, seen]").is(`["5",["B","cancel"]]`)
	a.tap("#d").has("date picker: Born", "2030-12-31")
	a.call("fill", args{"selector": "#d", "value": "2001-02-03"}).has(`"kind":"removed","role":"dialog"`)
	a.tap("#f").has("file chooser", "upload one file of .txt")

	onlyOnSim(t) // where the menu's rows are known
	a.tap("#s")
	a.call("tap", args{"x": 0.5, "y": 0.42})
	a.call("snapshot", nil).has(`value="A"`).lacks(`menu "Size"`)
}
