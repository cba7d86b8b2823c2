// Package view is the process behind `ios-safari view`: a server on loopback, between a browser and the phone's daemon.
// It outlasts daemons, so the page can say that the phone has gone and show the next one.
package view

import (
	"context"
	"crypto/rand"
	"crypto/subtle"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"strconv"
	"time"

	"github.com/coder/websocket"

	"github.com/iossafari/ios-safari/internal/base/ownuser"
	"github.com/iossafari/ios-safari/internal/device"
	"github.com/iossafari/ios-safari/internal/front/daemon"
	"github.com/iossafari/ios-safari/internal/ui"
)

// maxInputBytes bounds one message from the browser. The longest has 50 MiB of files, in base64.
const maxInputBytes = 70 << 20

// Phone is the one that a Server shows.
type Phone struct {
	Name   string
	Spec   device.Spec // until its daemon says otherwise
	Client *daemon.Client
}

// Server lets in only those who have its address, token included.
type Server struct {
	phone    Phone
	listener net.Listener
	port     string
	token    string
}

// Listen takes a port of loopback, or any free one for 0.
func Listen(phone Phone, port int) (*Server, error) {
	listener, err := net.Listen("tcp", net.JoinHostPort("127.0.0.1", strconv.Itoa(port)))
	if err != nil {
		return nil, err
	}
	return &Server{phone, listener, strconv.Itoa(listener.Addr().(*net.TCPAddr).Port), rand.Text()}, nil
}

// Address is a secret: whoever has it can use the phone.
func (s *Server) Address() string {
	return fmt.Sprintf("http://%s/?token=%s", s.listener.Addr(), s.token)
}

// KeepToOwnUser is for when the address goes on a command line, where every user of the machine can read it.
func (s *Server) KeepToOwnUser() { s.listener = ownuser.Only(s.listener) }

// Serve returns when ctx ends.
func (s *Server) Serve(ctx context.Context) error {
	server := &http.Server{Handler: s, ReadHeaderTimeout: 10 * time.Second, BaseContext: func(net.Listener) context.Context { return ctx }}
	defer context.AfterFunc(ctx, func() { server.Close() })()
	if err := server.Serve(s.listener); !errors.Is(err, http.ErrServerClosed) {
		return err
	}
	return nil
}

func (s *Server) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	for name, value := range map[string]string{
		"Cache-Control": "no-store", "Referrer-Policy": "no-referrer", "X-Content-Type-Options": "nosniff",
		"Content-Security-Policy": "frame-ancestors 'none'", "Cross-Origin-Resource-Policy": "same-origin", "Cross-Origin-Opener-Policy": "same-origin",
	} {
		w.Header().Set(name, value)
	}
	switch refusal := s.refusal(r); {
	case refusal != "":
		http.Error(w, refusal, http.StatusForbidden)
	case r.URL.Path == "/":
		w.Header().Set("Content-Type", "text/html; charset=utf-8")
		_, _ = io.WriteString(w, ui.View()) // the browser has gone
	case r.URL.Path == "/live":
		socket, err := websocket.Accept(w, r, nil)
		if err != nil {
			return // Accept has answered
		}
		defer socket.CloseNow() //nolint:errcheck // There is nobody left to tell.
		socket.SetReadLimit(maxInputBytes)
		bridge{s.phone, socket}.run(r.Context())
	default:
		http.NotFound(w, r)
	}
}

// refusal says why a request is not let in. The Host stops a site whose name has been pointed at loopback.
func (s *Server) refusal(r *http.Request) string {
	switch origin := r.Header.Get("Origin"); {
	case r.Host != "127.0.0.1:"+s.port && r.Host != "localhost:"+s.port:
		return "The view answers only as 127.0.0.1:" + s.port + " or localhost:" + s.port + "."
	case origin != "" && origin != "http://"+r.Host:
		return "The view does not answer other sites."
	case subtle.ConstantTimeCompare([]byte(r.URL.Query().Get("token")), []byte(s.token)) != 1:
		return "The token is missing or wrong. Open the whole address that `ios-safari view` printed."
	}
	return ""
}
