package browsing

import (
	"io"
	"net/http"
	"strings"
	"testing"

	"github.com/coder/websocket"

	. "github.com/iossafari/ios-safari/internal/testkit/e2e"
)

// devServer sets a cookie, tells what it was sent, and echoes on a WebSocket. Other origins may use it.
func devServer(t *testing.T) string {
	site := http.NewServeMux()
	site.HandleFunc("/", func(w http.ResponseWriter, r *http.Request) {
		http.SetCookie(w, &http.Cookie{Name: "dev", Value: "1", HttpOnly: true, SameSite: http.SameSiteStrictMode})
		HTMLPage("")(w, r)
	})
	site.HandleFunc("/seen", func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Access-Control-Allow-Origin", "*")
		cookie, _ := r.Cookie("dev")
		_, _ = io.WriteString(w, strings.Join([]string{r.Host, r.Header.Get("Origin"), cookie.String()}, "|"))
	})
	site.HandleFunc("/echo", func(w http.ResponseWriter, r *http.Request) {
		conn, err := websocket.Accept(w, r, nil) // refuses an Origin that is not the Host
		if err != nil {
			return
		}
		defer func() { _ = conn.CloseNow() }()
		if kind, message, err := conn.Read(r.Context()); err == nil && conn.Write(r.Context(), kind, message) == nil {
			_, _, _ = conn.Read(r.Context())
		}
	})
	return Serve(t, site)
}

func TestLocalhostIsTheHostsUnderTheSameOrigin(t *testing.T) {
	origin, api := devServer(t), devServer(t)
	a := SharedPhone(t).Open(origin)
	await := func(expression string) Answer {
		t.Helper()
		return a.Call("js", Args{"expression": expression, "await_promise": true})
	}
	host := func(url string) string { return strings.TrimPrefix(url, "http://") }

	a.JS("[origin, isSecureContext].join()").Is(`"` + origin + `,true"`)
	await("fetch('/seen').then(r => r.text())").Is(`"` + host(origin) + `||dev=1"`)
	await(`new Promise((done, fail) => {
		const socket = new WebSocket('ws://' + location.host + '/echo')
		socket.onopen = () => socket.send('hello')
		socket.onmessage = event => { done(event.data); socket.close() }
		socket.onerror = () => fail(new Error('the WebSocket failed'))
	})`).Is(`"hello"`)
	// A page's API is often on a port of its own, which the phone has never been sent to.
	await("fetch('" + api + "/seen').then(r => r.text())").Is(`"` + host(api) + "|" + origin + `|"`)
}
