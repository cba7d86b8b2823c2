package simulator

import (
	"testing"

	. "github.com/iossafari/ios-safari/internal/testkit/e2e"
)

func TestFontsAndControlsAreLikeAnIPhones(t *testing.T) {
	a := SharedPhone(t).Show(`<meta charset="utf-8"><input><input type="checkbox"><input type="radio"><input type="submit"><input type="date">
		<button>Go</button><input disabled><script>
		const drawn = (family, text) => {
			const pen = Object.assign(document.createElement("canvas").getContext("2d"), {font: "40px " + family});
			pen.fillText(text, 0, 60);
			return pen.canvas.toDataURL();
		};
		const same = (...families) => new Set(families.map((family) => drawn(family, "Hamburg"))).size === 1;
		</script>`)
	a.JS(`[same("system-ui", "-apple-system", "BlinkMacSystemFont"), same("Helvetica Neue", "Arial"), same("ui-monospace", "Menlo")]`).Is("[true,true,true]")
	a.JS(`["system-ui", "Georgia", "Verdana", "Menlo", "Avenir"].filter((family) => same(family, "Times"))`).Is("[]")
	a.JS(`["Inter", "DejaVu Sans", "Liberation Sans"].filter((family) => !same(family + ", Times", "Times"))`).Is("[]")
	// Where a font lacks them, two letters are the same box.
	a.JS(`["한국", "हन", "ไท", "日本"].filter(([a, b]) => drawn("serif", a) === drawn("serif", b))`).Is("[]")

	a.JS(`[...document.querySelectorAll("input")].map((input) => input.offsetHeight)`).Is("[22,16,16,20,22,22]")
	a.JS(`[getComputedStyle(document.querySelector("button")).color, getComputedStyle(document.querySelector(":disabled")).opacity]`).
		Is(`["rgb(0, 122, 255)","0.4"]`)
	a.JS(`document.createElement("video").canPlayType('video/mp4; codecs="avc1.42E01E, mp4a.40.2"')`).Is(`"probably"`)
}

func TestADateIsPickedByTouch(t *testing.T) {
	OnlyOnSim(t) // where the picker's cells are known
	a := SharedPhone(t).Show(`<style>input { font-size: 16px }</style><input id=who><script>seen = []</script>
		<input id=day type=date value=2024-02-10 oninput="seen.push(value)">`)
	// The calendar is nine rows of 40 points and seven columns of 44, in the middle of the page.
	tapCell := func(row, column float64) {
		a.Call("tap", Args{"x": (187.5 + (column-3)*44) / 375, "y": (44 + 635/2.0 + (row-4)*40) / 812})
	}
	a.Tap("#day")
	tapCell(0, 6)
	tapCell(3, 2)
	a.Comes("[seen, document.activeElement.id]", `[["2024-03-05"],"day"]`)
	tapCell(8, 6)
	a.Comes("[day.value, document.activeElement.localName]", `["2024-03-05","body"]`)

	// Next opens it too, and it must not take the tap that follows.
	a.Call("keyboard_show", Args{"selector": "#who"})
	a.Call("press", Args{"key": "next"})
	a.Comes("document.activeElement.id", `"day"`)
	a.Call("keyboard_show", Args{"selector": "#who"})
}

func TestALinkedSheetCanStopTextFromBeingEnlarged(t *testing.T) {
	const page = `<meta name="viewport" content="width=980"><link rel="stylesheet" href="/reset.css">
		<p><span id=grown>Some words</span><p class=reset><span id=kept>Some words</span>`
	a := SharedPhone(t).Open(Serve(t, withSheets(page, map[string]string{"/reset.css": `.reset { -webkit-text-size-adjust: 100% }`})))
	// 16 px becomes 23.
	a.Comes("Math.abs(16 * grown.offsetWidth / kept.offsetWidth - 23) < 1.5", "true")
	a.JS("document.getAnimations().length").Is("0")
}
