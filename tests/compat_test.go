package tests

import (
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/iossafari/ios-safari/internal/page"
)

// compatFindings are those of the open page, each as its level, feature, element and first place.
func (a *agent) compatFindings(site string, arguments args) (found []string) {
	a.t.Helper()
	arguments["kind"] = "compat"
	for _, f := range decode[page.Compatibility](a.call("audit", arguments)).Findings {
		line := fmt.Sprintf("%s %s @ %s @ %s", f.Level, f.Feature, f.Element, f.Where[0])
		found = append(found, strings.NewReplacer(site, "", otherSite(site), "OTHER").Replace(line))
	}
	slices.Sort(found)
	return found
}

func serveCode(t *testing.T, pages, files map[string]string) string {
	site := http.NewServeMux()
	for path, markup := range pages {
		site.Handle(path, htmlPage(markup))
	}
	for path, text := range files {
		site.HandleFunc(path, func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Content-Type", map[bool]string{true: "text/css", false: "text/javascript"}[strings.HasSuffix(path, ".css")])
			w.Header().Set("Cache-Control", "no-store")
			_, _ = io.WriteString(w, text)
		})
	}
	return serve(t, site)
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
	phone := sharedPhone(t).open(site + "/broken")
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
	if got := phone.compatFindings(site, args{}); !slices.Equal(got, want) {
		t.Errorf("got:\n%s\nwant:\n%s", strings.Join(got, "\n"), strings.Join(want, "\n"))
	}
	phone.call("audit", args{"kind": "compat", "version": "18"}).has(`"safari":"18"`, `"since":"26"`, `"since":"never"`).lacks("groupBy", "light-dark")
	phone.call("audit", args{"kind": "compat", "max_chars": 1000}).has("of 12 findings are listed")
	newShell(t, phone.name).run(1, "call", "audit", "--kind", "compat").has("it came in Safari 17.4")

	phone.open(site+"/mended").call("audit", args{"kind": "compat"}).is(`{"safari":"16.5","scripts":4,"styles":2,"findings":[]}`)
	newShell(t, phone.name).run(0, "call", "audit", "--kind", "compat")
	phone.fails("audit", args{"kind": "compat", "version": "15"}, "16.5, 17, 18, 26")
	phone.fails("audit", args{"kind": "vitals", "version": "17"}, "version is for the kind compat")
}

func TestCompatAuditOnRealLibraries_Slow(t *testing.T) {
	site := serve(t, http.FileServer(http.Dir(libraryPages(t))))
	for _, name := range []string{"bootstrap", "floating-ui", "quill", "radix", "vaul", "react-aria", "polyfilled"} {
		verdict := decode[page.Compatibility](sharedPhone(t).open(site+"/"+name+".html").call("audit", args{"kind": "compat"}))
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
	onlyOnSim(t)
	url := servePage(t, `<iframe></iframe><input id="field" style="font-size: 16px"><button id="go" onclick="Object.groupBy([], String)">Go</button>`)
	sharedPhone(t).open(url).js(safariProbe).is(`"16_5 16.5 popover union groupBy transitions helpers anchors notifications old patterns"`)
	for version, want := range map[string]string{
		"16.5": "16_5 16.5 old",
		"17.0": "17_0 17.0 popover union old",
		"18":   "18_0 18.0 popover union groupBy transitions old",
		"26":   "18_6 26.0 popover union groupBy transitions helpers anchors old patterns",
	} {
		t.Run(version, func(t *testing.T) {
			phone := ownPhone(t, "--safari", version).open(url)
			phone.js(safariProbe).is(`"` + want + `"`)
			phone.call("audit", args{"kind": "compat"}).has(`"safari":"` + strings.TrimSuffix(version, ".0") + `"`)
			if version != "16.5" {
				return
			}
			// Our own scripts, and the simulator's, do without all that is gone.
			phone.call("keyboard_check", args{"selector": "#field", "value": "a"}).has(`"verdict":"ok"`)
			phone.call("tap_element", args{"selector": "#go"})
			phone.call("console_messages", nil).has("Object.groupBy is not a function")
			newShell(t, phone.name).run(2, "--safari", "18", "call", "js", "1").has("--safari 16.5", "--safari 18")
		})
	}
	sh := newShell(t, newPhoneName())
	sh.run(2, "--safari", "15", "call", "js", "1").has("16.5, 17, 18, 26")
	sh.run(2, "--safari", "17", "--device", "sim-vm", "call", "js", "1").has("--safari is for the sim device")
}

func TestSharingAndDictationEndAsIfDeclined(t *testing.T) {
	phone := sharedPhone(t).show(`<button id="share" onclick="shared = navigator.share({title: 'a'}).catch(e => e.name)">Share</button>`)
	phone.js(`navigator.share({title: 'a'}).catch(e => e.name)`).is(`"NotAllowedError"`)
	phone.call("tap_element", args{"selector": "#share"})
	phone.js("shared").is(`"AbortError"`)
	phone.js(`new Promise(end => Object.assign(new webkitSpeechRecognition(), {onerror: e => end(e.error)}).start())`).is(`"not-allowed"`)
}
