package rules

import (
	"strings"
	"testing"
)

func foundAt(moment Moment, safari string, readings map[string]any) string {
	step := Step{Moment: moment}
	for name, value := range readings {
		step.Scene.Set(name, value)
	}
	var found []string
	for _, f := range (Timeline{Document: Document{Safari: safari}, Steps: []Step{step}}).Findings() {
		found = append(found, string(f.Level)+" "+f.Rule+" "+f.Element)
	}
	return strings.Join(found, "; ")
}

func TestOnlyWhatThisSafariLacksIsAScriptError(t *testing.T) {
	const grouping = "TypeError: Object.groupBy is not a function. (In 'Object.groupBy(a, b)', 'Object.groupBy' is undefined)"
	for _, c := range []struct{ safari, text, lacked string }{
		{"26.0", "ReferenceError: Can't find variable: requestIdleCallback", "requestIdleCallback"},
		{"18.0", "TypeError: undefined is not an object (evaluating 'window.Notification.permission')", "Notification"},
		{"18.0", "TypeError: navigator.vibrate is not a function. (In 'navigator.vibrate(9)', 'navigator.vibrate' is undefined)", "vibrate"},
		{"18.0", "TypeError: undefined is not a constructor (evaluating 'new window.Notification(t)')", "Notification"},
		{"17.0", grouping, "Object.groupBy"},
		{"18.0", grouping, ""},
		{"18.0", "ReferenceError: Can't find variable: jQuery", ""},
		{"18.0", "ReferenceError: Can't find variable: RTCPeerConnection", ""},
		{"18.0", "TypeError: undefined is not an object (evaluating 'app.scheduler.start')", ""},
		{"18.0", "Unhandled Promise Rejection: TypeError: Load failed", ""},
	} {
		got := foundAt(InUse, c.safari, map[string]any{"errors": []Thrown{{Text: c.text}}})
		if strings.TrimPrefix(got, "error script-error ") != c.lacked {
			t.Errorf("Safari %s, %s: found %q", c.safari, c.text, got)
		}
	}
}

func TestACanvasIsJudgedByItsSafarisLimit(t *testing.T) {
	canvas := map[string]any{"largeCanvas": []Mishap{{Box: Box{Selector: "canvas"}, Width: 5000, Height: 5000}}}
	if old, recent := foundAt(InUse, "17.0", canvas), foundAt(InUse, "18.0", canvas); old == "" || recent != "" {
		t.Errorf("Safari 17 gives %q, and 18 %q", old, recent)
	}
}

func TestOnlyADateThatChromeReadsIsSafarisFault(t *testing.T) {
	for text, want := range map[string]bool{
		"2025.03.04": true, "03-04-2025": true, "March 2025": true, "2025-03-04 10:20:30 UTC": true, "2025-03-04 10:20:30 +0100": true,
		"": false, "undefined": false, "31.12.2025": false, "2025-13-04": false, "0000-00-00 00:00:00": false,
	} {
		found := foundAt(AtRest, "18.0", map[string]any{"unreadDates": []string{text}, "brokenDates": []culprit{{}}})
		if (found != "") != want {
			t.Errorf("%q: found %q", text, found)
		}
	}
}

func TestPhoneNumbersInServedHTML(t *testing.T) {
	for markup, want := range map[string]Served{
		`<p>Call (415) 555-0142.`:                                           {PhoneNumber: "(415) 555-0142"},
		`<p>415-555-0141<p><!--[-->+44 20 7946 0958<!--]-->`:                {"+44 20 7946 0958", true},
		`<meta name=format-detection content="telephone=no">415-555-0142`:   {},
		`<a href=#>415-555-0142</a><script>a = " 415-555-0142 "</script>`:   {},
		`<p>2025-03-04, $1,415.555.0142, ISBN 978-415-555-0142, 4155550142`: {},
	} {
		if got := ReadServed(markup); got != want {
			t.Errorf("%s: got %+v", markup, got)
		}
	}
}
