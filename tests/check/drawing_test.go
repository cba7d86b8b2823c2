package check

import (
	"fmt"
	"image/png"
	"maps"
	"net/http"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/iossafari/ios-safari/internal/check"
	"github.com/iossafari/ios-safari/internal/rules"
	. "github.com/iossafari/ios-safari/internal/testkit/e2e"
)

// slowSite serves pages as servePages does, and answers after as long as the query's wait says.
func slowSite(t *testing.T, mux *http.ServeMux, pages map[string]string) string {
	t.Helper()
	for path, markup := range pages {
		mux.Handle(path, HTMLPage(SoundFields+markup))
	}
	return Serve(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		wait, _ := time.ParseDuration(r.URL.Query().Get("wait"))
		select {
		case <-time.After(wait):
			mux.ServeHTTP(w, r)
		case <-r.Context().Done():
		}
	}))
}

func TestCheckWaitsForFieldsThatComeLate_Slow(t *testing.T) {
	const draw = `<div id="app"></div><script>const draw = () => (app.innerHTML = '<input id="late" style="font-size: 12px">')</script>`
	const first = `<input id="first">` + draw
	pages := map[string]string{
		"/chained": first + `<script>fetch('/small?wait=300ms').then(() => fetch('/small?wait=310ms')).then(draw)</script>`,
		"/alone":   draw + `<script>fetch('/small?wait=2500ms').then(draw)</script>`,
		"/chunk":   first + `<script>setTimeout(() => import('/chunk.js?wait=400ms'), 200)</script>`,
		"/stream":  first + `<script>new EventSource('/events?wait=500ms').onmessage = draw</script>`,
		"/object":  first + `<script>onload = () => (app.innerHTML = '<object data="/small?wait=500ms"></object>')</script>`,
		"/embed":   first + `<embed type="text/html" src="/small?wait=500ms">`,
		"/frame":   first + `<script>onload = () => (app.innerHTML = '<iframe src="OTHER/small?wait=500ms"></iframe>')</script>`,
		"/lazy":    first + `<div style="height: 9000px"></div><iframe loading="lazy" src="/small"></iframe>`,
		"/scroll": `<input id="first"><div style="height: 3000px"></div>` + draw +
			`<script>new IntersectionObserver(([seen]) => seen.isIntersecting && !window.late && draw()).observe(app)</script><p>End`,
		"/polls": draw + `<script>draw(); (function poll() { fetch('/small?wait=100ms').then(poll) })()</script>`,
	}
	mux := http.NewServeMux()
	mux.Handle("/small", HTMLPage(`<input id="late" style="font-size: 12px">`))
	mux.HandleFunc("/chunk.js", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "text/javascript")
		fmt.Fprint(w, "draw()")
	})
	mux.HandleFunc("/events", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "text/event-stream")
		fmt.Fprint(w, "retry: 60000\ndata: ready\n\n")
	})
	for path, page := range CheckPaths(t, Problems, slowSite(t, mux, pages), slices.Sorted(maps.Keys(pages)), "--no-probe", "--quick") {
		if got := FindingsOf(page); len(got) != 1 || !strings.HasPrefix(got[0], "warning input-zoom") || !strings.HasSuffix(got[0], "#late") {
			t.Errorf("%s: found %q", path, got)
		}
	}
}

func TestCheckIsNotContentWithAnotherPageOrAPartOfOne_Slow(t *testing.T) {
	mux := http.NewServeMux()
	mux.Handle("/moved", http.RedirectHandler("/login", http.StatusFound))
	mux.HandleFunc("/terms", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "application/pdf")
		fmt.Fprintf(w, "%%PDF-1.4\n")
	})
	site := slowSite(t, mux, map[string]string{
		"/login":    `<input type="password">`,
		"/routed":   `<script>fetch('/login?wait=300ms').then(() => { history.pushState(0, '', '/login'); document.body.innerHTML = '<input>' })</script>`,
		"/timed":    `<input><script>setTimeout(() => (location = '/login'), 500)</script>`,
		"/refresh":  `<meta http-equiv="refresh" content="1; url=/login"><input>`,
		"/unstyled": `<link rel="stylesheet" href="/gone.css"><input>`,
		"/tracked":  `<script src="OTHER/gone.js"></script><input>`,
	})
	const wentToLogin = "went to another page, SITE/login"
	wants := map[string]string{
		"/moved": wentToLogin, "/routed": wentToLogin, "/timed": wentToLogin, "/refresh": wentToLogin, "/terms": "application/pdf, not a page",
	}
	pages := CheckPaths(t, CouldNotRun, site, append(slices.Sorted(maps.Keys(wants)), "/unstyled", "/tracked"), "--quick")
	for path, want := range wants {
		if page := pages[path]; page.Verdict != check.Incomplete || len(page.Fields) > 0 || !strings.Contains(page.Error, strings.Replace(want, "SITE", site, 1)) {
			t.Errorf("%s is %s: %s", path, page.Verdict, page.Error)
		}
	}
	for path, want := range map[string]check.Verdict{"/unstyled": check.Incomplete, "/tracked": check.OK} {
		if page := pages[path]; page.Verdict != want || len(page.FailedResources) != 1 || page.FailedResources[0].Reason != "HTTP 404" {
			t.Errorf("%s is %s, and lacks %v", path, page.Verdict, page.FailedResources)
		}
	}
	CheckCLI(t, Fine, site+"/moved", "--allow-redirect", "--quick").Has("1 field checked", site+"/login")
}

func TestCheckSkipsWhatNoUserCanReachAndFindsAFieldAgain_Slow(t *testing.T) {
	site := slowSite(t, http.NewServeMux(), map[string]string{
		"/traps": `<input id="town"><input style="position: absolute; left: -9999px"><input style="position: absolute; clip: rect(0 0 0 0)">
			<input aria-hidden="true" tabindex="-1" style="position: absolute; opacity: 0; pointer-events: none">
			<div style="opacity: 0.45; pointer-events: none"><input></div>
			<input style="position: absolute; opacity: 0; z-index: -1"><input tabindex="-1" style="position: fixed; left: 5000px">`,
		"/renamed": `<script>document.write('<input oninput="location = \'/traps\'" id="q' + Math.random().toString(36).slice(2) + '">')</script>`,
		"/picker": `<input onfocus="picker.hidden = false; value ||= '__'" onblur="value = value.replace('__', '')" oninput="value ||= '__'"><input>
			<div id="picker" style="position: absolute; inset: 42px 0 0; background: white" hidden></div>`,
		"/design": `<iframe id="editor"></iframe>
			<script>editor.contentDocument.write('<body style="font-size: 16px">'); editor.contentDocument.close(); editor.contentDocument.designMode = 'on'</script>`,
	})
	pages := CheckPaths(t, Fine, site, []string{"/traps", "/renamed", "/picker", "/design"}, "--quick")
	for path, want := range map[string][2]int{"/traps": {1, 6}, "/renamed": {1, 0}, "/picker": {2, 0}, "/design": {1, 0}} {
		if page := pages[path]; [2]int{len(page.Fields), len(page.Skipped)} != want || len(page.Findings) > 0 || page.Fields[0].TextLeft {
			t.Errorf("%s is %+v", path, page)
		}
	}
}

func TestAnOpenerThatWorksOnceServesEveryPage_Slow(t *testing.T) {
	OnlyOnSim(t)
	url := ServePage(t, SoundFields+`<input><div id="wall" style="position: fixed; inset: 0; background: white">
		<button id="accept" onclick="localStorage.agreed = 1; wall.remove()">Accept</button></div><script>if (localStorage.agreed) wall.remove()</script>`)
	CheckCLI(t, Fine, url, url+"?2", "--open", "#accept", "--quick", "--jobs=1").Has("OK: 2 fields on 2 pages")
}

func TestAnOpenerMayLeadToANewDocument(t *testing.T) {
	site := ServePages(t, map[string]string{
		"/consents": `<a id="agree" href="?agreed">Agree</a><script>if (location.search) document.write('<input id="late" style="font-size: 12px">')</script>`,
		"/broken":   `<a id="agree" href="/absent">Agree</a>`,
	})
	run := Decode[check.Run](CheckCLI(t, CouldNotRun, site+"/consents", site+"/broken", "--open", "#agree", "--quick", "--jobs", "1", "--json"))
	Answer{T: t, Text: fmt.Sprint(FindingsOf(run.Pages[0]))}.Is("[warning input-zoom #late]")
	Answer{T: t, Text: run.Pages[1].Error}.Has("/absent, which answers HTTP 404")
}

// The check paints a page only for its pictures, which neither the page nor the pictures may show.
func TestAPageThatIsNotPaintedCannotTellAndIsStillPictured(t *testing.T) {
	out := t.TempDir()
	site := ServePage(t, SoundFields+`<div style="position: fixed; inset: 0; background: rgb(0 128 0); backdrop-filter: blur(8px)">
		<input id="shown" onfocus="if (this.checkVisibility?.({checkOpacity: true}) === false) blur()"></div>`)
	field := Decode[check.Run](CheckCLI(t, Fine, site, "--json", "--out", out)).Pages[0].Fields[0]
	if len(field.Pictures) != 2 {
		t.Fatalf("the pictures are %+v", field.Pictures)
	}
	for _, picture := range field.Pictures {
		screen, err := png.Decode(strings.NewReader(FileText(t, filepath.Join(out, filepath.Base(picture.File))).Text))
		if err != nil {
			t.Fatal(err)
		}
		if r, g, _, _ := screen.At(screen.Bounds().Dx()/2, screen.Bounds().Dy()/3).RGBA(); r > 0x2000 || g < 0x7000 {
			t.Errorf("the picture of the moment %q does not show the page", picture.Moment)
		}
	}
}

func TestAFocusWithNoKeyboardIsPicturedBeforeTheCheckBringsTheKeyboard(t *testing.T) {
	const path = "/focus-no-keyboard.broken.html"
	site := Serve(t, http.FileServer(http.Dir("pages/keyboard")))
	field := CheckPaths(t, Problems, site, []string{path}, "--open", "#open", "--out", t.TempDir())[path].Results()[0]
	at := slices.IndexFunc(field.Pictures, func(p check.Picture) bool { return slices.Contains(p.Rules, "focus-no-keyboard") })
	if at < 0 || field.Pictures[at].Moment != rules.OwnFocus {
		t.Errorf("the pictures are %+v", field.Pictures)
	}
}
