package simulator

import (
	"testing"

	. "github.com/iossafari/ios-safari/internal/testkit/e2e"
)

func TestAFlickGoesOnAndAPullComesBack(t *testing.T) {
	a := SharedPhone(t).Show(`<body style="margin: 0"><div style="height: 9000px; background: linear-gradient(red, blue)"></div><script>
		let least = 0, atLift; onscroll = () => (least = Math.min(least, scrollY)); ontouchend = () => (atLift = scrollY)</script>`)
	a.Call("gesture", Args{"kind": "swipe", "direction": "down"})
	a.Comes(`[least < -50, scrollY]`, "[true,0]")
	a.JS(`least = 0, document.documentElement.style.overscrollBehavior = "none"`)
	a.Call("gesture", Args{"kind": "swipe", "direction": "down"})
	a.JS(`least`).Is("0")

	a.Call("scroll", Args{"amount": 0.25})
	a.Comes(`Math.abs(scrollY - 203) <= 2`, "true")
	a.Call("gesture", Args{"kind": "swipe", "direction": "up"})
	a.JS(`new Promise((done) => { const at = scrollY; setTimeout(() => done([at > atLift + 100, scrollY - at]), 200) })`).Is("[true,0]")
}

func TestHiddenOverflowLocksNeitherUnderTheKeyboardNorWithCollapsedBars(t *testing.T) {
	const lock = `document.documentElement.style.overflow = "hidden"`
	a := SharedPhone(t).Show(`<body style="margin: 0; height: 900px"><input style="font-size: 16px">`)
	a.JS(lock)
	a.Call("scroll", Args{"settle": false})
	a.JS("scrollY").Is("0")

	a.Call("keyboard_show", Args{"selector": "input"})
	for range 3 {
		a.Call("scroll", nil)
	}
	// The document ends 133 px above the keyboard.
	a.Comes("[scrollY, visualViewport.height, innerHeight]", "[667,366,233]")
	a.Call("keyboard_hide", nil)
	a.Comes("[scrollY, visualViewport.offsetTop]", "[265,0]")

	a.Show(`<body style="margin: 0; height: 3000px; background: linear-gradient(red, blue)">`)
	a.Call("scroll", Args{"amount": 0.25})
	a.JS(lock)
	a.Call("scroll", Args{"amount": 0.25})
	a.JS("[innerHeight, scrollY > 400]").Is("[716,true]")
}
