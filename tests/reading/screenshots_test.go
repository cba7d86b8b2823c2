package reading

import (
	"image"
	"image/color"
	"os"
	"path/filepath"
	"regexp"
	"testing"

	"github.com/iossafari/ios-safari/internal/base/picture"
	. "github.com/iossafari/ios-safari/internal/testkit/e2e"
)

func TestScreenshotsOfAnElementAndTheFullPage(t *testing.T) {
	red, green, blue := color.RGBA{255, 0, 0, 255}, color.RGBA{0, 255, 0, 255}, color.RGBA{0, 0, 255, 255}
	a := SharedPhone(t).Open(ServePages(t, map[string]string{
		"/": `<body style="margin: 0"><div style="height: 1200px; background: red"></div>
			<div id="box" style="width: 100px; height: 50px; margin-left: 20px; background: lime"></div>
			<iframe src="OTHER/inner" style="display: block; border: 0; height: 100px"></iframe>
			<div style="height: 50px; overflow: auto"><div id="half" style="height: 80px"></div><div id="out">out</div></div>
			<div id="end" style="height: 100px; background: blue"></div><p hidden id="none"></p>`,
		"/inner": `<div id="deep" style="width: 40px; height: 30px; background: blue"></div>`,
	}) + "/")
	shoot := func(options Args) Answer { return a.Call("screenshot", options) }
	a.JS(`scrollTo(0, 300)`)
	RequirePicture(t, shoot(Args{"selector": "#box"}).Picture(), image.Pt(100, 50), map[image.Point]color.RGBA{{0, 0}: green, {99, 49}: green})
	RequirePicture(t, shoot(Args{"selector": "#deep", "scale": 1}).Picture(), image.Pt(120, 90), map[image.Point]color.RGBA{{0, 0}: blue, {119, 89}: blue})
	RequirePicture(t, shoot(Args{"full_page": true}).Picture(), image.Pt(375, 1500),
		map[image.Point]color.RGBA{{9, 0}: red, {9, 599}: red, {9, 600}: red, {9, 1199}: red, {30, 1200}: green, {9, 1499}: blue})
	a.JS(`scrollY`).Is("300")
	shoot(Args{"selector": "#half"}).Has("hides part of it", `"height":50`)
	a.Fails("screenshot", Args{"selector": "#out"}, "scroll_into_view")
	a.Fails("screenshot", Args{"selector": "#none"}, "not visible")
	a.Fails("screenshot", Args{"selector": "#box", "full_page": true}, "not both")

	a.JS(`end.style.height = "3000px"`)
	RequirePicture(t, shoot(Args{"full_page": true}).Has(`"scale":6`, "Cut to the first 375x4000 of 375x4400").Picture(), image.Pt(188, 2000), nil)
	RequirePicture(t, shoot(Args{"scale": 1}).Has(`"scale":2`, "within 2000 pixels").Picture(), image.Pt(562, 1218), nil)
	path := filepath.Join(t.TempDir(), "page.png")
	for size, options := range map[image.Point]Args{{375, 4400}: {"full_page": true}, {1125, 2436}: {"scale": 1}} {
		options["path"] = path
		if shoot(options).Has(path).PNG != nil {
			t.Error("a picture that was written to a file came in the result too")
		}
		written, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		RequirePicture(t, Answer{T: t, PNG: written}.Picture(), size, nil)
	}
	a.Fails("screenshot", Args{"path": path + ".jpg"}, "is a PNG")
	a.Fails("screenshot", Args{"path": filepath.Join(path+"-none", "a.png")}, "no such file")
}

func TestScreenshotsAreAnnotatedAndCompared(t *testing.T) {
	a := SharedPhone(t).Open(ServePages(t, map[string]string{
		"/": `<style>body { margin: 0; height: 1500px } body > * { position: absolute; left: 50px; width: 100px; height: 40px; border: 0; background: white }</style>
			<button id="save" style="top: 200px">Save</button><button style="top: 1200px">Far</button><button style="top: 300px">Under</button>
			<div id="cover" style="top: 300px"></div><iframe src="OTHER/inner" style="top: 400px"></iframe>`,
		"/inner": `<body style="margin: 0"><a href="#" style="display: block; margin-left: 20px; height: 30px">Framed</a>`,
	}) + "/")
	shoot := func(options Args) Answer { return a.Call("screenshot", options) }
	requireDrawn := func(got Answer, points ...image.Point) {
		t.Helper()
		for _, at := range points {
			if r, g, b, _ := got.Picture().At(at.X, at.Y).RGBA(); r == g && g == b {
				t.Errorf("no box has its edge at %v: %s", at, got.Text)
			}
		}
	}
	a.JS(`scrollTo(0, 100)`)
	save := a.Call("snapshot", nil).Ref(`button "Save"`)
	requireDrawn(shoot(Args{"annotate": true}).Has(save+` button \"Save\"`, "Framed").Lacks("Far", "Under"), image.Pt(50, 44+120), image.Pt(70, 44+325))
	requireDrawn(shoot(Args{"annotate": true, "full_page": true}).Has("Far"), image.Pt(50, 220), image.Pt(50, 1220), image.Pt(70, 425))

	dir := t.TempDir()
	screen, whole, words := filepath.Join(dir, "screen.png"), filepath.Join(dir, "whole.png"), filepath.Join(dir, "words.png")
	a.Fails("screenshot", Args{"compare": screen}, "no such file", "makes it")
	shoot(Args{"path": screen, "scale": 1})
	shoot(Args{"path": whole, "full_page": true})
	shoot(Args{"compare": screen}).Has(`"same":true`, `"scale":1`)
	a.JS(`cover.style.background = '#fefefe'`)
	changed := shoot(Args{"compare": whole, "full_page": true, "path": whole}).
		Has(`"same":false,"different_pixels":4000,"percent":0.72,"box":{"x":50,"y":300,"width":100,"height":40}`)
	RequirePicture(t, changed.Picture(), image.Pt(375, 1500), map[image.Point]color.RGBA{{50, 300}: picture.Marked, {49, 300}: {255, 255, 255, 255}})
	shoot(Args{"compare": whole, "full_page": true}).Has(`"same":true`)
	a.JS(`document.body.style.height = '1600px'`)
	shoot(Args{"compare": whole, "full_page": true}).Has(`"different_pixels":37500`, "another size, 375x1500")
	if err := os.WriteFile(words, []byte("words"), 0o600); err != nil {
		t.Fatal(err)
	}
	a.Fails("screenshot", Args{"compare": words}, "is not a PNG")
	a.Fails("screenshot", Args{"compare": dir}, "is not a file")
}

func TestAPageIsPrinted(t *testing.T) {
	OnlyOnSim(t)
	a := SharedPhone(t).Show(`<style>@media print { p { break-before: page } }</style><h1>Bill</h1><p>Two<p>Three <button onclick="this.remove()">Pay</button>`)
	path := filepath.Join(t.TempDir(), "bill.PDF")
	a.Call("screenshot", Args{"path": path}).Has(path)
	pdf, err := os.ReadFile(path)
	if pages := regexp.MustCompile(`/Type\s*/Page\b`).FindAll(pdf, -1); err != nil || len(pages) != 3 {
		t.Errorf("the PDF has %d pages, and not the 3 of the print styles (%v)", len(pages), err)
	}
	a.Tap("button").Has(`"kind":"removed"`)
	a.Fails("screenshot", Args{"path": path, "selector": "h1"}, "whole page")
	if err := os.WriteFile(path, []byte("notes"), 0o600); err != nil {
		t.Fatal(err)
	}
	a.Fails("screenshot", Args{"path": path}, "is not a PDF")
}
