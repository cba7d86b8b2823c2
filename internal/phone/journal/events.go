package journal

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"time"

	"github.com/iossafari/ios-safari/keyboard"
)

// Event is one entry of the stream that every listener reads at its own pace, keeping its last Mark as a cursor.
type Event struct {
	entry
	Time time.Time
	What Happening
}

// Happening is a Dialog, an Opened, a Blocked, a Mishap, a Lost, an Uncarried, a Touch, a Call or a Shift.
type Happening interface{ happening() }

// Opened is a tab that was not there before, and that no call asked for.
type Opened struct{ Tab TabID }

// Mishap is something that went wrong in a page, and would not in a desktop browser. Package rules knows the kinds.
type Mishap struct {
	Kind    string
	Details json.RawMessage
}

func (Mishap) happening() {}

// Blocked is a window that a page tried to open, and Safari did not allow.
type Blocked struct{ URL string }

func (b Blocked) String() string {
	return fmt.Sprintf("Safari blocked window.open(%.200q): it allows one only in answer to a touch, and not long after.", b.URL)
}

// Lost is the end of the phone, or of the tab on screen, that nobody asked for.
type Lost struct{ Cause error }

// Uncarried is a request to localhost that could not be made for a phone which cannot reach this machine.
type Uncarried struct {
	URL   string
	Why   error
	IsTop bool // it was for the tab's document
}

func (u Uncarried) Error() string {
	return fmt.Sprintf("%.200s could not be fetched for the phone: %.300v", u.URL, u.Why)
}

// Touch is a finger on the screen, in points.
type Touch struct {
	From, To keyboard.Point
	Over     time.Duration
	Key      bool // of the keyboard
	Lifted   bool // it is told at its end, since a person made it
}

// Call is a tool that has begun, and then again when it has ended.
type Call struct {
	ID, Within   int64 // Within is the call of which it is a step, or 0
	Client, Tool string
	Args         string // JSON, without what may be a password
	Outcome      Outcome
	Result       string // its start, or the error
	Took         time.Duration
}

// Outcome is how a call has ended.
type Outcome string

// A check that ran and found something has Problems.
const (
	Running  Outcome = "running"
	Done     Outcome = "done"
	Problems Outcome = "problems"
	Failed   Outcome = "failed"
)

// Shift says that the phone has begun or finished starting, or has been paused or resumed.
type Shift struct{}

func (Shift) happening()  {}
func (Dialog) happening() {}
func (Opened) happening() {}
func (Lost) happening()   {}
func (Touch) happening()  {}
func (Call) happening()   {}

func (Blocked) happening()   {}
func (Uncarried) happening() {}

// Note adds to the stream.
func (j *Journal) Note(what Happening) {
	j.mu.Lock()
	defer j.mu.Unlock()
	// What a user must hear of is kept apart, so that a long text's touches cannot push it out.
	events, tab, size := &j.doings, EveryTab, 0
	switch what := what.(type) {
	case Opened:
		events, tab = &j.news, what.Tab
	case Lost:
		events = &j.news
	case Uncarried:
		size = len(what.URL)
	case Call:
		size = len(what.Args) + len(what.Result)
	}
	events.add(&Event{j.newEntry(tab), time.Now(), what}, size)
}

// Events are those after a cursor, oldest first, with the cursor to go on from. Reading takes nothing from another
// listener.
func (j *Journal) Events(after Mark) (events []Event, next Mark) {
	j.mu.Lock()
	defer j.mu.Unlock()
	return j.events(after), j.now
}

func (j *Journal) events(after Mark) (events []Event) {
	for _, dialog := range j.dialogs.after(after) {
		events = append(events, Event{dialog.entry, dialog.Time, j.shownDialog(dialog)})
	}
	for _, event := range slices.Concat(j.news.after(after), j.doings.after(after)) {
		events = append(events, *event)
	}
	slices.SortFunc(events, func(a, b Event) int { return cmp.Compare(a.added, b.added) })
	return events
}

// Only picks the happenings of one type.
func Only[H Happening](events []Event) (picked []H) {
	for _, event := range events {
		if what, ok := event.What.(H); ok {
			picked = append(picked, what)
		}
	}
	return picked
}
