package input

import (
	"image"
	"math"
	"testing"

	. "github.com/iossafari/ios-safari/internal/testkit/e2e"
)

const touchLog = `<body style="margin:0;height:3000px;width:1500px"><script>
	window.log = [];
	for (const type of ['touchstart', 'touchend', 'click']) document.addEventListener(type, e => {
		const at = e.changedTouches?.[0] ?? e;
		log.push({type, x: at.clientX, y: at.clientY, ms: performance.now(), trusted: e.isTrusted});
		document.body.style.background = 'hsl(' + log.length * 50 + ' 80% 60%)';
	});
	</script>`

type touchEvent struct {
	Type     string
	X, Y, Ms float64
	Trusted  bool
}

func TestScreenshotScales(t *testing.T) {
	phone := SharedPhone(t).Show(`<body style="background:#00f">`)
	picture := phone.Call("screenshot", nil).Has(`"device":"` + DeviceName + `"`).Picture()
	if red, _, blue, _ := picture.At(180, 300).RGBA(); picture.Bounds().Size() != image.Pt(375, 812) || red != 0 || blue != 0xffff {
		t.Errorf("want 375x812 with a blue page, got %v with %v", picture.Bounds(), picture.At(180, 300))
	}
	if size := phone.Call("screenshot", Args{"scale": 5}).Picture().Bounds().Size(); size != image.Pt(225, 487) {
		t.Errorf("at scale 5 got %v", size)
	}
	phone.Fails("screenshot", Args{"scale": 7}, "scale must be at most 6")
}

func TestScreenTapsLandWhereTheyAreAimed(t *testing.T) {
	phone := SharedPhone(t).Show(touchLog)
	for _, tap := range []struct {
		tool string
		at   Args
	}{
		{"tap", Args{"x": 0.4, "y": 0.25}},
		{"tap_px", Args{"x": 150, "y": 203}},
		{"tap_px", Args{"x": 450, "y": 609, "scale": 1}},
	} {
		phone.Call(tap.tool, tap.at).Has(`"changed":true`, `"settled":true`)
		events := Decode[[]touchEvent](phone.JS("log.slice(-3)"))
		first := events[0]
		if first.Type != "touchstart" || events[2].Type != "click" || !first.Trusted || math.Hypot(first.X-150, first.Y-159) > 1.5 {
			t.Errorf("%s %v: want a trusted touch and click at 150, 159, got %+v", tap.tool, tap.at, events)
		}
	}
	phone.JS("log.length").Is("9")
	phone.Fails("tap", Args{"x": 150, "y": 203}, "x must be at most 1")
	phone.Fails("tap_px", Args{"x": 400, "y": 1}, "outside", "375x812")
}

func TestHoldKeepsTheFingerDown(t *testing.T) {
	phone := SharedPhone(t).Show(touchLog)
	phone.Call("hold", Args{"x": 0.5, "y": 0.3, "ms": 900})
	if events := Decode[[]touchEvent](phone.JS("log")); len(events) < 2 || events[1].Type != "touchend" || events[1].Ms-events[0].Ms < 300 {
		t.Errorf("want a long press, got %+v", events)
	}
}

func TestDragsScrollAndNeverClick(t *testing.T) {
	phone := SharedPhone(t).Show(touchLog)
	for _, drag := range []struct {
		tool      string
		arguments Args
		then      string
	}{
		{"scroll", nil, "scrollY > 250 && scrollX == 0"},
		{"scroll", Args{"direction": "up", "amount": 0.6}, "scrollY == 0"},
		{"scroll", Args{"direction": "Right"}, "scrollX > 100"},
		{"scroll", Args{"direction": "left", "amount": 0.8}, "scrollX == 0"},
		{"swipe", Args{"x0": 0.5, "y0": 0.6, "x1": 0.5, "y1": 0.4}, "scrollY > 120"},
	} {
		phone.Call(drag.tool, drag.arguments)
		phone.Comes(drag.then+" || [scrollX, scrollY]", "true")
	}
	phone.JS("log.filter(e => e.type == 'click')").Is("[]")
}

func TestSettleTellsAStillScreenFromAMovingOne(t *testing.T) {
	phone := SharedPhone(t).Show(`<p id="p" style="font-size:80px">still</p>`)
	phone.Call("settle", nil).Has(`"settled":true`)
	phone.Call("tap", Args{"x": 0.5, "y": 0.6, "wait_change": 0.2}).Has(`"changed":false`)
	phone.JS(`(function count() { p.textContent = Math.random(); requestAnimationFrame(count) })()`)
	phone.Call("settle", Args{"timeout": 1.5, "stable_for": 5}).Has(`"settled":false`)
}
