package report

import (
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/iossafari/ios-safari/internal/check"
	"github.com/iossafari/ios-safari/internal/rules"
	"github.com/iossafari/ios-safari/internal/testkit/chromium"
)

const shownRules = `$$('.cause').map((c) => c.dataset.rule).join(' ')`

func TestTheReportInABrowser(t *testing.T) {
	b := chromium.Start(t)
	for name, test := range map[string]func(*testing.T, *chromium.Browser){
		"every verdict": everyVerdictFits, "filters": filtersNarrowIt, "addresses": addressesOutlastARerun,
		"pictures": picturesShowTheirMoment, "a hundred pages": aHundredPagesStaySmall,
		"what is new": whatIsNewComesFirst, "patches": onlyAProvenPatchIsShown,
	} {
		t.Run(name, func(t *testing.T) {
			b.T, b.Complaints = t, nil
			if test(t, b); b.Complaints != nil {
				t.Errorf("the browser complained: %s", b.Complaints)
			}
		})
	}
}

func everyVerdictFits(t *testing.T, b *chromium.Browser) {
	known := pageOf("http://x.test/", fault("input-zoom", rules.Error, "#field"))
	known.Findings[0].Known = true
	for _, c := range []struct {
		headline string
		pages    []check.Page
	}{
		{"Problems in 4 fields; 1 could not be checked; 1 page could not be checked", shop(3000)},
		{"OK for 1 field", shop(3000)[:1]},
		{"Incomplete after 1 field; 1 could not be checked; 1 page could not be checked", shop(3000)[3:]},
		{"Nothing was checked", shop(3000)[4:5]},
		{"No new problems for 1 field", []check.Page{known}},
		{"Problems in 2 fields; 1 could not be checked; 1 page could not be checked", []check.Page{hostilePage(strings.Repeat("W", 300))}},
	} {
		report := "file://" + written(t, c.pages...)
		for _, width := range []int{320, 1280} {
			b.Open(report, width)
			b.Expect(`$('h1').textContent`, strconv.Quote(c.headline))
			b.Expect(`$('header').innerText.includes('4 March 2031 at 05:06 UTC by ios-safari v1.2.3')`, "true")
			b.Value(`document.querySelectorAll('details').forEach((d) => (d.open = true))`)
			b.Expect(`document.documentElement.scrollWidth <= innerWidth`, "true")
			b.Expect(`[...document.querySelectorAll('a[href^="#"]')].filter((a) => !document.getElementById(a.hash.slice(1))).length`, "0")
			b.Expect(`[document.scripts.length, document.querySelectorAll('textarea').length]`, "[1,0]")
		}
	}
}

func filtersNarrowIt(t *testing.T, b *chromium.Browser) {
	b.Open("file://"+written(t, shop(3000)...), 1280)
	const every = `"popup-covered input-zoom layout-not-restored bar-covered"`
	b.Expect(shownRules, every)
	b.Expect(`$$('.cause[data-rule=input-zoom] .places li > a').map((a) => a.text.slice(21))`, `["/signup","/chat"]`)
	b.Choose("level", "warning")
	b.Expect(shownRules, `"input-zoom layout-not-restored"`)
	b.Choose("page", "http://localhost:3000/signup")
	b.Expect(shownRules, `"input-zoom"`)
	b.Expect(`[$$('.places li').length, $$('.page').length, $('output').value]`, `[1,1,"1 of 4 shown"]`)
	b.Click("button[type=reset]")
	b.Expect(shownRules, every)
	b.Choose("rule", "bar-covered")
	b.Expect(shownRules, `"bar-covered"`)
}

func addressesOutlastARerun(t *testing.T, b *chromium.Browser) {
	first := runOf(shop(3000)...)
	rerun := "file://" + written(t, shop(4000)[1:3]...)
	for _, page := range first.Pages {
		for _, f := range page.Findings {
			b.Open(rerun+"#"+f.ID, 375)
			b.Expect(`((t) => [t.closest('details').dataset.rule, t.checkVisibility(), t.querySelector('a').text])($(':target'))`,
				fmt.Sprintf(`[%q,true,%q]`, f.Rule, strings.Replace(page.URL, "3000", "4000", 1)))
			// The page's name is on the screen, in the heading or in the finding's own line.
			b.Expect(`[$(':target'), $(':target').closest('details').querySelector('summary')].some((e) => {
				const box = e.getBoundingClientRect()
				return box.top >= 0 && box.bottom <= innerHeight && e.innerText.includes('localhost:4000')
			})`, "true")
		}
	}
}

func picturesShowTheirMoment(t *testing.T, b *chromium.Browser) {
	report := written(t, shop(3000)[2])
	alone := filepath.Join(t.TempDir(), "mailed.html")
	must(t, os.Rename(report, alone))
	b.Open("file://"+alone, 1280)
	b.Expect(`$$('.cause figcaption').map((c) => c.textContent).slice(-4).join()`, `"Before the tap,Keyboard up,Before the tap,After the keyboard closed"`)
	b.Click(".cause img")
	b.Expect(`$('#viewer img').decode().then(() => [$('#viewer').open, $('#viewer img').height > 1.4 * $('.cause img').height, $$('#viewer .key').length])`, "[true,true,1]")
	b.Click("#viewer button")
	b.Expect(`$('#viewer').open`, "false")
	b.Expect(`$('.cause a[href*="rules.md"]').hash`, `"#popup-covered"`)
}

func aHundredPagesStaySmall(t *testing.T, b *chromium.Browser) {
	var pages []check.Page
	for i := range 100 {
		pages = append(pages, pageOf(fmt.Sprint("http://x.test/", i),
			fault("top-bar-lost", rules.Warning, fmt.Sprint("#bar", i)), fault("action-covered", rules.Error, fmt.Sprint("#save", i))))
	}
	report := written(t, pages...)
	if info, err := os.Stat(report); err != nil || info.Size() > 5_000_000 {
		t.Errorf("the report has %d bytes, %v", info.Size(), err)
	}
	b.Open("file://"+report, 1280)
	b.Expect(`[$$('.cause').length, $$('.cause[open] img[src^="data:"]').length >= 3]`, "[200,true]")
	b.Click(".cause:last-child summary")
	b.Expect(`Promise.all($$('.cause:last-child img').map((i) => (i.scrollIntoView(), i.decode().then(() => i.naturalWidth))))`, "[562,562]")
}

func whatIsNewComesFirst(t *testing.T, b *chromium.Browser) {
	var pages []check.Page
	for i := range 9 {
		page := pageOf(fmt.Sprint("http://x.test/", i), fault("input-zoom", rules.Warning, "#field"))
		page.Findings[0].Known = i < 8
		pages = append(pages, page)
	}
	run := runOf(pages...)
	report := written(t, pages...)
	alone := filepath.Join(t.TempDir(), "mailed.html")
	must(t, os.Rename(report, alone))
	b.Open("file://"+alone, 375)
	const shown = `$('.cause summary').innerText.match(/x.test\/\d/)[0] + ' ' + $$('.cause .screens a')[0].getAttribute('href')[0]`
	b.Expect(shown, `"x.test/8 9"`)
	b.Expect(`[/8\s+new/i.test($('.places li').innerText), $$('.page.problems').length]`, "[true,1]")
	b.Choose("status", "new")
	b.Expect(`$$('.places li').length`, "1")

	b.Open("file://"+alone+"#"+run.Pages[2].Findings[0].ID, 375)
	b.Expect(shown, `"x.test/2 3"`)
	b.Click(":target [data-enlarge]")
	b.Expect(`$('#viewer img').decode().then(() => $('#viewer').scrollTop)`, "0")
	b.Open("file://"+alone+"#input-zoom-00000000", 375)
	b.Expect(`$('#gone').innerText.includes('not in this report')`, "true")
}

func onlyAProvenPatchIsShown(t *testing.T, b *chromium.Browser) {
	altered, zoom := fault("text-altered", rules.Warning, "#field"), fault("input-zoom", rules.Warning, "#field")
	altered.Patch = &rules.Patch{Proven: true, Target: "#field", Attributes: map[string]string{"autocorrect": "off"}}
	zoom.Patch = &rules.Patch{CSS: "#field { font-size: 16px }"}
	b.Open("file://"+written(t, pageOf("http://x.test/", altered, zoom)), 1280)
	b.Expect(`$$('.code pre').map((code) => code.textContent)`, `["autocorrect=\"off\""]`)
	b.Click("[data-copy]")
	b.Expect(`new Promise(function poll(done) { $('[data-copy]').textContent === 'Copy' ? setTimeout(poll, 10, done) : done(true) })`, "true")
}
