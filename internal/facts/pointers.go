package facts

const (
	pointerTests = "LayoutTests/pointerevents/ios/"
	handle       = `<div id=a class=box style="touch-action: none"></div><div id=b class=box style="height: 2000px"></div>`
)

// pointers are about a finger's pointer events.
var pointers = []Fact{{
	Says:   "A tap's pointer goes over, in, down, up, out and away before the click",
	Source: pointerTests + "pointer-event-order.html",
	Page:   handle + `<script>hear(a, "pointerover pointerenter pointerdown pointerup pointerout pointerleave click")</script>`,
	Do:     []Step{Tap("#a")},
	Read:   "seen.join()",
	Want:   `"pointerover,pointerenter,pointerdown,pointerup,pointerout,pointerleave,click"`,
}, {
	Says:   "A dragged pointer has button 0, -1 and 0, and buttons 1, 1 and 0",
	Source: pointerTests + "pointer-event-button-and-buttons.html",
	Page:   handle + `<script>hear(a, "pointerdown pointermove pointerup", (e) => [e.type, e.button, e.buttons].join(" "))</script>`,
	Do:     []Step{Drag("#a", "right", 60)},
	Read:   "[...new Set(seen)]",
	Want:   `["pointerdown 0 1","pointermove -1 1","pointerup 0 0"]`,
}, {
	Says:   "The touched element has the capture already in pointerdown",
	Source: pointerTests + "pointer-events-implicit-capture-has-pointer-capture-in-pointer-down.html",
	Page:   handle + `<script>hear(a, "pointerdown", (e) => a.hasPointerCapture(e.pointerId))</script>`,
	Do:     []Step{Tap("#a")},
	Read:   "seen",
	Want:   `[true]`,
}, {
	Says:   "A finger that is dragged off an element still sends its events there",
	Source: pointerTests + "pointer-events-implicit-capture.html",
	Page: handle + `<script>
		hear(document, "pointerdown gotpointercapture pointermove pointerup lostpointercapture", (e) => e.type + " " + e.target.id)</script>`,
	Do:   []Step{Drag("#a", "down", 150)},
	Read: "[...new Set(seen)].join()",
	Want: `"pointerdown a,gotpointercapture a,pointermove a,pointerup a,lostpointercapture a"`,
}, {
	Says:   "Two fingers are two pointers, and only the first is primary",
	Source: pointerTests + "pointer-events-is-primary.html",
	Page: `<div id=a style="height: 600px; touch-action: none"></div>
		<script>var ids = new Set(); hear(a, "pointerdown pointerup", (e) => ids.add(e.pointerId) && e.type + " " + e.isPrimary)</script>`,
	Do:   []Step{Pinch("#a", 2)},
	Read: "[seen, ids.size]",
	Want: `[["pointerdown true","pointerdown false","pointerup true","pointerup false"],2]`,
}, {
	Says:   "A finger that starts to scroll is cancelled and leaves, with no pointerup",
	Source: pointerTests + "touch-action-pointercancel-pan-y.html",
	Page: `<div id=a style="height: 3000px; touch-action: pan-y"></div>
		<script>hear(a, "pointerdown pointerup pointercancel pointerout pointerleave")</script>`,
	Do:   []Step{Drag("#a", "up", 100)},
	Read: "seen",
	Want: `["pointerdown","pointercancel","pointerout","pointerleave"]`,
}, {
	Says:   "A cancelled pointerdown leaves a tap its click, but no mousedown or mouseup",
	Source: pointerTests + "pointer-events-no-mousedown-when-prevent-default-called-on-pointerdown.html",
	Page:   handle + `<script>a.onpointerdown = (e) => e.preventDefault(); hear(a, "mousedown mouseup click")</script>`,
	Do:     []Step{Tap("#a")},
	Read:   "seen",
	Want:   `["click"]`,
}, {
	Says:   "A cancelled pointerdown does not keep the page from scrolling",
	Source: pointerTests + "pointerdown-prevent-default-with-active-touch-listener-allows-page-scrolling.html",
	Page: `<div id=a style="height: 3000px" onpointerdown="return false"></div>
		<script>document.addEventListener("touchstart", () => {}, { passive: false })</script>`,
	Do:   []Step{Drag("#a", "up", 100)},
	Read: "scrollY > 0",
	Want: `true`,
}, {
	Says:   "A pointerdown is where the finger is",
	Source: pointerTests + "pointer-events-dispatch-on-touch.html",
	Page: handle + `<script>
		hear(a, "pointerdown", (e) => [e instanceof PointerEvent, Math.hypot(e.clientX - 50, e.clientY - 50) < 2])</script>`,
	Do:   []Step{TapAt(50, 50)},
	Read: "seen",
	Want: `[[true,true]]`,
}, {
	Says:   "The mouse's move after a tap is no pointermove",
	Source: pointerTests + "click-no-pointermove.html",
	Page:   `<button id=a class=box></button><script>hear(a, "pointermove mousemove click")</script>`,
	Do:     []Step{Tap("#a")},
	Read:   "seen",
	Want:   `["mousemove","click"]`,
}, {
	Says:   "A pointer enters nested elements from the outside, and leaves them from the inside",
	Source: pointerTests + "enter-leave-order.html",
	Page: `<div id=a><div id=b class=box></div></div>
		<script>for (const box of [a, b]) hear(box, "pointerenter pointerleave", (e) => e.type + " " + box.id)</script>`,
	Do:   []Step{Tap("#b")},
	Read: "seen.join()",
	Want: `"pointerenter a,pointerenter b,pointerleave b,pointerleave a"`,
}, {
	Says:   "Releasing the capture in pointerdown takes effect at once",
	Source: pointerTests + "pointer-events-implicit-capture-release.html",
	Page: handle + `<script>
		hear(a, "pointerdown", ({ pointerId }) => a.releasePointerCapture(pointerId) ?? a.hasPointerCapture(pointerId))</script>`,
	Do:   []Step{Tap("#a")},
	Read: "seen",
	Want: `[false]`,
}, {
	Says:   "A pointer whose capture is released goes over and into each element on its way",
	Source: pointerTests + "boundary-events-without-pointer-capture.html",
	Page: handle + `<script>a.onpointerdown = (e) => a.releasePointerCapture(e.pointerId)
		for (const box of [a, b])
			hear(box, "pointerover pointerenter pointerout pointerleave", (e) => e.type.slice(7) + " " + box.id)</script>`,
	Do:   []Step{Drag("#a", "down", 150)},
	Read: "seen.join()",
	Want: `"over a,enter a,out a,leave a,over b,enter b,out b,leave b"`,
}, {
	Says:   "When the touched element is removed, the pointerup goes to what is under the finger",
	Source: pointerTests + "pointer-events-implicit-capture-element-removed-while-pointer-active.html",
	Page: `<div id=b class=box><div id=a class=box style="touch-action: none" onpointerdown="this.remove()"></div></div>
		<script>hear(b, "pointerup", (e) => e.target.id)</script>`,
	Do:   []Step{Touch("tap", Args{"x": 0.2, "y": 0.13})},
	Read: "seen",
	Want: `["b"]`,
}, {
	Says:   "Capturing a pointer that does not exist throws",
	Source: pointerTests + "pointer-events-set-pointer-capture-exceptions.html",
	Page:   handle,
	Read:   "try { a.setPointerCapture(987654) } catch (error) { error.name }",
	Want:   `"NotFoundError"`,
}, {
	Says:   "A pointer that is cancelled has its button down as it comes, and up as it goes",
	Source: pointerTests + "pointer-event-button-and-buttons-pointer-cancel.html",
	Page: `<div id=a style="height: 3000px"></div><script>
		hear(a, "pointerover pointerenter pointerdown pointercancel pointerout pointerleave pointerup",
			(e) => e.buttons)</script>`,
	Do:   []Step{Drag("#a", "up", 100)},
	Read: "seen.join()",
	Want: `"1,1,1,0,0,0"`,
}, {
	Says:   "A long press is one pointerdown",
	Source: pointerTests + "long-press-yields-single-pointerdown-event.html",
	Page:   `<img id=a class=box><script>hear(a, "pointerdown")</script>`,
	Do:     []Step{Gesture("long_press", "#a")},
	Read:   "seen",
	Want:   `["pointerdown"]`,
}, {
	Says:   "A double tap is two pointers and then a dblclick",
	Source: pointerTests + "pointer-events-for-double-tap.html",
	Page:   `<div id=a class=box></div><script>hear(a, "pointerdown pointerup dblclick")</script>`,
	Do:     []Step{Gesture("double_tap", "#a")},
	Read:   "until(() => seen.includes('dblclick')).then(() => seen.join())",
	Want:   `"pointerdown,pointerup,pointerdown,pointerup,dblclick"`,
}, {
	Says:   "A pinch that zooms cancels both its pointers",
	Source: pointerTests + "touch-action-pointercancel-pinch-zoom.html",
	Page: `<div id=a style="height: 600px; touch-action: pinch-zoom"></div>
		<script>hear(a, "pointerdown pointercancel pointerup")</script>`,
	Do:   []Step{Pinch("#a", 2)},
	Read: "[seen.join(), visualViewport.scale > 1]",
	Want: `["pointerdown,pointerdown,pointercancel,pointercancel",true]`,
}, {
	Says:   "A double tap does not zoom where touch-action is manipulation",
	Source: pointerTests + "touch-action-manipulation-double-tap-to-zoom.html",
	Page:   `<p id=a class=box style="touch-action: manipulation">Some text`,
	Do:     []Step{Gesture("double_tap", "#a")},
	Read:   "after(300).then(() => visualViewport.scale)",
	Want:   `1`,
}, {
	Says:   "A touch-action of none on the body keeps a drag on what is in it from scrolling",
	Source: pointerTests + "touch-action-none-on-parent.html",
	Page:   `<body style="touch-action: none"><div id=a style="height: 3000px"></div>`,
	Do:     []Step{Drag("#a", "up", 100)},
	Read:   "scrollY",
	Want:   `0`,
}, {
	Says:   "A touch-action of none inside a scroller keeps that still",
	Source: pointerTests + "touch-action-none-in-overflow-scrolling-touch.html",
	Page:   `<div id=a style="height: 400px; overflow: scroll"><div style="height: 800px; touch-action: none"></div></div>`,
	Do:     []Step{Drag("#a", "up", 100)},
	Read:   "a.scrollTop",
	Want:   `0`,
}}
