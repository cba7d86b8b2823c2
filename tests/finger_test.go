package tests

import (
	"image"
	"image/color"
	"net/http"
	"strings"
	"syscall"
	"testing"
	"time"
)

func TestThePointerIsCoarseAndCannotHover(t *testing.T) {
	a := sharedPhone(t).open(serve(t, withSheets(`<link rel="stylesheet" href="OTHER/far.css"><p id="p">`, map[string]string{
		"/far.css": `@media (pointer: coarse) and (hover: none) { p { width: 7px } }`,
	})))
	a.js(`["pointer: coarse", "any-pointer: coarse", "hover: none", "any-hover: none", "any-pointer: fine", "hover"]
		.map((feature) => matchMedia("(" + feature + ")").matches)`).is("[true,true,true,true,false,false]")
	a.js("[p.offsetWidth, 'ontouchend' in document, 'ontouchstart' in p]").is("[7,true,true]")
}

func TestALongPressIsNoClickAndNothingOfADesktopIsDrawn(t *testing.T) {
	a := sharedPhone(t).show(`<style>::-webkit-scrollbar { width: 20px; background: red }</style><body style="margin: 0; height: 3000px">
		<a href="#followed" style="display: block; height: 300px"></a>
		<div id="box" title="A tooltip" style="height: 100px; overflow: scroll; scrollbar-width: thin"><p style="height: 900px"></div>
		<script>seen = []; for (const type of ["click", "contextmenu", "touchend"]) addEventListener(type, () => seen.push(type))</script>`)
	a.call("hold", args{"x": 0.5, "y": 0.2, "ms": 1200, "settle": false})
	a.js("[seen, location.hash, box.clientWidth, document.body.clientWidth]").is(`[["touchend"],"",375,375]`)
	a.tap("#box")
	a.call("wait", args{"seconds": 1})
	picture := a.call("screenshot", nil).picture()
	for _, at := range pixelsOf(image.Rect(0, 50, 375, 675)) {
		if color.GrayModel.Convert(picture.At(at.X, at.Y)) != (color.Gray{255}) {
			t.Fatalf("something is drawn at %v on an empty page", at)
		}
	}
}

func TestATapLandsOnAPageThatKeepsScrolling(t *testing.T) {
	a := sharedPhone(t)
	a.call("inspector_close", nil) // so that this page is the one that is calibrated on
	a.show(`<body style="height: 90000px"><button style="position: fixed" onclick="this.textContent = 'hit'">b</button>
		<script>setInterval(() => scrollBy(0, 3), 5)</script>`)
	a.tap("button")
	a.js(`document.querySelector("button").textContent`).is(`"hit"`)
}

func TestTheKeyboardOutlastsTheClickThatPutsItAway(t *testing.T) {
	onlyOnSim(t)
	a, site := sharedPhone(t), http.NewServeMux()
	site.Handle("/", htmlPage(`<input id=field style="font-size: 16px"><button onclick="atClick = visualViewport.height">Send</button>
		<script>field.onblur = () => { const request = new XMLHttpRequest(); request.open("GET", "/hold", false); request.send() }</script>`))
	// As a busy machine may, this holds back the release that follows the press.
	site.HandleFunc("/hold", func(http.ResponseWriter, *http.Request) {
		simulator := parts(t, a, "ios-safari-simulator")
		send(t, simulator, syscall.SIGSTOP)
		time.AfterFunc(200*time.Millisecond, func() { send(t, simulator, syscall.SIGCONT) })
	})
	a.open(serve(t, site)).call("keyboard_show", args{"selector": "#field"})
	a.tap("button")
	eventually(t, func() bool { return strings.Contains(a.call("keyboard_state", nil).text, `"keyboardVisible":false`) })
	a.js("atClick").is("366")
}
