package facts

const (
	touchTests = "LayoutTests/fast/events/touch/ios/"
	eventTests = "LayoutTests/fast/events/ios/"
	responding = "Source/WebCore/page/LocalFrame.cpp"
	clicking   = "Source/WebKit/WebProcess/WebPage/ios/WebPageIOS.mm"
	focusing   = "Source/WebCore/html/HTMLFormControlElement.cpp"
)

// taps are about which node a tap goes to, and what it does to the focus.
var taps = []Fact{{
	Says:   "The mouse moves only after the finger has lifted",
	Source: clicking,
	Page: `<div id=a class=box></div>
		<script>hear(a, "pointerdown touchstart pointerup touchend mouseover mouseenter mousemove mousedown mouseup click")</script>`,
	Do:   []Step{Tap("#a")},
	Read: "seen.join()",
	Want: `"pointerdown,touchstart,pointerup,touchend,mouseover,mouseenter,mousemove,mousedown,mouseup,click"`,
}, {
	Says:   "The mouse events of a tap have the first button, down only in mousedown, and no modifier key",
	Source: clicking,
	Page: `<div id=a class=box></div>
		<script>hear(a, "mouseover mousemove mousedown mouseup click", (e) => [e.button, e.buttons, +e.metaKey].join(""))</script>`,
	Do:   []Step{Tap("#a")},
	Read: "seen.join()",
	Want: `"000,000,010,000,000"`,
}, {
	Says:   "The mouse stays after a click, and leaves with the tap on another element",
	Source: touchTests + "content-observation/mouse-out-event-should-not-fire-on-click.html",
	Page: `<button id=a class=box></button><button id=b class=box></button>
		<script>for (const box of [a, b]) hear(box, "mouseover mouseout click", (e) => e.type + " " + box.id)</script>`,
	Do:   []Step{Tap("#a"), Tap("#a"), Tap("#b")},
	Read: "seen.join()",
	Want: `"mouseover a,click a,click a,mouseout a,mouseover b,click b"`,
}, {
	Says:   "A click listener on the document hears a tap on blank space, and the body has the focus",
	Source: eventTests + "clicking-document-should-not-trigger-focus.html",
	Page:   `<div class=box></div><script>hear(document, "click")</script>`,
	Do:     []Step{TapAt(100, 50)},
	Read:   "[seen, focused()]",
	Want:   `[["click"],"body"]`,
}, {
	Says:   "Listeners on the window, touch listeners and a pointer cursor do not bring mouse events",
	Source: responding,
	Page: `<div id=a class=box style="cursor: pointer"></div>
		<script>hear(window, "mousemove mousedown click"); hear(a, "touchend pointerup")</script>`,
	Do:   []Step{Tap("#a")},
	Read: "seen",
	Want: `["pointerup","touchend"]`,
}, {
	Says:   "A click listener that has been removed no longer makes an element respond",
	Source: "Source/WebCore/dom/Node.cpp",
	Page: `<div id=a class=box></div>
		<script>hear(window, "click"); a.addEventListener("click", () => {}, { once: true })</script>`,
	Do:   []Step{Tap("#a"), Tap("#a")},
	Read: "seen",
	Want: `["click"]`,
}, {
	Says:   "A tap where nothing listens leaves the field focused and the keyboard up",
	Source: responding,
	Page:   `<input id=a class=field><div class=box></div>`,
	Do:     []Step{Focus("#a"), TapAt(100, 100)},
	Read:   "after(200).then(() => [focused(), keyboardIsUp()])",
	Want:   `["a",true]`,
}, {
	Says:   "A tap that misses a button by 7 points clicks it, and one that misses by 20 does not",
	Source: responding,
	Page:   `<button id=a class=box style="display: block"></button><script>hear(a, "click", (e) => e.clientY < 100)</script>`,
	Do:     []Step{TapAt(100, 107), TapAt(100, 120)},
	Read:   "seen",
	Want:   `[true]`,
}, {
	Says:   "Inside something that responds, a tap goes to a control that is a few points above it",
	Source: responding,
	Page: `<div id=a style="height: 300px"><button id=b class=box style="display: block"></button></div>
		<script>hear(a, "click", (e) => e.target.id)</script>`,
	Do:   []Step{TapAt(100, 106), TapAt(100, 130)},
	Read: "seen",
	Want: `["b","a"]`,
}, {
	Says:   "What a page puts under the finger at pointerup or touchend gets no mouse events",
	Source: clicking,
	Page: `<button id=a class=box onpointerup="cover.hidden = false"></button><p><button id=b class=box ontouchend="b.remove()"></button>
		<button class=box></button><div id=cover class=box hidden onclick="0" style="position: absolute; top: 0"></div>
		<script>hear(document, "mouseover mousemove mousedown click")</script>`,
	Do:   []Step{Tap("#a"), Tap("#b")},
	Read: "[seen, cover.hidden, typeof b]",
	Want: `[[],false,"undefined"]`,
}, {
	Says:   "A button whose content is replaced at pointerup is still clicked",
	Source: clicking,
	Page: `<button id=a class=box onpointerup="a.innerHTML = a.innerHTML"><div style="height: 90px"></div></button>
		<script>hear(a, "click")</script>`,
	Do:   []Step{Tap("#a")},
	Read: "seen",
	Want: `["click"]`,
}, {
	Says:   "The click comes before a timer of 80 ms that pointerup sets, in a frame too",
	Source: clicking,
	Page: `<div id=a class=box></div><script>function time(frame, id) {
			hear(frame[id], "click");
			frame[id].onpointerup = () => (window.late = new Promise((done) => frame.setTimeout(() => done(seen.push("timer")), 80)));
		} time(window, "a")</script>
		<iframe id=f srcdoc="<button id=b>Press</button>" onload="time(f.contentWindow, 'b')"></iframe>`,
	Do:   []Step{Tap("#a"), Script("late"), Tap("#f >>> #b"), Script("late")},
	Read: "seen.join()",
	Want: `"click,timer,click,timer"`,
}, {
	Says:   "The activation that a tap gives is still there in a timer that its click sets",
	Source: "Source/WebCore/page/LocalDOMWindow.cpp",
	Page:   `<button id=a class=box onclick="setTimeout(() => seen.push(navigator.userActivation.isActive), 100)"></button>`,
	Do:     []Step{Tap("#a")},
	Read:   "until(() => seen, [true])",
	Want:   `[true]`,
}, {
	Says:   "Buttons, links and checkboxes take no focus from a tap, even through a label",
	Source: focusing,
	Page: `<p><button id=a>Button</button><p><a id=b href="javascript:void 0">Link</a><p><input id=c type=checkbox>
		<p><label id=d for=c>Its label</label><script>hear(document, "focusin")</script>`,
	Do:   []Step{Tap("#a"), Tap("#b"), Tap("#c"), Script("seen.push(c.checked)"), Tap("#d")},
	Read: "[seen, focused(), c.checked]",
	Want: `[[true],"body",false]`,
}, {
	Says:   "A button with a tabindex takes the focus",
	Source: focusing,
	Page:   `<button id=a tabindex=0 class=box></button>`,
	Do:     []Step{Tap("#a")},
	Read:   "focused()",
	Want:   `"a"`,
}, {
	Says:   "A field that loses the focus to a tap on a button has no relatedTarget",
	Source: focusing,
	Page: `<input id=a class=field><button id=b class=box onmousedown="event.stopPropagation()"></button>
		<script>hear(a, "focusout", (e) => e.relatedTarget)</script>`,
	Do:   []Step{Focus("#a"), Tap("#b")},
	Read: "[seen, focused()]",
	Want: `[[null],"body"]`,
}, {
	Says:   "The focus that a button declines goes to a focusable element around it",
	Source: "Source/WebCore/page/EventHandler.cpp",
	Page:   `<div id=a tabindex=-1><button id=b class=box></button></div>`,
	Do:     []Step{Tap("#b")},
	Read:   "focused()",
	Want:   `"a"`,
}, {
	Says:   "A cancelled mousedown leaves the focus in the field",
	Source: "Source/WebCore/page/EventHandler.cpp",
	Page:   `<input id=a class=field><button id=b class=box onmousedown="return false"></button><script>hear(b, "click")</script>`,
	Do:     []Step{Focus("#a"), Tap("#b")},
	Read:   "[seen, focused()]",
	Want:   `[["click"],"a"]`,
}, {
	Says:   "A tap on a button takes the focus out of a frame, and its click may still open a window or a picker",
	Source: "Source/WebCore/page/EventHandler.cpp",
	Page: `<iframe id=f srcdoc="<input id=a style='font-size: 16px'>"></iframe><button id=b class=box></button>
		<script>hear(b, "click", () => navigator.userActivation.isActive)</script>`,
	Do:   []Step{Focus("#f >>> #a"), Tap("#b")},
	Read: "until(keyboardIsUp, false).then((isUp) => [seen, focused(), isUp])",
	Want: `[[true],"body",false]`,
}, {
	Says:   "On a page that cannot zoom, a double tap gives two clicks and a dblclick",
	Source: touchTests + "double-tap-for-double-click1.html",
	Page: `<meta name="viewport" content="width=device-width, user-scalable=no"><div id=a class=box></div>
		<script>hear(a, "click dblclick")</script>`,
	Do:   []Step{Gesture("double_tap", "#a")},
	Read: "until(() => seen.includes('dblclick')).then(() => seen)",
	Want: `["click","click","dblclick"]`,
}, {
	Says:   "A double tap on text zooms",
	Source: eventTests + "fast-click-double-tap-zooms-on-text.html",
	Page:   `<p id=a class=box>Some text`,
	Do:     []Step{Gesture("double_tap", "#a")},
	Read:   "until(() => visualViewport.scale > 1)",
	Want:   `true`,
}}
