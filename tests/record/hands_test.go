package record

import (
	"fmt"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"

	. "github.com/iossafari/ios-safari/internal/testkit/e2e"
)

// row is a control whose middle is 44 + 30 points down the screen, and 60 more for each before it.
const row = `style="display: block; box-sizing: border-box; width: 100vw; height: 60px; margin: 0; font-size: 16px"`

func tapRow(v Viewer, nth int) { v.Tap(180, float64(74+60*nth)) }

func holds(t *testing.T, a *Agent, expression, want string) {
	t.Helper()
	var got string
	defer func() {
		if got != want {
			t.Logf("%s is %s, want %s", expression, got, want)
		}
	}()
	Eventually(t, func() bool {
		got = a.JS(expression).Text
		return got == want
	})
}

func TestTheViewsVerdictIsOnlyForWhatItSaw_Slow(t *testing.T) {
	OnlyOnSim(t)
	var small atomic.Value
	small.Store(`style="font-size: 12px"`)
	site := Serve(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if small.Load() == "down" {
			panic(http.ErrAbortHandler)
		}
		HTMLPage(fmt.Sprintf(`<body style="margin: 0"><input aria-label=Name %s><input aria-label=Town %s>`, row, small.Load()))(w, r)
	}))
	a := OwnPhone(t).Open(site + "/form")
	sh := NewShell(t, a.Name)
	v := sh.Watch()
	recheck := func(attributes string, title ...string) {
		t.Helper()
		small.Store(attributes)
		v.Click("#recheck")
		v.Await("$('#check').ariaBusy === 'false'")
		v.Says("#check-title", title...)
	}
	const green = "$('#check').matches('.ok')"
	v.Says("#phase", "running")
	v.Click("#run-check")
	v.Says("#findings", "input-zoom")

	recheck("hidden", "not seen this time")
	v.Expect("["+green+", $$('#findings .ok').length, $('#findings .tag').innerText]", `[false,0,"not seen"]`)
	recheck(row, "OK")
	v.Says("#findings .ok", "input-zoom")
	v.Says("#check-summary", site+"/form")
	v.Await(green)

	a.Open(site + "/other")
	v.Says("#check-summary", "Earlier, "+site+"/form")
	v.Expect(green, "false")
	recheck(row, "OK")
	recheck("down", "Not checked")
	v.Says("#check-summary", "failed to load")
	v.Expect(green, "false")

	small.Store(row)
	a.Open(site + "/form")
	recheck(row, "OK")
	sh.Run(0, "stop")
	v.Says("#veil", "The phone is stopped")
	v.Expect(green, "false")
	a.Open(site + "/form")
	v.Says("#phase", "running")
	v.Expect(green, "false")
}

func TestAPersonAnswersWhatAPageAsks_Slow(t *testing.T) {
	OnlyOnSim(t)
	page := `<body style="margin: 0"><script>var got = []</script>
		<button id=leave ROW onclick="got.push(confirm('Leave?'))">Leave</button>
		<button id=wipe ROW onclick="got.push(confirm('Delete all?'))">Delete</button>
		<button ROW onclick="got.push(prompt('Name?', 'Ann'))">Rename</button>
		<input id=day type=date aria-label=Day ROW><input id=photo type=file aria-label=Photo ROW>`
	site := ServePages(t, map[string]string{"/": strings.ReplaceAll(page, "ROW", row)})
	a := SharedPhone(t).Open(site + "/one")
	v := NewShell(t, a.Name).Watch()
	acceptNext := func() {
		t.Helper()
		v.Says("#ask", "it next time")
		v.Click("#ask .primary")
		v.Says("#ask", "will be accepted once")
	}
	tapRow(v, 0)
	acceptNext()
	a.Tap("#wipe")
	a.JS("got").Is("[false,false]")
	a.Open(site + "/two").Tap("#leave")
	a.JS("got").Is("[false]")
	a.Open(site + "/one")
	tapRow(v, 0)
	holds(t, a, "got", "[true]")
	v.Await("!$('#ask').innerText.includes('accepted once')")

	tapRow(v, 1)
	v.Says("#ask", "Delete all?")
	acceptNext()
	v.Click("#ask button")
	v.Await("$('#ask').hidden")
	a.Tap("#wipe")
	a.JS("got").Is("[true,false,false]")

	tapRow(v, 2)
	v.Await("$('#ask input')?.value === 'Ann'")
	looksRight(t, v.Browser, "prompt")
	v.Value("$('#ask input').select()")
	v.Type("Bea")
	acceptNext()
	tapRow(v, 2)
	holds(t, a, "got.slice(3)", `[null,"Bea"]`)

	tapRow(v, 3)
	v.Await("$('#ask input')?.type === 'date'")
	v.Value("$('#ask input').value = '2031-04-05'")
	v.Click("#ask .primary")
	holds(t, a, "day.value", `"2031-04-05"`)
	v.Await("$('#ask').hidden")

	tapRow(v, 4)
	v.Await("$('#ask input')?.type === 'file'")
	var field struct{ Result struct{ ObjectID string } }
	v.Call("Runtime.evaluate", Args{"expression": "document.querySelector('#ask input')"}, &field)
	chosen := SaveFile(t, "é.txt", strings.Repeat("x", 200_000)+"end")
	v.Call("DOM.setFileInputFiles", Args{"objectId": field.Result.ObjectID, "files": []string{chosen}}, nil)
	holds(t, a, "photo.files[0]?.text().then((text) => [photo.files[0].name, text.length, text.slice(-3)])", `["é.txt",200003,"end"]`)
	v.Await("$('#ask').hidden")
}

func TestAPersonsKeysEditAFieldAndNeverResume_Slow(t *testing.T) {
	OnlyOnSim(t)
	a := SharedPhone(t).Show(`<body style="margin: 0"><form onsubmit="window.sent = true; return false">
		<input id=note autocapitalize=off ` + row + `></form><input id=mail type=email value=ann@x.io ` + row + `>
		<button onclick="window.stray = true" style="width: 100%; height: 400px">Buy</button>`)
	sh := NewShell(t, a.Name)
	t.Cleanup(func() { sh.Run(0, "resume") })
	v := sh.Watch()
	tapRow(v, 0)
	v.Type("old")
	v.Press("Ctrl+a")
	v.Type("xac")
	v.Press("ArrowLeft")
	v.Type("b")
	v.Press("Home", "Delete", "End", "Delete")
	holds(t, a, "note.value", `"abc"`)

	v.Click("#pause")
	v.Says("#taken", "You have the phone")
	v.Type(" d")
	v.Press("ArrowLeft", "Enter")
	a.Call("wait", Args{"seconds": 0})
	v.Says("#calls li", "return")
	v.Expect("$('#taken').hidden", "false")
	sh.Run(0, "resume")
	holds(t, a, "[note.value, window.sent, !window.stray]", `["abc d",true,true]`)

	// This kind of field tells a script nothing of its selection.
	tapRow(v, 1)
	holds(t, a, "document.activeElement.id", `"mail"`)
	v.Await("$('#stage').matches('.typing')")
	v.Press("Home", "Shift+ArrowRight", "Delete", "End", "Delete", "Shift+ArrowLeft")
	v.Type("t")
	holds(t, a, "mail.value", `"nn@x.it"`)
}

func TestTheViewsAddressAndTabsAreThePhones_Slow(t *testing.T) {
	OnlyOnSim(t)
	mux := http.NewServeMux()
	mux.Handle("/", HTMLPage(`<body style="margin: 0"><a href=/opened target=_blank `+row+`>Open</a>`))
	mux.Handle("/moved", http.RedirectHandler("/home", http.StatusFound))
	mux.HandleFunc("/hangs", NeverAnswer)
	site := Serve(t, mux)
	a := OwnPhone(t).Open(site + "/home")
	v := NewShell(t, a.Name).Watch()
	at := func(path string) { v.Await(fmt.Sprintf("$('#address').value === %q", site+path)) }
	enter := func(path string) {
		v.Type(site + path)
		v.Press("Enter")
	}
	at("/home")
	v.Click("#address")
	enter("/moved")
	v.Says("#calls li", "/moved")
	at("/home")

	a.JS("history.pushState(0, '', '/route'), document.body.append('Another screen')")
	at("/route")
	tapRow(v, 0)
	at("/opened")
	v.Click("[aria-label='New tab']")
	v.Await("$$('#tabs .clipped').length === 3")
	enter("/third")
	at("/third")
	v.Says("#tabs [aria-current]", "/third")

	tapRow(v, 3)
	v.Click("#address")
	enter("/hangs")
	v.Await("!$('#stop').hidden")
	v.Click("#stop")
	v.Await("$('#stop').hidden")
	at("/third")
	v.Expect("$('#notice').hidden", "true")
	v.Click("#address")
	enter("/hangs")
	v.Await("!$('#stop').hidden")
	v.Press("Ctrl+a")
	v.Value("$('#address').select()")
	enter("/fourth")
	v.Says("#tabs [aria-current]", "/fourth")
	v.Expect("$('#calls').innerText.includes('30.0 s')", "false")

	// The second click comes before the first tab has gone, or after the next has taken its place.
	click := func(count int) string {
		return fmt.Sprintf("$('#tabs .mark').dispatchEvent(new MouseEvent('click', {detail: %d}))", count)
	}
	v.Value("[" + click(1) + "," + click(1) + "]")
	v.Await("$$('#tabs .clipped').length === 2")
	v.Value(click(2))
	v.Click("#reload")
	v.Says("#calls li", "reload")
	v.Expect("$$('#tabs .clipped').length", "2")

	const follows = "$('#calls').scrollTop > 0 && $('#calls').scrollHeight - $('#calls').scrollTop - $('#calls').clientHeight < 2"
	for i := range 30 {
		a.JS(fmt.Sprint("'call ", i, "'"))
		v.Value(fmt.Sprintf("$('#check').style.flex = '0 0 %dpx'", 100+i%3*150))
	}
	v.Says("#calls li", "call 29")
	v.Await(follows)
}
