package page

import (
	"encoding/json"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/iossafari/ios-safari/inspector"
)

const maxVisits = 24

// LoadMark is a moment among a tab's navigations.
type LoadMark int

// load is one attempt to bring a document into the top frame.
type load struct {
	number          LoadMark
	target, request string
	url             string
	status          int
	mime            string
	attachment      bool
	refreshHeader   string
	committed       bool
	loaded          bool
	rested          bool      // its document has had a task since, so a script that leaves at once has asked to
	stopover        bool      // its document is one of ours, which only goes on
	leaving         bool      // its document has asked to be replaced
	refreshAt       time.Time // when a refresh tag or header will replace it
	failure         string
	canceled        bool
}

type visit struct {
	number LoadMark
	url    string
}

// loadState is what the events have said of the top frame.
type loadState struct {
	current    load
	shown      load    // the last one before it that brought a document
	lost       load    // the last one that ended without a document
	schedules  int     // navigations that a link, a script or a refresh tag has asked for at once
	visits     []visit // the addresses lately asked for, redirects included
	traversals int     // moves through the history that kept the document
	loadEvents int     // of the top frame
	tellsStops bool    // Safari has said that a frame stopped loading
	changed    chan struct{}
}

// isTerse reports whether Safari seems to be one that tells neither of a load that has stopped nor of a navigation that
// is about to start. Both events went in iOS 26.2. See WebKit's pull request 49546.
func (s loadState) isTerse() bool { return s.loadEvents > 0 && !s.tellsStops }

// loads follows the top frame's navigations, which the protocol shows only as loose events from several processes.
type loads struct {
	mu        sync.Mutex
	topFrames map[string]string // by target
	loadState
}

type loadEvent struct {
	TargetInfo struct {
		TargetID, Type string
		IsProvisional  bool
	}
	TargetID, FrameID, RequestID, Type, ErrorText string
	Delay                                         float64
	Refresh                                       string // the start of a refresh tag
	Canceled                                      bool
	Context                                       struct{ FrameID string }
	Frame                                         struct{ ID, ParentID, URL string }
	Request                                       struct{ URL string }
	Response                                      struct {
		Status   int
		MimeType string
		Headers  map[string]string
	}
}

func newLoads() *loads {
	return &loads{topFrames: map[string]string{}, loadState: loadState{changed: make(chan struct{})}}
}

func (l *loads) state() loadState {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.loadState
}

func (l *loads) markStopover(key requestKey) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if key == (requestKey{l.current.target, l.current.request}) {
		l.current.stopover = true
	}
}

func (l *loads) track(event inspector.Event) {
	step := loadSteps[event.Method]
	var e loadEvent
	if step == nil || json.Unmarshal(event.Params, &e) != nil {
		return
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	if step(l, event.Target, e) {
		close(l.changed)
		l.changed = make(chan struct{})
	}
}

// loadSteps each report whether the event concerned the top frame.
var loadSteps = map[string]func(l *loads, target string, e loadEvent) bool{
	"Target.targetCreated":            (*loads).targetCreated,
	"Target.targetDestroyed":          (*loads).targetDestroyed,
	"Runtime.executionContextCreated": func(l *loads, target string, e loadEvent) bool { return l.isTop(target, e.Context.FrameID) },
	"Network.requestWillBeSent":       (*loads).requested,
	"Network.responseReceived":        (*loads).answered,
	"Network.loadingFailed":           (*loads).failed,
	"Page.frameScheduledNavigation":   (*loads).scheduled,
	"Page.frameNavigated":             (*loads).committed,
	"Page.loadEventFired":             func(l *loads, target string, e loadEvent) bool { l.loadEvents++; return l.finished(target, e) },
	"signal:complete":                 (*loads).rests,
	"signal:refresh":                  (*loads).refreshes,
	"signal:restored":                 (*loads).rests,
	"Page.frameStoppedLoading": func(l *loads, target string, e loadEvent) bool {
		news := !l.tellsStops
		l.tellsStops = true
		return l.isTop(target, e.FrameID) && l.finished(target, e) || news
	},
	"signal:following": func(l *loads, _ string, _ loadEvent) bool { l.schedules++; return true },
	"signal:traversed": func(l *loads, _ string, _ loadEvent) bool { l.traversals++; return true },
}

// isTop takes the first frame that a process speaks of for its top frame: no other can come before it.
func (l *loads) isTop(target, frame string) bool {
	if l.topFrames[target] == "" {
		l.topFrames[target] = frame
	}
	return l.topFrames[target] == frame
}

func (l *loads) begin(target string) {
	if l.current.committed {
		l.shown = l.current
	} else {
		l.lost = l.current
	}
	l.current = load{number: l.current.number + 1, target: target}
}

func (l *loads) targetCreated(_ string, e loadEvent) bool {
	if e.TargetInfo.Type != "page" || !e.TargetInfo.IsProvisional {
		return false
	}
	l.begin(e.TargetInfo.TargetID)
	return true
}

func (l *loads) targetDestroyed(_ string, e loadEvent) bool {
	delete(l.topFrames, e.TargetID)
	// When a load fails in a new process, the process is dropped before it can say so.
	if l.current.target == e.TargetID && !l.current.committed && l.current.failure == "" {
		l.current.failure, l.current.canceled = "it ended without an answer", true
	}
	return true
}

func (l *loads) scheduled(target string, e loadEvent) bool {
	if !l.isTop(target, e.FrameID) {
		return false
	}
	if e.Delay >= 1 {
		l.current.refreshAt = time.Now().Add(time.Duration(e.Delay) * time.Second)
		return false
	}
	l.schedules++
	l.current.leaving = true
	return true
}

var refreshDelay = regexp.MustCompile(`^\s*(\d{1,6})(?:[\s.,;]|$)`)

// refreshes does for a refresh tag or header what scheduled does, where Safari is terse.
func (l *loads) refreshes(target string, e loadEvent) bool {
	found := refreshDelay.FindStringSubmatch(e.Refresh)
	if found == nil || l.current.target != target || !l.current.committed {
		return false
	}
	seconds, _ := strconv.Atoi(found[1]) // digits
	if seconds == 0 {
		l.current.leaving = true
	} else {
		l.current.refreshAt = time.Now().Add(time.Duration(seconds) * time.Second)
	}
	return true
}

func (l *loads) requested(target string, e loadEvent) bool {
	if e.Type != "Document" || !l.isTop(target, e.FrameID) {
		return false
	}
	if c := l.current; c.target != target || c.committed || c.request != "" && c.request != e.RequestID {
		l.begin(target)
	}
	l.current.request, l.current.url = e.RequestID, e.Request.URL
	l.visits = append(l.visits[max(0, len(l.visits)+1-maxVisits):], visit{l.current.number, e.Request.URL})
	return true
}

func (l *loads) answered(target string, e loadEvent) bool {
	if l.current.target != target || l.current.request != e.RequestID {
		return false
	}
	l.current.status, l.current.mime = e.Response.Status, e.Response.MimeType
	for name, value := range e.Response.Headers {
		if strings.EqualFold(name, "Refresh") {
			l.current.refreshHeader = value
		}
		if strings.EqualFold(name, "Content-Disposition") {
			l.current.attachment = strings.HasPrefix(strings.ToLower(value), "attachment")
		}
	}
	return true
}

func (l *loads) failed(target string, e loadEvent) bool {
	if l.current.target != target || l.current.request != e.RequestID {
		return false
	}
	l.current.failure, l.current.canceled = e.ErrorText, e.Canceled
	return true
}

func (l *loads) committed(target string, e loadEvent) bool {
	if e.Frame.ParentID != "" {
		return false
	}
	l.topFrames[target] = e.Frame.ID
	if c := l.current; c.target != target || c.committed || c.failure != "" {
		l.begin(target)
	}
	l.current.committed, l.current.leaving, l.current.url = true, l.current.stopover, e.Frame.URL
	// A viewer shows a PDF, and in WebKitGTK 2.54 no load event ever comes for it.
	l.current.loaded = l.current.mime == "application/pdf"
	l.refreshes(target, loadEvent{Refresh: l.current.refreshHeader})
	return true
}

func (l *loads) finished(target string, _ loadEvent) bool {
	if l.current.target != target || !l.current.committed {
		return false
	}
	l.current.loaded = true
	return true
}

func (l *loads) rests(target string, e loadEvent) bool {
	if !l.finished(target, e) {
		return false
	}
	l.current.rested = true
	return true
}
