package facts

import "strings"

const observationTests = touchTests + "content-observation/"

// hoverFact is a fact about one tap on the box #a, whose clicks are heard. The page has a hidden, clickable #menu.
func hoverFact(says, test, hidden, script string, clicks bool) Fact {
	want := `[]`
	if clicks {
		want = `["click"]`
	}
	return Fact{
		Says: says, Source: observationTests + test, Do: []Step{Tap("#a")}, Read: "seen", Want: want,
		Page: `<div id=a class=box></div><div id=menu class=box onclick="0" style="position: relative; ` + hidden + `"></div>
			<script>hear(a, "click"); var style = menu.style, show = () => (style.visibility = "visible"); ` + script + `</script>`,
	}
}

// on makes the box of a hoverFact another element.
func (f Fact) on(markup string) Fact {
	f.Page = strings.Replace(f.Page, "<div id=a class=box></div>", markup, 1)
	return f
}

const (
	invisible = "visibility: hidden"
	gone      = "display: none"
	slidAway  = "left: -1000px; transition: left 10ms 100ms"
)

// hovering is about the tap that reveals something, and so only hovers.
var hovering = []Fact{
	hoverFact("A tap whose mouseover shows something clickable does not click",
		"visibility-change-happens-while-in-mousemoved.html", invisible, `a.onmouseover = show`, false),
	hoverFact("A tap whose touchstart shows something clickable does not click",
		"visibility-change-on-touch-start-simple.html", invisible, `a.ontouchstart = show`, false),
	hoverFact("A tap does not click if a timer that its touchend sets shows something clickable at once",
		"visibility-change-after-touch-end.html", invisible, `a.ontouchend = () => void setTimeout(show)`, false),
	hoverFact("A click waits for a timer of 400 ms that the mouse's move sets, and is dropped if that shows something",
		"400ms-hover-intent.html", invisible, `a.onmousemove = () => void setTimeout(show, 400)`, false),
	hoverFact("A click waits for a short timer that a timer of the mouse's move sets",
		"visibility-change-happens-on-timer-hops.html", invisible,
		`a.onmouseover = () => void setTimeout(() => setTimeout(show, 10))`, false),
	hoverFact("Something clickable that stops being transparent holds back the click",
		"opacity-change-happens-on-touchstart.html", "opacity: 0", `a.ontouchstart = () => void (style.opacity = 1)`, false),
	hoverFact("Something clickable that fades in over 200 ms holds back the click",
		"opacity-change-happens-on-mousemove-with-transition.html", "opacity: 0; transition: opacity 200ms 10ms",
		`a.onmousemove = () => void (style.opacity = 1)`, false),
	hoverFact("Something clickable that slides in after a delay holds back the click",
		"100ms-delay-10ms-transition-on-mousemove.html", slidAway, `a.onmousemove = () => void (style.left = 0)`, false),
	hoverFact("Something clickable that comes from far off the page holds back the click",
		"move-content-from-offscreen.html", "position: absolute; left: -999px",
		`a.onmousemove = () => void setTimeout(() => (style.left = 0), 300)`, false),
	hoverFact("Something clickable whose max-height opens holds back the click",
		"visibility-change-is-max-height-change.html", "max-height: 0",
		`a.onmouseover = () => void setTimeout(() => (style.maxHeight = "100px"), 10)`, false),
	hoverFact("A box that opens holds back the click if something in it is clickable",
		"clickable-content-is-inside-a-container.html", "max-height: 0; overflow: hidden",
		`menu.onclick = null; menu.innerHTML = "<button>b</button>"; a.onmouseover = () => void (style.maxHeight = "100px")`, false),
	hoverFact("A frame that appears holds back the click",
		"iframe-is-shown-on-hover.html", gone,
		`menu.onclick = null; menu.innerHTML = "<iframe></iframe>"; a.onmouseover = () => void (style.display = "")`, false),
	hoverFact("Even a button is not clicked if the mouse's move shows something clickable at once",
		"tap-on-input-type-button-element-with-clickable-change-expected.txt", invisible, `a.onmousemove = show`, false).
		on(`<input id=a type=button class=box>`),
	hoverFact("A button is clicked without waiting for a timer that will show something clickable",
		"tap-on-input-type-button-element-with-async-clickable-change.html", invisible,
		`a.onmousemove = () => void setTimeout(show, 100)`, true).
		on(`<input id=a type=button class=box>`),
	hoverFact("A tap that slides in something that is not clickable does click",
		"100ms-delay-10ms-transition-on-mousemove-no-clickable.html", slidAway,
		`menu.onclick = null; a.onmousemove = () => void (style.left = 0)`, true),
	hoverFact("An image that appears does not hold back the click",
		"visibility-change-with-image-content.html", gone,
		`menu.onclick = null; menu.innerHTML = "<img class=box>"; a.onmousemove = () => void (style.display = "")`, true),
	hoverFact("Something clickable that is 1 px high does not hold back the click",
		"tap-on-1px-height-content.html", gone+"; height: 1px", `a.onmouseover = () => void (style.display = "")`, true),
	hoverFact("Something that showed already, and is laid out anew, does not hold back the click",
		"visible-content-gains-new-renderer.html", "", `a.onmouseover = () => void (style.display = "inline-block")`, true),
	hoverFact("Something that goes and comes back does not hold back the click",
		"visibility-toggles-off-and-back.html", "",
		`a.onmousemove = () => { style.opacity = 0; menu.offsetHeight; setTimeout(() => (style.opacity = 1)) }`, true),
	{
		Says:   "When what a tap reveals covers its target, the mouse leaves the target",
		Source: observationTests + "new-content-covers-tap-target.html",
		Page: `<div id=a class=box onmousemove="menu.hidden = false"></div>
			<div id=menu class=box hidden onclick="0" style="position: absolute; top: 0"></div><script>hear(a, "mouseout click")</script>`,
		Do:   []Step{Tap("#a")},
		Read: "seen",
		Want: `["mouseout"]`,
	},
	{
		Says:   "The first tap on a CSS hover menu only opens it, and then its links can be tapped",
		Source: clicking,
		Page: `<style>ul { display: none; margin: 0 } li:hover > ul { display: block } a { display: block; height: 50px }</style>
			<li><a id=a href=#a>Menu</a><ul><li><a id=b href=#b>More</a><ul><li><a id=c href=#c>Item</a></ul></ul></li>
			<script>hear(document, "click", (e) => e.target.id)</script>`,
		Do:   []Step{Tap("#a"), Tap("#b"), Tap("#c"), Tap("#c")},
		Read: "seen",
		Want: `["c","c"]`,
	},
	{
		Says:   "The second tap on a hover menu clicks it",
		Source: clicking,
		Page: `<style>#menu { display: none } div:hover > #menu { display: block }</style>
			<div><a id=a href=#a>Menu</a><a id=menu href=#b>Item</a></div><script>hear(a, "click")</script>`,
		Do:   []Step{Tap("#a"), Script("seen.push('between')"), Tap("#a")},
		Read: "seen",
		Want: `["between","click"]`,
	},
}
