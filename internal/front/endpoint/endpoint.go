// Package endpoint serves a phone's tabs to inspector clients, such as Playwright, as ios-webkit-debug-proxy does.
//
// The server runs in the phone's daemon, on an owner-only socket, because a client shares the daemon's attachment to each
// tab. The process of `ios-safari endpoint` listens on a port of loopback, and passes its requests on. Under /phone, and as
// the domain Phone of the protocol, is what the npm package needs besides: tools, touches and keys.
package endpoint

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"path/filepath"
	"time"

	"github.com/iossafari/ios-safari/inspector"
	"github.com/iossafari/ios-safari/internal/base/loopback"
	"github.com/iossafari/ios-safari/internal/base/unixsock"
	"github.com/iossafari/ios-safari/internal/device"
	"github.com/iossafari/ios-safari/internal/phone"
	"github.com/iossafari/ios-safari/internal/tools"
)

// clientName is how the live view and traces name those who come through the endpoint.
const clientName = "endpoint"

func socketPath(settings device.Settings) string {
	return filepath.Join(settings.PhoneDir(), "endpoint.sock")
}

// Server is the daemon's half.
type Server struct {
	session *tools.Session
	name    string
	quit    func()
	http    *http.Server
	end     context.CancelFunc
}

// Start serves until Close. quit ends the daemon, for a phone whose owner has gone.
func Start(session *tools.Session, settings device.Settings, quit func()) (*Server, error) {
	listener, err := unixsock.Listen(socketPath(settings))
	if err != nil {
		return nil, err
	}
	ctx, end := context.WithCancel(context.Background())
	s := &Server{session: session, name: settings.Name, quit: quit, end: end}
	routes := http.NewServeMux()
	for pattern, handle := range map[string]func(http.ResponseWriter, *http.Request) error{
		"GET /{$}": s.listTabs, "GET /json": s.listTabs, "GET /json/list": s.listTabs, "GET /devtools/page/{id}": s.attach,
		"GET /phone": s.describe, "GET /phone/events": s.streamEvents, "GET /phone/screen": s.showScreen,
		"POST /phone/tools/{tool}": s.callTool, "POST /phone/owner": s.followOwner,
	} {
		routes.HandleFunc(pattern, func(w http.ResponseWriter, r *http.Request) {
			if err := handle(w, r); err != nil {
				http.Error(w, err.Error(), statusOf(err))
			}
		})
	}
	s.http = &http.Server{Handler: routes, ReadHeaderTimeout: 10 * time.Second}
	s.http.BaseContext = func(net.Listener) context.Context { return ctx }
	go s.http.Serve(listener) //nolint:errcheck // It ends only at Close.
	return s, nil
}

// Close hangs up on every client.
func (s *Server) Close() error {
	s.end()
	return s.http.Close()
}

var errNoSuchTab = errors.New("there is no such tab: /json lists them")

func statusOf(err error) int {
	if errors.Is(err, errNoSuchTab) {
		return http.StatusNotFound
	}
	return http.StatusConflict
}

func writeJSON(w http.ResponseWriter, value any) error {
	w.Header().Set("Content-Type", "application/json")
	return json.NewEncoder(w).Encode(value)
}

// ready gives a phone that has a tab, and starts one if need be.
func (s *Server) ready(ctx context.Context) (*phone.Phone, error) {
	if ph := s.session.Keeper().Current(); ph != nil {
		if _, front := ph.Tabs.Glance(); front != nil {
			return ph, nil
		}
	}
	var ph *phone.Phone
	open := func(ctx context.Context, turn tools.Turn) (tools.Result, error) {
		ph = turn.Phone
		_, err := ph.Browser.Ready(ctx, phone.Visit{Hands: turn.Hands})
		return tools.Result{}, err
	}
	err := s.session.ByHand(ctx, tools.Action{Client: clientName, Tool: "vm_start", Starts: true, Do: open}, func(string) {})
	return ph, err
}

// A listedTab has the fields of ios-webkit-debug-proxy's list.
type listedTab struct {
	ID      string `json:"id"`
	Type    string `json:"type"`
	Title   string `json:"title"`
	URL     string `json:"url"`
	Address string `json:"webSocketDebuggerUrl"`
}

// listed is in the order in which the tools count tabs.
func listed(pages []inspector.Page, r *http.Request) []listedTab {
	tabs := []listedTab{}
	for _, tab := range pages {
		if tab.Type == inspector.WebPage {
			address := fmt.Sprintf("ws://%s/devtools/page/%s?token=%s", r.Host, tab.Key(), url.QueryEscape(loopback.TokenOf(r)))
			tabs = append(tabs, listedTab{tab.Key(), "page", tab.Title, tab.URL, address})
		}
	}
	return tabs
}

func (s *Server) listTabs(w http.ResponseWriter, r *http.Request) error {
	ph, err := s.ready(r.Context())
	if err != nil {
		return err
	}
	pages, err := ph.Tabs.List(r.Context(), 0, 0)
	if err != nil {
		return err
	}
	return writeJSON(w, listed(pages, r))
}
