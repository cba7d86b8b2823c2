package simulator

import (
	"fmt"
	"testing"

	. "github.com/iossafari/ios-safari/internal/testkit/e2e"
)

// On an iPhone X the small viewport is 635 high and the large one 716.
func TestViewportUnitsWhereverTheCSSIs(t *testing.T) {
	ways := map[string]string{
		"style":     `<style>#style { height: 100vh }</style>`,
		"nested":    `<style>@layer a { @media (min-width: 1px) { body { #nested { height: calc(50vh + 50LVH) } } } }</style>`,
		"variable":  `<style>:root { --tall: 100vh } #variable { height: var(--tall) }</style>`,
		"shorthand": `<style>#shorthand { padding: 100vmax 0 0; padding-left: 1px }</style>`,
		"linked":    `<link rel="stylesheet" href="/near.css"><script>afterLink = linked.offsetHeight</script>`,
		"imported":  ``,
		"foreign":   `<link rel="stylesheet" href="OTHER/far.css">`,
		"fetched":   `<style>@import "OTHER/imported-far.css";</style>`,
		"keyframes": `<style>@keyframes grow { to { height: 100vh } } #keyframes { animation: grow 0s forwards }</style>`,
		"attribute": `<script>attribute.setAttribute("style", "height:100vh")</script>`,
		"setter":    `<script>setter.style.height = "100vh"; early = setter.offsetHeight</script>`,
		"inserted":  `<style></style><script>document.currentScript.previousSibling.sheet.insertRule("#inserted { height: 100vh }")</script>`,
		"adopted":   `<script>made = new CSSStyleSheet; made.replaceSync("#adopted { height: 100vh }"); document.adoptedStyleSheets = [made]</script>`,
		"animated":  `<script>animated.animate({height: ["0", "100vh"]}, {fill: "forwards"})</script>`,
		"shadow":    `<script>shadow.attachShadow({mode: "closed"}).innerHTML = "<style>:host { height: 100vh }</style>"</script>`,
		"parsed":    `<script>parsed.innerHTML = '<div style="height: 100vh"></div>'</script>`,
	}
	markup := []byte(`<style>.a\(100vh\) { height: 5px } .a\(100vh\)::after { content: "100vh" }</style><p class="a(100vh)" id="inert"></p>
		<p id="small" style="height: 100svh"></p><p id="present" style="height: 100dvh"></p>
		<iframe style="height: 200px; border: 0" srcdoc="<p id=p style='height: 100vh'>"></iframe>`)
	for id, way := range ways {
		markup = fmt.Appendf(markup, `<div id="%s"></div>%s`, id, way)
	}
	a := SharedPhone(t).Open(Serve(t, withSheets(string(markup), map[string]string{
		"/near.css": `@import "imported.css"; #linked { height: 100vh }`, "/imported.css": `#imported { min-height: 100vh }`,
		"/far.css": `#foreign{height:100vh}`, "/imported-far.css": `#fetched{height:100vh}`,
	})))
	const others = `[...document.querySelectorAll("div[id]")].filter((box) => box.getBoundingClientRect().height != 716).map((box) => box.id)`
	const heights = `[small.offsetHeight, present.offsetHeight, innerHeight, visualViewport.height, document.documentElement.clientHeight]`
	a.JS(others).Is("[]")
	a.JS(heights).Is("[635,635,635,635,635]")
	a.JS(`[early, afterLink, inert.offsetHeight, getComputedStyle(inert, "::after").content, frames[0].p.offsetHeight]`).Is(`[716,716,5,"\"100vh\"",200]`)
	a.JS(`[setter.style.height, attribute.getAttribute("style"), made.cssRules[0].cssText]`).Is(`["100vh","height:100vh","#adopted { height: 100vh; }"]`)
	a.Fails("js", Args{"expression": `[...document.styleSheets].find((sheet) => sheet.href?.endsWith("/far.css")).cssRules`}, "SecurityError")

	a.JS("scrollTo(0, 500);" + heights).Is("[635,635,635,635,635]")
	a.Call("scroll", nil)
	a.JS(heights).Is("[635,716,716,716,635]")
	a.JS(others).Is("[]")
	a.Call("scroll", Args{"direction": "up"})
	a.JS(heights).Is("[635,635,635,635,635]")
}

func TestOnlyASwipeOfTheDocumentCollapsesTheBars(t *testing.T) {
	site := ServePages(t, map[string]string{
		"/long":  `<body style="height: 3000px"><input style="position: fixed; bottom: 0; font-size: 16px"><script>onresize = () => resized = innerHeight</script>`,
		"/inner": `<body style="margin: 0"><div id="box" style="height: 100svh; overflow: auto"><p style="height: 3000px">`,
	})
	a := SharedPhone(t).Open(site + "/long")
	a.Call("scroll", nil)
	a.Comes("resized", "716")
	a.Call("keyboard_show", Args{"selector": "input"}).Has(`"activeVisible":true`)
	a.JS("visualViewport.height").Is("366")
	a.Call("keyboard_hide", nil)
	a.Call("scroll", nil)
	a.Call("tap", Args{"x": 0.5, "y": 0.95})
	a.Comes("innerHeight", "635")
	a.Call("scroll", nil)
	a.Open(site + "/inner").JS("innerHeight").Is("635")
	a.Call("scroll", nil)
	a.JS("[innerHeight, box.scrollTop > 200]").Is("[635,true]")
}

func TestTheUsualWaysToDetectIOSWork(t *testing.T) {
	const rule = `@supports (-webkit-touch-callout: none) { #%[1]s { width: 7px } } @supports not (-webkit-touch-callout: none) { #%[1]s { width: 9px } }`
	a := SharedPhone(t).Open(Serve(t, withSheets(`<link rel="stylesheet" href="OTHER/far.css"><p id="near"><p id="far"><p id="tab">
		<style>@media (display-mode: browser) { #tab { width: 7px } } @media (display-mode: standalone) { #tab { width: 9px } }`+
		fmt.Sprintf(rule, "near")+`</style>`, map[string]string{"/far.css": fmt.Sprintf(rule, "far")})))
	a.JS("[near, far, tab].map((box) => box.offsetWidth)").Is("[7,7,7]")
	for _, test := range []string{
		`CSS.supports("-webkit-touch-callout", "none")`, `CSS.supports("(-webkit-overflow-scrolling: touch) and (color: red)")`,
		`!CSS.supports("not (-webkit-touch-callout: none)")`, `CSS.supports("-webkit-text-size-adjust: none")`, `!CSS.supports("nonsense", "none")`,
		`"webkitTouchCallout" in document.body.style`, `typeof GestureEvent == "function"`, `navigator.standalone === false`,
		`typeof DeviceMotionEvent.requestPermission == "function"`, `matchMedia("(display-mode: browser)").matches`,
		`matchMedia("(display-mode: browser)").media == "(display-mode: browser)"`, `!matchMedia("(display-mode: standalone)").matches`,
	} {
		if a.JS(test).Text != "true" {
			t.Errorf("%s does not hold", test)
		}
	}
}
