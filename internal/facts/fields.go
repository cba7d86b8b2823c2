package facts

const (
	fieldTests = "LayoutTests/fast/forms/ios/"
	// isShown says whether the field #a is whole in the part of the page that shows.
	isShown = `<script>var isShown = (box = a.getBoundingClientRect()) => box.top >= 0 && box.bottom <= visualViewport.height + 1</script>`
	farDown = `<div style="height: 1500px"></div>`
)

// fields are about what a tap on a field does: the keyboard, the zoom and the reveal.
var fields = []Fact{{
	Says:   "A tap on an unstyled field zooms until its 11 px text is 16 points high",
	Source: fieldTests + "zoom-after-input-tap.html",
	Page:   `<meta name="viewport" content="initial-scale=0.5">` + isShown + farDown + `<input id=a>` + farDown,
	Do:     []Step{Focus("#a")},
	Read:   "[visualViewport.scale.toFixed(2), isShown()]",
	Want:   `["1.45",true]`,
}, {
	Says:   "A page that cannot be scaled reveals a field that a button focuses, and does not zoom",
	Source: fieldTests + "focus-input-via-button-no-scaling.html",
	Page: `<meta name="viewport" content="initial-scale=0.75, user-scalable=no">` + isShown +
		`<button id=b class=box onclick="a.focus()"></button>` + farDown + `<input id=a>` + farDown,
	Do:   []Step{Focus("#b")},
	Read: "[visualViewport.scale, isShown()]",
	Want: `[0.75,true]`,
}, {
	Says:   "A field in a far frame that a button focuses is zoomed to and revealed",
	Source: fieldTests + "focus-input-in-iframe.html",
	Page: isShown + `<button id=b class=box onclick="a.contentDocument.querySelector('input').focus()"></button>` + farDown +
		`<iframe id=a srcdoc="<input>" style="height: 40px"></iframe>` + farDown,
	Do:   []Step{Focus("#b")},
	Read: "[visualViewport.scale.toFixed(2), isShown()]",
	Want: `["1.45",true]`,
}, {
	Says:   "A maximum-scale of 1 keeps a small field from zooming",
	Source: fieldTests + "user-scalable-does-not-scale-for-keyboard-focus-with-author-defined-scale.html",
	Page:   `<meta name="viewport" content="width=device-width, maximum-scale=1"><input id=a>`,
	Do:     []Step{Focus("#a")},
	Read:   "visualViewport.scale",
	Want:   `1`,
}, {
	Says:   "A field that is fixed to the foot ends above the keyboard",
	Source: fieldTests + "scroll-to-reveal-fixed-input.html",
	Page:   isShown + `<input id=a class=field style="position: fixed; bottom: 0">`,
	Do:     []Step{Focus("#a")},
	Read:   "isShown()",
	Want:   `true`,
}, {
	Says:   "The keyboard stays when its field is replaced and focused in one task, and goes when it is removed",
	Source: fieldTests + "keyboard-restoration-after-element-replacement.html",
	Page:   `<div id=b><input id=a class=field></div>`,
	Do: []Step{
		Focus("#a"), Script("b.innerHTML = b.innerHTML; a.focus(); after(600).then(() => seen.push(keyboardIsUp()))"),
		Script("a.remove(); until(keyboardIsUp, false)"),
	},
	Read: "[...seen, keyboardIsUp()]",
	Want: `[true,false]`,
}, {
	Says:   "A field that has the focus without a keyboard gets one when its touchstart focuses it again",
	Source: eventTests + "focused-input-should-assist-on-touch.html",
	Page:   `<input id=a class=field autofocus ontouchstart="this.focus(); event.preventDefault()">`,
	Do:     []Step{Tap("#a")},
	Read:   "until(keyboardIsUp)",
	Want:   `true`,
}, {
	Says:   "A field that has the focus without a keyboard gets one from a tap whose touchstart is cancelled",
	Source: touchTests + "show-keyboard-after-preventing-touchstart.html",
	Page:   `<textarea id=a class=field autofocus ontouchstart="event.preventDefault()"></textarea>`,
	Do:     []Step{Tap("#a")},
	Read:   "until(keyboardIsUp)",
	Want:   `true`,
}, {
	Says:   "A field that its touchstart focuses keeps the keyboard through the rest of the tap",
	Source: touchTests + "focus-textarea-on-touchstart-expected.txt",
	Page:   `<textarea id=a class=field ontouchstart="this.focus()"></textarea><script>hear(a, "blur")</script>`,
	Do:     []Step{Focus("#a")},
	Read:   "after(300).then(() => [seen, keyboardIsUp()])",
	Want:   `[[],true]`,
}, {
	Says:   "An editor that has the keyboard gets a click for each tap",
	Source: eventTests + "click-event-while-editing-node.html",
	Page:   `<div id=a class=box contenteditable>Text</div><script>hear(a, "click")</script>`,
	Do:     []Step{Focus("#a"), Tap("#a")},
	Read:   "seen",
	Want:   `["click","click"]`,
}, {
	Says:   "The keyboard resizes the visual viewport, but neither the window nor innerHeight",
	Source: eventTests + "keyboard-should-not-trigger-resize.html",
	Page: `<input id=a class=field>` + farDown +
		`<script>var before; hear(window, "resize", () => "window"); hear(visualViewport, "resize", () => "visual")</script>`,
	Do:   []Step{Script("before = innerHeight; seen = []"), Focus("#a")},
	Read: "[seen, innerHeight === before]",
	Want: `[["visual"],true]`,
}, {
	Says:   "A field's value has the new letter by the time of its input event",
	Source: eventTests + "input-value-after-oninput.html",
	Page:   `<input id=a class=field><script>hear(a, "input", () => a.value.toLowerCase())</script>`,
	Do:     []Step{Focus("#a"), Type("A")},
	Read:   "seen",
	Want:   `["a"]`,
}, {
	Says:   "Return in an editor is a keypress of Enter, and then inserts a paragraph",
	Source: eventTests + "fire-input-and-keypress-on-return-key.html",
	Page:   `<div id=a class=box contenteditable></div><script>hear(a, "keypress input", (e) => e.key ?? e.inputType)</script>`,
	Do:     []Step{Focus("#a"), Press("return")},
	Read:   "seen",
	Want:   `["Enter","insertParagraph"]`,
}, {
	Says:   "A tap on the first line of an editor as high as the screen does not scroll",
	Source: "LayoutTests/editing/selection/ios/no-scrolling-when-focusing-large-editable-area.html",
	Page:   `<div contenteditable style="margin-top: 20px; height: 100vh"><span id=a>The first line</span></div>`,
	Do:     []Step{Focus("#a")},
	Read:   "scrollY",
	Want:   `0`,
}, {
	Says:   "A nearly transparent editor with tiny text gets the keyboard, and no zoom",
	Source: "LayoutTests/editing/selection/ios/do-not-zoom-to-focused-hidden-contenteditable.html",
	Page:   `<button id=b class=box onclick="a.focus()"></button><div id=a contenteditable style="opacity: 0.005; font-size: 6px">Text</div>`,
	Do:     []Step{Focus("#b")},
	Read:   "visualViewport.scale",
	Want:   `1`,
}, {
	Says:   "An unstyled field that a button focuses is zoomed to",
	Source: fieldTests + "focus-input-via-button-expected.txt",
	Page:   isShown + `<button id=b class=box onclick="a.focus()"></button>` + farDown + `<input id=a>` + farDown,
	Do:     []Step{Focus("#b")},
	Read:   "[visualViewport.scale.toFixed(2), isShown()]",
	Want:   `["1.45",true]`,
}, {
	Says:   "An unstyled field in a fixed box is zoomed to as well",
	Source: fieldTests + "focus-input-in-fixed-expected.txt",
	Page:   `<div style="position: fixed; top: 120px"><input id=a></div>` + farDown,
	Do:     []Step{Focus("#a")},
	Read:   "visualViewport.scale.toFixed(2)",
	Want:   `"1.45"`,
}, {
	Says:   "A field low on the screen is scrolled to the middle of what the keyboard leaves",
	Source: fieldTests + "scroll-after-tapping-on-input-with-software-keyboard-expected.txt",
	Page:   `<div style="height: 500px"></div><input id=a class=field style="display: block; height: 30px">` + farDown,
	Do:     []Step{Focus("#a")},
	Read:   "Math.abs(a.getBoundingClientRect().top + a.offsetHeight / 2 - visualViewport.height / 2) < 10",
	Want:   `true`,
}, {
	Says:   "The focus passing to a field beside the first does not scroll",
	Source: fieldTests + "no-scrolling-when-moving-focus-between-adjacent-fields-expected.txt",
	Page: `<p style="margin-top: 500px"><input id=a class=field size=4 oninput="b.focus()"> <input id=b class=field size=4></p>` +
		farDown,
	Do:   []Step{Focus("#a"), Script("seen.push(scrollY)"), Type("A")},
	Read: "until(focused, 'b').then(() => after(400)).then(() => [focused(), scrollY === seen[0]])",
	Want: `["b",true]`,
}, {
	Says:   "Typing in a field in a frame does not scroll the page",
	Source: fieldTests + "typing-in-input-in-iframe-expected.txt",
	Page:   farDown + `<iframe id=f srcdoc="<input id=a style='font-size: 16px'>"></iframe>` + farDown,
	Do:     []Step{Focus("#f >>> #a"), Script("seen.push(scrollY)"), Type("Hi")},
	Read:   "scrollY === seen[0]",
	Want:   `true`,
}, {
	Says:   "A field that a tap blurs and focuses again at once keeps its keyboard without a flicker",
	Source: fieldTests + "keyboard-stability-when-refocusing-element-expected.txt",
	Page:   `<div id=a class=box contenteditable onclick="this.blur(); this.focus()">Text</div>`,
	Do:     []Step{Focus("#a"), Script(`hear(visualViewport, "resize")`), Tap("#a")},
	Read:   "after(400).then(() => [seen, keyboardIsUp()])",
	Want:   `[[],true]`,
}, {
	Says:   "A focus in a dblclick listener brings the keyboard",
	Source: fieldTests + "show-software-keyboard-on-programmatic-focus-during-dblclick-expected.txt",
	Page:   `<input id=a class=field><div id=b class=box style="margin-top: 50px" ondblclick="a.focus()"></div>`,
	Do:     []Step{Gesture("double_tap", "#b")},
	Read:   "until(keyboardIsUp)",
	Want:   `true`,
}, {
	Says:   "After a tap outside the frame that has the field, Done still puts the keyboard away",
	Source: eventTests + "should-be-able-to-dismiss-form-accessory-after-tapping-outside-iframe-with-focused-field.html",
	Page:   `<iframe id=f srcdoc="<input id=a style='font-size: 16px'>"></iframe>`,
	Do:     []Step{Focus("#f >>> #a"), TapAt(100, 250), Press("done")},
	Read:   "keyboardIsUp()",
	Want:   `false`,
}, {
	Says:   "A slider follows a finger that drags its thumb",
	Source: fieldTests + "drag-range-thumb-expected.txt",
	Page:   `<input id=a type=range style="width: 300px"><script>hear(a, "input")</script>`,
	Do:     []Step{Drag("#a", "right", 100)},
	Read:   "[seen.length > 0, a.value > 70]",
	Want:   `[true,true]`,
}, {
	Says:   "A focus with preventScroll neither zooms nor scrolls",
	Source: "Source/WebKit/UIProcess/ios/WKContentViewInteraction.mm",
	Page:   `<button id=b class=box onclick="a.focus({ preventScroll: true })"></button>` + farDown + `<input id=a>`,
	Do:     []Step{Focus("#b")},
	Read:   "[visualViewport.scale, scrollY]",
	Want:   `[1,0]`,
}}
