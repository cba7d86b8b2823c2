package gate

import (
	"bytes"
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"io"
	"log"
	"net"
	"net/http"
	"net/http/httputil"
	"strings"
	"sync/atomic"

	"github.com/iossafari/ios-safari/internal/base/address"
	"github.com/iossafari/ios-safari/internal/base/hosts"
	"github.com/iossafari/ios-safari/internal/device"
)

// maxShownBody is the most of a request's body that a screen is shown.
const maxShownBody = 1 << 20

// Screener is a gate that makes the phone's requests for it, and so can hold back any of them. It ends the phone's TLS
// with a certificate of its own, so the phone must accept any, and the screener verifies the server's in its place.
type Screener struct {
	Gate
	holds     atomic.Pointer[func(device.Outgoing) bool]
	calls     *callers
	transport *http.Transport
}

// OpenScreener starts one on loopback. With insecure it accepts a certificate that it cannot verify.
func OpenScreener(ctx context.Context, allowed hosts.List, insecure bool) (*Screener, error) {
	s := &Screener{Gate: Gate{allowed: allowed}}
	s.transport = &http.Transport{
		Proxy: http.ProxyFromEnvironment, DialContext: address.Dial, TLSClientConfig: &tls.Config{InsecureSkipVerify: insecure},
		ForceAttemptHTTP2: true, DisableCompression: true, MaxIdleConnsPerHost: 6,
	}
	var err error
	s.calls, err = newCallers()
	if err != nil {
		return nil, err
	}
	s.carry = s.calls.add
	server := &http.Server{Handler: http.HandlerFunc(s.serve), ErrorLog: silent, ConnContext: withCaller}
	go server.Serve(s.calls) //nolint:errcheck // It ends when the callers are closed.
	return s, s.listen(ctx)
}

// A page that hangs up is no news.
var silent = log.New(io.Discard, "", 0)

// Close takes no more connections, and drops those to servers that are idle.
func (s *Screener) Close() error {
	s.transport.CloseIdleConnections()
	return errors.Join(s.Gate.Close(), s.calls.Close())
}

// Screen asks holds about each request and each message of a socket, until stop is called.
func (s *Screener) Screen(holds func(device.Outgoing) bool) (stop func()) {
	s.holds.Store(&holds)
	return func() { s.holds.CompareAndSwap(&holds, nil) }
}

func (s *Screener) isHeld(outgoing device.Outgoing) bool {
	holds := s.holds.Load()
	return holds != nil && (*holds)(outgoing)
}

func (s *Screener) serve(w http.ResponseWriter, r *http.Request) {
	from := callerOf(r.Context())
	url := from.scheme + "://" + r.Host + r.RequestURI
	if s.holds.Load() != nil && s.isHeld(device.Outgoing{Method: r.Method, URL: url, Body: peekBody(r)}) {
		// A page that heard of a failure would send it again, and one that heard nothing would run out of connections.
		w.Header().Set("Access-Control-Allow-Origin", cmp.Or(r.Header.Get("Origin"), "*"))
		w.Header().Set("Access-Control-Allow-Credentials", "true")
		w.WriteHeader(http.StatusNoContent)
		return
	}
	w.Header()["Content-Type"] = nil // or Go would guess one that the server did not give
	proxy := httputil.ReverseProxy{
		Transport: s.transport, FlushInterval: -1, ErrorLog: silent,
		Rewrite: func(request *httputil.ProxyRequest) {
			request.Out.URL.Scheme, request.Out.URL.Host = from.scheme, from.server
			request.Out.URL.RawQuery = request.In.URL.RawQuery
		},
		ModifyResponse: func(response *http.Response) error {
			s.note(from.server, nil)
			if socket, upgraded := response.Body.(io.ReadWriteCloser); upgraded && response.StatusCode == http.StatusSwitchingProtocols {
				message := device.Outgoing{Method: device.SocketMessage, URL: "ws" + strings.TrimPrefix(url, "http")}
				response.Body = screenSocket(socket, func() bool { return s.isHeld(message) })
			}
			return nil
		},
		ErrorHandler: func(_ http.ResponseWriter, _ *http.Request, err error) {
			s.noteFailure(from.server, err)
			panic(http.ErrAbortHandler) // which hangs up, so that the load fails as it would with no gate
		},
	}
	proxy.ServeHTTP(w, r)
}

// noteFailure keeps only what is true of the server, and not of one request.
func (s *Screener) noteFailure(server string, err error) {
	if bad, ok := errors.AsType[*tls.CertificateVerificationError](err); ok {
		s.note(server, fmt.Errorf("unacceptable TLS certificate: %w", bad.Err))
	} else if dial, ok := errors.AsType[*net.OpError](err); ok && dial.Op == "dial" || errors.As(err, new(tls.RecordHeaderError)) {
		s.note(server, err)
	}
}

// peekBody reads a request's body, and leaves it there to be read again.
func peekBody(r *http.Request) string {
	start, err := io.ReadAll(io.LimitReader(r.Body, maxShownBody+1))
	r.Body = io.NopCloser(io.MultiReader(bytes.NewReader(start), r.Body))
	if err != nil || len(start) > maxShownBody {
		return ""
	}
	return string(start)
}
