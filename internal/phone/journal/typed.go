package journal

import (
	"encoding/json"
	"slices"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/iossafari/ios-safari/internal/base/secret"
)

// A page may log each key, and each beginning of a text as it is typed. Those are too common to mask everywhere, so
// they are masked only in what is logged during the typing.

// typing is the text that is being typed.
type typing struct {
	field    string
	last     string         // what the field held
	parts    *secret.Masker // its keys and its beginnings
	until    time.Time
	byPerson bool
}

func (t typing) goesOn() bool { return time.Now().Before(t.until) }

// AddParts tells parts of a text that is being typed, and of its last key.
func AddParts(parts *secret.Masker, text string) {
	parts.Add(text, secret.Hidden)
	if last, _ := utf8.DecodeLastRuneInString(text); unicode.IsLetter(last) || unicode.IsDigit(last) {
		parts.Add(string(last), secret.Hidden)
	}
}

// Conceal says that a person is typing in the live view. For a time no key event is kept, and what the page logs is
// masked by parts, as those stand when the log is read.
func (j *Journal) Conceal(lasting time.Duration, parts *secret.Masker) {
	j.mu.Lock()
	defer j.mu.Unlock()
	j.typing = typing{parts: parts, until: time.Now().Add(lasting), byPerson: true}
}

// Concealing reports whether a person has typed so lately that the screen may show which key it was.
func (j *Journal) Concealing() bool {
	j.mu.Lock()
	defer j.mu.Unlock()
	return j.concealing()
}

func (j *Journal) concealing() bool { return j.typing.byPerson && j.typing.goesOn() }

// recordSecret takes the page's word of what a password, card or code field holds.
func (j *Journal) recordSecret(data []byte) {
	const lasting = time.Second
	var told struct {
		Field, Name, Value string
		Final              bool
	}
	if json.Unmarshal(data, &told) != nil {
		return
	}
	j.Secrets.Edit(told.Field, secret.Known{Value: told.Value, StandIn: secret.Hidden, Name: told.Name}, told.Final)
	if j.concealing() || told.Final {
		return
	}
	if j.typing.field != told.Field {
		j.typing = typing{field: told.Field, parts: &secret.Masker{OnlyKnown: true}}
	}
	if keys := utf8.RuneCountInString(told.Value) - utf8.RuneCountInString(j.typing.last); keys == 1 || keys == -1 {
		AddParts(j.typing.parts, told.Value)
	}
	j.typing.last = told.Value
	j.typing.until = time.Now().Add(lasting)
}

func (j *Journal) showsTyping(keyEvent json.RawMessage) bool {
	var event struct{ Key, Data, Value, InputType string }
	_ = json.Unmarshal(keyEvent, &event) // one of another shape has none of these
	return j.concealing() && event.Key+event.Data+event.Value+event.InputType != "" || j.Private.Text(event.Value) != event.Value
}

// withoutParts is a text of an entry without what was being typed when the entry was made.
func (e entry) withoutParts(text string) string {
	if e.parts == nil {
		return text
	}
	return e.parts.Text(text)
}

func (j *Journal) shownMessage(m *Message) Message {
	shown := *m
	if !j.Private.Empty() {
		shown.Stack = slices.Clone(m.Stack)
		j.Private.Fields(&shown, "Level", "Source")
	}
	// An uncaught error is in WebKit's words, and those are about the page's code.
	if m.Source != "javascript" {
		shown.Text = m.withoutParts(shown.Text)
	}
	return shown
}

func (j *Journal) shownDialog(d *Dialog) Dialog {
	shown := *d
	j.Private.Fields(&shown, "Type", "Text")
	shown.Message = d.withoutParts(shown.Message)
	return shown
}

func (j *Journal) shownRequest(r *Request) Request {
	shown := *r
	if !j.Private.Empty() {
		shown.Detail.LastFrames = slices.Clone(r.Detail.LastFrames)
		j.Private.Fields(&shown, "Method", "Type", "MIME")
	}
	shown.sentURL, shown.sentData = shown.URL, shown.Detail.PostData
	if path, query, found := strings.Cut(shown.URL, "?"); found {
		shown.URL = path + "?" + r.withoutParts(query)
	}
	shown.Detail.PostData = r.withoutParts(shown.Detail.PostData)
	return shown
}
