package reading

import (
	"fmt"
	"strings"
	"testing"

	. "github.com/iossafari/ios-safari/internal/testkit/e2e"
)

// These pages leave our scripts nothing that they could use by its plain name.
const (
	// Every name that a form, the document or the window has, and some that only fields have, is given to an element.
	everyNameTaken = `<script>{
		const names = new Set(['labels', 'form', 'value', 'readOnly', 'control', 'type', 'checked', 'required', 'inputMode']);
		for (const object of [theForm, document]) for (const name in object) names.add(name);
		const [form, body, all] = [theForm, document.body, [...names]];
		const fields = all.map((name) => '<input type=hidden name=' + name + '>').join('');
		const images = all.map((name) => '<img hidden name=' + name + ' id=' + name + '>').join('');
		form.insertAdjacentHTML('beforeend', fields);
		body.insertAdjacentHTML('beforeend', images);
	}</script>`

	// Polyfills replace built-ins with ones that behave differently; these do not work at all.
	everyMethodBroken = `<script>{
		const broken = function () { throw new Error('a replaced built-in was called') };
		const owners = [Array, Array.prototype, String.prototype, Number, Math, JSON, Map.prototype, Set.prototype, WeakMap.prototype, CSS];
		const spared = ['constructor', 'toString', 'valueOf', 'add', 'set'];
		const victims = owners.flatMap((owner) => Object.getOwnPropertyNames(owner)
			.filter((name) => !spared.includes(name) && typeof Object.getOwnPropertyDescriptor(owner, name).value === 'function').map((name) => [owner, name]));
		for (const name of ['keys', 'entries', 'assign']) victims.push([Object, name]);
		for (const name of ['matches', 'closest', 'getAttribute', 'querySelector', 'querySelectorAll', 'remove']) victims.push([Element.prototype, name]);
		for (const name of ['querySelector', 'querySelectorAll', 'getElementById', 'getAnimations']) victims.push([Document.prototype, name]);
		for (const name of ['Map', 'Set', 'Promise', 'Node', 'Text', 'Element', 'HTMLInputElement', 'parseFloat', 'parent']) victims.push([window, name]);
		for (let i = 0; i < victims.length; i++) victims[i][0][victims[i][1]] = broken;
		Object.prototype.extra = 1;
	}</script>`

	builtInsHardened = `<script>for (const owner of [Object.prototype, Array.prototype]) {
		for (const key of Object.getOwnPropertySymbols(owner)) if (Symbol.keyFor(key)) delete owner[key];
		Object.freeze(owner);
	}</script>`
)

func TestOurScriptsWorkWhateverThePageHasDone(t *testing.T) {
	const form = `<form id="theForm" style="cursor:pointer"><label>Name <input id="who" style="font-size:12px"></label>
		<button type="button" id="go" onclick="this.textContent='Gone'">Go</button></form>`
	phone := SharedPhone(t)
	for name, script := range map[string]string{"names": everyNameTaken, "methods": everyMethodBroken, "hardened": builtInsHardened} {
		url := ServePage(t, form+script)
		for _, late := range []bool{false, true} {
			t.Logf("%s, attached late: %v", name, late)
			if phone.Open(url); late {
				// From a blob, since a VM does not reach this server while the inspector is closed.
				phone.JS(fmt.Sprintf(`void setTimeout(() => location = URL.createObjectURL(new Blob([%q], {type: 'text/html'})), 300)`, PageHead+form+script))
				phone.Call("inspector_close", nil)
				phone.Call("wait", Args{"seconds": 1})
				phone.Call("wait", Args{"url": "blob:", "text": "Name"})
			}
			phone.Call("snapshot", nil).Has(`textbox "Name"`, `button "Go"`)
			phone.Call("fill", Args{"selector": "#who", "value": "Ada"}).Has(`"value":"Ada"`)
			phone.Call("tap_element", Args{"selector": "#go"}).Has("Gone")
			phone.Call("assert", Args{"text": "Gone", "exists": "form"})
			phone.Call("dom", Args{"selector": "form"}).Has(`"tag":"form"`)
			if found := phone.Try("keyboard_check", Args{"selector": "#who"}).Text; !strings.Contains(found, "input-zoom") {
				t.Errorf("the check says %s", found)
			}
		}
	}
}

func TestTapsLandUnderNestedZoomAndAStrictPolicy(t *testing.T) {
	const button = `<button id="b" style="width:24px;height:20px;margin-left:90px">0</button><script nonce="n">b.onclick = () => b.textContent++</script>`
	site := ServePages(t, map[string]string{
		"/root":   `<html style="zoom:1.5"><div style="height:200px"></div>` + button,
		"/nested": `<body style="zoom:.8"><div style="height:2000px"></div><div style="zoom:2">` + button + `</div><div style="height:900px"></div>`,
		"/framed": `<body style="zoom:.7"><iframe style="margin:200px 60px" src="/plain"></iframe>`,
		"/plain":  `<div style="height:50px"></div>` + button,
		"/strict": `<meta http-equiv="Content-Security-Policy" content="default-src 'none'; script-src 'nonce-n'; require-trusted-types-for 'script'">` + button,
	})
	phone := SharedPhone(t)
	for _, path := range []string{"/root", "/nested", "/framed", "/strict"} {
		phone.Open(site+path).Call("tap_element", Args{"selector": "#b"}).Has(`"to":"1"`)
		phone.Call("snapshot", nil).Has(`button "1"`).Lacks("covered")
	}
	phone.JS("1 + 1").Is("2")
	phone.Call("keyboard_state", nil)
}
