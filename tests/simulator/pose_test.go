package simulator

import (
	"image"
	"image/color"
	"testing"

	. "github.com/iossafari/ios-safari/internal/testkit/e2e"
)

const insetPage = `<link rel="stylesheet" href="OTHER/far.css"><link rel="stylesheet" href="/near.css">
	<style>body { margin: 0; height: 2000px; background: lime } #inset { padding: env(safe-area-inset-top) env(safe-area-inset-right)
		env(safe-area-inset-bottom, 99px) env(safe-area-inset-left) } #part { padding: 0 0 env(safe-area-inset-bottom); padding-left: 1px }
		@media (display-mode: standalone) { #inset { order: 1 } }</style>
	<div id="inset"><input style="font-size: 16px"></div><div id="far"></div><div id="near"></div><div id="part"></div>
	<iframe srcdoc="<div id=framed style='height: env(safe-area-inset-bottom)'>"></iframe><div id="large" style="height: 100vh"></div>
	<script>turns = []; onorientationchange = () => turns.push(orientation)</script>`

const (
	readInsets = `[innerWidth, innerHeight, large.offsetHeight, getComputedStyle(inset).padding,
		...[far, near, part, frames[0].framed].map((box) => box.offsetHeight)]`
	covering = "width=device-width, initial-scale=1, viewport-fit=cover"
)

func serveInsetPage(t *testing.T, tag string) string {
	return Serve(t, withSheets(viewportTag(tag)+insetPage, map[string]string{
		"/far.css":  `#far{height:env(safe-area-inset-bottom)}`,
		"/near.css": `#near{padding:0 0 env(safe-area-inset-bottom);padding-left:1px}`,
	}))
}

func TestAHomeScreenAppHasNoBarsAndTheScreensInsets(t *testing.T) {
	OnlyOnSim(t)
	a := OwnPhone(t, "--standalone").Open(serveInsetPage(t, covering))
	a.JS(readInsets).Is(`[375,812,812,"44px 0px 34px",34,34,34,34]`)
	a.JS(`[navigator.standalone, matchMedia("(display-mode: standalone)").matches, getComputedStyle(inset).order]`).Is(`[true,true,"1"]`)
	lime := color.RGBA{0, 255, 0, 255}
	RequirePicture(t, a.Call("screenshot", nil).Picture(), image.Pt(375, 812), map[image.Point]color.RGBA{{3, 3}: lime, {3, 808}: lime})
	a.Call("keyboard_show", Args{"selector": "input"})
	a.Call("type_text", Args{"text": "app"})
	a.Call("keyboard_hide", Args{"method": "done"})
	a.Open(serveInsetPage(t, "width=device-width")).JS(readInsets).Is(`[375,768,768,"0px",0,0,0,0]`)
	a.Fails("back", Args{"method": "button"}, "home-screen app")
	NewShell(t, a.Name).Run(2, "call", "js", "1", "--standalone=false").Has("already running", "--standalone")
}

func TestLandscape(t *testing.T) {
	OnlyOnSim(t)
	a := OwnPhone(t, "--orientation", "Landscape").Open(serveInsetPage(t, "width=device-width"))
	a.JS(readInsets).Is(`[724,325,375,"0px",0,0,0,0]`)
	a.Open(serveInsetPage(t, covering)).JS(readInsets).Is(`[812,325,375,"0px 44px 21px",21,21,21,21]`)
	a.JS(`[orientation, screen.width, screen.orientation.type, matchMedia("(orientation: landscape)").matches]`).Is(`[90,375,"landscape-primary",true]`)
	RequirePicture(t, a.Call("screenshot", nil).Picture(), image.Pt(812, 375), map[image.Point]color.RGBA{{808, 60}: {0, 255, 0, 255}})
	a.Call("keyboard_show", Args{"selector": "input"}).Has(`"height":122`, `"activeVisible":true`)
	a.Call("type_text", Args{"text": "Wide 1"})

	a.Call("emulate", Args{"orientation": "portrait"}).Has(`"width":375,"height":366`)
	a.Call("type_text", Args{"text": ", tall"})
	a.Call("keyboard_hide", Args{"method": "done"})
	a.JS(readInsets).Is(`[375,635,716,"0px",0,0,0,0]`)
	a.Call("emulate", Args{"orientation": "landscape"})
	a.JS(`[turns, document.querySelector("input").value]`).Is(`[[0,90],"Wide 1, tall"]`)

	a.Call("scroll", nil)
	a.JS("innerHeight").Is("375")
	a.Call("back", Args{"method": "button"})
	a.JS("[innerWidth, innerHeight]").Is("[724,325]")
	a.Call("keyboard_check", Args{"selector": "input"}).Has(`"pose":"landscape"`)
}

func TestOtherDevicesRefuseWhatOnlyTheSimulatorCanBe(t *testing.T) {
	shell := NewShell(t, NewPhoneName())
	shell.Run(2, "call", "vm_status", "--device", "sim-vm", "--standalone").Has("--standalone is for the sim device")
	shell.Run(2, "call", "vm_status", "--device", "ios", "--orientation", "landscape").Has("--orientation is for the sim device")
	shell.Run(2, "call", "vm_status", "--orientation", "sideways").Has("portrait or landscape")
}

func TestSafarisControlsWorkAfterItsBarsHaveCollapsed(t *testing.T) {
	site := ServePages(t, map[string]string{"/": `<body style="height: 3000px" onclick="location = '/wrong'">`})
	a := SharedPhone(t).Open(site + "/first").Open(site + "/second")
	a.Call("scroll", nil)
	a.Call("back", Args{"method": "button"}).Has("/first")
	a.Call("scroll", nil)
	a.Call("open_url", Args{"url": site + "/typed", "typing": true}).Has("/typed")
}
