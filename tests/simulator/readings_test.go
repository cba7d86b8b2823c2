package simulator

import (
	"testing"

	. "github.com/iossafari/ios-safari/internal/testkit/e2e"
	"github.com/iossafari/ios-safari/keyboard"
)

// The figures in this file are published readings from iPhones and Apple's simulators. docs/dev/evidence.md lists
// those that are left out because they disagree with these.

const (
	fitting = "width=device-width, initial-scale=1"

	// The layout's height, innerHeight, the visual height, offsetTop, and the top and bottom of each box to read.
	readViewport = `[document.documentElement.clientHeight, innerHeight, visualViewport.height, visualViewport.offsetTop,
		...[...document.querySelectorAll(".read")].flatMap((box) => [box.getBoundingClientRect().top, box.getBoundingClientRect().bottom])]`
	// innerWidth, innerHeight, 100svh, 100dvh, 100lvh and 100vh.
	readSizes     = `[innerWidth, innerHeight, ...[...document.querySelectorAll("i")].map((box) => box.offsetHeight)]`
	readSafeAreas = `getComputedStyle(document.body).padding`

	ruledPage = `<style>i { position: absolute } body { margin: 0; height: 3000px; padding: env(safe-area-inset-top) env(safe-area-inset-right)
		env(safe-area-inset-bottom) env(safe-area-inset-left) }</style>
		<i style="height: 100svh"></i><i style="height: 100dvh"></i><i style="height: 100lvh"></i><i style="height: 100vh"></i>`
	composerInAShell = `<body style="margin: 0; height: 100dvh"><main class="read" style="position: absolute; top: 44px; height: 618px"></main>
		<div class="read" style="position: absolute; inset: auto 0 0; height: 52px"><input style="font-size: 16px; margin-top: 12px"></div>`
	fieldInAnOverlay = `<body style="margin: 0; overflow: hidden"><div class="read" style="position: fixed; inset: 0">
		<input style="position: absolute; bottom: 0; font-size: 16px"></div>`
	longPageWithABar = `<body style="margin: 0; height: 3000px"><div class="read" style="position: fixed; inset: auto 0 0; height: 55px">
		<input style="font-size: 16px; margin-top: 20px"></div><script>scrollTo(0, 3000)</script>`
)

// A reading is taken after loading a page, if it has one, and then doing one thing. The phone is as the last left it.
type reading struct {
	what      string
	tag, page string
	do        step
	read      string
	want      string
}

type step struct {
	tool      string
	arguments Args
}

var (
	focusing = step{"keyboard_show", Args{"selector": "input"}}
	swiping  = step{"scroll", nil}
	turning  = step{"emulate", Args{"orientation": "landscape"}}
)

func running(script string) step { return step{"js", Args{"expression": script}} }

var publishedReadings = []struct {
	phone    string
	flags    []string
	readings []reading
}{
	{"iPhone X", nil, []reading{
		{"the page, and the large viewport", covering, ruledPage, step{}, readSizes, "[375,635,635,635,716,716]"},
		{"scrollTo leaves the bars", "", "", running("scrollTo(0, 500)"), "innerHeight", "635"},
		{"a swipe collapses them", "", "", swiping, readSizes, "[375,716,635,716,716,716]"},
		{"the keyboard", fitting, `<input style="font-size: 16px">`, focusing, "visualViewport.height", "366"},
		{"a 14 px field", fitting, `<input style="font-size: 14px">`, focusing, "visualViewport.scale.toFixed(2)", `"1.14"`},
		{"the zoom outlasts the focus", "", "", step{"keyboard_hide", nil}, "visualViewport.scale.toFixed(2)", `"1.14"`},
		{"landscape", fitting, ruledPage, turning, "[innerWidth, innerHeight]", "[724,325]"},
		{"landscape's insets", covering, ruledPage, step{}, readSafeAreas, `"0px 44px 21px"`},
	}},
	{"iPhone X, home screen", []string{"--standalone"}, []reading{
		{"insets", covering, ruledPage, step{}, readSafeAreas, `"44px 0px 34px"`},
		{"100vh fills the screen", "", "", step{}, readSizes + ".at(-1)", "812"},
	}},
	{"iPhone SE 3", []string{"--phone", "se"}, []reading{
		{"the end of a long page", fitting, longPageWithABar, focusing, readViewport, "[547,320,320,227,265,320]"},
		{"collapsed bars", covering, ruledPage, swiping, "innerHeight", "625"},
		{"landscape", "", "", turning, "[innerWidth, innerHeight, " + readSafeAreas + "]", `[667,331,"0px"]`},
	}},
	{"iPhone SE 3, home screen", []string{"--phone", "se", "--standalone"}, []reading{
		{"the keyboard", fitting, fieldInAnOverlay, focusing, readViewport + ".slice(0, 3)", "[647,319,319]"},
		{"insets", covering, ruledPage, step{}, readSafeAreas, `"20px 0px 0px"`},
	}},
	{"iPhone 17", []string{"--phone", "17"}, []reading{
		{"a shell", fitting, composerInAShell, step{}, readViewport, "[714,714,714,0,44,662,662,714]"},
		{"its composer", "", "", focusing, readViewport, "[714,377,377,337,-293,325,325,377]"},
		{"the pan is in the scroll", "", "", step{}, "[scrollY, visualViewport.pageTop, visualViewport.scale]", "[337,337,1]"},
		{"a fixed overlay", fitting, fieldInAnOverlay, focusing, readViewport + ".concat(scrollY)", "[714,377,377,337,-337,377,337]"},
		{"scrolled back", "", "", running("scrollTo(0, 0)"), readViewport, "[714,714,377,0,0,714]"},
		{"a search field at the top", fitting, `<input type="search" style="font-size: 16px">`, focusing, readViewport, "[714,714,377,0]"},
		{"a 15 px field", fitting, `<input style="font-size: 15px">`, focusing,
			"[visualViewport.scale.toFixed(3), Math.round(visualViewport.width)]", `["1.067",377]`},
		{"units", covering, ruledPage, step{}, readSizes + ".concat(" + readSafeAreas + ")", `[402,714,714,714,754,754,"0px"]`},
		{"landscape", "", "", turning, readSizes + ".concat(" + readSafeAreas + ")", `[874,292,292,292,402,402,"0px 62px 20px"]`},
		{"a swipe in landscape", "", "", swiping, readSizes, "[874,402,292,402,402,402]"},
	}},
	{"iPhone 17, home screen", []string{"--phone", "17", "--standalone"}, []reading{
		{"below the status bar", fitting, ruledPage, step{}, "[innerHeight, " + readSizes + "[3]]", "[812,812]"},
		{"the keyboard", fitting, fieldInAnOverlay, focusing, readViewport + ".slice(0, 4)", "[812,409,409,403]"},
		{"the whole screen", covering, ruledPage, step{}, "[" + readSizes + ".at(-1), " + readSafeAreas + "]", `[874,"62px 0px 34px"]`},
	}},
	// No flag gives this one: it is the model with that phone's two heights.
	{"iPhone SE 2", nil, []reading{
		{"the end of a long page", fitting, longPageWithABar, focusing, readViewport, "[549,287,287,262,232,287]"},
		{"back by 80", "", "", running("scrollBy(0, -80)"), readViewport, "[549,367,287,182,312,367]"},
		{"back by 160", "", "", running("scrollBy(0, -80)"), readViewport, "[549,447,287,102,392,447]"},
	}},
}

func TestTheSimulatorGivesThePublishedReadings_Slow(t *testing.T) {
	OnlyOnSim(t)
	for _, published := range publishedReadings {
		t.Run(published.phone, func(t *testing.T) {
			var phone interface{ Call(string, Args) Answer }
			if published.phone == "iPhone SE 2" {
				phone = WithHandset(t, func(h *keyboard.Handset) { h.Page.Height, h.Band = 549, 287 })
			} else {
				phone = OwnPhone(t, published.flags...)
			}
			for _, r := range published.readings {
				if r.page != "" {
					phone.Call("open_url", Args{"url": serveWhole(t, viewportTag(r.tag)+r.page)})
				}
				if r.do.tool != "" {
					phone.Call(r.do.tool, r.do.arguments)
				}
				if got := phone.Call("js", Args{"expression": r.read}).Text; got != r.want {
					t.Errorf("%s: got %s, want %s", r.what, got, r.want)
				}
			}
		})
	}
}
