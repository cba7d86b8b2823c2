package page

import (
	"bytes"
	"cmp"
	"context"
	"encoding/base64"
	"encoding/json"
	"maps"
	"mime"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/iossafari/ios-safari/inspector"
	"github.com/iossafari/ios-safari/internal/base/address"
)

// maxAwaitedDocuments bounds what is remembered of documents that turn out not to be held.
const maxAwaitedDocuments = 1000

// Interceptor holds a tab's requests before they leave, for handlers to answer. WebKit holds only the first request
// of a chain of redirects, and no WebSocket, synchronous request or request of a page that a service worker controls.
type Interceptor struct {
	tab *Tab
	// before runs first for every request that is held, whoever asked for it to be.
	before func(context.Context, Held)

	changing sync.Mutex // so that Safari hears of changes in their order
	told     string     // the pattern that Safari has; guarded by changing

	mu    sync.Mutex
	holds []*hold
	// documents are the requests under way that will make one. The event that holds a request does not say.
	documents map[requestKey]bool
	expected  string // the address that a caller is navigating to
	// answered is the last document that a handler has stood in for, until WebKit has it. It may prove to be a download.
	answered map[requestKey][]byte
}

func newInterceptor(tab *Tab) *Interceptor {
	i := &Interceptor{tab: tab, documents: map[requestKey]bool{}}
	i.told = i.pattern()
	return i
}

type requestKey struct{ target, id string }

type hold struct {
	pattern  *regexp.Regexp
	handle   Handler
	alive    context.Context
	preempts bool
}

// A Handler deals with a request, or returns false to leave it to the next handler and at last to the server.
type Handler func(context.Context, Held) bool

// Rules are for the requests of every tab, and come before a tab's own holds.
type Rules struct {
	Pattern     string  // in JavaScript, of the addresses to hold; "" for none
	Handle      Handler // it may be given others too
	Obstacle    func(url string) string
	Uncached    bool   // what is in a cache would never be held
	SocketHosts string // in JavaScript, of the hosts that a WebSocket may reach; "" for all
}

// Held is a request that waits. Its headers are the page's own, without the cookies.
type Held struct {
	URL, Method string
	Headers     map[string]string
	Body        string `json:"postData"`
	IsDocument  bool   `json:"-"`
	IsTop       bool   `json:"-"` // it is the top frame's document
	IsAsked     bool   `json:"-"` // a caller, and not a page, is navigating to it
	PageURL     string `json:"-"` // of the top document that the tab shows meanwhile

	tab *Tab
	key requestKey
}

// Tab is the one that makes the request.
func (h Held) Tab() *Tab { return h.tab }

// Header finds a header whatever its case.
func (h Held) Header(name string) string {
	for spelt, value := range h.Headers {
		if strings.EqualFold(spelt, name) {
			return value
		}
	}
	return ""
}

// SetHeader is seen by later handlers, and by the server.
func (h Held) SetHeader(name, value string) {
	maps.DeleteFunc(h.Headers, func(spelt, _ string) bool { return strings.EqualFold(spelt, name) })
	h.Headers[name] = value
}

// Hold gives handle each request whose URL matches, until release, after the rules and before older holds. The pattern
// must mean the same in JavaScript.
func (i *Interceptor) Hold(ctx context.Context, pattern *regexp.Regexp, handle Handler) (release func(), err error) {
	return i.add(ctx, &hold{pattern: pattern, handle: handle})
}

// Preempt is Hold for a request of our own, which no rule may catch.
func (i *Interceptor) Preempt(ctx context.Context, pattern *regexp.Regexp, handle Handler) (release func(), err error) {
	return i.add(ctx, &hold{pattern: pattern, handle: handle, preempts: true})
}

func (i *Interceptor) add(ctx context.Context, h *hold) (release func(), err error) {
	var end context.CancelFunc
	h.alive, end = context.WithCancel(context.WithoutCancel(ctx))
	release = func() {
		// A pattern that stays behind only makes requests wait a moment.
		_ = i.change(h.alive, func() { i.holds = slices.DeleteFunc(i.holds, func(other *hold) bool { return other == h }) })
		end()
	}
	if err := i.change(ctx, func() { i.holds = append(i.holds, h) }); err != nil {
		release()
		return nil, err
	}
	return release, nil
}

// expect marks the navigation to an address as a caller's, until done is called.
func (i *Interceptor) expect(url string) (done func()) {
	set := func(url string) {
		i.mu.Lock()
		defer i.mu.Unlock()
		i.expected = url
	}
	set(url)
	return func() { set("") }
}

func (i *Interceptor) change(ctx context.Context, edit func()) error {
	i.changing.Lock()
	defer i.changing.Unlock()
	i.mu.Lock()
	edit()
	i.mu.Unlock()
	before, after := i.told, i.pattern()
	if after == before {
		return nil
	}
	i.told = after
	ctx, cancel := context.WithTimeout(ctx, i.tab.timing.Answer)
	defer cancel()
	// These need no answer, which a page that is stuck would not give: later commands find them done.
	return cmp.Or(
		i.tab.session.Notify(ctx, "Network.addInterception", matching(after)),
		i.tab.session.Notify(ctx, "Network.removeInterception", matching(before)),
	)
}

func (i *Interceptor) pattern() string {
	patterns := []string{cmp.Or(i.tab.settings.surroundings().rules.Pattern, "^$")}
	i.mu.Lock()
	defer i.mu.Unlock()
	for _, h := range i.holds {
		patterns = append(patterns, h.pattern.String())
	}
	return strings.Join(patterns, "|")
}

func (i *Interceptor) note(event inspector.Event) {
	if event.Method != "Network.requestWillBeSent" && event.Method != "Network.requestIntercepted" {
		return
	}
	rules := i.tab.settings.surroundings().rules
	i.mu.Lock()
	defer i.mu.Unlock()
	var e struct {
		RequestID, Type string
		Request         Held
	}
	e.Request.Headers = map[string]string{}
	sent := event.Method == "Network.requestWillBeSent"
	if sent && len(i.holds) == 0 && rules.Pattern == "" || json.Unmarshal(event.Params, &e) != nil {
		return
	}
	key := requestKey{event.Target, e.RequestID}
	if sent {
		if len(i.documents) == maxAwaitedDocuments {
			clear(i.documents)
		}
		if e.Type == "Document" {
			i.documents[key] = true
		}
		return
	}
	request, loads := e.Request, i.tab.loads.state()
	request.tab, request.key, request.IsDocument = i.tab, key, i.documents[key]
	request.IsTop = key == requestKey{loads.current.target, loads.current.request}
	request.IsAsked = request.IsTop && i.expected != "" && address.Same(i.expected, request.URL)
	request.PageURL = loads.shown.url
	if loads.current.committed {
		request.PageURL = loads.current.url
	}
	delete(i.documents, key)
	go i.deal(request, i.before, rules, slices.Clone(i.holds))
}

func (i *Interceptor) deal(request Held, before func(context.Context, Held), rules Rules, holds []*hold) {
	takenByHold := func(preempting bool) bool {
		for _, h := range slices.Backward(holds) {
			if h.preempts == preempting && h.pattern.MatchString(request.URL) && h.handle(h.alive, request) {
				return true
			}
		}
		return false
	}
	if before != nil {
		before(context.Background(), request)
	}
	own := maps.Clone(request.Headers)
	if takenByHold(true) || rules.Pattern != "" && rules.Handle(i.tab.ending.replaced.alive, request) || takenByHold(false) {
		return
	}
	if maps.Equal(own, request.Headers) {
		request.tell("Network.interceptContinue", inspector.Params{"stage": "request"})
	} else {
		request.tell("Network.interceptWithRequest", inspector.Params{"headers": request.Headers})
	}
}

// tell lets WebKit know what becomes of the request. It drops a failure, which means that the request's page has gone.
func (h Held) tell(method string, params inspector.Params) {
	ctx, cancel := context.WithTimeout(context.Background(), h.tab.timing.Answer)
	defer cancel()
	params["requestId"] = h.key.id
	_ = h.tab.session.NotifyTarget(ctx, h.key.target, method, params)
}

// matching names the requests to hold, or to hold no longer.
func matching(pattern string) inspector.Params {
	return inspector.Params{"url": pattern, "stage": "request", "isRegex": true}
}

// Answer stands in for the server. WebKit follows no redirect in an answer, and takes no cookie from it.
func (h Held) Answer(status int, header http.Header, body []byte) {
	headers := map[string]string{}
	for name, values := range header {
		headers[name] = strings.Join(values, ", ")
	}
	kind, parameters, _ := mime.ParseMediaType(cmp.Or(header.Get("Content-Type"), http.DetectContentType(body)))
	if i := h.tab.Requests; h.IsDocument {
		i.mu.Lock()
		i.answered = map[requestKey][]byte{h.key: body}
		i.mu.Unlock()
	}
	// WebKit drops an answer's charset. A document can say it with a byte order mark, and its resources follow it.
	if mark := []byte("\ufeff"); h.IsDocument && strings.EqualFold(parameters["charset"], "utf-8") && !bytes.HasPrefix(body, mark) {
		body = append(mark, body...)
	}
	h.tell("Network.interceptRequestWithResponse", inspector.Params{
		"content": base64.StdEncoding.EncodeToString(body), "base64Encoded": true, "mimeType": kind,
		"status": status, "statusText": http.StatusText(status), "headers": headers,
	})
}

// Stopover answers with a page whose script goes on at once. Whoever waits for the load waits for where that leads.
func (h Held) Stopover(html string) {
	h.tab.loads.markStopover(h.key)
	h.Answer(http.StatusOK, http.Header{"Content-Type": {"text/html"}}, []byte(html))
}

// takeAnswer gives the body of a document that a handler has answered.
func (i *Interceptor) takeAnswer(key requestKey) (body []byte, answered bool) {
	i.mu.Lock()
	defer i.mu.Unlock()
	body, answered = i.answered[key]
	delete(i.answered, key)
	return body, answered
}

// Fail ends the request as a broken connection would.
func (h Held) Fail() {
	h.tell("Network.interceptRequestWithError", inspector.Params{"errorType": "General"})
}

// Send lets the request go with the URL, method and body that it has now.
func (h Held) Send() {
	h.tell("Network.interceptWithRequest", inspector.Params{
		"url": h.URL, "method": h.Method, "postData": base64.StdEncoding.EncodeToString([]byte(h.Body)),
	})
}
