package journal

import (
	"encoding/json"
	"slices"
	"time"
)

// What a person types in the live view is in no log. Its key events are not kept, and its text is masked wherever the
// page repeats it.

// Conceal says that a person is typing, and that what the page does for a time may show their keys.
func (j *Journal) Conceal(lasting time.Duration) {
	j.mu.Lock()
	defer j.mu.Unlock()
	j.concealedUntil = time.Now().Add(lasting)
}

// Concealing reports whether that time still runs.
func (j *Journal) Concealing() bool {
	j.mu.Lock()
	defer j.mu.Unlock()
	return time.Now().Before(j.concealedUntil)
}

// Mask has the logs show standIn in place of a text that a person has typed.
func (j *Journal) Mask(typed, standIn string) {
	j.typed.Add(typed, standIn)
	j.masks.Store(true)
}

func (j *Journal) showsTyping(keyEvent json.RawMessage) bool {
	var event struct{ Key, Data, Value, InputType string }
	_ = json.Unmarshal(keyEvent, &event) // one of another shape has none of these
	return time.Now().Before(j.concealedUntil) && event.Key+event.Data+event.Value+event.InputType != "" ||
		j.masks.Load() && j.typed.Text(event.Value) != event.Value
}

func (j *Journal) shownMessage(m *Message) Message {
	shown := *m
	if j.masks.Load() {
		shown.Stack = slices.Clone(m.Stack)
		j.typed.Fields(&shown, "Level", "Source")
	}
	return shown
}

func (j *Journal) shownRequest(r *Request) Request {
	shown := *r
	if j.masks.Load() {
		shown.Detail.LastFrames = slices.Clone(r.Detail.LastFrames)
		j.typed.Fields(&shown, "Method", "Type", "MIME")
	}
	return shown
}
