package journal

import (
	"cmp"
	"slices"
)

// Changed is closed at the next entry of any kind. Ask for it before reading, so that nothing falls in between.
func (j *Journal) Changed() <-chan struct{} {
	j.mu.Lock()
	defer j.mu.Unlock()
	if j.changed == nil {
		j.changed = make(chan struct{})
	}
	return j.changed
}

// Logs is what every tab's console and network did after a mark, oldest first.
type Logs struct {
	Messages []Message // those that came, or came again
	Requests []Request // those that began, or got their outcome
	Next     Mark
}

// LogsSince gives the newest of them, up to a number of each kind.
func (j *Journal) LogsSince(mark Mark, most int) Logs {
	j.mu.Lock()
	defer j.mu.Unlock()
	logs := Logs{Next: j.now}
	for _, kept := range []*ring[*Message]{&j.errors, &j.lines} {
		for _, m := range newest(kept.entries, most, func(m *Message) bool { return m.repeated > mark }) {
			logs.Messages = append(logs.Messages, j.shownMessage(m))
		}
	}
	slices.SortFunc(logs.Messages, func(a, b Message) int { return cmp.Compare(a.added, b.added) })
	for _, bad := range []bool{true, false} { // apart, as errors are, so that a flood cannot push the failures out
		isNews := func(r *Request) bool { return r.Bad() == bad && max(r.added, r.judged) > mark }
		for _, r := range newest(j.requests.entries, most, isNews) {
			logs.Requests = append(logs.Requests, j.shownRequest(r))
		}
	}
	slices.SortFunc(logs.Requests, func(a, b Request) int { return cmp.Compare(a.added, b.added) })
	return logs
}

func newest[E any](entries []E, most int, wanted func(E) bool) (picked []E) {
	for i := len(entries) - 1; i >= 0 && len(picked) < most; i-- {
		if wanted(entries[i]) {
			picked = append(picked, entries[i])
		}
	}
	return picked
}

// Added is when the entry was made, which tells it from every other.
func (e entry) Added() Mark { return e.added }
