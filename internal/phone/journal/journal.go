// Package journal remembers what happened on a phone: console messages, requests, keyboard events, and a stream of
// touches, calls, dialogs, tabs and crashes. It asks the phone nothing, so it answers while a page is stuck, and it
// outlives documents, processes and attachments.
package journal

import (
	"bytes"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/iossafari/ios-safari/inspector"
	"github.com/iossafari/ios-safari/internal/base/secret"
)

// TabID names a tab, across attachments.
type TabID struct{ peer, id uint32 }

// EveryTab stands for all tabs, closed ones included.
var EveryTab TabID

// TabOf names the tab that an entry of the listing describes.
func TabOf(listed inspector.Page) TabID { return TabID{listed.Peer, listed.ID} }

func (t TabID) covers(other TabID) bool { return t == EveryTab || t == other }

// Mark is a moment in the journal. Later ones are greater.
type Mark int64

// Journal is safe for concurrent use.
type Journal struct {
	// Obstacle says why this program has made a request fail, which WebKit cannot. It is set before the first event.
	Obstacle func(method, url string) string
	// Secrets is the phone's one keeper of passwords, codes, variables and tokens. The journal tells it of those that
	// the pages show, and whatever prints or writes something masks it by them.
	Secrets *secret.Masker
	// Private has what a person has typed in the live view. The logs never give it, even when asked for their secrets.
	Private *secret.Masker

	mu  sync.Mutex
	now Mark
	// Errors are kept apart, so that a flood of ordinary lines cannot push them out.
	errors, lines ring[*Message]
	requests      ring[*Request]
	dialogs       ring[*Dialog]
	keyEvents     ring[*keyEvent]
	news, doings  ring[*Event]
	consoles      map[TabID]*console
	lastRequest   int
	sites         []Site
	lastTraffic   map[TabID]time.Time
	unfollowed    map[TabID][]Request // those that were in flight when the tab was last let go of
	changed       chan struct{}
	typing        typing
}

// New gives an empty journal.
func New() *Journal {
	const megabyte = 1 << 20
	return &Journal{
		Obstacle:  func(string, string) string { return "" },
		Secrets:   new(secret.Masker),
		Private:   &secret.Masker{OnlyKnown: true},
		errors:    newRing[*Message](1000, 2*megabyte),
		lines:     newRing[*Message](5000, 2*megabyte),
		requests:  newRing[*Request](2000, 6*megabyte),
		dialogs:   newRing[*Dialog](100, megabyte),
		keyEvents: newRing[*keyEvent](2000, megabyte),
		news:      newRing[*Event](100, megabyte),
		doings:    newRing[*Event](5000, megabyte),
		consoles:  map[TabID]*console{}, lastTraffic: map[TabID]time.Time{}, unfollowed: map[TabID][]Request{},
	}
}

func (j *Journal) tick() Mark {
	if j.changed != nil {
		close(j.changed)
		j.changed = nil
	}
	j.now++
	return j.now
}

func (j *Journal) newEntry(tab TabID) entry {
	e := entry{tab: tab, added: j.tick()}
	if j.typing.goesOn() {
		e.parts = j.typing.parts
	}
	return e
}

// Recorder writes down the events of one attachment to a tab.
type Recorder struct {
	journal     *Journal
	tab         TabID
	live        map[string]bool // the targets that have finished replaying their consoles
	interrupted *Request        // the last document, if it may have been redirected into another process
}

// Recorder starts on a new attachment. Give it every event, from the first.
func (j *Journal) Recorder(tab TabID) *Recorder {
	return &Recorder{journal: j, tab: tab, live: map[string]bool{}}
}

// Record takes one event. It does not block.
func (r *Recorder) Record(event inspector.Event) {
	r.journal.mu.Lock()
	defer r.journal.mu.Unlock()
	switch {
	case strings.HasPrefix(event.Method, "Console."):
		r.recordConsole(event)
	case strings.HasPrefix(event.Method, "Network."):
		r.recordNetwork(event)
	case strings.HasPrefix(event.Method, "signal:"):
		r.recordSignal(event)
	case event.Method == "Runtime.executionContextCreated":
		// Runtime is enabled just after Console, whose replay is therefore over.
		r.live[event.Target] = true
	case event.Method == "Page.frameNavigated":
		r.interrupted = nil
		if !bytes.Contains(event.Params, []byte(`"parentId"`)) {
			delete(r.journal.unfollowed, r.tab)
		}
	case event.Method == "Target.didCommitProvisionalTarget", event.Method == "Target.targetDestroyed":
		r.forgetTarget(event)
	}
}

// Close ends the attachment. Its requests in flight will never be heard of again.
func (r *Recorder) Close() {
	r.journal.mu.Lock()
	defer r.journal.mu.Unlock()
	for _, request := range r.journal.requests.entries {
		if request.recorder == r {
			if request.awaited() {
				r.journal.unfollowed[r.tab] = append(r.journal.unfollowed[r.tab], *request)
			}
			request.abandon("the inspector was detached before it ended")
		}
	}
}

// Unfollowed are the requests that were in flight when an attachment to the tab ended. WebKit tells a later one
// nothing of them. See WebKit's InspectorNetworkAgent.cpp.
func (j *Journal) Unfollowed(tab TabID) []Request {
	j.mu.Lock()
	defer j.mu.Unlock()
	return slices.Clone(j.unfollowed[tab])
}

// Forget drops what is known of a tab that a call has opened: its opening, and the way by which it became blank.
func (j *Journal) Forget(tab TabID) {
	j.mu.Lock()
	defer j.mu.Unlock()
	j.news.clear(tab)
	j.requests.clear(tab)
	j.errors.clear(tab)
}

// Mark is the present moment.
func (j *Journal) Mark() Mark {
	j.mu.Lock()
	defer j.mu.Unlock()
	return j.now
}

// Activity is what happened after a mark.
type Activity struct {
	Errors   []Message // but for those that only repeat a failed request
	Failed   []Request // no answer, or a status of 400 or more
	InFlight []Request // started after the mark and not yet ended; streams that stay open are left out
	Writes   []Request // started after the mark, with a method that writes, and not among Failed
	Events   []Event   // of every tab
}

// Since is what a tab did after a mark.
func (j *Journal) Since(mark Mark, tab TabID) Activity {
	j.mu.Lock()
	defer j.mu.Unlock()
	activity := Activity{Events: j.events(mark)}
	for _, m := range j.errors.entries {
		if m.repeated > mark && tab.covers(m.tab) && m.Source != "network" {
			activity.Errors = append(activity.Errors, j.shownMessage(m))
		}
	}
	for _, r := range j.requests.entries {
		if tab.covers(r.tab) && r.added > mark && !r.Bad() && !slices.Contains([]string{"GET", "HEAD", "OPTIONS"}, r.Method) {
			activity.Writes = append(activity.Writes, j.shownRequest(r))
		}
		switch {
		case !tab.covers(r.tab):
		case r.judged > mark && r.Bad():
			activity.Failed = append(activity.Failed, j.shownRequest(r))
		case r.added > mark && r.awaited():
			activity.InFlight = append(activity.InFlight, *r)
		}
	}
	return activity
}
