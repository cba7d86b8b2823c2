package facts

const (
	longPage = `<div id=a style="height: 3000px"></div>`
	// tryToCancel describes a touch event once the listener has tried to cancel it.
	tryToCancel = `<script>var cancel = (e) => (e.preventDefault(), [e.type, e.cancelable, e.defaultPrevented].join(" "))</script>`
)

// touches are about touch events, and what cancelling one does.
var touches = []Fact{{
	Says:   "A touchstart that has only a plain listener on the document cannot be cancelled",
	Source: touchTests + "passive-by-default-on-document-and-window.html",
	Page:   longPage + tryToCancel + `<script>hear(document, "touchstart", cancel)</script>`,
	Do:     []Step{Drag("#a", "up", 100)},
	Read:   "[seen, scrollY > 0]",
	Want:   `[["touchstart false false"],true]`,
}, {
	Says:   "A listener on the window that says it is not passive can cancel a touch",
	Source: touchTests + "passive-by-default-overridden-on-document-and-window-expected.txt",
	Page:   longPage + tryToCancel + `<script>hear(window, "touchstart touchmove touchend", cancel, { passive: false })</script>`,
	Do:     []Step{Drag("#a", "up", 100)},
	Read:   "[...new Set(seen)]",
	Want:   `["touchstart true true","touchmove true true","touchend true true"]`,
}, {
	Says:   "A passive listener inside an active one gets a cancelable touch, but cannot cancel it",
	Source: touchTests + "tap-with-passive-listener-inside-active-listener-expected.txt",
	Page: `<div id=b><div id=a class=box></div></div>` + tryToCancel +
		`<script>hear(a, "touchstart", cancel, { passive: true }); hear(b, "touchstart", cancel)</script>`,
	Do:   []Step{Tap("#a")},
	Read: "seen",
	Want: `["touchstart true false","touchstart true true"]`,
}, {
	Says:   "A cancelled touchend has no click, and the next tap has its own",
	Source: touchTests + "click-event-after-touchend-expected.txt",
	Page: `<div id=a class=box ontouchend="event.preventDefault()"></div><div id=b class=box></div>
		<script>hear(document, "click", (e) => e.target.id)</script>`,
	Do:   []Step{Tap("#a"), Tap("#b")},
	Read: "seen",
	Want: `["b"]`,
}, {
	Says:   "A touchstart that is cancelled late still has no click",
	Source: touchTests + "prevent-default-with-slow-touchstart-handler-expected.txt",
	Page: `<div id=a class=box ontouchstart="for (const end = Date.now() + 300; Date.now() < end; ); event.preventDefault()"></div>
		<script>hear(a, "touchend click")</script>`,
	Do:   []Step{Tap("#a")},
	Read: "until(() => seen.length > 0).then(() => after(200)).then(() => seen)",
	Want: `["touchend"]`,
}, {
	Says:   "A touchmove that is cancelled late still keeps the page from scrolling",
	Source: touchTests + "prevent-touchmove-with-slow-event-listener-prevents-scrolling-expected.txt",
	Page: longPage + `<script>
		a.ontouchmove = (e) => { for (const end = Date.now() + 100; Date.now() < end; ); e.preventDefault() }</script>`,
	Do:   []Step{Drag("#a", "up", 100)},
	Read: "scrollY",
	Want: `0`,
}, {
	Says:   "A short drag scrolls, and does not click",
	Source: eventTests + "scrolling-with-pan-gesture-should-not-trigger-click-expected.txt",
	Page:   longPage + `<script>hear(a, "click")</script>`,
	Do:     []Step{Drag("#a", "up", 40)},
	Read:   "[seen, scrollY > 0]",
	Want:   `[[],true]`,
}, {
	Says:   "Passive touch listeners do not keep a pinch from zooming",
	Source: touchTests + "pinch-zoom-with-passive-touch-event-listeners-expected.txt",
	Page:   longPage + tryToCancel + `<script>hear(a, "touchstart touchmove touchend", cancel, { passive: true })</script>`,
	Do:     []Step{Pinch("#a", 2)},
	Read:   "visualViewport.scale > 1",
	Want:   `true`,
}, {
	Says:   "A page that was written with document.open gets touches",
	Source: touchTests + "touch-event-after-document-open-expected.txt",
	Page:   `<p>Before`,
	Do: []Step{
		Script(`document.open(); document.write('<meta name=viewport content="width=device-width"><p id=a style="height: 99px">After');
			document.close(); hear(a, "touchstart touchend")`),
		Touch("tap", Args{"x": 0.3, "y": 0.13}),
	},
	Read: "seen",
	Want: `["touchstart","touchend"]`,
}, {
	Says:   "A touch's force is a property of its class",
	Source: touchTests + "Touch-attributes-prototype-expected.txt",
	Read:   `typeof Object.getOwnPropertyDescriptor(Touch.prototype, "force").get`,
	Want:   `"function"`,
}, {
	Says:   "A long press selects a word, and a tap elsewhere drops the selection",
	Source: touchTests + "long-press-to-select-and-tap-to-clear-expected.txt",
	Page:   `<p class=box>Press <span id=a>this</span> word</p>`,
	Do:     []Step{Gesture("long_press", "#a"), Script("seen.push(String(getSelection()))"), TapAt(300, 300)},
	Read:   "[...seen, String(getSelection())]",
	Want:   `["this",""]`,
}, {
	Says:   "A click listener works on an element with display: contents",
	Source: eventTests + "click-event-and-display-contents.html",
	Page:   `<div id=a style="display: contents"><p class=box style="margin: 0">Text</div><script>hear(a, "click")</script>`,
	Do:     []Step{TapAt(100, 50)},
	Read:   "seen",
	Want:   `["click"]`,
}, {
	Says:   "A double tap on something that takes clicks clicks it, and does not zoom",
	Source: eventTests + "fast-click-double-tap-sends-click.html",
	Page:   `<div id=a class=box></div><script>hear(a, "click")</script>`,
	Do:     []Step{Gesture("double_tap", "#a")},
	Read:   "after(300).then(() => [seen.length > 0, visualViewport.scale])",
	Want:   `[true,1]`,
}, {
	Says:   "A second double tap on text zooms back out",
	Source: eventTests + "fast-click-double-tap-to-zoom-in-on-text-and-then-again-to-zoom-out-expected.txt",
	Page:   `<p id=a class=box>Some text`,
	Do: []Step{
		Gesture("double_tap", "#a"), Script("until(() => visualViewport.scale > 1).then((zoomed) => seen.push(zoomed))"),
		Gesture("double_tap", "#a"),
	},
	Read: "until(() => visualViewport.scale, 1).then((scale) => [...seen, scale])",
	Want: `[true,1]`,
}}
