package contain

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"sync"

	"github.com/kballard/go-shellquote"
)

// mostListed bounds the entries of one page. What comes after them is held all the same.
const mostListed = 200

// Kind is the way by which a page tried to send something.
type Kind string

// The kinds. Page scripts use the same names.
const (
	Request    Kind = "request"
	Socket     Kind = "socket"
	Worker     Kind = "worker"
	OtherTab   Kind = "tab" // a message to one, or a new one
	Form       Kind = "form"
	Navigation Kind = "navigation"
)

// Held is something that a page tried to send, once or more, and that was held back. It has no body and no query,
// which may be a person's text.
type Held struct {
	Kind   Kind   `json:"kind"`
	Method string `json:"method,omitempty"`
	URL    string `json:"url,omitempty"`
	Times  int    `json:"times"`
	// Note says that it may have hidden a field's suggestions, and how to let it out.
	Note string `json:"note,omitempty"`
}

// String is such as "PUT http://localhost:3000/note".
func (h Held) String() string {
	switch {
	case h.Kind == Form:
		return "a form to " + h.URL
	case h.Kind == Navigation:
		return "a move to " + h.URL
	case h.Kind == OtherTab && h.URL != "":
		return "a new tab at " + h.URL
	case h.Kind == OtherTab:
		return "a message to the site's other tabs"
	case h.Kind == Worker:
		return "a message to a worker"
	case h.Kind == Socket:
		return strings.TrimSpace("a message to the socket " + h.URL)
	}
	return h.Method + " " + h.URL
}

// A Log is what has been held on one page. It is safe for concurrent use.
type Log struct {
	mu      sync.Mutex
	entries []Held
	last    []Mark // when each entry was last held
	now     Mark
}

// Mark is a point in a Log.
type Mark int

func (l *Log) add(held Held) {
	held.URL = fmt.Sprintf("%.300s", held.URL[:strings.IndexAny(held.URL+"?", "?#")])
	l.mu.Lock()
	defer l.mu.Unlock()
	l.now++
	at := slices.IndexFunc(l.entries, func(other Held) bool {
		return other.Kind == held.Kind && other.Method == held.Method && other.URL == held.URL
	})
	if at < 0 && len(l.entries) == mostListed {
		return
	}
	if at < 0 {
		at = len(l.entries)
		l.entries, l.last = append(l.entries, held), append(l.last, 0)
	}
	l.entries[at].Times++
	l.last[at] = l.now
}

// Mark is the present point.
func (l *Log) Mark() Mark {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.now
}

// Since gives what has been held after a point. The zero Mark gives all.
func (l *Log) Since(mark Mark) (held []Held) {
	l.mu.Lock()
	defer l.mu.Unlock()
	for i, entry := range l.entries {
		if l.last[i] > mark {
			held = append(held, entry)
		}
	}
	return held
}

// MayHide notes, on what was held after a key in a field, that its answer may have been that field's suggestions. A
// socket or a worker hears of much else, so those count only for a field that says that it searches.
func (l *Log) MayHide(mark Mark, field string, searches bool) {
	l.mu.Lock()
	defer l.mu.Unlock()
	for i := range l.entries {
		held := &l.entries[i]
		asks := held.Kind == Request && (held.Method == http.MethodPost || held.Method == http.MethodGet)
		asks = asks || searches && (held.Kind == Socket || held.Kind == Worker)
		if !asks || l.last[i] <= mark || held.Note != "" {
			continue
		}
		remedy := "`ios-safari check` with the page's address works on a copy, where a page's own workers get their messages."
		if held.Kind != Worker {
			remedy = "If it only searches, let it out with --allow-request " + shellquote.Join(withoutOrigin(held.URL)) + "."
		}
		held.Note = fmt.Sprintf("It may have hidden a list of suggestions for %s. %s", field, remedy)
	}
}

// withoutOrigin is a glob for an address's path on any host and port.
func withoutOrigin(url string) string {
	_, rest, _ := strings.Cut(url, "://")
	_, path, _ := strings.Cut(rest, "/")
	return "/" + path
}
