// Package view is the process behind `ios-safari view`: a server on loopback, between a browser and the phone's daemon.
// It outlasts daemons, so the page can say that the phone has gone and show the next one.
package view

import (
	"io"
	"net/http"

	"github.com/coder/websocket"

	"github.com/iossafari/ios-safari/internal/device"
	"github.com/iossafari/ios-safari/internal/front/daemon"
	"github.com/iossafari/ios-safari/internal/ui"
)

// maxInputBytes bounds one message from the browser. The longest has 50 MiB of files, in base64.
const maxInputBytes = 70 << 20

// Phone is the one that the view shows.
type Phone struct {
	Name   string
	Spec   device.Spec // until its daemon says otherwise
	Client *daemon.Client
}

// ServeHTTP is for those whom a loopback.Server has let in.
func (p Phone) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	switch r.URL.Path {
	case "/":
		w.Header().Set("Content-Type", "text/html; charset=utf-8")
		_, _ = io.WriteString(w, ui.View()) // the browser has gone
	case "/live":
		socket, err := websocket.Accept(w, r, nil)
		if err != nil {
			return // Accept has answered
		}
		defer socket.CloseNow() //nolint:errcheck // There is nobody left to tell.
		socket.SetReadLimit(maxInputBytes)
		bridge{p, socket}.run(r.Context())
	default:
		http.NotFound(w, r)
	}
}
