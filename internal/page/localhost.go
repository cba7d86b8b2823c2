package page

import (
	"context"
	"encoding/json"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/iossafari/ios-safari/inspector"
	"github.com/iossafari/ios-safari/internal/base/address"
	"github.com/iossafari/ios-safari/internal/device"
)

// loopbackURLs is the JavaScript pattern of addresses that a forward can serve.
const loopbackURLs = `https?://(([^/]+\.)?localhost|127\.0\.0\.1|\[::1\])[:/]`

// Localhost matches those addresses.
var Localhost = regexp.MustCompile("^" + loopbackURLs)

// localhost forwards the ports that a tab's pages reach for by themselves: an API beside the dev server, a link, a
// redirect. Safari holds the first request to each loopback origin until its port is forwarded, and no later one.
//
// Failures are dropped throughout. The request then fails in the page, which is where it is looked for.
type localhost struct {
	forwarder device.Forwarder
	session   *inspector.Session
	limit     time.Duration

	mu     sync.Mutex
	served map[string][]string // for each of the tab's processes, the origins that it no longer holds
}

// serveLocalhost lasts as long as the attachment.
func serveLocalhost(ctx context.Context, tab *Tab, forwarder device.Forwarder) {
	h := &localhost{forwarder: forwarder, session: tab.session, limit: tab.timing.Answer, served: map[string][]string{}}
	// Forwards end with a link, so a page from before it, or from a snapshot, has lost its own.
	h.forward(ctx, tab.Listed().URL)
	tab.Listen(func(event inspector.Event) {
		switch event.Method {
		case "Target.targetCreated", "Target.targetDestroyed", "Network.webSocketCreated":
			go h.handle(context.WithoutCancel(ctx), event)
		}
	})
	tab.Requests.mu.Lock()
	tab.Requests.before = h.prepare
	tab.Requests.mu.Unlock()
	h.hold(ctx, "", nil)
}

func (h *localhost) handle(ctx context.Context, event inspector.Event) {
	ctx, cancel := context.WithTimeout(ctx, h.limit)
	defer cancel()
	var e struct {
		TargetInfo    struct{ TargetID, Type string }
		TargetID, URL string
	}
	if json.Unmarshal(event.Params, &e) != nil {
		return
	}
	switch event.Method {
	case "Target.targetCreated":
		if e.TargetInfo.Type == "page" {
			h.hold(ctx, e.TargetInfo.TargetID, nil)
		}
	case "Target.targetDestroyed":
		h.mu.Lock()
		defer h.mu.Unlock()
		delete(h.served, e.TargetID)
	case "Network.webSocketCreated": // these cannot be held, so a first attempt may come too soon
		h.forward(ctx, e.URL)
	}
}

func (h *localhost) prepare(ctx context.Context, request Held) {
	ctx, cancel := context.WithTimeout(ctx, h.limit)
	defer cancel()
	if h.forward(ctx, request.URL) {
		h.stopHolding(ctx, request.key.target, request.URL)
	}
}

// forward reports whether the address is on loopback.
func (h *localhost) forward(ctx context.Context, rawURL string) bool {
	port, ok := address.LoopbackPort(rawURL)
	if ok {
		_ = h.forwarder.Forward(ctx, port)
	}
	return ok
}

func (h *localhost) stopHolding(ctx context.Context, target, rawURL string) {
	parsed, err := url.Parse(rawURL)
	if err != nil {
		return
	}
	h.mu.Lock()
	defer h.mu.Unlock()
	before := h.served[target]
	origin := regexp.QuoteMeta(parsed.Scheme + "://" + parsed.Host + "/")
	if slices.Contains(before, origin) {
		return
	}
	h.served[target] = append(before, origin)
	h.hold(ctx, target, h.served[target])
	_ = h.session.NotifyTarget(ctx, target, "Network.removeInterception", matching(loopbackExcept(before)))
}

func (h *localhost) hold(ctx context.Context, target string, except []string) {
	_ = h.session.NotifyTarget(ctx, target, "Network.addInterception", matching(loopbackExcept(except)))
}

func loopbackExcept(origins []string) string {
	if len(origins) == 0 {
		return "^" + loopbackURLs
	}
	return "^(?!" + strings.Join(origins, "|") + ")" + loopbackURLs
}
