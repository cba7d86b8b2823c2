package tests

import (
	"image"
	"image/color"
	"testing"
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
	return serve(t, withSheets(viewportTag(tag)+insetPage, map[string]string{
		"/far.css":  `#far{height:env(safe-area-inset-bottom)}`,
		"/near.css": `#near{padding:0 0 env(safe-area-inset-bottom);padding-left:1px}`,
	}))
}

func TestAHomeScreenAppHasNoBarsAndTheScreensInsets(t *testing.T) {
	onlyOnSim(t)
	a := ownPhone(t, "--standalone").open(serveInsetPage(t, covering))
	a.js(readInsets).is(`[375,812,812,"44px 0px 34px",34,34,34,34]`)
	a.js(`[navigator.standalone, matchMedia("(display-mode: standalone)").matches, getComputedStyle(inset).order]`).is(`[true,true,"1"]`)
	lime := color.RGBA{0, 255, 0, 255}
	requirePicture(t, a.call("screenshot", nil).picture(), image.Pt(375, 812), map[image.Point]color.RGBA{{3, 3}: lime, {3, 808}: lime})
	a.call("keyboard_show", args{"selector": "input"})
	a.call("type_text", args{"text": "app"})
	a.call("keyboard_hide", args{"method": "done"})
	a.open(serveInsetPage(t, "width=device-width")).js(readInsets).is(`[375,768,768,"0px",0,0,0,0]`)
	a.fails("back", args{"method": "button"}, "home-screen app")
	newShell(t, a.name).run(2, "call", "js", "1", "--standalone=false").has("already running", "--standalone")
}

func TestLandscape(t *testing.T) {
	onlyOnSim(t)
	a := ownPhone(t, "--orientation", "Landscape").open(serveInsetPage(t, "width=device-width"))
	a.js(readInsets).is(`[724,325,375,"0px",0,0,0,0]`)
	a.open(serveInsetPage(t, covering)).js(readInsets).is(`[812,325,375,"0px 44px 21px",21,21,21,21]`)
	a.js(`[orientation, screen.width, screen.orientation.type, matchMedia("(orientation: landscape)").matches]`).is(`[90,375,"landscape-primary",true]`)
	requirePicture(t, a.call("screenshot", nil).picture(), image.Pt(812, 375), map[image.Point]color.RGBA{{808, 60}: {0, 255, 0, 255}})
	a.call("keyboard_show", args{"selector": "input"}).has(`"height":122`, `"activeVisible":true`)
	a.call("type_text", args{"text": "Wide 1"})

	a.call("emulate", args{"orientation": "portrait"}).has(`"width":375,"height":366`)
	a.call("type_text", args{"text": ", tall"})
	a.call("keyboard_hide", args{"method": "done"})
	a.js(readInsets).is(`[375,635,716,"0px",0,0,0,0]`)
	a.call("emulate", args{"orientation": "landscape"})
	a.js(`[turns, document.querySelector("input").value]`).is(`[[0,90],"Wide 1, tall"]`)

	a.call("scroll", nil)
	a.js("innerHeight").is("375")
	a.call("back", args{"method": "button"})
	a.js("[innerWidth, innerHeight]").is("[724,325]")
	a.call("keyboard_check", args{"selector": "input"}).has(`"pose":"landscape"`)
}

func TestOtherDevicesRefuseWhatOnlyTheSimulatorCanBe(t *testing.T) {
	shell := newShell(t, newPhoneName())
	shell.run(2, "call", "vm_status", "--device", "sim-vm", "--standalone").has("--standalone is for the sim device")
	shell.run(2, "call", "vm_status", "--device", "ios", "--orientation", "landscape").has("--orientation is for the sim device")
	shell.run(2, "call", "vm_status", "--orientation", "sideways").has("portrait or landscape")
}

func TestSafarisControlsWorkAfterItsBarsHaveCollapsed(t *testing.T) {
	site := servePages(t, map[string]string{"/": `<body style="height: 3000px" onclick="location = '/wrong'">`})
	a := sharedPhone(t).open(site + "/first").open(site + "/second")
	a.call("scroll", nil)
	a.call("back", args{"method": "button"}).has("/first")
	a.call("scroll", nil)
	a.call("open_url", args{"url": site + "/typed", "typing": true}).has("/typed")
}
