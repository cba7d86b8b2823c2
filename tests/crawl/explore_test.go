package crawl

import (
	"cmp"
	"fmt"
	"net/http"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"

	"github.com/iossafari/ios-safari/internal/check"
	. "github.com/iossafari/ios-safari/internal/testkit/e2e"
)

// screensOf is each field's name, with how many taps led to it.
func screensOf(page check.Page) (fields []string) {
	for _, field := range page.Fields {
		fields = append(fields, fmt.Sprint(field.Field.Label, " after ", len(field.OpenedBy)))
	}
	return fields
}

func TestExploringFindsScreensInAnyLanguageAndSavesThem_Slow(t *testing.T) {
	var writes atomic.Int32
	site := Serve(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Method != http.MethodGet || strings.HasPrefix(r.URL.Path, "/do/") {
			writes.Add(1)
		}
		HTMLPage(SoundFields+`<script>const show = (id) => (document.getElementById(id).hidden = false);
			const ask = (what) => (box.innerHTML = '<input class="q" style="font-size: 13px" aria-label="' + what + '">')</script>
			<input aria-label="Everywhere">
			<button onclick="ask('Person')">사람</button><button onclick="ask('Command')">Befehle</button>
			<div onclick="show('menu')">More</div>
			<button onclick="fetch('/do/erase')">Konto löschen</button>
			<button onclick="fetch('/orders', {method: 'POST'}); dialog.showModal()">Jetzt kaufen</button>
			<a href="#" onclick="location = '/do/bye'">Log out</a>
			<form action="/do/form"><button>Go</button></form>
			<button aria-label="Toggle channel list" aria-controls="drawer" onclick="drawer.hidden = !drawer.hidden">☰</button>
			<div id="menu" hidden><button onclick="show('sheet')">Note</button></div><div id="box"></div>
			<div id="sheet" hidden><input aria-label="Note"></div><nav id="drawer" hidden><input aria-label="Channel"></nav>
			<dialog id="dialog"><input aria-label="Card"></dialog>`)(w, r)
	}))
	saved := filepath.Join(t.TempDir(), "screens.yaml")
	page := Decode[check.Run](CheckCLI(t, Problems, site, "--explore", "--quick", "--json", "--save-screens", saved)).Pages[0]
	got := screensOf(page)
	if got[1] != "Channel after 1" {
		t.Errorf("the drawer that names its field was not the first: %q", got)
	}
	slices.Sort(got)
	if want := []string{"Card after 1", "Channel after 1", "Command after 1", "Everywhere after 0", "Note after 2", "Person after 1"}; !slices.Equal(got, want) {
		t.Errorf("checked %q", got)
	}
	var reasons, small []string
	for _, control := range page.PassedOver {
		reasons = append(reasons, control.Reason)
	}
	if want := []string{`button "Konto löschen" (button): it may delete something`, `link "Log out" (a): it may sign out`}; !slices.Equal(reasons, want) {
		t.Errorf("passed over %q", reasons)
	}
	for _, field := range page.Findings[0].Fields {
		small = append(small, page.Identify(field).Name)
	}
	if len(small) != 2 || !strings.Contains(small[0], "Person") || !strings.Contains(small[1], "Command") {
		t.Errorf("the two fields with one selector are named %q", small)
	}
	again := Decode[check.Run](CheckCLI(t, Problems, "--config", saved, "--quick", "--json", TwoJobs()))
	if again.Coverage.FieldsChecked != 6 || again.Coverage.PagesUnchecked > 0 || writes.Load() > 0 {
		t.Errorf("the saved screens gave %+v, and the site got %d writes", again.Coverage, writes.Load())
	}
}

func TestExploringChecksAFieldInOneLanguageOnly_Slow(t *testing.T) {
	site := Serve(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		language := cmp.Or(r.FormValue("language"), "en")
		if chosen, err := r.Cookie("language"); err == nil && r.URL.RawQuery == "" {
			language = chosen.Value
		}
		http.SetCookie(w, &http.Cookie{Name: "language", Value: language, HttpOnly: true})
		HTMLPage(SoundFields+`<html lang="`+language+`"><input aria-label="Search `+language+`"><p id="languages"></p>
			<button onclick="note.hidden = false">More</button><p id="note" hidden><input aria-label="Note `+language+`"></p>
			<script>for (const name of ['de', 'fr', 'es', 'it', 'nl', 'sv', 'pl', 'fi']) {
				const button = languages.appendChild(Object.assign(document.createElement('button'), {textContent: name}));
				button.onclick = async () => { await fetch('/?language=' + name); document.documentElement.lang = name };
			}</script>`)(w, r)
	}))
	page := Decode[check.Run](CheckCLI(t, AnyStatus, site, "--explore", "--quick", "--json")).Pages[0]
	if got := screensOf(page); !slices.Equal(got, []string{"Search en after 0", "Note en after 1"}) {
		t.Errorf("checked %q", got)
	}
	Answer{T: t, Text: fmt.Sprint(page.PassedOver)}.Has("it changes the page's language", "rows of its list showed nothing new")
}

const endlessPanels = SoundFields + `<input aria-label="Name" style="font-size: 12px"><script>for (let i = 0; i < 400; i++) {
	const button = document.body.appendChild(Object.assign(document.createElement('button'), {textContent: 'Panel ' + i, id: 'panel' + i}));
	button.onclick = () => { button.insertAdjacentHTML('afterend', '<input aria-label="Field ' + i + '">'); if (i === 1) fetch('SECOND', {mode: 'no-cors'}) };
	}</script>`

func TestExploringKeepsToItsTimeAndSaysWhatItLeft(t *testing.T) {
	CheckCLI(t, Problems, ServePage(t, endlessPanels), "--explore", "--explore-for", "1", "--quick").
		Has("input-zoom", "exploring used up its 1s", "--explore-for", "it was not reached")
}

func TestInterruptedExploringKeepsWhatItFound(t *testing.T) {
	OnlyOnSim(t)
	second, reached := Beacon(t)
	site := ServePage(t, strings.Replace(endlessPanels, "SECOND", second, 1))
	process, output := NewShell(t, "check").StartAndAwait(reached, "check", site, "--explore", "--quick")
	Send(t, []int{process.Pid}, syscall.SIGINT)
	output().Has("input-zoom", "exploring was cut short", "interrupted").Lacks("0 fields")
}
