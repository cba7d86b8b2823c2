package journal

import (
	"encoding/json"
	"slices"
	"time"

	"github.com/iossafari/ios-safari/inspector"
)

// Native is the Type of a dialog that Safari itself showed. Its words are not known.
const Native = "native"

// Dialog is a call of alert, confirm or prompt, and the answer that the page was given.
type Dialog struct {
	entry
	Type     string    `json:"type"`
	Message  string    `json:"message"`
	URL      string    `json:"url"`
	Accepted bool      `json:"accepted"`
	Text     *string   `json:"text,omitempty"` // what an accepted prompt returned
	Time     time.Time `json:"time"`

	key string // tells a replayed signal from a new one
}

// keyEvent is a focus, key, input, composition or viewport event, as the page scripts described it.
type keyEvent struct {
	entry
	fields json.RawMessage
}

func (r *Recorder) recordSignal(event inspector.Event) {
	const maxKeyEventBytes = 4000
	j := r.journal
	if r.live[event.Target] {
		// To WebKit a signal is a message, so the next repeat is of that.
		r.console().last = nil
	}
	switch {
	case event.Method == "signal:secret":
		j.recordSecret(event.Params)
	case event.Method == "signal:blocked" && r.live[event.Target]:
		var url string
		if json.Unmarshal(event.Params, &url) == nil {
			j.doings.add(&Event{j.newEntry(r.tab), time.Now(), Blocked{clip(url, maxURLBytes)}}, len(url))
		}
	case event.Method == "signal:caveat":
		r.recordCaveat(event.Params)
	case event.Method == "signal:mishap" && len(event.Params) <= maxKeyEventBytes:
		mishap := Mishap{Details: slices.Clone(event.Params)}
		if json.Unmarshal(event.Params, &struct{ Kind *string }{&mishap.Kind}) == nil {
			j.doings.add(&Event{j.newEntry(r.tab), time.Now(), mishap}, len(event.Params))
		}
	case event.Method == "signal:dialog":
		r.recordDialog(event.Params)
	case event.Method == "signal:keyboard" && r.live[event.Target] && len(event.Params) <= maxKeyEventBytes && json.Valid(event.Params) &&
		!j.showsTyping(event.Params):
		j.keyEvents.add(&keyEvent{j.newEntry(r.tab), slices.Clone(event.Params)}, len(event.Params))
	}
}

func (r *Recorder) recordDialog(data []byte) {
	var seen struct {
		Dialog
		Key string
	}
	known := func(d *Dialog) bool { return d.key == seen.Key }
	if json.Unmarshal(data, &seen) != nil || slices.ContainsFunc(r.journal.dialogs.entries, known) {
		return
	}
	d := &seen.Dialog
	d.entry, d.key, d.Time = r.journal.newEntry(r.tab), seen.Key, wallTime(0)
	r.journal.dialogs.add(d, len(data))
}

// NativeDialog notes a dialog that the page scripts came too late for, and that was closed by a tap.
func (j *Journal) NativeDialog(tab TabID, url string) {
	j.mu.Lock()
	defer j.mu.Unlock()
	j.dialogs.add(&Dialog{entry: j.newEntry(tab), Type: Native, URL: clip(url, maxURLBytes), Time: wallTime(0)}, 0)
}

// Dialogs lists those of every tab, oldest first, and how many older ones were dropped.
func (j *Journal) Dialogs() (dialogs []Dialog, dropped int) {
	j.mu.Lock()
	defer j.mu.Unlock()
	return Only[Dialog](j.events(0)), j.dialogs.droppedFrom(EveryTab)
}

// KeyEvents gives a tab's recorded events, oldest first, and how many older ones were dropped. It can then forget them.
func (j *Journal) KeyEvents(tab TabID, thenClear bool) (events []json.RawMessage, dropped int) {
	j.mu.Lock()
	defer j.mu.Unlock()
	for _, e := range j.keyEvents.entries {
		if tab.covers(e.tab) {
			events = append(events, e.fields)
		}
	}
	dropped = j.keyEvents.droppedFrom(tab)
	if thenClear {
		j.keyEvents.clear(tab)
	}
	return events, dropped
}
