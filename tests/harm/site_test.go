package harm

import (
	"fmt"
	"io"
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

// serveInbox serves pages and, where a path ends in .js, scripts.
func serveInbox(t *testing.T, files map[string]string) *inbox {
	return serveAround(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if strings.HasSuffix(r.URL.Path, ".js") {
			w.Header().Set("Content-Type", "text/javascript")
			_, _ = io.WriteString(w, files[r.URL.Path])
			return
		}
		HTMLPage(SoundFields+files[r.URL.Path])(w, r)
	}))
}

func serveAround(t *testing.T, reads http.Handler) *inbox {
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
			body, _ := io.ReadAll(r.Body)
			note(strings.TrimSpace(fmt.Sprintf("%s %s %s", r.Method, r.URL.Path, body)))
			_, _ = io.WriteString(w, "{}")
		default:
			reads.ServeHTTP(w, r)
		}
	}))
	return in
}

func (in *inbox) received() []string {
	in.mu.Lock()
	defer in.mu.Unlock()
	return slices.Clone(in.got)
}

// gotOnly requires that the site has got each of these, however often, and nothing else.
func (in *inbox) gotOnly(t *testing.T, want ...string) {
	t.Helper()
	if got := slices.Compact(slices.Sorted(slices.Values(in.received()))); !slices.Equal(got, want) {
		t.Errorf("the site got %q, want %q", got, want)
	}
}

// heldOn lists what a page was kept from sending, without the site's address.
func (in *inbox) heldOn(page check.Page) (held []string) {
	host := strings.TrimPrefix(in.url, "http://")
	for _, h := range page.Held {
		held = append(held, strings.NewReplacer("http://"+host, "", "ws://"+host, "").Replace(h.String()))
	}
	slices.Sort(held)
	return held
}

// chatThat has a composer that grows with its text, and runs send at each change.
func chatThat(send string) string {
	return fmt.Sprintf(`<form action="/do/form" method="post"><textarea id="composer" rows="1"></textarea></form><script>
		const socket = new WebSocket('ws://' + location.host + '/socket'), post = (path) => fetch(path, {method: 'POST'});
		composer.oninput = () => { composer.rows = Math.min(composer.value.split('\n').length, 3); %s }</script>`, send)
}

const everyWayOut = `post('/fetch'); socket.send('hello'); navigator.sendBeacon('/beacon'); composer.form.submit();
	fetch('/keepalive', {method: 'PUT', keepalive: true}); const request = new XMLHttpRequest(); request.open('DELETE', '/xhr', false); request.send();
	const frame = document.body.appendChild(document.createElement('iframe')), borrowed = frame.contentWindow.WebSocket.prototype.send;
	frame.remove(); borrowed.call(socket, 'borrowed'); fetch('/do/logout'); window.open('/do/tab'); location = '/do/leave'`

// outbox is a page that keeps each edit in all of its stores, and sends what they have when it is next loaded.
const outbox = `<script>
	const opening = indexedDB.open('app'), store = () => opening.result.transaction('out', 'readwrite').objectStore('out');
	opening.onupgradeneeded = () => opening.result.createObjectStore('out', {autoIncrement: true});
	opening.onsuccess = () => (store().getAll().onsuccess = ({target}) => {
		const kept = target.result.length || localStorage.edit || sessionStorage.edit || document.cookie.includes('edit');
		if (kept) fetch('/sync', {method: 'POST'});
	});
	oninput = () => { store().add('edit'); localStorage.edit = sessionStorage.edit = 'yes'; document.cookie = 'edit=yes' };
	stored = () => new Promise((done) => (store().getAll().onsuccess = ({target}) => done([target.result, {...localStorage}, document.cookie])));
	</script>`

// underWorker draws its field once a service worker has its requests.
const underWorker = `<script>navigator.serviceWorker.register('/service.js');
	const draw = () => document.body.insertAdjacentHTML('afterbegin', '<textarea id="note"></textarea>');
	navigator.serviceWorker.controller ? addEventListener('load', draw) : (navigator.serviceWorker.oncontrollerchange = draw);
	oninput = () => { fetch('/note', {method: 'PUT'}); navigator.serviceWorker.controller.postMessage('save') }</script>`

const serviceWorker = `oninstall = () => skipWaiting(); onactivate = (event) => event.waitUntil(clients.claim());
	onfetch = (event) => event.respondWith(fetch(event.request)); onmessage = () => fetch('/told', {method: 'POST'})`
