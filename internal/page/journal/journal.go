// Package journal remembers what a phone's tabs did: console messages, requests, dialogs and keyboard events. It
// only reads events, so it answers while a page is stuck, and it outlives documents, processes and attachments.
package journal

import (
	"strings"
	"sync"
	"time"

	"github.com/iossafari/ios-safari/inspector"
)

// Tab names a tab, across attachments.
type Tab struct{ peer, id uint32 }

// EveryTab stands for all tabs, closed ones included.
var EveryTab Tab

// TabOf names the tab that an entry of the listing describes.
func TabOf(listed inspector.Page) Tab { return Tab{listed.Peer, listed.ID} }

func (t Tab) covers(other Tab) bool { return t == EveryTab || t == other }

// Mark is a moment in the journal. Later ones are greater.
type Mark int64

// Journal is safe for concurrent use.
type Journal struct {
	mu  sync.Mutex
	now Mark
	// Errors are kept apart, so that a flood of ordinary lines cannot push them out.
	errors, lines ring[*Message]
	requests      ring[*Request]
	dialogs       ring[*Dialog]
	keyEvents     ring[*keyEvent]
	openings      ring[*entry]
	consoles      map[Tab]*console
	lastRequest   int
	lastTraffic   map[Tab]time.Time
	told          Mark
}

// New gives an empty journal.
func New() *Journal {
	const megabyte = 1 << 20
	return &Journal{
		errors:    newRing[*Message](1000, 2*megabyte),
		lines:     newRing[*Message](5000, 2*megabyte),
		requests:  newRing[*Request](2000, 6*megabyte),
		dialogs:   newRing[*Dialog](100, megabyte),
		keyEvents: newRing[*keyEvent](2000, megabyte),
		openings:  newRing[*entry](100, megabyte),
		consoles:  map[Tab]*console{}, lastTraffic: map[Tab]time.Time{},
	}
}

func (j *Journal) tick() Mark {
	j.now++
	return j.now
}

func (j *Journal) newEntry(tab Tab) entry { return entry{tab: tab, added: j.tick()} }

// Recorder writes down the events of one attachment to a tab.
type Recorder struct {
	journal     *Journal
	tab         Tab
	live        map[string]bool // the targets that have finished replaying their consoles
	interrupted *Request        // the last document, if it may have been redirected into another process
}

// Recorder starts on a new attachment. Give it every event, from the first.
func (j *Journal) Recorder(tab Tab) *Recorder {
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
			request.abandon("the inspector was detached before it ended")
		}
	}
}

// Opened notes a tab that was not there before.
func (j *Journal) Opened(tab Tab) {
	j.mu.Lock()
	defer j.mu.Unlock()
	opening := j.newEntry(tab)
	j.openings.add(&opening, 0)
}

// Expected takes back Opened, for a tab that the user asked for.
func (j *Journal) Expected(tab Tab) {
	j.mu.Lock()
	defer j.mu.Unlock()
	j.openings.clear(tab)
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
	Interruptions
}

// Interruptions are what a user must hear of without asking. They are of every tab.
type Interruptions struct {
	Dialogs []Dialog
	Opened  []Tab
}

// Since is what a tab did after a mark.
func (j *Journal) Since(mark Mark, tab Tab) Activity {
	j.mu.Lock()
	defer j.mu.Unlock()
	activity := Activity{Interruptions: j.interruptions(mark)}
	for _, m := range j.errors.entries {
		if m.repeated > mark && tab.covers(m.tab) && m.Source != "network" {
			activity.Errors = append(activity.Errors, *m)
		}
	}
	for _, r := range j.requests.entries {
		switch {
		case !tab.covers(r.tab):
		case r.judged > mark && r.Bad():
			activity.Failed = append(activity.Failed, *r)
		case r.added > mark && r.awaited():
			activity.InFlight = append(activity.InFlight, *r)
		}
	}
	return activity
}

// Untold gives each interruption once.
func (j *Journal) Untold() Interruptions {
	j.mu.Lock()
	defer j.mu.Unlock()
	untold := j.interruptions(j.told)
	j.told = j.now
	return untold
}

func (j *Journal) interruptions(after Mark) (found Interruptions) {
	for _, dialog := range j.dialogs.entries {
		if dialog.added > after {
			found.Dialogs = append(found.Dialogs, *dialog)
		}
	}
	for _, opening := range j.openings.entries {
		if opening.added > after {
			found.Opened = append(found.Opened, opening.tab)
		}
	}
	return found
}
