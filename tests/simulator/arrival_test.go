package simulator

import (
	"testing"

	. "github.com/iossafari/ios-safari/internal/testkit/e2e"
)

// Each frame is slow, so that the page's timers would overtake the keyboard if it went by frames alone.
const arrivalPage = `<body style="margin: 0"><input id="f" style="position: fixed; bottom: 0; font-size: 16px"><script>
	const v = visualViewport, reading = () => [v.height, innerHeight, v.offsetTop].join("/");
	let seen = [], readings = [];
	for (const type of ["resize", "scroll"]) {
		v.addEventListener(type, (e) => {
			seen.push(window.event.type + " " + reading() + " " + (e.currentTarget === v));
			Promise.resolve().then(() => {}).then(() => seen.push("microtask"));
		});
		v["on" + type] = () => seen.push("handler");
	}
	const removed = () => seen.push("removed");
	v.addEventListener("resize", removed);
	v.removeEventListener("resize", removed);
	f.onfocus = () => {
		seen = [], readings = [];
		for (const ms of [50, 200]) setTimeout(() => seen.push(ms + " ms " + reading()), ms);
		clearTimeout(setTimeout(removed, 150));
		const frame = () => {
			if (readings.at(-1) !== reading()) readings.push(reading());
			for (const end = performance.now() + 60; performance.now() < end;);
			if (readings.at(-1) !== "366/366/269") requestAnimationFrame(frame);
		};
		requestAnimationFrame(frame);
	}</script>`

func TestTheKeyboardArrivesOverFramesInEitherOrder(t *testing.T) {
	a := SharedPhone(t).Show(arrivalPage)
	for _, c := range []struct{ order, frames, seen string }{
		{
			"resize-first", "635/635/0 366/635/0 366/366/0 366/366/269",
			"resize 366/635/0 true,microtask,handler,scroll 366/366/269 true,microtask,handler",
		},
		{
			"scroll-first", "635/635/0 635/635/269 635/366/269 366/366/269",
			"scroll 635/635/269 true,microtask,handler,resize 366/366/269 true,microtask,handler",
		},
	} {
		a.JS(`visualViewport[Symbol.for("event order")]("` + c.order + `")`)
		a.Call("keyboard_show", Args{"selector": "#f"}).Has(`"offsetTop":269`)
		a.Comes(`readings.join(" ")`, `"`+c.frames+`"`)
		a.Comes(`seen.join()`, `"50 ms 635/635/0,`+c.seen+`,200 ms 366/366/269"`)
		a.Call("keyboard_hide", nil)
	}
}

func TestNextWalksTheTabOrderAndDoneIsFinal(t *testing.T) {
	inner := OtherSite(ServePage(t, `<input style="font-size: 16px" onfocus="parent.postMessage('inner', '*')">`))
	a := SharedPhone(t).Show(`<style>input, select { font-size: 16px; display: block }</style>
		<input id="last" tabindex="3" onblur="this.focus()"><input id="first" tabindex="1"><input id="readonly" tabindex="1" readonly>
		<div style="position: relative"><input id="covered" tabindex="1"><p style="position: absolute; inset: 0; margin: 0"></p></div>
		<iframe tabindex="2" src="` + inner + `"></iframe><input id="skipped" tabindex="-1">
		<script>stops = []; onmessage = (e) => stops.push(e.data); addEventListener("focusin", (e) => e.target.id && stops.push(e.target.id))</script>`)
	a.Call("keyboard_show", Args{"selector": "#first"})
	for _, stops := range []string{`["first","inner"]`, `["first","inner","last"]`} {
		a.Call("press", Args{"key": "next"})
		a.Comes("stops", stops)
	}
	a.Call("keyboard_hide", Args{"method": "done"})
	a.JS(`new Promise((done) => setTimeout(() => done([document.activeElement.id, visualViewport.height]), 300))`).Is(`["last",635]`)
}

func TestAKeyboardThatShortensTheLayoutIsSeen(t *testing.T) {
	const page = `<meta name="viewport" content="width=device-width, interactive-widget=resizes-content"><input style="font-size: 16px">`
	a := OwnPhone(t)
	a.Show(page).Call("keyboard_show", Args{"selector": "input"}).Has(`"keyboardHeight":269`)
	a.JS("document.documentElement.clientHeight").Is("635")
	a.Call("emulate", Args{"user_agent": "Mozilla/5.0 (iPhone) AppleWebKit/605.1.15 Version/27.3 Mobile/15E148 Safari/604.1"})
	a.Show(page).Call("keyboard_show", Args{"selector": "input"}).Has(`"keyboardHeight":269`)
	a.JS("[document.documentElement.clientHeight, visualViewport.height]").Is("[366,366]")
	a.Call("keyboard_hide", nil).Has(`"keyboardHeight":0`)
}
