package journal

import (
	"encoding/json"
	"slices"
	"time"

	"github.com/iossafari/ios-safari/internal/base/secret"
)

// What a person types in the live view is in no log. Its key events are not kept, and its text is masked wherever the
// page repeats it. What is logged meanwhile also loses the single keys and the beginnings of the text, which are too
// common to mask everywhere.

// Conceal says that a person is typing, and that what the page does for a time may show these parts of it.
func (j *Journal) Conceal(lasting time.Duration, parts ...string) {
	j.mu.Lock()
	defer j.mu.Unlock()
	if j.typing() == nil {
		j.parts = new(secret.Masker)
	}
	j.concealedUntil = time.Now().Add(lasting)
	for _, part := range parts {
		j.parts.Add(part, secret.Hidden)
	}
}

// typing has the parts of what is being typed, and is nil if nothing is.
func (j *Journal) typing() *secret.Masker {
	if j.parts != nil && time.Now().After(j.concealedUntil) {
		j.parts = nil
	}
	return j.parts
}

// Concealing reports whether a person has typed so lately that the screen may show which key it was.
func (j *Journal) Concealing() bool {
	j.mu.Lock()
	defer j.mu.Unlock()
	return j.typing() != nil
}

// Mask has the logs show standIn in place of a text that a person has typed, and no longer in place of its beginning.
func (j *Journal) Mask(beginning, typed, standIn string) {
	j.typed.Replace(beginning, typed, standIn)
	j.masks.Store(true)
}

func (j *Journal) showsTyping(keyEvent json.RawMessage) bool {
	var event struct{ Key, Data, Value, InputType string }
	_ = json.Unmarshal(keyEvent, &event) // one of another shape has none of these
	return j.typing() != nil && event.Key+event.Data+event.Value+event.InputType != "" ||
		j.masks.Load() && j.typed.Text(event.Value) != event.Value
}

// hide masks the parts of typing only in loose, the texts of an entry in which a page would put them.
func (j *Journal) hide(e entry, shown any, loose []*string, except ...string) {
	if j.masks.Load() {
		j.typed.Fields(shown, except...)
	}
	if e.typing != nil {
		e.typing.Fields(&loose)
	}
}

func (j *Journal) shownMessage(m *Message) Message {
	shown := *m
	if j.masks.Load() {
		shown.Stack = slices.Clone(m.Stack)
	}
	j.hide(m.entry, &shown, []*string{&shown.Text}, "Level", "Source")
	return shown
}

func (j *Journal) shownDialog(d *Dialog) Dialog {
	shown := *d
	j.hide(d.entry, &shown, []*string{&shown.Message}, "Type", "Text")
	return shown
}

func (j *Journal) shownRequest(r *Request) Request {
	shown := *r
	if j.masks.Load() {
		shown.Detail.LastFrames = slices.Clone(r.Detail.LastFrames)
	}
	j.hide(r.entry, &shown, []*string{&shown.URL, &shown.Detail.PostData}, "Method", "Type", "MIME")
	return shown
}
