package endpoint

import (
	"context"
	"errors"
	"io"
	"net"
	"net/http"
	"net/http/httputil"
	"strings"

	"github.com/iossafari/ios-safari/internal/base/unixsock"
	"github.com/iossafari/ios-safari/internal/device"
	"github.com/iossafari/ios-safari/internal/tools"
)

// Proxy is the command's half. It passes requests on to the phone's daemon, and starts one if none runs.
type Proxy struct {
	http.Handler
	client *http.Client
}

// NewProxy is for the daemon that a caller reaches.
func NewProxy(settings device.Settings, daemon tools.Caller) Proxy {
	dial := func(ctx context.Context, _, _ string) (net.Conn, error) {
		// The call also makes sure that the phone has the settings that were asked for.
		if _, err := daemon.Call(ctx, tools.Request{Tool: "vm_status", Client: clientName}, nil); err != nil {
			return nil, err
		}
		return unixsock.Dial(socketPath(settings))
	}
	transport := &http.Transport{DialContext: dial}
	return Proxy{client: &http.Client{Transport: transport}, Handler: &httputil.ReverseProxy{
		Transport: transport, FlushInterval: -1,
		Rewrite: func(r *httputil.ProxyRequest) {
			r.Out.URL.Scheme, r.Out.URL.Host = "http", "daemon"
			r.Out.Host = r.In.Host
		},
		ErrorHandler: func(w http.ResponseWriter, _ *http.Request, err error) {
			http.Error(w, err.Error(), http.StatusBadGateway)
		},
	}}
}

func (p Proxy) ask(ctx context.Context, method, path string) (io.Closer, error) {
	request, err := http.NewRequestWithContext(ctx, method, "http://daemon"+path, nil)
	if err != nil {
		return nil, err
	}
	response, err := p.client.Do(request)
	if err != nil {
		return nil, errors.Unwrap(err) // without the made-up address
	}
	if response.StatusCode == http.StatusOK {
		return response.Body, nil
	}
	defer response.Body.Close()
	why, err := io.ReadAll(response.Body)
	return nil, errors.Join(errors.New(strings.TrimSpace(string(why))), err)
}

// Ready starts the phone unless it runs, and gives it a tab.
func (p Proxy) Ready(ctx context.Context) error {
	answer, err := p.ask(ctx, http.MethodGet, "/json")
	if err != nil {
		return err
	}
	return answer.Close()
}

// Own has the phone end when the closer is closed, or when this process ends in any way.
func (p Proxy) Own(ctx context.Context) (io.Closer, error) {
	return p.ask(ctx, http.MethodPost, "/phone/owner")
}
