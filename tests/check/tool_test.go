package check

import (
	"image"
	"image/color"
	"net/http"
	"strings"
	"testing"

	"github.com/iossafari/ios-safari/internal/check"
	. "github.com/iossafari/ios-safari/internal/testkit/e2e"
	"github.com/iossafari/ios-safari/keyboard"
)

func openRulePage(t *testing.T, name string) *Agent {
	t.Helper()
	return SharedPhone(t).Open(Serve(t, http.FileServer(http.Dir("pages/keyboard"))) + "/" + name + ".html")
}

func TestKeyboardCheckOutlinesItsFindingOverTheKeyboard(t *testing.T) {
	a := openRulePage(t, "action-covered.broken")
	got := a.Call("keyboard_check", nil).Has(`"device":"`+DeviceName, `"keyboard":"`, `"opened_in_s"`, `"viewport_recovered":true`)
	result := Decode[check.Result](got)
	if result.Verdict != check.Problems || result.Findings[0].Element != "#save" || result.KeyboardHeight != 269 {
		t.Fatal(got.Text)
	}
	a.Call("dom", Args{"selector": result.Findings[0].Element}).Has(`"count":1`)

	screen, phone := got.Picture(), keyboard.IPhoneX()
	// The page is white where the keyboard is not.
	if color.GrayModel.Convert(screen.At(1, 630)).(color.Gray).Y > 240 {
		t.Error("the picture shows no keyboard")
	}
	button := result.Findings[0].Rect.Offset(keyboard.Point{Y: phone.Page.Y})
	// Calibration is right to half a point, so the stroke can be a row off.
	edge := image.Rect(int(button.X), int(button.Bottom())-2, int(button.Right()), int(button.Bottom()))
	isOrange := func(x, y int) bool {
		r, _, b, _ := screen.At(x, y).RGBA()
		return r > 0xc000 && b < 0x2000
	}
	orange := 0
	for x := edge.Min.X; x < edge.Max.X; x++ {
		if isOrange(x, edge.Min.Y) || isOrange(x, edge.Min.Y+1) {
			orange++
		}
	}
	if orange < edge.Dx()/3 {
		t.Errorf("%d of %d pixels along the button's edge are outlined", orange, edge.Dx())
	}
}

func TestKeyboardCheckLeavesThePageAsItWas(t *testing.T) {
	a := SharedPhone(t).Show(SoundFields + `<div style="height: 900px"></div>
		<form action="/sent" oninput="this.requestSubmit(); this.submit()" onsubmit="window.sent = true"><input id="town"></form>
		<div id="notes" contenteditable style="height: 40px"></div><div style="height: 900px"></div>
		<script>const timer = setTimeout</script>`)
	for _, selector := range []string{"#town", "#notes"} {
		a.Call("keyboard_check", Args{"selector": selector}).Has(`"verdict":"ok"`, `"typed":true`).Lacks("text_left", "page_changed")
	}
	a.JS(`[location.pathname, window.sent ?? null, town.value, notes.textContent, scrollY, document.activeElement.localName, timer === setTimeout]`).
		Is(`["/",null,"","",0,"body",true]`)
}

// The page acts out a slow phone: the focus comes after the touch is over, and the keyboard later still.
func TestKeyboardCheckWaitsForTheKeyboardOfALateFocus(t *testing.T) {
	a := SharedPhone(t).Show(SoundFields + `<input id="town" onmousedown="return false" onclick="
		setTimeout(() => town.focus(), 300); setTimeout(() => { __simulator.interact(); town.focus() }, 1300)">`)
	a.Call("keyboard_check", Args{"selector": "#town"}).Has(`"verdict":"ok"`)
}

func TestKeyboardCheckTypesTheValueAndCanLeaveTheKeyboardUp(t *testing.T) {
	a := SharedPhone(t).Show(SoundFields + `<input id="town"><input id="secret" type="password">`)
	a.Call("keyboard_check", Args{"value": "Oslo", "hide": false}).Lacks("after_hide")
	a.Call("keyboard_state", nil).Has(`"keyboardVisible":true`)
	a.Call("keyboard_check", Args{"index": 1, "value": "hunter", "events": true}).Has(`"#secret"`, `"type":"input"`).Lacks("hunter")
	a.JS(`[town.value, secret.value]`).Is(`["Oslo","hunter"]`)
	a.Call("keyboard_check", Args{"value": "Tromsø"}).Has(`"typed":false,"filled":true`)
	a.JS(`town.value`).Is(`"Tromsø"`)
}

func TestKeyboardCheckFindsByDefaultWhatOnlyWritingShows(t *testing.T) {
	openRulePage(t, "field-hidden.editor.broken").Call("keyboard_check", nil).Has(`"verdict":"problems"`, `"rule":"field-hidden"`)
}

func TestKeyboardCheckOfAllFieldsObeysOrRefusesEachArgument(t *testing.T) {
	a := SharedPhone(t).Show(SoundFields + `<input id="town"><input id="street">`)
	a.Fails("keyboard_check", Args{"all": true, "close_modal": true}, "does not go with all")
	a.Fails("keyboard_check", Args{"all": true, "index": 1}, "leave out index")
	a.Call("keyboard_check", Args{"all": true, "value": "o", "keep_value": true, "hide": false, "events": true, "picture": "none"}).
		Has(`"selector":"#street","verdict":"ok","events":[`)
	a.JS(`[town.value, street.value]`).Is(`["o","o"]`)
	a.Call("keyboard_state", nil).Has(`"keyboardVisible":true`)
}

func TestKeyboardCheckOpensADialogFirst(t *testing.T) {
	a := openRulePage(t, "focus-no-keyboard.broken")
	a.Fails("keyboard_check", nil, "no text field", "open")
	a.Call("keyboard_fields", nil).Has(`"fields":[]`, `"element":"#field","reason":"hidden`)
	a.Call("keyboard_check", Args{"open": "#open"}).Has(`"rule":"focus-no-keyboard"`, "tap on #open")
}

func TestKeyboardCheckSaysWhyItCannot(t *testing.T) {
	a := SharedPhone(t).Show(SoundFields + `<p id="words">Hello</p><input id="locked" readonly><input id="away" onfocus="location = '/next'">`)
	a.Fails("keyboard_check", Args{"selector": "#nope"}, "no element matches")
	a.Fails("keyboard_check", Args{"selector": "#words"}, "not a text field")
	a.Fails("keyboard_check", Args{"selector": "#locked"}, "read-only", "no keyboard")
	a.Fails("keyboard_check", Args{"open": "#words >>>"}, "opener")
	a.Fails("keyboard_check", Args{"ignore": []string{"zoom"}}, "there is no rule")
	a.Fails("keyboard_check", Args{"selector": "#away"}, "during the check")
}

func TestKeyboardStateSaysWhichBarsAndPopupsAreBehindTheKeyboard(t *testing.T) {
	a := SharedPhone(t).Show(SoundFields + `<div id="top" style="position: fixed; top: 0; width: 100%; height: 20px"></div>
		<div id="tabs" style="position: fixed; bottom: 0; width: 100%; height: 40px"></div>
		<input id="town" style="margin-top: 40px"><ul id="list" style="position: absolute; height: 400px; margin: 0"><li>Oslo<li>Bergen</ul>`)
	layers := Decode[check.Layers](a.Call("keyboard_show", Args{"selector": "#town"}))
	behind := map[string]bool{}
	for _, layer := range layers.Fixed {
		behind[layer.Selector] = layer.BehindKeyboard
	}
	if len(behind) != 2 || behind["#top"] || !behind["#tabs"] || len(layers.Popups) != 1 || !layers.Popups[0].BehindKeyboard {
		t.Errorf("got %+v", layers)
	}
	a.Call("keyboard_hide", nil).Lacks(`"behindKeyboard":true`)
}

func TestAFaultThatNeedsThePanBeforeTheHeightIsFoundAndSaysSo(t *testing.T) {
	const page = SoundFields + `<input id="remark" style="position: fixed; bottom: 0"><script>
		const stuck = () => visualViewport.offsetTop > 0 && document.documentElement.clientHeight - visualViewport.height < 100;
		const guard = () => stuck() && remark.blur();
		visualViewport.addEventListener('scroll', LISTENER)</script>`
	a := SharedPhone(t).Show(strings.Replace(page, "LISTENER", "guard", 1))
	a.Call("keyboard_check", Args{"picture": "none"}).Has(`"rule":"keyboard-dismissed"`, "scroll event is sent before its resize")
	a.Show(strings.Replace(page, "LISTENER", "() => setTimeout(guard, 400)", 1))
	a.Call("keyboard_check", Args{"picture": "none"}).Has(`"verdict":"ok"`)
}
