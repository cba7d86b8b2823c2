package simulator

import (
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/iossafari/ios-safari/internal/front/doctor"
	. "github.com/iossafari/ios-safari/internal/testkit/e2e"
)

// A newer WebKitGTK has no switch for any of these, and the default phone's Safari has none of them.
func TestCSSThatThisSafariLacksHasNoEffect(t *testing.T) {
	const declarations = `{ writing-mode: vertical-lr; writing-mode: sideways-rl; color: red; color: contrast-color(white);
		clip-path: shape(from 0 0, line to 9px 9px); ruby-align: start; text-box-trim: trim-both; animation: 1s x; animation-timeline: scroll() }`
	routes := http.NewServeMux()
	routes.HandleFunc("/far.css", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "text/css")
		_, _ = w.Write([]byte("#linked " + declarations))
	})
	a := SharedPhone(t).Show(`<link rel="stylesheet" href="` + OtherSite(Serve(t, routes)) + `/far.css">
		<style>#inline ` + declarations + ` @supports (text-autospace: normal) { p { z-index: 1 } }</style>
		<p id="linked"><p id="inline"><p id="inserted"><p id="own" style="` + declarations[1:len(declarations)-1] + `">
		<script>document.styleSheets[1].insertRule(` + "`#inserted " + declarations + "`" + `)</script>`)
	for _, id := range []string{"linked", "inline", "inserted", "own"} {
		a.JS(`["writing-mode", "color", "clip-path", "z-index"].map((name) => getComputedStyle(` + id + `).getPropertyValue(name))`).
			Is(`["vertical-lr","rgb(255, 0, 0)","none","auto"]`)
		a.JS(`["ruby-align", "text-box-trim", "animation-timeline"].map((name) => getComputedStyle(` + id + `).getPropertyValue(name))
			.filter((value) => /start|trim|scroll/.test(value))`).Is("[]")
	}
	a.JS(`["text-box-trim: trim-both", "ruby-align: start", "background-clip: border-area", "text-underline-position: left",
		"opacity: progress(1, 0, 2)", "view-transition-class: a", "animation-timeline: view()", "writing-mode: vertical-lr"]
		.filter((declaration) => CSS.supports(declaration))`).Is(`["writing-mode: vertical-lr"]`)
	a.JS(`"animationTimeline" in document.body.style`).Is("false")
}

func TestAPageTakesThePathThatItTakesOnAnIPhone(t *testing.T) {
	a := SharedPhone(t).Show(`<script>var ask = (script) => new Promise((answer) => {
		new Worker(URL.createObjectURL(new Blob(["postMessage(" + script + ")"]))).onmessage = ({ data }) => answer(data)
	})</script>`)
	a.JS(`ask("[navigator.platform, typeof Iterator, typeof Object.groupBy]")`).Is(`["iPhone","undefined","function"]`)
	a.JS(`[typeof webkit, typeof Notification, typeof MediaSource, typeof SharedArrayBuffer, "gpu" in navigator]`).
		Is(`["undefined","undefined","undefined","undefined",false]`)
	a.JS(`[matchMedia("(color-gamut: p3)").matches, "ongesturestart" in window, "capture" in document.createElement("input")]`).
		Is("[true,true,true]")
	a.JS(`new TouchEvent("touchstart", { touches: [new Touch({ identifier: 1, target: document.body, clientX: 7 })] }).touches[0].clientX`).Is("7")
	a.JS(`navigator.storage.getDirectory().then((root) => root.getFileHandle("a", { create: true })).then((file) => file.name)`).Is(`"a"`)
	a.JS(`new Promise((end) => Object.assign(indexedDB.open("blobs"), {
		onupgradeneeded: (e) => e.target.result.createObjectStore("s").put(new Blob(["b"]), 1), onsuccess: () => end("kept"), onerror: () => end("refused"),
	}))`).Is(`"kept"`)
	for asked, want := range map[string][2]string{
		`navigator.credentials.get({ publicKey: {} })`:         {"NotAllowedError", "A passkey"},
		`new RTCPeerConnection().createOffer()`:                {"NotAllowedError", "WebRTC"},
		`navigator.mediaDevices.getUserMedia({ video: true })`: {"NotAllowedError", "The camera"},

		`new PaymentRequest([{ supportedMethods: "https://apple.com/apple-pay" }], {}).show()`: {"AbortError", "A payment"},
	} {
		answer := a.JS(asked + ".catch((error) => error.name)")
		answer.Is(`"` + want[0] + `"`)
		answer.Tells(want[1], "was asked for")
	}

	a.Open(Serve(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Cross-Origin-Opener-Policy", "same-origin")
		w.Header().Set("Cross-Origin-Embedder-Policy", "require-corp")
		HTMLPage("<p>Isolated")(w, r)
	}))).JS("new SharedArrayBuffer(8).byteLength").Is("8")
}

func TestATapThatOnlyHoversSaysSoAndAFieldIsTappedAgain(t *testing.T) {
	const markup = `<style>button { visibility: hidden } p:hover button { visibility: visible } input { font-size: 16px }</style>
		<p><a id="link" href="#went">A link</a> <button>Edit</button><p><input id="field" aria-label="Name"><button>Clear</button>`
	a := SharedPhone(t).Show(markup)
	a.Tap("#link").Has(`"hovered":true`, "only hovered").Lacks("#went")
	a.Tap("#link").Has("#went").Lacks("hovered")
	a.Call("keyboard_show", Args{"selector": "#field"})
	a.Show(markup).Call("keyboard_check", Args{"selector": "#field"}).Has(`"verdict":"ok"`)
}

func TestAnEngineThatWasNotMetIsTestedOnceAndItsFailuresAreNamed_Slow(t *testing.T) {
	OnlyOnSim(t)
	shell := NewShell(t, NewPhoneName())
	state := t.TempDir()
	shell.Env = append(slices.Clone(shell.Env), "IOS_SAFARI_STATE="+state)
	t.Cleanup(func() { shell.Run(0, "stop") })
	engine := func(status doctor.Status, seen string) {
		t.Helper()
		WantCheck(t, shell.Doctor(0, "--device", "sim").Devices[0].Checks, "WebKitGTK", status, seen)
	}
	engine(doctor.OK, "which is tested")

	// No other WebKitGTK can be had, so what was kept of this one is changed.
	kept, _ := filepath.Glob(filepath.Join(state, "cache", "webkit-*.json"))
	pretend := func(text string) {
		if err := os.WriteFile(kept[0], []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	pretend(`{"version": "2.98.1"}`)
	shell.Run(0, "call", "js", "1").Lacks("short test")
	FileText(t, kept[0]).Is(`{"version":"2.98.1","tried":true}`)
	shell.Run(0, "stop")

	pretend(`{"version": "2.98.1", "tried": true, "failed": ["cookies"]}`)
	page := ServePage(t, `<input style="font-size: 16px" aria-label="Name">`)
	shell.Run(0, "call", "open_url", page).Has("fails the short test of: cookies")
	shell.Run(0, "check", page).Has("is not one that was tested")
	engine(doctor.Warning, "2.98.1 is not among the versions that were tested")
}
