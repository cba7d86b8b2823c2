package tests

import (
	"fmt"
	"image"
	"net/http"
	"strings"
	"syscall"
	"testing"
	"time"
)

// grid is 12 px targets that touch each other, so that a tap a few pixels off hits a neighbour. It has no inline
// style or script, for the sake of the page with a strict policy.
const (
	gridMarkup = `<link rel="stylesheet" href="/grid.css"><input id="field"><div id="grid"></div><script src="/grid.js"></script>`
	gridStyle  = `body { margin: 0 } input { font-size: 16px } #grid { cursor: pointer; display: grid; grid-template-columns: repeat(28, 12px) }
		#grid i { height: 12px; background: #8884 }`
	gridScript = `window.hits = [];
		grid.innerHTML = Array.from({length: 28 * 120}, (_, n) => '<i id="t' + n + '"></i>').join('');
		// As an editor's toolbar does, it leaves the focus and the keyboard where they are.
		grid.addEventListener('mousedown', e => e.preventDefault());
		grid.addEventListener('click', e => e.isTrusted && hits.push(e.target.id));
		document.querySelector('dialog')?.showModal();`
)

type awkwardPage struct {
	name, style, policy string
	inDialog            bool
}

func (p awkwardPage) serve(t *testing.T) string {
	markup := gridMarkup
	if p.inDialog {
		markup = "<dialog>" + strings.Replace(markup, "<script", "</dialog><script", 1)
	}
	return serve(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Security-Policy", p.policy)
		switch r.URL.Path {
		case "/grid.css":
			w.Header().Set("Content-Type", "text/css")
			fmt.Fprint(w, gridStyle+p.style)
		case "/grid.js":
			w.Header().Set("Content-Type", "text/javascript")
			fmt.Fprint(w, gridScript)
		default:
			htmlPage(markup)(w, r)
		}
	}))
}

var awkwardPages = []awkwardPage{
	{name: "white"},
	{name: "black", style: `html { background: #000 }`},
	{name: "striped like the marker", style: `html { background: repeating-linear-gradient(90deg, #000 0 5px, #fff 0 15px) }`},
	{name: "inverted and faint", style: `html { filter: invert(1) grayscale(1); opacity: .6 }`},
	{name: "strict policy", policy: `default-src 'none'; style-src 'self'; script-src 'self'`},
	{name: "modal dialog", inDialog: true, style: `dialog { padding: 0; border: 0; max-width: none; transform: translateX(3px) }
		dialog::backdrop { background: #000 } dialog > :last-child { margin-top: 30px }`},
	{name: "transformed root", style: `html { transform: translate(9px, 21px) scale(.9); transform-origin: 0 0 }`},
}

func TestEveryTapLandsOnAGridOfSmallTargets_Slow(t *testing.T) {
	for _, awkward := range awkwardPages {
		t.Run(awkward.name, func(t *testing.T) {
			// Forget the mapping, so that this page is the one that is calibrated on.
			phone := sharedPhone(t)
			phone.call("inspector_close", nil)
			phone.open(awkward.serve(t))
			var want []string
			tap := func(targets ...int) {
				for _, n := range targets {
					id := fmt.Sprint("t", n)
					phone.call("tap_element", args{"selector": "#" + id}).has(`"tapped":"#` + id + `"`)
					want = append(want, `"`+id+`"`)
				}
			}
			tap(0, 28*45+27, 28*119+13)
			phone.call("keyboard_show", args{"selector": "#field"}).has(`"keyboardVisible":true`)
			tap(28*20+27, 28*70, 28*119+27)
			phone.call("keyboard_state", nil).has(`"keyboardVisible":true`)
			phone.js("hits").is("[" + strings.Join(want, ",") + "]")
			phone.js(`document.querySelector('ios-safari-marker')`).is("null")
		})
	}
}

func TestCalibrationMovesNothingAndShowsInNoScreenshot(t *testing.T) {
	phone := sharedPhone(t)
	phone.call("inspector_close", nil)
	phone.show(`<style>html, dialog { background: #c00; color: #c00; border: 0; outline: 0 } dialog > :last-child { margin-top: 40px }</style>
		<dialog><p>one</p><p id="last" onclick="">two</p></dialog><script>
		document.querySelector('dialog').showModal();
		window.places = new Set();
		(function look() { places.add(last.getBoundingClientRect().top); requestAnimationFrame(look) })();
		</script>`)
	phone.call("tap_element", args{"selector": "#last"})
	picture := phone.call("screenshot", nil).picture()
	for _, at := range pixelsOf(image.Rect(0, 60, 375, 660)) {
		if _, green, _, _ := picture.At(at.X, at.Y).RGBA(); green > 0x4000 {
			t.Fatalf("the screenshot has a light pixel at %v on a page that is all red", at)
		}
	}
	phone.js("places.size").is("1")
}

func pixelsOf(area image.Rectangle) (pixels []image.Point) {
	for y := area.Min.Y; y < area.Max.Y; y++ {
		for x := area.Min.X; x < area.Max.X; x++ {
			pixels = append(pixels, image.Pt(x, y))
		}
	}
	return pixels
}

func TestATapThatCannotWorkIsRefusedBeforeAnyTouch(t *testing.T) {
	phone := sharedPhone(t).show(`<script>touches = 0; addEventListener('pointerdown', () => touches++)</script>
		<button id="under">Buy</button><div id="banner" style="position:fixed;top:0;left:0;right:0;height:60px">We use cookies</div>
		<p style="height:80px"></p><button id="hidden" hidden>a</button><button id="off" disabled>b</button>
		<button id="far" style="margin-top:2000px">c</button>`)
	phone.fails("tap_element", args{"selector": "#under"}, "#under", "covered by #banner", "We use cookies")
	phone.fails("tap_element", args{"selector": "#hidden"}, "not visible")
	phone.fails("tap_element", args{"selector": "#off"}, "disabled")
	phone.fails("tap_element", args{"selector": "#far", "scroll": false}, "off screen")
	phone.fails("tap_element", args{"selector": "#absent"}, "no element matches", "#absent")
	phone.fails("tap_element", args{"selector": "button["}, "not a valid CSS selector")
	phone.fails("tap_element", args{"selector": "button", "index": 9}, "4 match")
	phone.fails("tap_css", args{"x": 10, "y": 5000}, "outside")
	phone.js("touches").is("0")
}

func TestAMissedTapSaysWhereItLandedAndIsNotRepeated(t *testing.T) {
	// The page falsifies the hit test that our scripts have kept, which is the one way to make a miss happen on demand.
	phone := sharedPhone(t).show(`<button id="want">want</button>
		<div id="thief" style="position:fixed;inset:0" onclick="clicks++"></div>
		<script>
		clicks = 0;
		for (const kept of Object.getOwnPropertySymbols(Document.prototype)) {
			if (kept.description.endsWith(' elementFromPoint')) Object.defineProperty(document, kept, {value: () => want});
		}
		</script>`)
	phone.fails("tap_element", args{"selector": "#want"}, "missed #want", "on #thief")
	phone.js("clicks").is("1")
}

func TestTapsReachIntoShadowRootsAndIframesOfAnyOrigin(t *testing.T) {
	const button = `<button style="margin-top:700px" onclick="this.textContent = event.isTrusted">tap</button>`
	site := servePages(t, map[string]string{
		"/inner": button,
		"/outer": `<iframe src="/inner" style="margin:30px;border:7px solid;padding:9px;width:200px"></iframe>`,
		"/": `<div id="host" style="margin-top:900px"></div><script>host.attachShadow({mode: 'open'}).innerHTML =
			'<iframe src="OTHER/outer" style="width:340px;height:260px;transform:scale(.8)"></iframe>` + button + `'</script>`,
	})
	phone := sharedPhone(t).open(site)
	for _, selector := range []string{"#host >>> button", "#host >>> iframe >>> iframe >>> button"} {
		phone.call("tap_element", args{"selector": selector}).has(`"tapped":"`+selector+`"`, `"from":"tap","to":"true"`)
		phone.call("dom", args{"selector": selector}).has(`"text":"true"`, `"inViewport":true`)
	}
	box := decode[struct {
		Items []struct {
			Rect struct{ X, Y, Width, Height float64 }
		}
	}](phone.call("dom", args{"selector": "#host >>> iframe >>> iframe >>> button"})).Items[0].Rect
	phone.call("tap_css", args{"x": box.X + box.Width/2, "y": box.Y + box.Height/2}).has(`iframe >>> iframe >>> button"`)
}

func TestATapWaitsForItsTargetToStopSliding(t *testing.T) {
	phone := sharedPhone(t).show(`<button id="b" onclick="this.textContent = 'hit'">slides</button>`)
	phone.js(`void b.animate([{transform: 'translateY(500px)'}, {transform: 'none'}], {duration: 600, fill: 'forwards'})`)
	phone.call("tap_element", args{"selector": "#b"}).has(`"to":"hit"`, `"settled":true`)
}

// With no frames, as on a slow phone, a slide is over by the clock while its box is still on the way.
func TestATapWaitsForTheLastFrameOfASlide(t *testing.T) {
	onlyOnSim(t)
	phone := sharedPhone(t).show(`<button id="b" onclick="hits++">slides</button><script>hits = 0</script>`)
	phone.tap("#b")
	simulator := parts(t, phone, "ios-safari-simulator")[0]
	stall := serve(t, http.HandlerFunc(func(http.ResponseWriter, *http.Request) {
		if err := syscall.Kill(simulator, syscall.SIGSTOP); err != nil {
			t.Error(err)
		}
		time.Sleep(time.Second)
		_ = syscall.Kill(simulator, syscall.SIGCONT)
	}))
	phone.js(`b.animate([{transform: 'translateY(500px)'}, {transform: 'none'}], 600)
		setTimeout(() => fetch('` + stall + `', {mode: 'no-cors'}), 300)`)
	phone.tap("#b")
	phone.js("hits").is("2")
}

func TestAHiddenCheckboxIsTappedThroughItsLabel(t *testing.T) {
	phone := sharedPhone(t).show(`<input id="box" type="checkbox" hidden><label for="box">Agree</label>`)
	phone.call("tap_element", args{"selector": "#box"})
	phone.js("box.checked").is("true")
}
