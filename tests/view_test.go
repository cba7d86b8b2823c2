package tests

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
)

const markup = `<img src=x onerror="window.broken = true"></script>`

func TestTheViewFollowsAPhoneThroughItsLife_Slow(t *testing.T) {
	onlyOnSim(t)
	a := ownPhone(t)
	sh := newShell(t, a.name)
	v := sh.watch()
	v.says("#veil", "The phone is stopped")
	v.says("#device", "sim · iphone-x · modelled keyboard")
	sh.run(0, "stop").has("was not running")

	site := servePages(t, map[string]string{
		"/{$}": `<title>` + markup + `</title>` + turnsGreen + `<div style="height: 3000px"></div>
			<script>console.warn(document.title); fetch('/missing')</script>`,
		"/second": `<body style="background: blue">`,
	})
	v.Click("#address")
	v.Type(strings.TrimPrefix(site, "http://"))
	v.Press("Enter")
	v.shows(187, 400, "255, 0, 0")
	v.says("#console", markup, "GET "+site+"/missing", "HTTP 404")
	v.says("#tabs", markup)
	v.says("#numbers", "375 × 635")
	v.Expect("[window.broken ?? false, $('#address').value]", fmt.Sprintf(`[false,"%s/"]`, site))

	v.tap(187, 94)
	v.shows(187, 400, "0, 255, 0")
	v.Value("new MutationObserver(() => window.marked ||= !!$('.touch')).observe($('#screen'), {childList: true})")
	a.tap("#go")
	a.fails("tap_element", args{"selector": "#absent"})
	v.says("#calls li", "agent ", "#go", "person", "#absent")
	v.Await("window.marked && $('#calls .answer.failed')")

	x, y := v.over(187, 500)
	v.Mouse("mousePressed", x, y)
	v.Mouse("mouseMoved", x, y-40)
	v.Mouse("mouseMoved", x, y-100)
	v.Await("+$$('#numbers dd').at(-1).innerText > 30") // with the finger still down
	v.Mouse("mouseReleased", x, y-100)
	a.js("scrollTo(0, 0)")
	v.Call("Input.dispatchMouseEvent", args{"type": "mouseWheel", "x": x, "y": y, "deltaX": 0, "deltaY": 300}, nil)
	eventually(t, func() bool { return a.js("scrollY > 200").text == "true" })

	v.Click("#rotate")
	v.Await("$('#patches').width === 812 && document.body.matches('.wide')")
	looksRight(t, v.Browser, "turned")
	v.Click("#rotate")
	a.open(site + "/second")
	v.shows(187, 400, "0, 0, 255")
	v.Click("#back")
	v.Await("!$('#address').value.includes('second')")
	v.Click("[aria-label='New tab']")
	v.Await("$$('#tabs li')[1].matches(':has([aria-current])')")
	v.Click("#tabs .clipped")
	v.Await("$$('#tabs li')[0].matches(':has([aria-current])')")

	send(t, parts(t, a, "Xvfb"), syscall.SIGKILL)
	v.says("#veil", "The phone was lost")
	v.Click("#start")
	v.says("#phase", "running")
	sh.run(0, "stop")
	v.says("#veil", "The phone is stopped")
	a.show(turnsGreen)
	v.shows(187, 400, "255, 0, 0")
	send(t, []int{daemonPid(t, a.name)}, syscall.SIGKILL)
	v.says("#veil", "daemon has died")
	send(t, []int{v.server.Pid}, syscall.SIGINT)
	v.says("#veil", "has lost its server")
}

func TestAPersonTakesOverAndTheirLoginReplaysWithNoWordOfItKept_Slow(t *testing.T) {
	onlyOnSim(t)
	site := loginSite(t)
	a := sharedPhone(t).open(site + "/login")
	sh := newShell(t, a.name)
	v := sh.watch()
	t.Cleanup(func() { sh.run(0, "resume") })
	a.call("keyboard_events", args{"action": "start"})
	v.says("#phase", "running")
	v.Click("#pause")
	v.says("#taken", "You have the phone")
	a.fails("reload", nil, personHasIt)
	path := a.startRecording("login.yaml")
	v.says("#recording", "Recording")

	v.tap(150, 44+25)
	v.Type("anx")
	v.Press("Backspace")
	v.tap(262, 650) // the phone's own n
	v.Type(shopUser[3:])
	v.Press("Tab")
	v.Type(shopPassword)
	v.Press("Enter")
	a.call("wait", args{"text": "Welcome"})
	v.says("#calls li:last-child, #calls li", "return")
	a.stopRecording().has(`"variables":["EMAIL","PASSWORD"]`)
	v.Click("#pause")
	v.Await("$('#taken').hidden")

	fileText(t, path).has("- tap_element: label=Email\n" + `- fill: {selector: label=Email, value: "${EMAIL}"}` + "\n- press: next\n" +
		`- fill: {selector: label=Password, value: "${PASSWORD}"}` + "\n- press: return\n")
	logged := a.call("console_messages", nil).has("has ${EMAIL}")
	posted := a.request("/login")
	daemonLog := fileText(t, filepath.Join(stateDir, "phones", a.name, "daemon.log"))
	for _, kept := range []answer{
		fileText(t, path), logged, daemonLog, a.call("keyboard_events", args{"action": "stop"}),
		a.call("network_log", args{"id": posted.ID, "secrets": true}).has("user=${EMAIL}"), {t: t, text: v.Value("document.body.innerText")},
	} {
		kept.lacks("ann@", "ann%40", "has an", "Tr0ub")
	}
	replay := newShell(t, a.name)
	replay.env = append(replay.env, "EMAIL="+shopUser, "PASSWORD="+shopPassword)
	replay.run(0, "run", "--shared", path).has("Passed")
}

func TestTheViewCanBeUsedWithTheKeyboardAlone_Slow(t *testing.T) {
	onlyOnSim(t)
	a := sharedPhone(t).show(`<body style="margin: 0; height: 3000px"><textarea id=note style="margin-top: 250px; width: 100%; height: 150px; font-size: 16px"></textarea>`)
	v := newShell(t, a.name).watch()
	v.says("#numbers", "375 × 635")
	tabTo := func(id string) {
		for presses := 0; v.Value("document.activeElement.id") != `"`+id+`"`; presses++ {
			if v.Press("Tab"); presses > 400 {
				t.Fatalf("Tab does not reach %s", id)
			}
		}
	}
	tabTo("keys")
	v.says("#hint", "Arrows aim")
	v.Press("ArrowDown", "ArrowDown", "Enter")
	v.Type("Olé 😀")
	v.Press("Enter")
	v.Type("2")
	eventually(t, func() bool { return a.js("note.value").text == `"Olé 😀\n2"` })
	v.Press("Escape")
	v.says("#numbers", "down")
	v.Press("PageDown")
	eventually(t, func() bool { return a.js("scrollY > 100").text == "true" })
	v.Press("Escape")
	tabTo("run-check")
	v.Press("Enter")
	v.says("#check-summary", "modelled keyboard, not iOS")
}

func TestTheViewShowsAKeyboardBugAndThenThatItHasGone_Slow(t *testing.T) {
	onlyOnSim(t)
	var page atomic.Value
	page.Store("chat.html")
	a := sharedPhone(t).open(serve(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		name := page.Load().(string)
		if r.URL.Path == "/chat.css" {
			name = "chat.css"
		}
		http.ServeFile(w, r, filepath.Join("../examples", name))
	})))
	a.js("console.log('Connected to support'), console.error('The draft could not be restored')")
	v := newShell(t, a.name).watch()
	v.says("#phase", "running")
	v.Click("#run-check")
	v.says("#findings", "input-zoom", "popup-covered", "Fix: ")
	v.Await("$$('#still').length && $('#still').naturalWidth > 375")
	looksRight(t, v.Browser, "findings")

	page.Store("chat-mended.html")
	v.Click("#recheck")
	v.says("#check-title", "OK")
	v.Expect("[$$('#findings .ok').length, $$('#findings details').length, $('#still').hidden]", "[3,0,true]")
}

func TestATraceShowsEachStepAndKeepsAPagesTextAsText_Slow(t *testing.T) {
	a := sharedPhone(t)
	path := a.startRecording("trace.html")
	a.show(`<title>` + markup + `</title><h1>Checkout</h1><input id=card aria-label=Password type=password style="font-size: 16px">
		<button onclick="console.error(document.title); fetch('/pay', {method: 'POST'}); this.textContent = 'Paid'">Pay</button>`)
	a.call("fill", args{"selector": "#card", "value": shopPassword})
	a.tap("text=Pay")
	a.fails("assert", args{"text": markup, "timeout": 0.1})
	whole := fileText(t, path).text // as a killed daemon would leave it
	a.stopRecording().has(`"steps":4`)
	tracedData(t, path).lacks("Tr0ub")

	b := chromium.Start(t)
	b.Open("file://"+path, 1280)
	b.Expect("[$('h1').innerText, $('[aria-current] b').innerText, $('#cut').hidden, $$('#spans span').length]", `["1 of 4 steps failed","assert",true,4]`)
	b.Click("[aria-current]")
	b.Press("ArrowUp")
	b.Expect("Promise.all($$('#step img').map((i) => i.decode().then(() => i.src))).then((all) => [new Set(all).size, $$('.touch').length])", "[2,1]")
	answer{t: t, text: b.Value("$('#step').innerText")}.has("text=Pay", "Paid", "onerror", "POST http")
	b.Expect("window.broken ?? false", "false")
	looksRight(t, b, "trace")

	b.Open("file://"+saveFile(t, "cut.html", whole[:len(whole)-30]), 1280)
	b.Expect("[$('h1').innerText, $('#cut').hidden]", `["3 steps, none failed",false]`)
	if b.Complaints != nil {
		t.Errorf("the browser complained: %s", b.Complaints)
	}
}

func TestNobodyElseGetsIntoTheView(t *testing.T) {
	sh := newShell(t, sharedPhone(t).name)
	opened := filepath.Join(sh.dir, "opened")
	browser := saveFile(t, "browser", "#!/bin/sh\necho \"$1\" >"+opened+"\n")
	if err := os.Chmod(browser, 0o700); err != nil {
		t.Fatal(err)
	}
	sh.env = append(sh.env, "BROWSER="+browser)
	address, _ := sh.startView()
	eventually(t, func() bool { got, _ := os.ReadFile(opened); return string(got) == address+"\n" })
	at, err := url.Parse(address)
	if other, _ := sh.startView("--no-open"); err != nil || at.Hostname() != "127.0.0.1" || len(at.RawQuery) < 30 || strings.HasSuffix(other, at.RawQuery) {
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
	sharedPhone(t).show("").js(fmt.Sprintf(`Promise.all([fetch(%q).then(() => 'read', () => 'refused'),
		new Promise((tell) => Object.assign(new WebSocket('ws://%s/live?%s'), {onopen: () => tell('open'), onerror: () => tell('refused')}))])`,
		address, at.Host, at.RawQuery)).is(`["refused","refused"]`)
}

func TestASlowViewerMissesPicturesAndHoldsNobodyUp(t *testing.T) {
	onlyOnSim(t)
	a := sharedPhone(t).show(`<button id=count onclick="this.textContent++">0</button>`)
	address, _ := newShell(t, a.name).startView("--no-open")
	socket, _, err := websocket.Dial(t.Context(), strings.Replace(address, "/?", "/live?", 1), nil) //nolint:bodyclose // The socket owns it.
	if err != nil {
		t.Fatal(err)
	}
	defer socket.CloseNow() //nolint:errcheck // The test is over.
	socket.SetReadLimit(-1)
	for range 8 {
		a.tap("#count")
	}
	a.js("console.log('the' + ' end')")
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
