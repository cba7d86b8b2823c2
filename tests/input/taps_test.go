package input

import (
	"fmt"
	"image"
	"net/http"
	"strings"
	"syscall"
	"testing"
	"time"

	. "github.com/iossafari/ios-safari/internal/testkit/e2e"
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
	return Serve(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Security-Policy", p.policy)
		switch r.URL.Path {
		case "/grid.css":
			w.Header().Set("Content-Type", "text/css")
			fmt.Fprint(w, gridStyle+p.style)
		case "/grid.js":
			w.Header().Set("Content-Type", "text/javascript")
			fmt.Fprint(w, gridScript)
		default:
			HTMLPage(markup)(w, r)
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
			phone := SharedPhone(t)
			phone.Call("inspector_close", nil)
			phone.Open(awkward.serve(t))
			var want []string
			tap := func(targets ...int) {
				for _, n := range targets {
					id := fmt.Sprint("t", n)
					phone.Call("tap_element", Args{"selector": "#" + id}).Has(`"tapped":"#` + id + `"`)
					want = append(want, `"`+id+`"`)
				}
			}
			tap(0, 28*45+27, 28*119+13)
			phone.Call("keyboard_show", Args{"selector": "#field"}).Has(`"keyboardVisible":true`)
			tap(28*20+27, 28*70, 28*119+27)
			phone.Call("keyboard_state", nil).Has(`"keyboardVisible":true`)
			phone.JS("hits").Is("[" + strings.Join(want, ",") + "]")
			phone.JS(`document.querySelector('ios-safari-marker')`).Is("null")
		})
	}
}

func TestCalibrationMovesNothingAndShowsInNoScreenshot(t *testing.T) {
	phone := SharedPhone(t)
	phone.Call("inspector_close", nil)
	phone.Show(`<style>html, dialog { background: #c00; color: #c00; border: 0; outline: 0 } dialog > :last-child { margin-top: 40px }</style>
		<dialog><p>one</p><p id="last" onclick="">two</p></dialog><script>
		document.querySelector('dialog').showModal();
		window.places = new Set();
		(function look() { places.add(last.getBoundingClientRect().top); requestAnimationFrame(look) })();
		</script>`)
	phone.Call("tap_element", Args{"selector": "#last"})
	picture := phone.Call("screenshot", nil).Picture()
	for _, at := range PixelsOf(image.Rect(0, 60, 375, 660)) {
		if _, green, _, _ := picture.At(at.X, at.Y).RGBA(); green > 0x4000 {
			t.Fatalf("the screenshot has a light pixel at %v on a page that is all red", at)
		}
	}
	phone.JS("places.size").Is("1")
}

func TestATapThatCannotWorkIsRefusedBeforeAnyTouch(t *testing.T) {
	phone := SharedPhone(t).Show(`<script>touches = 0; addEventListener('pointerdown', () => touches++)</script>
		<button id="under">Buy</button><div id="banner" style="position:fixed;top:0;left:0;right:0;height:60px">We use cookies</div>
		<p style="height:80px"></p><button id="hidden" hidden>a</button><button id="off" disabled>b</button>
		<button id="far" style="margin-top:2000px">c</button>`)
	phone.Fails("tap_element", Args{"selector": "#under"}, "#under", "covered by #banner", "We use cookies")
	phone.Fails("tap_element", Args{"selector": "#hidden"}, "not visible")
	phone.Fails("tap_element", Args{"selector": "#off"}, "disabled")
	phone.Fails("tap_element", Args{"selector": "#far", "scroll": false}, "off screen")
	phone.Fails("tap_element", Args{"selector": "#absent"}, "no element matches", "#absent")
	phone.Fails("tap_element", Args{"selector": "button["}, "not a valid CSS selector")
	phone.Fails("tap_element", Args{"selector": "button", "index": 9}, "4 match")
	phone.Fails("tap_css", Args{"x": 10, "y": 5000}, "outside")
	phone.JS("touches").Is("0")
}

func TestAMissedTapSaysWhereItLandedAndIsNotRepeated(t *testing.T) {
	// The page falsifies the hit test that our scripts have kept, which is the one way to make a miss happen on demand.
	phone := SharedPhone(t).Show(`<button id="want">want</button>
		<div id="thief" style="position:fixed;inset:0" onclick="clicks++"></div>
		<script>
		clicks = 0;
		for (const kept of Object.getOwnPropertySymbols(Document.prototype)) {
			if (kept.description.endsWith(' elementFromPoint')) Object.defineProperty(document, kept, {value: () => want});
		}
		</script>`)
	phone.Fails("tap_element", Args{"selector": "#want"}, "missed #want", "on #thief")
	phone.JS("clicks").Is("1")
}

func TestTapsReachIntoShadowRootsAndIframesOfAnyOrigin(t *testing.T) {
	const button = `<button style="margin-top:700px" onclick="this.textContent = event.isTrusted">tap</button>`
	site := ServePages(t, map[string]string{
		"/inner": button,
		"/outer": `<iframe src="/inner" style="margin:30px;border:7px solid;padding:9px;width:200px"></iframe>`,
		"/": `<div id="host" style="margin-top:900px"></div><script>host.attachShadow({mode: 'open'}).innerHTML =
			'<iframe src="OTHER/outer" style="width:340px;height:260px;transform:scale(.8)"></iframe>` + button + `'</script>`,
	})
	phone := SharedPhone(t).Open(site)
	for _, selector := range []string{"#host >>> button", "#host >>> iframe >>> iframe >>> button"} {
		phone.Call("tap_element", Args{"selector": selector}).Has(`"tapped":"`+selector+`"`, `"from":"tap","to":"true"`)
		phone.Call("dom", Args{"selector": selector}).Has(`"text":"true"`, `"inViewport":true`)
	}
	box := Decode[struct {
		Items []struct {
			Rect struct{ X, Y, Width, Height float64 }
		}
	}](phone.Call("dom", Args{"selector": "#host >>> iframe >>> iframe >>> button"})).Items[0].Rect
	phone.Call("tap_css", Args{"x": box.X + box.Width/2, "y": box.Y + box.Height/2}).Has(`iframe >>> iframe >>> button"`)
}

func TestATapWaitsForItsTargetToStopSliding(t *testing.T) {
	phone := SharedPhone(t).Show(`<button id="b" onclick="this.textContent = 'hit'">slides</button>`)
	phone.JS(`void b.animate([{transform: 'translateY(500px)'}, {transform: 'none'}], {duration: 600, fill: 'forwards'})`)
	phone.Call("tap_element", Args{"selector": "#b"}).Has(`"to":"hit"`, `"settled":true`)
}

// With no frames, as on a slow phone, a slide is over by the clock while its box is still on the way.
func TestATapWaitsForTheLastFrameOfASlide(t *testing.T) {
	OnlyOnSim(t)
	phone := SharedPhone(t).Show(`<button id="b" onclick="hits++">slides</button><script>hits = 0</script>`)
	phone.Tap("#b")
	simulator := Parts(t, phone, "ios-safari-simulator")[0]
	stall := Serve(t, http.HandlerFunc(func(http.ResponseWriter, *http.Request) {
		if err := syscall.Kill(simulator, syscall.SIGSTOP); err != nil {
			t.Error(err)
		}
		time.Sleep(time.Second)
		_ = syscall.Kill(simulator, syscall.SIGCONT)
	}))
	phone.JS(`b.animate([{transform: 'translateY(500px)'}, {transform: 'none'}], 600)
		setTimeout(() => fetch('` + stall + `', {mode: 'no-cors'}), 300)`)
	phone.Tap("#b")
	phone.JS("hits").Is("2")
}

func TestAHiddenCheckboxIsTappedThroughItsLabel(t *testing.T) {
	phone := SharedPhone(t).Show(`<input id="box" type="checkbox" hidden><label for="box">Agree</label>`)
	phone.Call("tap_element", Args{"selector": "#box"})
	phone.JS("box.checked").Is("true")
}
