package journal

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/iossafari/ios-safari/inspector"
)

const (
	maxTextBytes   = 4000
	maxURLBytes    = 2000
	maxStackFrames = 12
)

// Message is a line of the console.
type Message struct {
	entry
	Level  string    `json:"level"` // log, info, warning, error or debug
	Text   string    `json:"text"`
	URL    string    `json:"url"`
	Line   int       `json:"line,omitempty"`
	Column int       `json:"column,omitempty"`
	Source string    `json:"source,omitempty"` // console-api, javascript for an uncaught error, network, security…
	Count  int       `json:"count,omitempty"`  // how often it came in a row, if more than once
	Stack  []string  `json:"stack,omitempty"`
	Time   time.Time `json:"time,omitzero"`
	// Thrown is where an Error among the arguments was made. WebKit cuts the middle out of a long address, at a "…".
	Thrown Place `json:"-"`

	repeated Mark // when it last came
}

// Place is one in a script. Lines and columns count from 1.
type Place struct {
	URL          string
	Line, Column int
}

// console is where a tab's console has got to.
type console struct {
	last   *Message // what a repeat would repeat; nil after a signal
	total  int      // WebKit's count for it
	newest float64  // the timestamp of the last message, by the phone's clock
	gap    *Message // WebKit's word that a replay starts late, held until it is known to matter
}

type consoleMessage struct {
	Source, Level, Type, Text, URL string
	Line, Column, RepeatCount      int
	Timestamp                      float64
	Parameters                     []remoteObject
	StackTrace                     struct {
		CallFrames []struct {
			FunctionName, URL        string
			LineNumber, ColumnNumber int
		}
	}
}

func (r *Recorder) console() *console {
	if r.journal.consoles[r.tab] == nil {
		r.journal.consoles[r.tab] = &console{}
	}
	return r.journal.consoles[r.tab]
}

func (r *Recorder) recordConsole(event inspector.Event) {
	var e struct {
		Message consoleMessage
		Count   int
	}
	if json.Unmarshal(event.Params, &e) != nil {
		return
	}
	switch event.Method {
	case "Console.messageRepeatCountUpdated":
		r.repeat(e.Count)
	case "Console.messageAdded":
		if r.live[event.Target] || r.isNew(e.Message) {
			r.addMessage(e.Message)
		}
	}
}

// isNew sorts out a replay, in which WebKit sends the last hundred messages again to each new attachment.
// See WebKit's InspectorConsoleAgent.cpp.
func (r *Recorder) isNew(m consoleMessage) bool {
	c := r.console()
	gap := c.gap
	c.gap = nil
	switch {
	case m.Source == "other" && strings.HasSuffix(m.Text, "console messages are not shown."):
		c.gap = m.message()
		c.gap.Text = "WebKit kept only the last 100 messages from while the inspector was not attached."
		return false
	case m.Timestamp == 0 || m.Timestamp > c.newest:
		if gap != nil {
			r.keep(gap)
		}
		return true
	case m.Timestamp == c.newest:
		r.repeat(m.RepeatCount)
	}
	return false
}

func (r *Recorder) addMessage(m consoleMessage) {
	c := r.console()
	c.last, c.total, c.newest = nil, max(1, m.RepeatCount), m.Timestamp
	if m.Type != "endGroup" && m.Type != "clear" {
		c.last = m.message()
		c.last.setCount(c.total)
		r.keep(c.last)
	}
}

func (r *Recorder) repeat(total int) {
	c := r.console()
	more := total - c.total
	if c.last == nil || more <= 0 {
		return
	}
	c.total = total
	if c.last.gone {
		c.last = new(*c.last)
		c.last.setCount(more)
		r.keep(c.last)
		return
	}
	c.last.setCount(max(1, c.last.Count) + more)
	c.last.repeated = r.journal.tick()
}

func (m *Message) setCount(count int) {
	m.Count = count
	if count == 1 {
		m.Count = 0
	}
}

func (r *Recorder) keep(m *Message) {
	m.entry = r.journal.newEntry(r.tab)
	m.repeated = m.added
	bytes := len(m.Text) + len(m.URL)
	for _, frame := range m.Stack {
		bytes += len(frame)
	}
	if m.Level == "error" {
		r.journal.errors.add(m, bytes)
	} else {
		r.journal.lines.add(m, bytes)
	}
}

func (m consoleMessage) message() *Message {
	text := m.Text
	// WebKit's own messages have the whole text, and sometimes the thrown value as a parameter too.
	if m.Source == "console-api" && len(m.Parameters) > 0 {
		text = formatArguments(m.Parameters)
	}
	if m.Type == "assert" {
		text = strings.TrimSuffix("Assertion failed: "+text, ": ")
	}
	out := &Message{
		Level: m.Level, Text: clip(text, maxTextBytes), URL: clip(m.URL, maxURLBytes), Line: m.Line, Column: m.Column,
		Source: m.Source, Time: wallTime(m.Timestamp),
	}
	if m.Level != "error" && m.Type != "trace" {
		return out
	}
	out.Thrown = thrownAt(m.Parameters)
	for _, frame := range m.StackTrace.CallFrames {
		// Frames with no address are native code, or scripts that the inspector ran.
		if frame.URL != "" && frame.URL != "[native code]" && len(out.Stack) < maxStackFrames {
			place := fmt.Sprintf("%s@%s:%d:%d", frame.FunctionName, frame.URL, frame.LineNumber, frame.ColumnNumber)
			out.Stack = append(out.Stack, clip(strings.TrimPrefix(place, "@"), 300))
		}
	}
	return out
}

// wallTime reads seconds since 1970. Without any it is now.
func wallTime(seconds float64) time.Time {
	const year9000 = 2.2e11
	if seconds <= 0 || seconds > year9000 {
		return time.Now().UTC().Truncate(time.Millisecond)
	}
	return time.UnixMilli(int64(seconds * 1000)).UTC()
}

// Messages gives a tab's console, oldest first, and how many older messages were dropped. It can then empty it.
func (j *Journal) Messages(tab TabID, thenClear bool) (messages []Message, dropped int) {
	j.mu.Lock()
	defer j.mu.Unlock()
	for _, kept := range []*ring[*Message]{&j.errors, &j.lines} {
		for _, m := range kept.entries {
			if tab.covers(m.tab) {
				messages = append(messages, j.shownMessage(m))
			}
		}
		dropped += kept.droppedFrom(tab)
		if thenClear {
			kept.clear(tab)
		}
	}
	slices.SortFunc(messages, func(a, b Message) int { return cmp.Compare(a.added, b.added) })
	return messages, dropped
}
