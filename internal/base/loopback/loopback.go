// Package loopback serves HTTP to this machine alone, and there only to those who have been given its address.
package loopback

import (
	"cmp"
	"context"
	"crypto/rand"
	"crypto/subtle"
	"errors"
	"fmt"
	"net"
	"net/http"
	"strconv"
	"strings"
	"time"

	"github.com/iossafari/ios-safari/internal/base/ownuser"
)

// Server lets in only those who have its token.
type Server struct {
	command  string // of ours, that prints the address
	listener net.Listener
	port     string
	token    string
}

// Listen takes a port of loopback, or any free one for 0.
func Listen(command string, port int) (*Server, error) {
	listener, err := net.Listen("tcp", net.JoinHostPort("127.0.0.1", strconv.Itoa(port)))
	if err != nil {
		return nil, err
	}
	return &Server{command, listener, strconv.Itoa(listener.Addr().(*net.TCPAddr).Port), rand.Text()}, nil
}

// Address is a secret, since it has the token.
func (s *Server) Address() string {
	return fmt.Sprintf("http://%s/?token=%s", s.listener.Addr(), s.token)
}

// KeepToOwnUser is for when the address goes on a command line, where every user of the machine can read it.
func (s *Server) KeepToOwnUser() { s.listener = ownuser.Only(s.listener) }

// Serve returns when ctx ends.
func (s *Server) Serve(ctx context.Context, handler http.Handler) error {
	server := &http.Server{
		Handler: s.admit(handler), ReadHeaderTimeout: 10 * time.Second, BaseContext: func(net.Listener) context.Context { return ctx },
	}
	defer context.AfterFunc(ctx, func() { server.Close() })()
	if err := server.Serve(s.listener); !errors.Is(err, http.ErrServerClosed) {
		return err
	}
	return nil
}

var headers = map[string]string{
	"Cache-Control": "no-store", "Referrer-Policy": "no-referrer", "X-Content-Type-Options": "nosniff",
	"Content-Security-Policy": "frame-ancestors 'none'", "Cross-Origin-Resource-Policy": "same-origin",
	"Cross-Origin-Opener-Policy": "same-origin",
}

func (s *Server) admit(handler http.Handler) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		for name, value := range headers {
			w.Header().Set(name, value)
		}
		if refusal := s.refusal(r); refusal != "" {
			http.Error(w, refusal, http.StatusForbidden)
			return
		}
		handler.ServeHTTP(w, r)
	}
}

// TokenOf is the token that a request has, in its address or as a bearer's.
func TokenOf(r *http.Request) string {
	return cmp.Or(r.URL.Query().Get("token"), strings.TrimPrefix(r.Header.Get("Authorization"), "Bearer "))
}

// refusal says why a request is not let in. The Host stops a site whose name has been pointed at loopback.
func (s *Server) refusal(r *http.Request) string {
	switch origin := r.Header.Get("Origin"); {
	case r.Host != "127.0.0.1:"+s.port && r.Host != "localhost:"+s.port:
		return fmt.Sprintf("The %s answers only as 127.0.0.1:%s or localhost:%[2]s.", s.command, s.port)
	case origin != "" && origin != "http://"+r.Host:
		return fmt.Sprintf("The %s does not answer other sites.", s.command)
	case subtle.ConstantTimeCompare([]byte(TokenOf(r)), []byte(s.token)) != 1:
		return fmt.Sprintf("The token is missing or wrong. Use the whole address that `ios-safari %s` printed.", s.command)
	}
	return ""
}
