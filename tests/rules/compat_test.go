package rules

import (
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/iossafari/ios-safari/internal/page"
	. "github.com/iossafari/ios-safari/internal/testkit/e2e"
)

// compatFindings are those of the open page, each as its level, feature, element and first place.
func compatFindings(a *Agent, site string, arguments Args) (found []string) {
	a.T.Helper()
	arguments["kind"] = "compat"
	for _, f := range Decode[page.Compatibility](a.Call("audit", arguments)).Findings {
		line := fmt.Sprintf("%s %s @ %s @ %s", f.Level, f.Feature, f.Element, f.Where[0])
		found = append(found, strings.NewReplacer(site, "", OtherSite(site), "OTHER").Replace(line))
	}
	slices.Sort(found)
	return found
}

func serveCode(t *testing.T, pages, files map[string]string) string {
	site := http.NewServeMux()
	for path, markup := range pages {
		site.Handle(path, HTMLPage(markup))
	}
	for path, text := range files {
		site.HandleFunc(path, func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Content-Type", map[bool]string{true: "text/css", false: "text/javascript"}[strings.HasSuffix(path, ".css")])
			w.Header().Set("Cache-Control", "no-store")
			_, _ = io.WriteString(w, text)
		})
	}
	return Serve(t, site)
}

func TestCompatAuditReadsCodeWhereverItIs(t *testing.T) {
	site := serveCode(t, map[string]string{
		"/broken": strings.Join([]string{
			`<link rel="stylesheet" href="OTHER/a.css"><script id="far" src="OTHER/far.js#x"></script><script id="gone" src="/gone.js"></script>`,
			`<script type="module" src="/main.js"></script>`,
			`<script id="inline">`,
			`  function later() { Object.groupBy([], String) }</script>`,
			`<style>#tip { color: light-dark(red, blue) } .absent { field-sizing: content }</style>`,
			`<p id="tip" style="anchor-name: --a" onclick="this.showPopover()">Tip</p><div id="host"></div>`,
			`<iframe id="frame" src="OTHER/frame"></iframe><iframe id="shut" sandbox src="/frame"></iframe>`,
			`<script>const sheet = new CSSStyleSheet(); sheet.replaceSync("@scope (i) { b { color: red } }")`,
			`Object.assign(host.attachShadow({mode: "open"}), {adoptedStyleSheets: [sheet], innerHTML: "<i id=in></i>"})</script>`,
			`<script nomodule>new URLPattern()</script><script type="text/template">new URLPattern()</script>`,
		}, "\r\n"),
		"/frame": `<script id="idle">const f = () => requestIdleCallback(f)</script>`,
		"/mended": `<style>p { color: red; color: light-dark(red, blue); cursor: pointer } @supports (anchor-name: --a) { p { anchor-name: --a } }</style>
			<script>Object.groupBy ??= () => ({})</script><script>function later() { Object.groupBy([], String) }</script>
			<script>document.adoptedStyleSheets = [new CSSStyleSheet()]
			document.adoptedStyleSheets[0].replaceSync("p { all: unset; font: inherit; font-size: 1px; animation: a 1s; animation-delay: 1s; -webkit-backdrop-filter: blur(1px) }")</script>
			<p onclick="this.showPopover?.()">Object.groupBy() and new URLPattern()</p>`,
	}, map[string]string{
		"/a.css": `@import "b.css";`, "/b.css": "\uFEFFp {\r\n  backdrop-filter: blur(2px) }",
		"/far.js": `const f = () => Promise.withResolvers()`, "/main.js": `import "./part.js"`, "/part.js": "\nexport const f = () => URL.canParse('a')",
	})
	phone := SharedPhone(t).Open(site + "/broken")
	want := []string{
		"error .showPopover() @ #tip @ /broken:6:52",
		"error Object.groupBy @ #inline @ /broken:4:29",
		"error Promise.withResolvers @ #far @ OTHER/far.js:1:25",
		"error URL.canParse @  @ /part.js:2:28",
		"error requestIdleCallback @ #frame >>> #idle @ OTHER/frame:1:140",
		"note  @ #gone @ /gone.js",
		"note  @ #shut @ The frame #shut",
		"note field-sizing @ .absent @ /broken:5:56",
		"warning @scope @ #host >>> #in @ an adopted sheet of #host",
		"warning anchor-name @ #tip @ /broken:6:20",
		"warning backdrop-filter @ #tip @ OTHER/b.css:2:3",
		"warning light-dark() @ #tip @ /broken:5:22",
	}
	if got := compatFindings(phone, site, Args{}); !slices.Equal(got, want) {
		t.Errorf("got:\n%s\nwant:\n%s", strings.Join(got, "\n"), strings.Join(want, "\n"))
	}
	phone.Call("audit", Args{"kind": "compat", "version": "18"}).Has(`"safari":"18"`, `"since":"26"`, `"since":"never"`).Lacks("groupBy", "light-dark")
	phone.Call("audit", Args{"kind": "compat", "max_chars": 1000}).Has("of 12 findings are listed")
	NewShell(t, phone.Name).Run(1, "call", "audit", "--kind", "compat").Has("it came in Safari 17.4")

	phone.Open(site+"/mended").Call("audit", Args{"kind": "compat"}).Is(`{"safari":"16.5","scripts":4,"styles":2,"findings":[]}`)
	NewShell(t, phone.Name).Run(0, "call", "audit", "--kind", "compat")
	phone.Fails("audit", Args{"kind": "compat", "version": "15"}, "16.5, 17, 18, 26, 27")
	phone.Fails("audit", Args{"kind": "vitals", "version": "17"}, "version is for the kind compat")
}

func TestCompatAuditOnRealLibraries_Slow(t *testing.T) {
	site := Serve(t, http.FileServer(http.Dir(LibraryPages(t))))
	for _, name := range []string{"bootstrap", "floating-ui", "quill", "radix", "vaul", "react-aria", "polyfilled"} {
		verdict := Decode[page.Compatibility](SharedPhone(t).Open(site+"/"+name+".html").Call("audit", Args{"kind": "compat"}))
		for _, f := range verdict.Findings {
			if f.Level != "note" || f.Rule == "not-read" && strings.HasSuffix(f.Where[0], ".js") {
				t.Errorf("%s: %s", name, f.Message)
			}
		}
		if verdict.Scripts == 0 {
			t.Errorf("%s: no script was read", name)
		}
	}
}

// safariProbe lists what a page finds, of one feature for each version and each way of taking it away.
const safariProbe = `new Promise(answer => {
	const found = Object.entries({
		popover: 'popover' in document.body && CSS.supports('selector(:popover-open)'), union: Set.prototype.union,
		groupBy: Object.groupBy && frames[0].Object.groupBy, transitions: document.startViewTransition && CSS.supports('view-transition-name: a'),
		helpers: [].values().map && window.Iterator, anchors: CSS.supports('anchor-name: --a'), notifications: window.Notification,
		old: structuredClone && [].at && new Response().json && navigator.share && 'enterKeyHint' in document.body && screen.orientation,
	}).filter(([, has]) => has).map(([name]) => name)
	new Worker(URL.createObjectURL(new Blob(['postMessage(!!self.URLPattern)']))).onmessage =
		({data}) => answer([navigator.userAgent.match(/OS (\S+).*Version\/(\S+)/).slice(1), ...found, data ? 'patterns' : []].flat().join(' '))
})`

func TestSafariVersionsLackWhatTheyLacked_Slow(t *testing.T) {
	OnlyOnSim(t)
	url := ServePage(t, `<iframe></iframe><input id="field" style="font-size: 16px"><button id="go" onclick="Object.groupBy([], String)">Go</button>`)
	SharedPhone(t).Open(url).JS(safariProbe).Is(`"18_0 18.0 popover union groupBy transitions old"`)
	for version, want := range map[string]string{
		"16.5": "16_5 16.5 old",
		"17.0": "17_0 17.0 popover union old",
		"26":   "18_6 26.0 popover union groupBy transitions helpers anchors old patterns",
	} {
		t.Run(version, func(t *testing.T) {
			phone := OwnPhone(t, "--safari", version).Open(url)
			phone.JS(safariProbe).Is(`"` + want + `"`)
			phone.Call("audit", Args{"kind": "compat"}).Has(`"safari":"` + strings.TrimSuffix(version, ".0") + `"`)
			if version != "16.5" {
				return
			}
			// Our own scripts, and the simulator's, do without all that is gone.
			phone.Call("keyboard_check", Args{"selector": "#field", "value": "a"}).Has(`"verdict":"ok"`)
			phone.Call("tap_element", Args{"selector": "#go"})
			phone.Call("console_messages", nil).Has("Object.groupBy is not a function")
			NewShell(t, phone.Name).Run(2, "--safari", "18", "call", "js", "1").Has("--safari 16.5", "--safari 18")
		})
	}
	OwnPhone(t, "--phone", "iphone-17").Open(url).JS(safariProbe).Has("26.0", "patterns")
	sh := NewShell(t, NewPhoneName())
	sh.Run(2, "--safari", "15", "call", "js", "1").Has("16.5, 17, 18, 26")
	sh.Run(2, "--safari", "17", "--device", "sim-vm", "call", "js", "1").Has("--safari is for the sim device")
}

func TestSharingAndDictationEndAsIfDeclined(t *testing.T) {
	phone := SharedPhone(t).Show(`<button id="share" onclick="shared = navigator.share({title: 'a'}).catch(e => e.name)">Share</button>`)
	phone.JS(`navigator.share({title: 'a'}).catch(e => e.name)`).Is(`"NotAllowedError"`)
	phone.Call("tap_element", Args{"selector": "#share"})
	phone.JS("shared").Is(`"AbortError"`)
	phone.JS(`new Promise(end => Object.assign(new webkitSpeechRecognition(), {onerror: e => end(e.error)}).start())`).Is(`"not-allowed"`)
}
