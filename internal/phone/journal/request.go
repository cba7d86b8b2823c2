package journal

import (
	"fmt"
	"maps"
	"net/http"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
)

const (
	maxHeaders     = 100
	maxHeaderBytes = 4000
	maxPostBytes   = 16 << 10
)

// Request is one exchange with a server. Each step of a redirect is one.
type Request struct {
	entry
	ID       int       `json:"id"`
	URL      string    `json:"url"`
	Method   string    `json:"method"`
	Status   int       `json:"status"` // 0 until there is an answer
	MIME     string    `json:"mime"`
	Failed   bool      `json:"failed"` // it ended without a whole answer
	Error    string    `json:"error,omitempty"`
	Canceled bool      `json:"canceled,omitempty"`
	Pending  bool      `json:"pending,omitempty"`
	Type     string    `json:"type,omitempty"`
	Redirect string    `json:"redirect,omitempty"`
	Cache    string    `json:"cache,omitempty"` // memory-cache, disk-cache or service-worker
	Bytes    int       `json:"bytes"`           // of the body, decoded
	Ms       float64   `json:"ms"`
	Frames   int       `json:"frames,omitempty"` // that a WebSocket has carried
	Detail   Detail    `json:"-"`
	Started  time.Time `json:"-"`

	recorder *Recorder
	handle   handle
	began    float64 // by the page's stopwatch
	judged   Mark    // when it got its status, or failed
	timing   timing
	posted   int // the bytes of PostData before it was cut

	sentURL, sentData string // with the parts of what was being typed
}

// Detail is what a list of requests leaves out. Nothing in it is changed in place, so copies may share it.
type Detail struct {
	StatusText      string  `json:"status_text,omitempty"`
	Protocol        string  `json:"protocol,omitempty"`
	RequestHeaders  Headers `json:"request_headers,omitempty"`
	PostData        string  `json:"post_data,omitempty"`
	ResponseHeaders Headers `json:"response_headers,omitempty"`
	Transferred     int     `json:"transferred_bytes,omitempty"`
	LastFrames      []Frame `json:"last_frames,omitempty"`
}

// Frame is a WebSocket message. Data is base64 unless Opcode is 1.
type Frame struct {
	Type   string  `json:"type"` // send or receive
	Time   float64 `json:"time"` // seconds since 1970
	Opcode int     `json:"opcode"`
	Data   string  `json:"data"`
}

// handle is how WebKit knows a request.
type handle struct{ target, id string }

// Handle gives the request's tab and WebKit's id for it. The id is empty once the process that gave it has gone,
// since another may use it again.
func (r Request) Handle() (tab TabID, id string) { return r.tab, r.handle.id }

// Bad reports whether the request failed or got an error status. One that the page or a navigation cancelled is not.
func (r Request) Bad() bool { return r.Failed && !r.Canceled || r.Status >= 400 }

// AsksForPassword reports whether the answer is a demand for HTTP authentication, for which Safari would show a form.
func (r Request) AsksForPassword() bool {
	return r.Status == http.StatusUnauthorized && passwordScheme.MatchString(r.Detail.ResponseHeaders.Get("WWW-Authenticate"))
}

var passwordScheme = regexp.MustCompile(`(?i)(^|,)\s*(basic|digest|ntlm|negotiate)\b`)

// shortfall says that a reply ended before its stated length, which WebKit can take for a whole one.
func (r Request) shortfall() string {
	stated, _ := strconv.Atoi(r.Detail.ResponseHeaders.Get("Content-Length"))
	got := r.Detail.Transferred
	if r.Detail.ResponseHeaders.Get("Content-Encoding") == "" {
		got = max(got, r.Bytes)
	}
	// WebKit counts no bytes of a body that it keeps from the page, or that it has from elsewhere. A page that it kept
	// for going back claims to be from the network, but names no protocol.
	if r.Cache != "" || r.Detail.Protocol == "" || r.Method == http.MethodHead || got >= stated ||
		got == 0 && (r.Type != "Document" || r.Bytes > 0 || r.Status != http.StatusOK) {
		return ""
	}
	return fmt.Sprintf("the reply was cut short: %d of its %d bytes arrived", got, stated)
}

// awaited reports whether the request is expected to end.
func (r Request) awaited() bool {
	return r.Pending && r.Type != "WebSocket" && r.Type != "EventSource" && r.MIME != "text/event-stream"
}

func (r Request) size() int {
	size := len(r.URL) + len(r.Redirect) + len(r.Detail.PostData) + r.Detail.RequestHeaders.size() + r.Detail.ResponseHeaders.size()
	for _, frame := range r.Detail.LastFrames {
		size += len(frame.Data)
	}
	return size
}

// Headers are by name, as they were spelt.
type Headers map[string]string

// Get finds a header whatever its case.
func (h Headers) Get(name string) string {
	for spelt, value := range h {
		if strings.EqualFold(spelt, name) {
			return value
		}
	}
	return ""
}

func (h Headers) size() (size int) {
	const overhead = 48
	for name, value := range h {
		size += overhead + len(name) + len(value)
	}
	return size
}

func (h Headers) bounded() Headers {
	kept := Headers{}
	for _, name := range slices.Sorted(maps.Keys(h))[:min(len(h), maxHeaders)] {
		kept[clip(name, 200)] = clip(h[name], maxHeaderBytes)
	}
	return kept
}

// Requests gives a tab's requests, oldest first, and how many older ones were dropped. It can then forget them.
func (j *Journal) Requests(tab TabID, thenClear bool) (requests []Request, dropped int) {
	j.mu.Lock()
	defer j.mu.Unlock()
	for _, r := range j.requests.entries {
		if tab.covers(r.tab) {
			requests = append(requests, j.shownRequest(r))
		}
	}
	dropped = j.requests.droppedFrom(tab)
	if thenClear {
		j.requests.clear(tab)
	}
	return requests, dropped
}

// LastTraffic is when a request of the tab last started or ended.
func (j *Journal) LastTraffic(tab TabID) time.Time {
	j.mu.Lock()
	defer j.mu.Unlock()
	return j.lastTraffic[tab]
}
