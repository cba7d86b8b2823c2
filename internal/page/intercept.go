package page

import (
	"bytes"
	"cmp"
	"context"
	"encoding/base64"
	"encoding/json"
	"mime"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/iossafari/ios-safari/inspector"
)

// Interceptor holds a tab's requests before they leave, for handlers to answer. WebKit holds only the first request
// of a chain of redirects, and no WebSocket.
type Interceptor struct {
	tab *Tab
	// before runs first for every request that is held, whoever asked for it to be.
	before func(context.Context, Held)

	changing sync.Mutex // so that Safari hears of changes in their order
	mu       sync.Mutex
	holds    []*hold
	// documents are the requests under way that will make one. The event that holds a request does not say.
	documents map[requestKey]bool
}

type requestKey struct{ target, id string }

type hold struct {
	pattern *regexp.Regexp
	handle  Handler
	alive   context.Context
}

// A Handler deals with a request, or returns false to leave it to an older handler and at last to the server.
type Handler func(context.Context, Held) bool

// Held is a request that waits. Its headers are the page's own, without the cookies.
type Held struct {
	URL, Method string
	Headers     map[string]string
	Body        string `json:"postData"`
	IsDocument  bool   `json:"-"`

	tab *Tab
	key requestKey
}

// Hold gives handle each request whose URL matches, until release. The pattern must mean the same in JavaScript.
func (i *Interceptor) Hold(ctx context.Context, pattern *regexp.Regexp, handle Handler) (release func(), err error) {
	alive, end := context.WithCancel(context.WithoutCancel(ctx))
	h := &hold{pattern, handle, alive}
	release = func() {
		// A pattern that stays behind only makes requests wait a moment.
		_ = i.change(alive, func() { i.holds = slices.DeleteFunc(i.holds, func(other *hold) bool { return other == h }) })
		end()
	}
	if err := i.change(ctx, func() { i.holds = append(i.holds, h) }); err != nil {
		release()
		return nil, err
	}
	return release, nil
}

func (i *Interceptor) change(ctx context.Context, edit func()) error {
	i.changing.Lock()
	defer i.changing.Unlock()
	before := i.pattern()
	i.mu.Lock()
	edit()
	i.mu.Unlock()
	after := i.pattern()
	if after == before {
		return nil
	}
	ctx, cancel := context.WithTimeout(ctx, i.tab.timing.Answer)
	defer cancel()
	// These need no answer, which a page that is stuck would not give: later commands find them done.
	return cmp.Or(
		i.tab.session.Notify(ctx, "Network.addInterception", inspector.Params{"url": after, "stage": "request", "isRegex": true}),
		i.tab.session.Notify(ctx, "Network.removeInterception", inspector.Params{"url": before, "stage": "request", "isRegex": true}),
	)
}

func (i *Interceptor) pattern() string {
	i.mu.Lock()
	defer i.mu.Unlock()
	patterns := []string{"^$"}
	for _, h := range i.holds {
		patterns = append(patterns, h.pattern.String())
	}
	return strings.Join(patterns, "|")
}

// heldNow is the pattern as a parameter that is read when it is sent, for each new process before it loads anything.
type heldNow struct{ *Interceptor }

func (h heldNow) MarshalJSON() ([]byte, error) { return json.Marshal(h.pattern()) }

func (i *Interceptor) note(event inspector.Event) {
	if event.Method != "Network.requestWillBeSent" && event.Method != "Network.requestIntercepted" {
		return
	}
	i.mu.Lock()
	defer i.mu.Unlock()
	var e struct {
		RequestID, Type string
		Request         Held
	}
	sent := event.Method == "Network.requestWillBeSent"
	if sent && len(i.holds) == 0 || json.Unmarshal(event.Params, &e) != nil {
		return
	}
	key := requestKey{event.Target, e.RequestID}
	if sent {
		if e.Type == "Document" && slices.ContainsFunc(i.holds, func(h *hold) bool { return h.pattern.MatchString(e.Request.URL) }) {
			i.documents[key] = true
		}
		return
	}
	e.Request.tab, e.Request.key, e.Request.IsDocument = i.tab, key, i.documents[key]
	delete(i.documents, key)
	go i.deal(e.Request, i.before, slices.Clone(i.holds))
}

func (i *Interceptor) deal(request Held, before func(context.Context, Held), holds []*hold) {
	if before != nil {
		before(context.Background(), request)
	}
	for _, h := range slices.Backward(holds) {
		if h.pattern.MatchString(request.URL) && h.handle(h.alive, request) {
			return
		}
	}
	request.settle(func(ctx context.Context) error {
		return i.tab.session.NotifyTarget(ctx, request.key.target, "Network.interceptContinue", inspector.Params{"requestId": request.key.id, "stage": "request"})
	})
}

// settle drops a failure, which means that the request's page has gone.
func (h Held) settle(send func(context.Context) error) {
	ctx, cancel := context.WithTimeout(context.Background(), h.tab.timing.Answer)
	defer cancel()
	_ = send(ctx)
}

// Answer stands in for the server. WebKit follows no redirect in an answer, and takes no cookie from it.
func (h Held) Answer(status int, header http.Header, body []byte) {
	headers := map[string]string{}
	for name, values := range header {
		headers[name] = strings.Join(values, ", ")
	}
	kind, parameters, _ := mime.ParseMediaType(cmp.Or(header.Get("Content-Type"), http.DetectContentType(body)))
	// WebKit drops an answer's charset. A document can say it with a byte order mark, and its resources follow it.
	if mark := []byte("\ufeff"); h.IsDocument && strings.EqualFold(parameters["charset"], "utf-8") && !bytes.HasPrefix(body, mark) {
		body = append(mark, body...)
	}
	h.settle(func(ctx context.Context) error {
		return h.tab.session.NotifyTarget(ctx, h.key.target, "Network.interceptRequestWithResponse", inspector.Params{
			"requestId": h.key.id, "content": base64.StdEncoding.EncodeToString(body), "base64Encoded": true, "mimeType": kind,
			"status": status, "statusText": http.StatusText(status), "headers": headers,
		})
	})
}

// Fail ends the request as a broken connection would.
func (h Held) Fail() {
	h.settle(func(ctx context.Context) error {
		return h.tab.session.NotifyTarget(ctx, h.key.target, "Network.interceptRequestWithError", inspector.Params{"requestId": h.key.id, "errorType": "General"})
	})
}

// Send lets the request go with the URL, method and body that it has now.
func (h Held) Send() {
	h.settle(func(ctx context.Context) error {
		return h.tab.session.NotifyTarget(ctx, h.key.target, "Network.interceptWithRequest", inspector.Params{
			"requestId": h.key.id, "url": h.URL, "method": h.Method, "postData": base64.StdEncoding.EncodeToString([]byte(h.Body)),
		})
	})
}
