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
