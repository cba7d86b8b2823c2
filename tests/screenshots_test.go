package tests

import (
	"image"
	"image/color"
	"os"
	"path/filepath"
	"regexp"
	"testing"

	"github.com/iossafari/ios-safari/internal/base/picture"
)

func requirePicture(t *testing.T, got image.Image, size image.Point, colours map[image.Point]color.RGBA) {
	t.Helper()
	if got.Bounds().Size() != size {
		t.Fatalf("the picture is %v, not %v", got.Bounds().Size(), size)
	}
	for at, want := range colours {
		if seen := color.RGBAModel.Convert(got.At(at.X, at.Y)); seen != want {
			t.Errorf("the pixel at %v is %v, not %v", at, seen, want)
		}
	}
}

func TestScreenshotsOfAnElementAndTheFullPage(t *testing.T) {
	red, green, blue := color.RGBA{255, 0, 0, 255}, color.RGBA{0, 255, 0, 255}, color.RGBA{0, 0, 255, 255}
	a := sharedPhone(t).open(servePages(t, map[string]string{
		"/": `<body style="margin: 0"><div style="height: 1200px; background: red"></div>
			<div id="box" style="width: 100px; height: 50px; margin-left: 20px; background: lime"></div>
			<iframe src="OTHER/inner" style="display: block; border: 0; height: 100px"></iframe>
			<div style="height: 50px; overflow: auto"><div id="half" style="height: 80px"></div><div id="out">out</div></div>
			<div id="end" style="height: 100px; background: blue"></div><p hidden id="none"></p>`,
		"/inner": `<div id="deep" style="width: 40px; height: 30px; background: blue"></div>`,
	}) + "/")
	shoot := func(options args) answer { return a.call("screenshot", options) }
	a.js(`scrollTo(0, 300)`)
	requirePicture(t, shoot(args{"selector": "#box"}).picture(), image.Pt(100, 50), map[image.Point]color.RGBA{{0, 0}: green, {99, 49}: green})
	requirePicture(t, shoot(args{"selector": "#deep", "scale": 1}).picture(), image.Pt(120, 90), map[image.Point]color.RGBA{{0, 0}: blue, {119, 89}: blue})
	requirePicture(t, shoot(args{"full_page": true}).picture(), image.Pt(375, 1500),
		map[image.Point]color.RGBA{{9, 0}: red, {9, 599}: red, {9, 600}: red, {9, 1199}: red, {30, 1200}: green, {9, 1499}: blue})
	a.js(`scrollY`).is("300")
	shoot(args{"selector": "#half"}).has("hides part of it", `"height":50`)
	a.fails("screenshot", args{"selector": "#out"}, "scroll_into_view")
	a.fails("screenshot", args{"selector": "#none"}, "not visible")
	a.fails("screenshot", args{"selector": "#box", "full_page": true}, "not both")

	a.js(`end.style.height = "3000px"`)
	requirePicture(t, shoot(args{"full_page": true}).has(`"scale":6`, "Cut to the first 375x4000 of 375x4400").picture(), image.Pt(188, 2000), nil)
	requirePicture(t, shoot(args{"scale": 1}).has(`"scale":2`, "within 2000 pixels").picture(), image.Pt(562, 1218), nil)
	path := filepath.Join(t.TempDir(), "page.png")
	for size, options := range map[image.Point]args{{375, 4400}: {"full_page": true}, {1125, 2436}: {"scale": 1}} {
		options["path"] = path
		if shoot(options).has(path).png != nil {
			t.Error("a picture that was written to a file came in the result too")
		}
		written, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		requirePicture(t, answer{t: t, png: written}.picture(), size, nil)
	}
	a.fails("screenshot", args{"path": path + ".jpg"}, "is a PNG")
	a.fails("screenshot", args{"path": filepath.Join(path+"-none", "a.png")}, "no such file")
}

func TestScreenshotsAreAnnotatedAndCompared(t *testing.T) {
	a := sharedPhone(t).open(servePages(t, map[string]string{
		"/": `<style>body { margin: 0; height: 1500px } body > * { position: absolute; left: 50px; width: 100px; height: 40px; border: 0; background: white }</style>
			<button id="save" style="top: 200px">Save</button><button style="top: 1200px">Far</button><button style="top: 300px">Under</button>
			<div id="cover" style="top: 300px"></div><iframe src="OTHER/inner" style="top: 400px"></iframe>`,
		"/inner": `<body style="margin: 0"><a href="#" style="display: block; margin-left: 20px; height: 30px">Framed</a>`,
	}) + "/")
	shoot := func(options args) answer { return a.call("screenshot", options) }
	requireDrawn := func(got answer, points ...image.Point) {
		t.Helper()
		for _, at := range points {
			if r, g, b, _ := got.picture().At(at.X, at.Y).RGBA(); r == g && g == b {
				t.Errorf("no box has its edge at %v: %s", at, got.text)
			}
		}
	}
	a.js(`scrollTo(0, 100)`)
	save := a.call("snapshot", nil).ref(`button "Save"`)
	requireDrawn(shoot(args{"annotate": true}).has(save+` button \"Save\"`, "Framed").lacks("Far", "Under"), image.Pt(50, 44+120), image.Pt(70, 44+325))
	requireDrawn(shoot(args{"annotate": true, "full_page": true}).has("Far"), image.Pt(50, 220), image.Pt(50, 1220), image.Pt(70, 425))

	dir := t.TempDir()
	screen, whole, words := filepath.Join(dir, "screen.png"), filepath.Join(dir, "whole.png"), filepath.Join(dir, "words.png")
	a.fails("screenshot", args{"compare": screen}, "no such file", "makes it")
	shoot(args{"path": screen, "scale": 1})
	shoot(args{"path": whole, "full_page": true})
	shoot(args{"compare": screen}).has(`"same":true`, `"scale":1`)
	a.js(`cover.style.background = '#fefefe'`)
	changed := shoot(args{"compare": whole, "full_page": true, "path": whole}).
		has(`"same":false,"different_pixels":4000,"percent":0.72,"box":{"x":50,"y":300,"width":100,"height":40}`)
	requirePicture(t, changed.picture(), image.Pt(375, 1500), map[image.Point]color.RGBA{{50, 300}: picture.Marked, {49, 300}: {255, 255, 255, 255}})
	shoot(args{"compare": whole, "full_page": true}).has(`"same":true`)
	a.js(`document.body.style.height = '1600px'`)
	shoot(args{"compare": whole, "full_page": true}).has(`"different_pixels":37500`, "another size, 375x1500")
	if err := os.WriteFile(words, []byte("words"), 0o600); err != nil {
		t.Fatal(err)
	}
	a.fails("screenshot", args{"compare": words}, "is not a PNG")
	a.fails("screenshot", args{"compare": dir}, "is not a file")
}

func TestAPageIsPrinted(t *testing.T) {
	onlyOnSim(t)
	a := sharedPhone(t).show(`<style>@media print { p { break-before: page } }</style><h1>Bill</h1><p>Two<p>Three <button onclick="this.remove()">Pay</button>`)
	path := filepath.Join(t.TempDir(), "bill.PDF")
	a.call("screenshot", args{"path": path}).has(path)
	pdf, err := os.ReadFile(path)
	if pages := regexp.MustCompile(`/Type\s*/Page\b`).FindAll(pdf, -1); err != nil || len(pages) != 3 {
		t.Errorf("the PDF has %d pages, and not the 3 of the print styles (%v)", len(pages), err)
	}
	a.tap("button").has(`"kind":"removed"`)
	a.fails("screenshot", args{"path": path, "selector": "h1"}, "whole page")
	if err := os.WriteFile(path, []byte("notes"), 0o600); err != nil {
		t.Fatal(err)
	}
	a.fails("screenshot", args{"path": path}, "is not a PDF")
}
