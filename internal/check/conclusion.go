package check

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"time"

	"github.com/iossafari/ios-safari/keyboard"
)

// conclude turns what was seen into the field's result.
func (f *fieldCheck) conclude() {
	seen, r, up := f.seen, &f.result, f.latest()
	if !up.Viewport.KeyboardUp() {
		up = seen.Up
	}
	findings := f.findings()
	for i, found := range findings {
		if found.Rule == "focus-no-keyboard" {
			findings[i].Rect = up.Field.Rect
		}
	}
	r.judge(findings, f.Ignore)
	r.keepNames(seen.Field.Selector, seen.Before.Field.Selector)
	r.Field = Field{
		Selector: seen.Field.Selector, Label: seen.Field.Label, Type: seen.Field.Type, Keys: string(seen.Field.Traits().Kind),
		FontSize: seen.Field.FontSize, Rect: up.Field.Rect, Typed: f.typed != "" && !f.filled, Filled: f.filled,
	}
	r.OpenedInS, r.KeyboardHeight = openedIn(r.Events).Seconds(), up.Viewport.KeyboardHeight()
	r.ViewportBefore, r.ViewportWithKeyboard = seen.Before.Viewport, up.Viewport
	if seen.After == nil {
		return
	}
	after := seen.After.Viewport
	r.AfterHide = &AfterHide{after, after.Recovered()}
	// A page that has not recovered would colour the next field's check.
	r.PageChanged = r.PageChanged || !after.Recovered() ||
		slices.ContainsFunc(findings, func(found keyboard.Finding) bool { return found.Rule == "layout-not-restored" })
}

// timeline puts the events of the frames in one order, counted from the first.
func timeline(stamped []stampedEvent) []Event {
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
		return selector != field && !slices.ContainsFunc(r.Findings, func(found keyboard.Finding) bool { return found.Element == selector })
	})
}
