package input

import (
	"testing"

	. "github.com/iossafari/ios-safari/internal/testkit/e2e"
)

const fieldAtTheFoot = `<body style="margin:0"><form onsubmit="f.blur(); return false"><input id="f" style="position:fixed;bottom:0;font-size:16px">
	</form><input id="readonly" readonly style="font-size:16px"><button id="late" onclick="setTimeout(() => f.focus(), 1100)">late</button>`

func TestKeyboardShowsAndHidesByEachMethod(t *testing.T) {
	phone := SharedPhone(t).Show(fieldAtTheFoot)
	phone.Call("keyboard_state", nil).Has(`"keyboardVisible":false`, `"active":null`, `"device":"`+DeviceName+`"`)
	phone.Call("keyboard_show", Args{"selector": "#f"})
	phone.Fails("keyboard_hide", Args{"method": "tap_outside", "timeout": Slowness * 2}, "nothing listens for clicks there")
	phone.Call("keyboard_hide", nil)
	phone.JS("void (document.onclick = () => {})")
	for _, method := range []string{"blur", "done", "return", "tap_outside"} {
		// At the end of a page innerHeight shrinks as well, which fools the usual test for a keyboard.
		phone.Call("keyboard_show", Args{"selector": "#f"}).Has(
			`"keyboardVisible":true,"keyboardHeight":269`, `"layoutViewport":{"width":375,"height":635}`,
			`"inner":{"width":375,"height":366}`, `"selector":"#f"`, `"activeVisible":true,"coveredByKeyboard":false`, `"opened_in_s"`)
		phone.Call("keyboard_hide", Args{"method": method}).Has(`"keyboardVisible":false`, `"was_visible":true,"viewport_recovered":true`)
	}
	phone.Call("keyboard_hide", Args{"method": "done"}).Has(`"was_visible":false`)
}

func TestKeyboardStateSeesAFieldUnderTheKeyboard(t *testing.T) {
	phone := SharedPhone(t).Show(fieldAtTheFoot)
	phone.Call("keyboard_show", Args{"selector": "#f"})
	phone.JS("scrollTo(0, 0)")
	phone.Call("keyboard_state", nil).Has(`"activeVisible":false,"coveredByKeyboard":true`)
}

func TestAKeyboardThatDoesNotOpenIsAnErrorWithItsCause(t *testing.T) {
	phone := SharedPhone(t).Show(fieldAtTheFoot)
	phone.Fails("keyboard_show", Args{"selector": "#readonly", "timeout": 2 * Slowness}, "no keyboard opened", "read-only")
	phone.JS("document.activeElement.blur()")
	phone.Fails("keyboard_show", Args{"selector": "#late", "timeout": 3}, "no keyboard opened", "during the tap")
}
