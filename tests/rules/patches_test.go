package rules

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/iossafari/ios-safari/internal/check"
	"github.com/iossafari/ios-safari/internal/testkit/chromium"
	. "github.com/iossafari/ios-safari/internal/testkit/e2e"
)

// chat has a fault of layout, one of style and one of markup, beside a large field that must be left alone.
const chat = `<!doctype html><meta name="viewport" content="width=device-width, initial-scale=1">
<style>body { margin: 0 } #app { position: fixed; inset: 0; display: flex; flex-direction: column } main { flex: 1; overflow: auto }
#message { font-size: 15px; width: 90% }
</style><div id="app"><header style="height:48px;background:#cde">Team</header>
<main><input name="username" aria-label="User name" style="font-size:32px;width:90%"></main>
<input id="message" aria-label="Message"></div>
`

func TestProvenPatchesMendThePageWhenPasted_Slow(t *testing.T) {
	folder := t.TempDir()
	file, out := filepath.Join(folder, "chat.html"), filepath.Join(folder, "out")
	must(t, os.WriteFile(file, []byte(chat), 0o644))
	page := Decode[check.Run](CheckCLI(t, Problems, file, "--json", "--out", out)).Pages[0]
	page.Findings = slices.DeleteFunc(page.Findings, func(f check.Finding) bool { return !f.IsProblem() })
	var zoom check.Finding
	for _, f := range page.Findings {
		if f.Patch == nil || !f.Patch.Proven || f.Mended == nil {
			t.Fatalf("%s has no proven patch with its picture", f.Rule)
		}
		if f.Rule == "input-zoom" {
			zoom = f
		}
	}
	if len(page.Findings) != 3 || !page.PatchesHold || zoom.Patch.Target != "#message" {
		t.Fatalf("found %q; together they hold: %v", FindingsOf(page), page.PatchesHold)
	}
	if zoom.Source == nil || zoom.Style == nil || zoom.Source.String() != file+":6" || zoom.Style.String() != file+":3" {
		t.Errorf("the small field is at %v, and its rule at %v", zoom.Source, zoom.Style)
	}
	CheckCLI(t, Problems, "--out", out, "--finding", zoom.ID, "--annotations").Has("in 1 field", "::warning file=", "line=3").Lacks("top-bar-lost  ")

	pasted := chat + `<link rel="stylesheet" href="out/patches.css"><script src="out/patches.js"></script>`
	must(t, os.WriteFile(file, []byte(pasted), 0o644))
	copied := filepath.Join(folder, "copied.html")
	must(t, os.WriteFile(copied, []byte(pasteFromReport(t, filepath.Join(out, "report.html"))), 0o644))
	CheckCLI(t, Fine, file, copied, TwoJobs()).Has("OK for 4 fields")
}

func TestAListThatScrollsInsideItsPopupIsShortened_Slow(t *testing.T) {
	url := ServePage(t, `<input role="combobox" aria-label="State" style="font-size: 16px; margin-top: 200px" onfocus="popup.hidden = false">
		<div id="popup" style="position: absolute; border: 1px solid; background: white; width: 300px" hidden>
		<ul role="listbox" style="max-height: 200px; overflow-y: auto; margin: 0">`+strings.Repeat(`<li role="option" style="height: 36px">Ohio`, 20)+`</ul></div>
		<div style="height: 2000px"></div><script>
		const [field, list] = document.querySelectorAll("input, ul");
		field.setAttribute("aria-controls", list.id = "list2-" + Math.random().toString(36).replace(/[^a-z]/g, "").slice(0, 3) + "-results");
		</script>`)
	page := Decode[check.Run](CheckCLI(t, Problems, url, "--json")).Pages[0]
	found := page.Findings[0]
	if found.Rule != "popup-covered" || found.Patch == nil || !strings.HasPrefix(found.Patch.Target, `ul[role="listbox"]`) {
		t.Errorf("got %s with the patch %+v", found.Rule, found.Patch)
	}
}

// pasteFromReport presses each Copy button of a report in Chromium, and gives the chat with all that in its place.
func pasteFromReport(t *testing.T, report string) string {
	browser := chromium.Start(t)
	browser.Open("file://"+report, 1280)
	copies := Decode[[]struct{ Where, Text string }](Answer{T: t, Text: browser.Value(`[...document.querySelectorAll('[data-copy]')].map((button) => {
		const copy = { where: button.previousElementSibling.textContent };
		navigator.clipboard.writeText = async (text) => (copy.text = text);
		button.click();
		return copy;
	})`)})
	page := chat
	for _, copied := range copies {
		switch {
		case copied.Where == "In a style sheet":
			page += "<style>" + copied.Text + "</style>"
		case strings.HasPrefix(copied.Where, "In a script"):
			page += "<script>" + copied.Text + "</script>"
		case copied.Where == `Set on input[name="username"]`:
			page = strings.Replace(page, `name="username"`, `name="username" `+copied.Text, 1)
		default:
			t.Fatalf("there is no place for %+v", copied)
		}
	}
	return page
}

func TestTheToolTriesAPatchAndTakesItOutAgain(t *testing.T) {
	phone := SharedPhone(t).Show(strings.Replace(chat, "15px", "16px", 1))
	phone.Call("keyboard_check", Args{"selector": "#message", "picture": "none"}).Has("top-bar-lost", `"proven":true`, "html[data-keyboard] #app")
	phone.Tap("#message")
	phone.JS(`[document.documentElement.getAttributeNames(), /data-keyboard/.test(document.head.innerHTML)]`).Is(`[[],false]`)
}

func TestAnAgentHearsWhatItsTapRanInto(t *testing.T) {
	phone := SharedPhone(t).Show(`<style>li button { display: none } li:hover button { display: inline }</style>
		<li><a href="#beach" id="beach">Beach</a><button onclick="">Info</button></li>`)
	if notice := phone.Tap("#beach").Notice; !strings.Contains(notice, "tap-hovers, on #beach") {
		t.Errorf("the notice is %q", notice)
	}
}
