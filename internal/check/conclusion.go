package check

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"time"

	"github.com/iossafari/ios-safari/internal/rules"
)

// conclude turns what was seen into the field's result.
func (f *fieldCheck) conclude() {
	r, field := &f.result, f.timeline.Subject
	before, _ := f.timeline.Last(rules.BeforeTap)
	up, _ := f.timeline.Last(rules.BeforeTap, rules.KeyboardUp)
	if typed, _ := f.timeline.Last(rules.Typed); typed.Viewport.KeyboardUp() {
		up = typed
	}
	r.Timeline = f.timeline
	r.judge(f.timeline.Findings(), f.Ignore)
	r.keepNames(field.Selector, before.Field.Selector)
	r.Field = Field{
		Selector: field.Selector, Label: field.Label, Type: field.Type, Keys: string(field.Traits().Kind),
		FontSize: field.FontSize, Rect: up.Field.Rect, Typed: f.editor.typed, Filled: f.editor.filled,
	}
	r.OpenedInS = openedIn(r.Events).Seconds()
	r.KeyboardHeight = up.Viewport.KeyboardHeight()
	r.ViewportBefore = before.Viewport
	r.ViewportWithKeyboard = up.Viewport
	if after, hidden := f.timeline.Last(rules.AfterClosing); hidden {
		r.AfterHide = &AfterHide{after.Viewport, after.Viewport.Recovered()}
		// A page that has not recovered would colour the next field's check.
		r.PageChanged = r.PageChanged || !r.AfterHide.Recovered || f.timeline.FaultAt(rules.AfterClosing)
	}
}

// inOrder puts the events of the frames in one order, counted from the first.
func inOrder(stamped []stampedEvent) []Event {
	slices.SortStableFunc(stamped, func(a, b stampedEvent) int { return cmp.Compare(a.At, b.At) })
	var events []Event
	for _, event := range stamped {
		event.MS = math.Round(event.At - stamped[0].At)
		events = append(events, event.Event)
	}
	return events
}

// openedIn is the time from the touch until the viewport first changed its size.
func openedIn(events []Event) time.Duration {
	at := slices.IndexFunc(events, func(event Event) bool { return event.Type == "viewport resize" })
	if at < 0 {
		return 0
	}
	return time.Duration(events[at].MS) * time.Millisecond
}

// keepNames leaves the names of the field and of the findings' elements. The field is named as it was before the touch.
func (r *Result) keepNames(field, atFirst string) {
	if name, known := r.Names[atFirst]; known {
		r.Names[field] = name
	}
	maps.DeleteFunc(r.Names, func(selector string, _ Identity) bool {
		return selector != field && !slices.ContainsFunc(r.Findings, func(found rules.Finding) bool { return found.Element == selector })
	})
}
