package crawl

import (
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"
	"sync"
	"testing"

	"golang.org/x/net/websocket"

	"github.com/iossafari/ios-safari/internal/check"
	. "github.com/iossafari/ios-safari/internal/testkit/e2e"
)

// inbox is a site that remembers whatever would have changed it: a request that writes, one under /do/, and a socket's message.
type inbox struct {
	url string
	mu  sync.Mutex
	got []string
}

func serveInbox(t *testing.T, pages map[string]string) *inbox {
	in := &inbox{}
	note := func(what string) {
		in.mu.Lock()
		defer in.mu.Unlock()
		in.got = append(in.got, what)
	}
	socket := websocket.Handler(func(socket *websocket.Conn) {
		for message := ""; websocket.Message.Receive(socket, &message) == nil; {
			note("the message " + message)
		}
	})
	in.url = Serve(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch {
		case r.URL.Path == "/socket":
			socket.ServeHTTP(w, r)
		case r.Method != http.MethodGet || strings.HasPrefix(r.URL.Path, "/do/"):
			note(r.Method + " " + r.URL.Path)
		default:
			HTMLPage(SoundFields+pages[r.URL.Path])(w, r)
		}
	}))
	return in
}

func (in *inbox) received() []string {
	in.mu.Lock()
	defer in.mu.Unlock()
	return slices.Clone(in.got)
}

// chatThat has a composer that grows with its text, and runs send at each key.
func chatThat(send string) string {
	return fmt.Sprintf(`<form action="/do/form" method="post"><textarea id="composer" rows="1"></textarea></form><script>
		const socket = new WebSocket('ws://' + location.host + '/socket'), post = (path) => fetch(path, {method: 'POST', body: 'x'});
		const send = () => { %s };
		composer.onkeydown = send;
		composer.oninput = () => (composer.rows = Math.min(composer.value.split('\n').length, 3))</script>`, send)
}

const everyWayOut = `post('/fetch'); socket.send('hello'); navigator.sendBeacon('/beacon', 'x'); composer.form.submit();
	fetch('/keepalive', {method: 'PUT', keepalive: true}); const request = new XMLHttpRequest(); request.open('DELETE', '/xhr', false); request.send();`

func TestWritingSendsNothing_Slow(t *testing.T) {
	pages := map[string]string{
		"/chat":    chatThat(everyWayOut),
		"/later":   chatThat(`setTimeout(() => post('/later'), 400); addEventListener('pagehide', () => navigator.sendBeacon('/leaving', 'x'))`),
		"/retries": chatThat(`(function again() { post('/again').catch(again) })()`),
		"/early": `<script>addEventListener('submit', (event) => { event.preventDefault(); fetch('/early', {method: 'POST'}) }, true)</script>
			<form><input oninput="form.requestSubmit()"></form>`,
	}
	site := serveInbox(t, pages)
	for path, page := range CheckPaths(t, Fine, site.url, slices.Sorted(maps.Keys(pages))) {
		if len(page.Fields) != 1 || !page.Fields[0].Field.Typed || page.Fields[0].TextLeft {
			t.Errorf("%s is %+v", path, page)
		}
	}
	if got := site.received(); len(got) > 0 {
		t.Errorf("the site got %q", got)
	}
}

func TestKeyboardCheckAllTakesTheScreenAsItStands(t *testing.T) {
	site := serveInbox(t, map[string]string{"/": `<button id="open" onclick="panel.hidden = false; window.walked = true">Reply</button>
		<div id="panel" hidden><input id="subject" value="Kept" style="font-size: 13px"><input id="locked" disabled>` + chatThat(everyWayOut) + `</div>`})
	a := SharedPhone(t).Open(site.url)
	a.Fails("keyboard_check", Args{"all": true}, "no text field")
	a.Call("tap_element", Args{"selector": "#open"})
	a.Call("keyboard_check", Args{"all": true}).Has(`"verdict":"problems"`, `"rule":"input-zoom"`, `"element":"#locked","reason":"disabled"`,
		`"fields":[{"selector":"#subject","verdict":"problems"},{"selector":"#composer","verdict":"ok"}]`).Picture()
	a.JS(`[walked, subject.value, composer.value, document.activeElement.localName, visualViewport.scale, document.adoptedStyleSheets.length]`).
		Is(`[true,"Kept","","body",1,0]`)
	if got := site.received(); len(got) > 0 {
		t.Errorf("the site got %q", got)
	}
	// The page can send again afterwards.
	a.JS(`socket.send('mine'), post('/mine').then(() => 'sent')`)
	Eventually(t, func() bool { return len(site.received()) == 2 })
}

func TestExploringFindsScreensAndDoesNoHarm_Slow(t *testing.T) {
	site := serveInbox(t, map[string]string{"/": `<script>const show = (id) => (document.getElementById(id).hidden = false)</script>
		<button onclick="dialog.showModal()">Rename</button>
		<div onclick="show('menu')">More</div>
		<button onclick="fetch('/do/erase')">Delete account</button>
		<button onclick="fetch('/boost', {method: 'POST'})">Boost</button>
		<a href="#" onclick="location = '/do/bye'">Log out</a>
		<form action="/do/form"><button>Go</button></form>
		<div id="menu" hidden><button onclick="show('sheet')">Note</button></div>
		<div id="sheet" hidden><input id="note" style="font-size: 13px"></div>
		<dialog id="dialog"><input id="title"></dialog>`})
	page := Decode[check.Run](CheckCLI(t, Problems, site.url, "--explore", "--quick", "--json")).Pages[0]
	var got []string
	for _, field := range page.Fields {
		got = append(got, fmt.Sprint(field.Field.Selector, " after ", len(field.OpenedBy)))
	}
	for _, control := range page.PassedOver {
		got = append(got, strings.Replace(control.Reason, site.url, "", 1))
	}
	want := []string{
		"#title after 1", "#note after 2", `button "Delete account" (button): it may delete something`,
		`button "Boost" (button): it tried to POST /boost, which was held back`, `link "Log out" (a): it may sign out`,
		`button "Go" (button): it would send its form`,
	}
	if !slices.Equal(got, want) || len(site.received()) > 0 {
		t.Errorf("got %q, and the site got %q", got, site.received())
	}
}
