package facts

const (
	iosForms  = "LayoutTests/fast/forms/ios/"
	assisting = "Source/WebKit/WebProcess/WebPage/ios/WebPageIOS.mm"
)

var keyboards = []Fact{{
	Says:   "Next passes over a frame that is covered, and enters one that is not",
	Source: iosForms + "accessory-bar-navigation-obscured-input.html",
	Page: `<input id=a class=field><div style="position: relative"><iframe id=covered srcdoc="<input>"></iframe>
		<p style="position: absolute; inset: 0; margin: 0"></p></div><iframe id=bare srcdoc="<input style='font-size: 16px'>"></iframe>`,
	Do:   []Step{Focus("#a"), Press("next")},
	Read: "until(() => [focused(), bare.contentDocument.activeElement.localName], ['bare', 'input'])",
	Want: `["bare","input"]`,
}, {
	Says:   "A focus from a timer that was set at a tap's mousedown brings no keyboard",
	Source: "Source/WebKit/UIProcess/ios/WKContentViewInteraction.mm",
	Page: `<div id=a class=box></div><input id=b class=field>
		<script>a.onmousedown = () => { setTimeout(() => b.focus()); for (const end = Date.now() + 30; Date.now() < end;); }</script>`,
	Do:   []Step{Tap("#a")},
	Read: "until(focused, 'b').then(() => after(600)).then(() => [focused(), keyboardIsUp()])",
	Want: `["b",false]`,
}, {
	Says:   "Next stops at a date field",
	Source: assisting,
	Page:   `<input id=a class=field><input id=b class=field type=date onfocus="stopped = true"><input id=c class=field>`,
	Do:     []Step{Focus("#a"), Press("next")},
	Read:   "until(() => window.stopped)",
	Want:   `true`,
}, {
	Says:   "Next follows tabindex, and not the order of the markup",
	Source: assisting,
	Page:   `<input id=a class=field tabindex=1><input id=b class=field tabindex=3><input id=c class=field tabindex=2>`,
	Do:     []Step{Focus("#a"), Press("next")},
	Read:   "until(focused, 'c')",
	Want:   `"c"`,
}, {
	Says:   "Taking inputmode=none from the focused field brings the keyboard",
	Source: iosForms + "inputmode-none-removed.html",
	Page:   `<input id=a class=field inputmode=none>`,
	Do:     []Step{Tap("#a"), Script("until(focused, 'a').then(() => after(200)).then(() => a.removeAttribute('inputmode'))")},
	Read:   "until(keyboardIsUp)",
	Want:   `true`,
}, {
	Says:   "After Done the keyboard stays away, though the page focuses its field again and again",
	Source: "LayoutTests/fast/events/ios/do-not-show-keyboard-when-focusing-after-blur.html",
	Page:   `<input id=a class=field onblur="this.focus()" onfocus="window.again ??= setInterval(() => this.focus(), 10)">`,
	Do:     []Step{Focus("#a"), Touch("keyboard_hide", Args{"method": "done"})},
	Read:   "after(400).then(keyboardIsUp)",
	Want:   `false`,
}, {
	Says:   "A tap far into a wide field pans sideways to the caret",
	Source: iosForms + "zoom-after-input-tap-wide-input.html",
	Page:   `<input id=a size=100 style="position: absolute; left: 0; top: 100px"><script>a.value = "word ".repeat(30)</script>`,
	Do:     []Step{TapAt(300, 110)},
	Read:   "until(() => visualViewport.pageLeft > 0 && visualViewport.pageLeft + visualViewport.width > 300)",
	Want:   `true`,
}, {
	Says:   "orientationchange comes with the old size, and resize with the new",
	Source: "LayoutTests/fast/events/ios/rotation/layout-viewport-during-safari-type-rotation.html",
	Page: `<script>turns = new Set;
		for (const type of ["orientationchange", "resize"])
			addEventListener(type, () => orientation && turns.add(type + " " + (innerWidth > innerHeight)))</script>`,
	Do:   []Step{Turn("landscape")},
	Read: "until(() => turns.size, 2).then(() => [...turns])",
	Want: `["orientationchange false","resize true"]`,
}}
