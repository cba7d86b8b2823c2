package rules

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/iossafari/ios-safari/internal/check"
	. "github.com/iossafari/ios-safari/internal/testkit/e2e"
)

const (
	appShell = `<style>body { margin: 0 } #app { display: flex; flex-direction: column } main { flex: 1; overflow: auto }
		button { height: 44px }</style><div id="app"><main><p style="height:2000px"><a href="#">Top</a></main><button>Send</button></div>`
	lockedPage = `<style>html, body { overflow: hidden }</style>`
	coverTag   = `<meta name="viewport" content="width=device-width, initial-scale=1, viewport-fit=cover">`
	pinnedBars = `<style>body { margin: 0 } header, nav { position: fixed; left: 0; right: 0 } header { top: 0 } nav { bottom: 0 }</style>
		<header><button>Menu</button></header><nav><a href="#">Home</a></nav>`
	safeBars = `<style>header, nav { padding: 0 env(safe-area-inset-right) 0 env(safe-area-inset-left) }
		header { padding-top: env(safe-area-inset-top) } nav a { display: block; padding-bottom: env(safe-area-inset-bottom) }</style>`
)

func styled(css string) string { return "<style>" + css + "</style>" }

// layoutFindings holds each page to its findings, written as "level rule element" and joined by commas.
func layoutFindings(t *testing.T, phone *Agent, pages map[string]string) {
	t.Helper()
	for markup, want := range pages {
		var got []string
		answer := phone.Show(markup).Call("audit", Args{"kind": "layout"})
		for _, f := range Decode[check.Layout](answer).Findings {
			got = append(got, strings.Join([]string{string(f.Level), f.Rule, f.Element}, " "))
		}
		if slices.Sort(got); strings.Join(got, ", ") != want {
			t.Errorf("%s\ngot %s\nwant %q", markup, answer.Text, want)
		}
	}
}

func TestBelowToolbar(t *testing.T) {
	layoutFindings(t, SharedPhone(t), map[string]string{
		appShell + lockedPage + styled(`#app { height: 100vh }`):                                "error below-toolbar #app",
		appShell + styled(`#app { position: fixed; top: 0; height: 100vh }`):                    "error below-toolbar #app",
		appShell + lockedPage + styled(`#app { margin-top: 50px; height: calc(100vh - 50px) }`): "error below-toolbar #app",
		appShell + styled(`#app { height: 100vh }`):                                             "warning below-toolbar #app",
		// Mended.
		appShell + lockedPage + styled(`#app { height: 100vh; height: 100dvh }`): "",
		appShell + styled(`#app { position: fixed; inset: 0 }`):                  "",
		// No alarm: a hero in a page that scrolls, a short page, nothing in the hidden strip, closed drawers, a silenced box.
		`<div style="height:100vh;display:flex;align-items:end"><button>More</button></div><p style="height:900px">`: "",
		`<body style="margin:0;min-height:100vh;display:flex;align-items:end"><a href="#">Imprint</a>`:               "",
		lockedPage + `<div style="height:100vh;display:grid;place-items:center"><button>Start</button></div>`:        "",
		appShell + styled(`#app { position: fixed; top: 0; height: 100vh; translate: -100% }`):                       "",
		appShell + styled(`#app { position: fixed; top: 100%; height: 100vh }`):                                      "",
		`<body data-ios-safari-ignore="below-toolbar">` + appShell + lockedPage + styled(`#app { height: 100vh }`):   "",
	})
}

func TestWiderThanScreen(t *testing.T) {
	const wide = `<div id="wide" style="width:600px">Wide</div>`
	word := strings.Repeat("long", 40)
	layoutFindings(t, SharedPhone(t), map[string]string{
		`<main>` + wide + `</main>`: "warning wider-than-screen #wide",
		`<html dir="rtl">` + wide:   "warning wider-than-screen #wide",
		`<p id="word">` + word:      "warning wider-than-screen #word",
		`<p class="row">a<p class="row">b` + styled(`.row { width: 100vw }`): "warning wider-than-screen p:nth-of-type(1)",
		// Mended.
		wide + styled(`#wide { max-width: 100% }`):  "",
		`<p style="overflow-wrap:anywhere">` + word: "",
		// No alarm: a box that scrolls or clips, a closed drawer, what lies before the origin.
		`<div style="overflow-x:auto">` + wide + `</div>`:            "",
		wide + styled(`html { overflow-x: hidden }`):                 "",
		wide + styled(`#wide { position: fixed; left: 100% }`):       "",
		wide + styled(`#wide { position: absolute; left: -9999px }`): "",
	})
}

func TestUnderNotch(t *testing.T) {
	OnlyOnSim(t)
	const both = "warning under-notch header, warning under-notch nav"
	SharedPhone(t).Show(coverTag+pinnedBars).Call("audit", Args{"kind": "layout"}).Has(`"findings":[]`, "--standalone")
	app := OwnPhone(t, "--standalone")
	layoutFindings(t, app, map[string]string{
		coverTag + pinnedBars:            both,
		coverTag + pinnedBars + safeBars: "",
		// No alarm: Safari keeps this page clear by itself; scrolling frees a link; a picture may run to the edge.
		pinnedBars: "",
		coverTag + `<body style="margin:0"><p style="height:790px;margin:0"></p><a href="#">Next</a><p style="height:900px">`:    "",
		coverTag + `<body style="margin:0"><a href="#" style="display:block;height:300px;background:teal" aria-label="Sea"></a>`: "",
	})
	app.Call("emulate", Args{"orientation": "landscape"})
	layoutFindings(t, app, map[string]string{coverTag + pinnedBars: both, coverTag + pinnedBars + safeBars: ""})
}

func TestCheckAppliesTheLayoutRulesWhenAsked_Slow(t *testing.T) {
	site := ServePages(t, map[string]string{
		"/broken": appShell + lockedPage + styled(`#app { height: 100vh }`),
		"/far":    `<input style="font-size:16px"><p style="height:2000px"></p><table id="wide" width="900"><tr><td>Cell</table>`,
		"/fine":   `<p>No field, and nothing wrong`,
	})
	out := t.TempDir()
	run := Decode[check.Run](CheckCLI(t, Problems, "--layout", "--json", "--jobs", "1", "--out", out, "--junit", filepath.Join(out, "junit.xml"),
		site+"/broken", site+"/far", site+"/fine"))
	for i, rule := range []string{"below-toolbar", "wider-than-screen"} {
		page := run.Pages[i]
		if len(page.Findings) != 1 || page.Findings[0].Rule != rule || len(page.Layout.Pictures) != 1 {
			t.Fatalf("%s: %+v, %+v", page.URL, page.Findings, page.Layout)
		}
		if picture, err := os.Stat(page.Layout.Pictures[0].File); err != nil || picture.Size() == 0 {
			t.Errorf("%s has no picture: %v", rule, err)
		}
		if junit, err := os.ReadFile(filepath.Join(out, "junit.xml")); err != nil || !strings.Contains(string(junit), `type="`+rule) {
			t.Errorf("JUnit lacks %s: %v", rule, err)
		}
	}
	if run.Pages[2].Verdict != check.OK {
		t.Errorf("a sound page with no field is %s", run.Pages[2].Verdict)
	}
}
