package simulator

import (
	"fmt"
	"image"
	"image/color"
	"io"
	"net/http"
	"testing"

	. "github.com/iossafari/ios-safari/internal/testkit/e2e"
)

// serveWhole serves pages that bring their own viewport tag, or none.
func serveWhole(t *testing.T, markup string) string {
	return Serve(t, http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "text/html")
		_, _ = io.WriteString(w, "<!doctype html>"+markup)
	}))
}

func viewportTag(content string) string { return `<meta name="viewport" content="` + content + `">` }

const readScale = "+visualViewport.scale.toFixed(3)"

func TestTheViewportTagFollowsIOSsRules(t *testing.T) {
	const wide = `<div style="width: 600px; height: 3000px"></div>`
	for _, page := range []struct{ markup, want string }{
		// The layout's size, innerWidth, the scale, a box of 100vw, and whether a narrow screen's query holds.
		{``, "[980,1659,980,0.383,980,false]"},
		{viewportTag("user-scalable=no"), "[980,1659,980,0.383,980,false]"},
		{viewportTag("width=320"), "[320,542,320,1.172,320,true]"},
		{viewportTag("width=320, initial-scale=1"), "[375,635,375,1,375,true]"},
		{viewportTag("width=320,maximum-scale=1"), "[375,635,375,1,375,true]"},
		{viewportTag("initial-scale=0.5"), "[750,1270,750,0.5,750,false]"},
		{viewportTag("width=device-width;"), "[980,1659,980,0.383,980,false]"},
		{viewportTag("WIDTH = Device-Width; initial-scale=1;"), "[375,635,375,1,375,true]"},
		{viewportTag("width=500") + viewportTag("initial-scale=1"), "[375,635,375,1,375,true]"},
		{viewportTag("width=device-width, initial-scale=1") + wide, "[375,635,375,1,375,true]"},
		{viewportTag("width=device-width") + wide, "[375,635,600,0.625,375,true]"},
		{viewportTag("width=device-width, minimum-scale=1") + wide, "[375,635,375,1,375,true]"},
	} {
		a := SharedPhone(t).Open(serveWhole(t, page.markup+`<style>body { margin: 0 } #full { width: 100vw } @media (max-width: 400px) { #full { order: 1 } }</style>
			<p id="full"><button style="float: right; width: 9px; height: 9px; padding: 0" onclick="this.id = 'hit'"></button></p>`))
		got := a.JS(`[document.documentElement.clientWidth, document.documentElement.clientHeight, innerWidth, ` + readScale + `, full.offsetWidth,
			getComputedStyle(full).order == "1" && matchMedia("(max-width: 400px)").matches]`)
		if got.Text != page.want {
			t.Errorf("%s: got %s, want %s", page.markup, got.Text, page.want)
		}
		a.Tap("button")
		a.JS("[hit.id, devicePixelRatio]").Is(`["hit",3]`)
	}
}

func TestFocusZoomsUntilTheTextIs16PointsHigh(t *testing.T) {
	for _, field := range []struct{ tag, style, want string }{
		{fitting, "font-size: 14px", "1.144"},
		{fitting, "", "1.453"},
		{fitting, "font-size: 20px", "1"},
		{fitting + ", maximum-scale=1", "font-size: 12px", "1"},
		{fitting + ", maximum-scale=1.2", "font-size: 12px", "1.2"},
		{fitting + ", user-scalable=no", "font-size: 12px", "1"},
		{"", "font-size: 16px", "1"},
	} {
		a := SharedPhone(t).Open(serveWhole(t, viewportTag(field.tag)+fmt.Sprintf(`<input style="%s">`, field.style)))
		a.Call("keyboard_show", Args{"selector": "input"}).Has(`"activeVisible":true`)
		a.Call("keyboard_hide", nil)
		if got := a.JS(readScale).Text; got != field.want {
			t.Errorf("%q with %q: the scale stayed at %s, not %s", field.style, field.tag, got, field.want)
		}
	}
}

func TestAZoomedPageIsDrawnReadAndTappedAlike(t *testing.T) {
	a := SharedPhone(t).Show(`<style>body { margin: 0; height: 2000px } body > * { position: absolute; box-sizing: border-box }</style>
		<input id="small" style="left: 200px; top: 400px; width: 100px; height: 20px; font-size: 8px">
		<p id="red" style="left: 200px; top: 430px; width: 20px; height: 20px; margin: 0; background: red"></p>
		<input id="large" style="left: 0; top: 700px; font-size: 16px">
		<button id="corner" style="position: fixed; left: 0; top: 0" onclick="hits++">a</button>
		<button id="foot" style="position: fixed; right: 0; bottom: 0" onclick="hits++">b</button><script>hits = 0</script>`)
	a.Call("keyboard_show", Args{"selector": "#small"})
	a.JS(`[visualViewport.scale, visualViewport.width, visualViewport.height, innerWidth, scrollX, scrollY, visualViewport.offsetLeft]`).
		Is("[2,187.5,183,188,156,319,156]")
	a.JS(`[red.getBoundingClientRect().x, red.getBoundingClientRect().y, document.elementFromPoint(50, 120).id, document.elementFromPoint(200, 9)]`).
		Is(`[44,111,"red",null]`)
	red, white := color.RGBA{255, 0, 0, 255}, color.RGBA{255, 255, 255, 255}
	picture := a.Call("screenshot", nil).Picture()
	RequirePicture(t, picture, picture.Bounds().Size(), map[image.Point]color.RGBA{{89, 267}: red, {126, 304}: red, {86, 280}: white, {130, 280}: white})
	a.Call("type_text", Args{"text": "hi"})
	a.Call("keyboard_hide", nil)
	a.Tap("#corner")
	a.Tap("#foot")
	a.JS("[hits, small.value, visualViewport.scale]").Is(`[2,"hi",2]`)
	a.Call("keyboard_show", Args{"selector": "#large"})
	a.JS("[visualViewport.scale, scrollX]").Is("[1,0]")
}

func TestPinchAndDoubleTap(t *testing.T) {
	OnlyOnSim(t)
	a := SharedPhone(t).Open(serveWhole(t, viewportTag("width=device-width, initial-scale=1")+`<body style="margin: 0">
		<p id="text" style="margin: 200px 0 0 200px; width: 100px">Some text</p><button ondblclick="seen.push('twice')">Button</button>
		<div id="map" style="height: 100px; touch-action: none" ontouchmove="fingers = event.touches.length"></div>
		<div style="width: 750px; height: 2000px"></div><script>seen = []; addEventListener("gestureend", (event) => spread = event.scale)</script>`))
	gesture := func(kind, selector string, more ...any) Answer {
		arguments := Args{"kind": kind, "selector": selector}
		if len(more) > 0 {
			arguments["scale"] = more[0]
		}
		return a.Call("gesture", arguments)
	}
	gesture("pinch", "#map", 3).Has(`"scale":1,`)
	a.JS("[fingers, Math.round(spread)]").Is("[2,3]")
	gesture("pinch", "#text", 2).Has(`"scale":2,`)
	a.JS("Math.round(text.getBoundingClientRect().x + 50)").Is("125") // its middle has stayed under the fingers
	gesture("pinch", "#text", 10).Has(`"scale":5,`)
	a.Tap("#text")
	gesture("pinch", "#text", 0.1).Has(`"scale":0.5,`)
	a.JS("[innerWidth, document.documentElement.clientWidth, document.body.offsetWidth]").Is("[750,375,375]")
	gesture("pinch", "#text", 2).Has(`"scale":1,`)

	gesture("double_tap", "button").Has(`"scale":1,`)
	a.Comes("[seen, getSelection().toString()]", `[["twice"],""]`)
	gesture("double_tap", "#text").Has(`"scale":1.6,`)
	gesture("double_tap", "#text").Has(`"scale":1,`)
	a.Tap("#text")
	a.Tap("#text")
	a.JS(readScale).Is("1")
	a.Fails("gesture", Args{"kind": "double_tap", "scale": 2}, "only for a pinch")

	a.Open(serveWhole(t, viewportTag("width=device-width, user-scalable=no, maximum-scale=1")+"<p>Text"))
	gesture("double_tap", "p").Has(`"scale":1,`)
	gesture("pinch", "").Has(`"scale":2,`)
}

func TestACheckSeesTheZoomAndUndoesIt(t *testing.T) {
	a := SharedPhone(t).Show(`<form style="display: flex"><input style="flex: 1; font-size: 12px"><button>Send</button></form>`)
	a.Call("keyboard_check", Args{"selector": "input"}).Has("zooms to 133%", `crops the \"Send\" button`, "was seen")
	a.JS(`[visualViewport.scale, document.querySelectorAll("meta[name=viewport]").length]`).Is("[1,1]")
}

func TestTapsLandAtTheHighestZoomOfADesktopPage(t *testing.T) {
	OnlyOnSim(t)
	a := SharedPhone(t).Open(serveWhole(t, `<p style="margin: 300px; width: 20px" onclick="this.id = 'hit'">x</p>`))
	a.Call("gesture", Args{"kind": "pinch", "selector": "p", "scale": 10}).Has(`"scale":3.827,`)
	a.Call("gesture", Args{"kind": "pinch", "selector": "p"}).Has(`"scale":5,`)
	a.Tap("p")
	a.JS("hit.id").Is(`"hit"`)
}

func TestEachPageAndTabKeepsItsOwnView(t *testing.T) {
	const read = "[document.documentElement.clientWidth, document.body.offsetWidth + 16, " + readScale + "]"
	plain := ServePage(t, `<script>early = document.documentElement.offsetWidth</script><button onclick="window.close()">Close</button>`)
	desktop := serveWhole(t, `<a href="`+plain+`" target="_blank" rel="opener">Open</a><script>early = innerWidth</script>`)
	a := OwnPhone(t).Open(desktop)
	a.JS("early").Is("980")
	a.Open(plain).JS("early").Is("375")
	a.Call("back", Args{"method": "history"})
	a.JS(read).Is("[980,980,0.383]")
	a.Tap("a")
	a.JS(read).Is("[375,375,1]")
	a.Tap("button")
	a.JS(read).Is("[980,980,0.383]")
	a.JS(`document.head.insertAdjacentHTML("beforeend", '` + viewportTag(fitting) + `')`)
	a.JS(read).Is("[375,375,1]")
}

func TestAFieldAndADoubleTapInAnotherSitesFrameZoomThePage(t *testing.T) {
	a := SharedPhone(t).Open(ServePages(t, map[string]string{
		"/":      `<iframe src="OTHER/inner" style="margin: 300px 0 0 150px; width: 200px"></iframe>`,
		"/inner": `<p style="width: 60px">Text</p><input style="margin-left: 100px; width: 60px; font-size: 8px">`,
	}) + "/")
	a.Call("gesture", Args{"kind": "double_tap", "selector": "iframe >>> p"}).Has(`"scale":1.6,`)
	a.Call("keyboard_show", Args{"selector": "iframe >>> input"}).Has(`"scale":2`, `"activeVisible":true`)
	a.Call("type_text", Args{"text": "in"}).Has(`"value":"in"`)
}
