package facts

const iosScrolling = "LayoutTests/fast/scrolling/ios/"

func flick(direction string) Step {
	return Touch("gesture", Args{"kind": "swipe", "direction": direction})
}

var scrolling = []Fact{{
	Says:   "A long page whose body hides its overflow does not follow a finger",
	Source: iosScrolling + "body-overflow-hidden.html",
	Page:   `<style>body { overflow: hidden }</style><div style="height: 3000px"></div>`,
	Do:     []Step{flick("up")},
	Read:   "scrollY",
	Want:   `0`,
}, {
	Says:   "With the keyboard up, a page that hides its overflow follows a finger",
	Source: iosScrolling + "body-overflow-hidden-height-100-percent-keyboard.html",
	Page:   `<style>html, body { height: 100%; overflow: hidden }</style><input id=a class=field><p id=b style="margin-top: 150px">Hold`,
	Do:     []Step{Focus("#a"), Drag("#b", "up", 90)},
	Read:   "scrollY >= 50",
	Want:   `true`,
}, {
	Says:   "A pull at the top takes the scroll position below 0",
	Source: iosScrolling + "overscroll-behavior-on-body.html",
	Page:   `<div style="height: 3000px"></div><script>least = 0; onscroll = () => (least = Math.min(least, scrollY))</script>`,
	Do:     []Step{flick("down")},
	Read:   "until(() => [least < 0, scrollY], [true, 0])",
	Want:   `[true,0]`,
}, {
	Says:   "A flick goes on after the finger has lifted",
	Source: iosScrolling + "click-events-during-momentum-scroll-in-main-frame.html",
	Page:   `<div style="height: 9000px"></div><script>ontouchend = () => (lifted = scrollY)</script>`,
	Do:     []Step{flick("up")},
	Read:   "until(() => scrollY > lifted + 50)",
	Want:   `true`,
}, {
	Says:   "A script does not scroll a zoomed page that hides its overflow",
	Source: iosScrolling + "programmatic-scroll-while-zoomed.html",
	Page:   `<style>body { overflow: hidden }</style><div id=a style="height: 500px"></div>`,
	Do:     []Step{Pinch("#a", 1.5), Script("scrollTo(0, 0)")},
	Read:   "scrollX > 0 && scrollY > 0",
	Want:   `true`,
}}
