package simulator

import (
	"image"
	"image/color"
	"net/http"
	"strings"
	"syscall"
	"testing"
	"time"

	. "github.com/iossafari/ios-safari/internal/testkit/e2e"
)

func TestThePointerIsCoarseAndCannotHover(t *testing.T) {
	a := SharedPhone(t).Open(Serve(t, withSheets(`<link rel="stylesheet" href="OTHER/far.css"><p id="p">`, map[string]string{
		"/far.css": `@media (pointer: coarse) and (hover: none) { p { width: 7px } }`,
	})))
	a.JS(`["pointer: coarse", "any-pointer: coarse", "hover: none", "any-hover: none", "any-pointer: fine", "hover"]
		.map((feature) => matchMedia("(" + feature + ")").matches)`).Is("[true,true,true,true,false,false]")
	a.JS("[p.offsetWidth, 'ontouchend' in document, 'ontouchstart' in p]").Is("[7,true,true]")
}

func TestALongPressIsNoClickAndNothingOfADesktopIsDrawn(t *testing.T) {
	a := SharedPhone(t).Show(`<style>::-webkit-scrollbar { width: 20px; background: red }</style><body style="margin: 0; height: 3000px">
		<a href="#followed" style="display: block; height: 300px"></a>
		<div id="box" title="A tooltip" style="height: 100px; overflow: scroll; scrollbar-width: thin"><p style="height: 900px"></div>
		<script>seen = []; for (const type of ["click", "contextmenu", "touchend"]) addEventListener(type, () => seen.push(type))</script>`)
	a.Call("hold", Args{"x": 0.5, "y": 0.2, "ms": 1200, "settle": false})
	a.Comes("[seen, location.hash, box.clientWidth, document.body.clientWidth]", `[["touchend"],"",375,375]`)
	a.Tap("#box")
	a.Call("wait", Args{"seconds": 1})
	picture := a.Call("screenshot", nil).Picture()
	for _, at := range PixelsOf(image.Rect(0, 50, 375, 675)) {
		if color.GrayModel.Convert(picture.At(at.X, at.Y)) != (color.Gray{255}) {
			t.Fatalf("something is drawn at %v on an empty page", at)
		}
	}
}

func TestATapLandsOnAPageThatKeepsScrolling(t *testing.T) {
	a := SharedPhone(t)
	a.Call("inspector_close", nil) // so that this page is the one that is calibrated on
	a.Show(`<body style="height: 90000px"><button style="position: fixed" onclick="this.textContent = 'hit'">b</button>
		<script>setInterval(() => scrollBy(0, 3), 5)</script>`)
	a.Tap("button")
	a.JS(`document.querySelector("button").textContent`).Is(`"hit"`)
}

func TestTheKeyboardOutlastsTheClickThatPutsItAway(t *testing.T) {
	OnlyOnSim(t)
	a, site := SharedPhone(t), http.NewServeMux()
	site.Handle("/", HTMLPage(`<input id=field style="font-size: 16px"><button onclick="atClick = visualViewport.height">Send</button>
		<script>field.onblur = () => { const request = new XMLHttpRequest(); request.open("GET", "/hold", false); request.send() }</script>`))
	// As a busy machine may, this holds back the release that follows the press.
	site.HandleFunc("/hold", func(http.ResponseWriter, *http.Request) {
		simulator := Parts(t, a, "ios-safari-simulator")
		Send(t, simulator, syscall.SIGSTOP)
		time.AfterFunc(200*time.Millisecond, func() { Send(t, simulator, syscall.SIGCONT) })
	})
	a.Open(Serve(t, site)).Call("keyboard_show", Args{"selector": "#field"})
	a.Tap("button")
	Eventually(t, func() bool { return strings.Contains(a.Call("keyboard_state", nil).Text, `"keyboardVisible":false`) })
	a.JS("atClick").Is("366")
}
