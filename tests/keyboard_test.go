package tests

import "testing"

const fieldAtTheFoot = `<body style="margin:0"><form onsubmit="f.blur(); return false"><input id="f" style="position:fixed;bottom:0;font-size:16px">
	</form><input id="readonly" readonly style="font-size:16px"><button id="late" onclick="setTimeout(() => f.focus(), 1100)">late</button>`

func TestKeyboardShowsAndHidesByEachMethod(t *testing.T) {
	phone := sharedPhone(t).show(fieldAtTheFoot)
	phone.call("keyboard_state", nil).has(`"keyboardVisible":false`, `"active":null`, `"device":"`+deviceName+`"`)
	for _, method := range []string{"blur", "done", "return", "tap_outside"} {
		// At the end of a page innerHeight shrinks as well, which fools the usual test for a keyboard.
		phone.call("keyboard_show", args{"selector": "#f"}).has(
			`"keyboardVisible":true,"keyboardHeight":269`, `"layoutViewport":{"width":375,"height":635}`,
			`"inner":{"width":375,"height":366}`, `"selector":"#f"`, `"activeVisible":true,"coveredByKeyboard":false`, `"opened_in_s"`)
		phone.call("keyboard_hide", args{"method": method}).has(`"keyboardVisible":false`, `"was_visible":true,"viewport_recovered":true`)
	}
	phone.call("keyboard_hide", args{"method": "done"}).has(`"was_visible":false`)
}

func TestKeyboardStateSeesAFieldUnderTheKeyboard(t *testing.T) {
	phone := sharedPhone(t).show(fieldAtTheFoot)
	phone.call("keyboard_show", args{"selector": "#f"})
	phone.js("scrollTo(0, 0)")
	phone.call("keyboard_state", nil).has(`"activeVisible":false,"coveredByKeyboard":true`)
}

func TestAKeyboardThatDoesNotOpenIsAnErrorWithItsCause(t *testing.T) {
	phone := sharedPhone(t).show(fieldAtTheFoot)
	phone.fails("keyboard_show", args{"selector": "#readonly", "timeout": 2 * slowness}, "no keyboard opened", "read-only")
	phone.js("document.activeElement.blur()")
	phone.fails("keyboard_show", args{"selector": "#late", "timeout": 3}, "no keyboard opened", "during the tap")
}
