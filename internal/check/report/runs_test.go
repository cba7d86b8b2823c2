package report

import (
	"fmt"
	"image"
	"image/color"
	"math/rand/v2"
	"sync"
	"testing"
	"time"

	"github.com/iossafari/ios-safari/internal/base/picture"
	"github.com/iossafari/ios-safari/internal/check"
	"github.com/iossafari/ios-safari/internal/rules"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// screenshot is speckled, so that it compresses no better than a real page.
var screenshot = sync.OnceValue(func() []byte {
	screen, random := image.NewRGBA(image.Rect(0, 0, 562, 1218)), rand.New(rand.NewPCG(1, 2))
	for i := range screen.Pix {
		screen.Pix[i] = 0xff
	}
	for range 20_000 {
		screen.SetRGBA(random.IntN(562), random.IntN(1218), color.RGBA{A: 0xff})
	}
	png, _ := picture.PNG(screen)
	return png
})

func fault(rule string, level rules.Level, element string) rules.Finding {
	return rules.Finding{Rule: rule, Level: level, Element: element, Message: "It has " + rule + ".", Fix: "Give it font-size: 16px."}
}

// pageOf has one field, #field.
func pageOf(url string, findings ...rules.Finding) check.Page {
	page := check.Page{URL: url, Took: 1500 * time.Millisecond}
	page.Add(check.Result{
		Field: check.Field{Selector: "#field"}, Findings: findings, Events: []check.Event{{MS: 250, Type: "viewport resize"}},
		Pictures: []check.Picture{
			{Moment: rules.BeforeTap, PNG: screenshot()}, {Moment: rules.KeyboardUp, PNG: screenshot()},
			{Moment: rules.AfterClosing, Rules: []string{"layout-not-restored"}, PNG: screenshot()},
		},
	})
	return page
}

func runOf(pages ...check.Page) check.Run {
	run := check.Run{
		Verdict: check.NothingChecked, Version: "v1.2.3", Started: time.Date(2031, 3, 4, 5, 6, 0, 0, time.UTC),
		Source: check.Source{Device: "sim", Keyboard: "modelled", Phone: "iphone-x"},
	}
	for _, page := range pages {
		run.Add(page)
	}
	return run
}

// shop has every kind of page, with the worst in the middle.
func shop(port int) []check.Page {
	at := func(path string) string { return fmt.Sprintf("http://localhost:%d%s", port, path) }
	zoom := fault("input-zoom", rules.Warning, "#field")
	missed := pageOf(at("/pay"))
	missed.Unchecked = []check.Omission{{Element: "#card", Reason: "covered by #wall"}}
	return []check.Page{
		pageOf(at("/")),
		pageOf(at("/signup"), zoom, fault("bar-covered", rules.Note, "#tabs")),
		pageOf(at("/chat"), fault("popup-covered", rules.Error, "#replies"), zoom, fault("layout-not-restored", rules.Warning, "#app")),
		missed,
		{URL: at("/about"), Skipped: []check.Omission{{Element: "#trap", Reason: "hidden"}}},
		{URL: at("/gone"), Error: "the server answered HTTP 404"},
	}
}

// written gives the path of the HTML report of these pages.
func written(t *testing.T, pages ...check.Page) string {
	t.Helper()
	files := Files{Folder: t.TempDir()}
	for i := range pages {
		must(t, files.KeepPictures(&pages[i], i+1))
	}
	must(t, files.Write(runOf(pages...), true))
	return files.HTML()
}
