package reading

import (
	"testing"

	. "github.com/iossafari/ios-safari/internal/testkit/e2e"
)

func TestDOMDescribesMatches(t *testing.T) {
	phone := SharedPhone(t).Show(`<body style="margin:0"><p class="a" style="margin:0;height:20px" title='x >>> "y"'>One <b>bold</b></p>
		<p class="a" hidden>Two</p><p class="a">Three</p><form><input type="password" value="hunter2"></form>`)
	phone.Call("dom", Args{"selector": ".a", "limit": 2}).
		Has(`"count":3`, `"tag":"p","text":"One bold"`, `"class":"a"`, `"rect":{"x":0,"y":0,"width":375,"height":20},"visible":true`,
			`"visible":false`, `"visualViewport":{"width":375`).Lacks("Three")
	phone.Call("dom", Args{"selector": `[title='x >>> "y"']`, "what": "html"}).Has(`"count":1`, "<b>bold</b>")
	phone.Call("dom", Args{"selector": "table"}).Has(`"count":0,"items":[]`)
	for _, selector := range []string{"form", "input"} {
		phone.Call("dom", Args{"selector": selector, "what": "html"}).Has("•••").Lacks("hunter2")
	}
}

func TestFillSetsEveryKindOfControl(t *testing.T) {
	phone := SharedPhone(t).Show(`<input id="text"><textarea id="area"></textarea><input id="box" type="checkbox">
		<input id="count" type="number" value="4"><select id="pick"><option value="s">Small<option value="l">Large</select>
		<div id="rich" contenteditable>old <b>words</b></div><input id="off" disabled><input id="fixed" readonly><p>words</p>
		<script>events = []; for (const type of ['input', 'change']) addEventListener(type, e => events.push(e.target.id + ' ' + type))</script>`)
	const awkward = "it's \"x\" </script> \\n ${1} 🏠"
	phone.Call("fill", Args{"selector": "#text", "value": awkward})
	if got := Decode[string](phone.JS("text.value")); got != awkward {
		t.Errorf("got %q", got)
	}
	phone.Call("fill", Args{"selector": "#area", "value": "a\nb", "change": false})
	phone.Call("fill", Args{"selector": "#box", "value": true}).Has(`"checked":true`)
	phone.Call("fill", Args{"selector": "#pick", "value": "large"}).Has(`"value":"l"`)
	phone.Call("fill", Args{"selector": "#rich", "value": "new"})
	phone.JS("[area.value, box.checked, pick.value, rich.textContent]").Is(`["a\nb",true,"l","new"]`)
	phone.JS("events.join()").Is(`"text input,text change,area input,box input,box change,pick input,pick change,rich input"`)

	phone.Fails("fill", Args{"selector": "#off", "value": "x"}, "disabled")
	phone.Fails("fill", Args{"selector": "#fixed", "value": "x"}, "read-only")
	phone.Fails("fill", Args{"selector": "p", "value": "x"}, "not a field")
	phone.Fails("fill", Args{"selector": "#pick", "value": "Huge"}, "no option", `"Small", "Large"`)
	phone.Fails("fill", Args{"selector": "#box", "value": "maybe"}, "true or false")
	phone.Fails("fill", Args{"selector": "#count", "value": "four"}, "not a valid number")
	phone.JS("count.value").Is(`"4"`)
}

func TestScrollIntoView(t *testing.T) {
	phone := SharedPhone(t).Show(`<html style="scroll-behavior:smooth"><body style="margin:0"><p id="p" style="margin:2000px 0">here</p>`)
	phone.Call("scroll_into_view", Args{"selector": "#p", "block": "start"}).Has(`"visible":true`, `"scroll":{"x":0,"y":2000}`)
}
