package record

import (
	"fmt"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"

	"github.com/coder/websocket"

	"github.com/iossafari/ios-safari/internal/testkit/chromium"
	. "github.com/iossafari/ios-safari/internal/testkit/e2e"
)

const markup = `<img src=x onerror="window.broken = true"></script>`

func TestTheViewFollowsAPhoneThroughItsLife_Slow(t *testing.T) {
	OnlyOnSim(t)
	a := OwnPhone(t)
	sh := NewShell(t, a.Name)
	v := sh.Watch()
	v.Says("#veil", "The phone is stopped")
	v.Says("#device", "sim · iphone-x · modelled keyboard")
	sh.Run(0, "stop").Has("was not running")

	site := ServePages(t, map[string]string{
		"/{$}": `<title>` + markup + `</title>` + TurnsGreen + `<div style="height: 3000px"></div>
			<script>console.warn(document.title); fetch('/missing')</script>`,
		"/second": `<body style="background: blue">`,
	})
	v.Click("#address")
	v.Type(strings.TrimPrefix(site, "http://"))
	v.Press("Enter")
	v.Shows(187, 400, "255, 0, 0")
	v.Says("#console", markup, "GET "+site+"/missing", "HTTP 404")
	v.Says("#tabs", markup)
	v.Says("#numbers", "375 × 635")
	v.Expect("[window.broken ?? false, $('#address').value]", fmt.Sprintf(`[false,"%s/"]`, site))

	v.Tap(187, 94)
	v.Shows(187, 400, "0, 255, 0")
	v.Value("new MutationObserver(() => window.marked ||= !!$('.touch')).observe($('#screen'), {childList: true})")
	a.Tap("#go")
	a.Fails("tap_element", Args{"selector": "#absent"})
	v.Says("#calls li", "agent ", "#go", "person", "#absent")
	v.Await("window.marked && $('#calls .answer.failed')")

	x, y := v.Over(187, 500)
	v.Mouse("mousePressed", x, y)
	v.Mouse("mouseMoved", x, y-40)
	v.Mouse("mouseMoved", x, y-100)
	v.Await("+$$('#numbers dd').at(-1).innerText > 30") // with the finger still down
	v.Mouse("mouseReleased", x, y-100)
	a.JS("scrollTo(0, 0)")
	v.Call("Input.dispatchMouseEvent", Args{"type": "mouseWheel", "x": x, "y": y, "deltaX": 0, "deltaY": 300}, nil)
	Eventually(t, func() bool { return a.JS("scrollY > 200").Text == "true" })

	v.Click("#rotate")
	v.Await("$('#patches').width === 812 && document.body.matches('.wide')")
	looksRight(t, v.Browser, "turned")
	v.Click("#rotate")
	a.Open(site + "/second")
	v.Shows(187, 400, "0, 0, 255")
	v.Click("#back")
	v.Await("!$('#address').value.includes('second')")
	v.Click("[aria-label='New tab']")
	v.Await("$$('#tabs li')[1].matches(':has([aria-current])')")
	v.Click("#tabs .clipped")
	v.Await("$$('#tabs li')[0].matches(':has([aria-current])')")

	Send(t, Parts(t, a, "Xvfb"), syscall.SIGKILL)
	v.Says("#veil", "The phone was lost")
	v.Click("#start")
	v.Says("#phase", "running")
	sh.Run(0, "stop")
	v.Says("#veil", "The phone is stopped")
	a.Show(TurnsGreen)
	v.Shows(187, 400, "255, 0, 0")
	Send(t, []int{DaemonPID(t, a.Name)}, syscall.SIGKILL)
	v.Says("#veil", "daemon has died")
	Send(t, []int{v.Server.Pid}, syscall.SIGINT)
	v.Says("#veil", "has lost its server")
}

func TestAPersonTakesOverAndTheirLoginReplaysWithNoWordOfItKept_Slow(t *testing.T) {
	OnlyOnSim(t)
	site := loginSite(t)
	// The view lists a phone's earlier calls, and on the shared phone an agent has filled in the same address.
	a := OwnPhone(t).Open(site + "/login")
	sh := NewShell(t, a.Name)
	v := sh.Watch()
	a.Call("keyboard_events", Args{"action": "start"})
	v.Says("#phase", "running")
	v.Click("#pause")
	v.Says("#taken", "You have the phone")
	a.Fails("reload", nil, PersonHasIt)
	path := startRecording(a, "login.yaml")
	v.Says("#recording", "Recording")

	v.Tap(150, 44+25)
	v.Type("anx")
	v.Press("Backspace")
	v.Tap(262, 650) // the phone's own n
	v.Type(shopUser[3:])
	v.Press("Tab")
	v.Type(shopPassword)
	v.Press("Enter")
	a.Call("wait", Args{"text": "Welcome"})
	v.Says("#calls li:last-child, #calls li", "return")
	stopRecording(a).Has(`"variables":["EMAIL","PASSWORD"]`)
	v.Click("#pause")
	v.Await("$('#taken').hidden")

	FileText(t, path).Has("- tap_element: label=Email\n" + `- fill: {selector: label=Email, value: "${EMAIL}"}` + "\n- press: next\n" +
		`- fill: {selector: label=Password, value: "${PASSWORD}"}` + "\n- press: return\n")
	logged := a.Call("console_messages", nil).Has("has ${EMAIL}")
	posted := a.Request("/login")
	daemonLog := FileText(t, filepath.Join(StateDir, "phones", a.Name, "daemon.log"))
	for _, kept := range []Answer{
		FileText(t, path), logged, daemonLog, a.Call("keyboard_events", Args{"action": "stop"}),
		a.Call("network_log", Args{"id": posted.ID, "secrets": true}).Has("user=${EMAIL}"), {T: t, Text: v.Value("document.body.innerText")},
	} {
		kept.Lacks("ann@", "ann%40", "has an", "Tr0ub")
	}
	replay := NewShell(t, a.Name)
	replay.Env = append(replay.Env, "EMAIL="+shopUser, "PASSWORD="+shopPassword)
	replay.Run(0, "run", "--shared", path).Has("Passed")
}

func TestTheViewCanBeUsedWithTheKeyboardAlone_Slow(t *testing.T) {
	OnlyOnSim(t)
	a := SharedPhone(t).Show(`<body style="margin: 0; height: 3000px"><textarea id=note style="margin-top: 250px; width: 100%; height: 150px; font-size: 16px"></textarea>`)
	v := NewShell(t, a.Name).Watch()
	v.Says("#numbers", "375 × 635")
	tabTo := func(id string) {
		for presses := 0; v.Value("document.activeElement.id") != `"`+id+`"`; presses++ {
			if v.Press("Tab"); presses > 400 {
				t.Fatalf("Tab does not reach %s", id)
			}
		}
	}
	tabTo("keys")
	v.Says("#hint", "Arrows aim")
	v.Press("ArrowDown", "ArrowDown", "Enter")
	v.Type("Olé 😀")
	v.Press("Enter")
	v.Type("2")
	Eventually(t, func() bool { return a.JS("note.value").Text == `"Olé 😀\n2"` })
	v.Press("Escape")
	v.Says("#numbers", "down")
	v.Press("PageDown")
	Eventually(t, func() bool { return a.JS("scrollY > 100").Text == "true" })
	v.Press("Escape")
	tabTo("run-check")
	v.Press("Enter")
	v.Says("#check-summary", "modelled keyboard, not iOS")
}

func TestTheViewShowsAKeyboardBugAndThenThatItHasGone_Slow(t *testing.T) {
	OnlyOnSim(t)
	var page atomic.Value
	page.Store("chat.html")
	a := SharedPhone(t).Open(Serve(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		name := page.Load().(string)
		if r.URL.Path == "/chat.css" {
			name = "chat.css"
		}
		http.ServeFile(w, r, filepath.Join("../examples", name))
	})))
	a.JS("console.log('Connected to support'), console.error('The draft could not be restored')")
	v := NewShell(t, a.Name).Watch()
	v.Says("#phase", "running")
	v.Click("#run-check")
	v.Says("#findings", "input-zoom", "popup-covered", "Fix: ")
	v.Await("$$('#still').length && $('#still').naturalWidth > 375")
	looksRight(t, v.Browser, "findings")

	page.Store("chat-mended.html")
	v.Click("#recheck")
	v.Says("#check-title", "OK")
	v.Expect("[$$('#findings .ok').length, $$('#findings details').length, $('#still').hidden]", "[3,0,true]")
}

func TestATraceShowsEachStepAndKeepsAPagesTextAsText_Slow(t *testing.T) {
	a := SharedPhone(t)
	path := startRecording(a, "trace.html")
	a.Show(`<title>` + markup + `</title><h1>Checkout</h1><input id=card aria-label=Password type=password style="font-size: 16px">
		<button onclick="console.error(document.title); fetch('/pay', {method: 'POST'}); this.textContent = 'Paid'">Pay</button>`)
	a.Call("fill", Args{"selector": "#card", "value": shopPassword})
	a.Tap("text=Pay")
	a.Fails("assert", Args{"text": markup, "timeout": 0.1})
	whole := FileText(t, path).Text // as a killed daemon would leave it
	stopRecording(a).Has(`"steps":4`)
	tracedData(t, path).Lacks("Tr0ub")

	b := chromium.Start(t)
	b.Open("file://"+path, 1280)
	b.Expect("[$('h1').innerText, $('[aria-current] b').innerText, $('#cut').hidden, $$('#spans span').length]", `["1 of 4 steps failed, 1 had errors in the page","assert",true,4]`)
	b.Click("[aria-current]")
	b.Press("ArrowUp")
	b.Expect("Promise.all($$('#step img').map((i) => i.decode().then(() => i.src))).then((all) => [new Set(all).size, $$('.touch').length])", "[2,1]")
	Answer{T: t, Text: b.Value("$('#step').innerText")}.Has("text=Pay", "Paid", "onerror", "POST http")
	b.Expect("window.broken ?? false", "false")
	looksRight(t, b, "trace")

	b.Open("file://"+SaveFile(t, "cut.html", whole[:len(whole)-30]), 1280)
	b.Expect("[$('h1').innerText, $('#cut').hidden]", `["3 steps, none failed, 1 had errors in the page",false]`)
	if b.Complaints != nil {
		t.Errorf("the browser complained: %s", b.Complaints)
	}
}

func TestNobodyElseGetsIntoTheView(t *testing.T) {
	sh := NewShell(t, SharedPhone(t).Name)
	opened := filepath.Join(sh.Dir, "opened")
	browser := SaveFile(t, "browser", "#!/bin/sh\necho \"$1\" >"+opened+"\n")
	if err := os.Chmod(browser, 0o700); err != nil {
		t.Fatal(err)
	}
	sh.Env = append(sh.Env, "BROWSER="+browser)
	address, _ := sh.StartView()
	Eventually(t, func() bool { got, _ := os.ReadFile(opened); return string(got) == address+"\n" })
	at, err := url.Parse(address)
	if other, _ := sh.StartView("--no-open"); err != nil || at.Hostname() != "127.0.0.1" || len(at.RawQuery) < 30 || strings.HasSuffix(other, at.RawQuery) {
		t.Fatalf("the addresses are %s and %s: %v", address, other, err)
	}

	status := func(path, host, origin string) int {
		request, _ := http.NewRequestWithContext(t.Context(), http.MethodGet, "http://"+at.Host+path, nil)
		if request.Host = host; origin != "" {
			request.Header.Set("Origin", origin)
		}
		if strings.HasPrefix(path, "/live") {
			for name, value := range map[string]string{"Connection": "Upgrade", "Upgrade": "websocket", "Sec-WebSocket-Version": "13", "Sec-WebSocket-Key": "dGhlIHNhbXBsZSBub25jZQ=="} {
				request.Header.Set(name, value)
			}
		}
		response, err := http.DefaultClient.Do(request)
		if err != nil {
			t.Fatal(err)
		}
		defer response.Body.Close()
		return response.StatusCode
	}
	for path, admitted := range map[string]int{"/": http.StatusOK, "/live": http.StatusSwitchingProtocols, "/other": http.StatusNotFound} {
		right := path + "?" + at.RawQuery
		got := []int{
			status(right, at.Host, ""), status(right, "localhost:"+at.Port(), "http://localhost:"+at.Port()),
			status(path, at.Host, ""), status(right+"x", at.Host, ""), status(path+"?token=", at.Host, ""),
			status(right, "site.test:"+at.Port(), ""), status(right, at.Host, "http://localhost:3000"), status(right, at.Host, "null"),
		}
		if want := []int{admitted, admitted, 403, 403, 403, 403, 403, 403}; fmt.Sprint(got) != fmt.Sprint(want) {
			t.Errorf("%s gave %v, want %v", path, got, want)
		}
	}

	// Not even with the token, since its origin is another.
	SharedPhone(t).Show("").JS(fmt.Sprintf(`Promise.all([fetch(%q).then(() => 'read', () => 'refused'),
		new Promise((tell) => Object.assign(new WebSocket('ws://%s/live?%s'), {onopen: () => tell('open'), onerror: () => tell('refused')}))])`,
		address, at.Host, at.RawQuery)).Is(`["refused","refused"]`)
}

func TestASlowViewerMissesPicturesAndHoldsNobodyUp(t *testing.T) {
	OnlyOnSim(t)
	a := SharedPhone(t).Show(`<button id=count onclick="this.textContent++">0</button>`)
	address, _ := NewShell(t, a.Name).StartView("--no-open")
	socket, _, err := websocket.Dial(t.Context(), strings.Replace(address, "/?", "/live?", 1), nil) //nolint:bodyclose // The socket owns it.
	if err != nil {
		t.Fatal(err)
	}
	defer socket.CloseNow() //nolint:errcheck // The test is over.
	socket.SetReadLimit(-1)
	for range 8 {
		a.Tap("#count")
	}
	a.JS("console.log('the' + ' end')")
	patches := 0
	for message := []byte{}; !strings.Contains(string(message), "the end"); {
		if _, message, err = socket.Read(t.Context()); err != nil {
			t.Fatal(err)
		}
		if message[0] == 1 {
			patches++
		}
	}
	if patches > 2 {
		t.Errorf("a viewer that has drawn nothing was sent %d pictures", patches)
	}
}
