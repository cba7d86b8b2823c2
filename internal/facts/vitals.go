package facts

// Vitals are the few things that every verdict leans on, for a WebKitGTK that the tests have not met. Each Says a name.
func Vitals() []Fact {
	cookie := func(args Args) Step { return Step{tool: "cookies", args: args} }
	return []Fact{{
		Says: "touch",
		Page: `<button id=a class=box></button><script>
			hear(a, "pointerdown touchstart pointerup touchend mousemove mousedown mouseup click", (e) => e.isTrusted && e.type)</script>`,
		Do:   []Step{Tap("#a")},
		Read: "seen.join()",
		Want: `"pointerdown,touchstart,pointerup,touchend,mousemove,mousedown,mouseup,click"`,
	}, {
		Says: "scrolling",
		Page: `<div id=a style="height: 3000px"></div><script>hear(a, "pointerdown pointerup pointercancel")</script>`,
		Do:   []Step{Drag("#a", "up", 100)},
		Read: "[seen, scrollY > 50]",
		Want: `[["pointerdown","pointercancel"],true]`,
	}, {
		Says: "keyboard",
		Page: `<input id=a class=field autocapitalize=off style="position: fixed; bottom: 0"><script>hear(visualViewport, "resize")</script>`,
		Do: []Step{
			Focus("#a"), Type("hi"),
			Script("seen.push(keyboardIsUp(), a.getBoundingClientRect().bottom <= visualViewport.height + 1)"),
			Touch("keyboard_hide", Args{"method": "done"}),
		},
		Read: "[a.value, seen.includes('resize'), seen.includes(false), keyboardIsUp()]",
		Want: `["hi",true,false,false]`,
	}, {
		Says: "cookies",
		Page: `<iframe src="OTHER_SITE/"></iframe>`,
		Do: []Step{
			Script("seen.push('the same page')"),
			cookie(Args{"action": "set", "name": "hidden", "value": "1", "http_only": true}),
			cookie(Args{"action": "set", "name": "shown", "value": "2"}),
		},
		Read: "[document.cookie, seen]",
		Want: `["shown=2",["the same page"]]`,
	}}
}
