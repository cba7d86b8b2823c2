package journal

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/iossafari/ios-safari/inspector"
)

var tab, otherTab = TabID{1, 1}, TabID{1, 2}

func tell(r *Recorder, method, format string, a ...any) {
	r.Record(inspector.Event{Target: "page-1", Method: method, Params: json.RawMessage(fmt.Sprintf(format, a...))})
}

func request(r *Recorder, id, kind string) {
	tell(r, "Network.requestWillBeSent", `{"requestId":%q,"type":%q,"request":{"url":"http://site/%[1]s"}}`, id, kind)
}

func TestEachListenerReadsTheStreamByItsOwnCursor(t *testing.T) {
	j := New()
	j.Note(Opened{tab})
	_, quick := j.Events(0)
	tell(j.Recorder(tab), "signal:dialog", `{"key":"a","type":"alert"}`)
	j.Note(Call{Tool: "tap"})
	types := func(after Mark) (names string) {
		events, _ := j.Events(after)
		for _, event := range events {
			names += fmt.Sprintf("%T ", event.What)
		}
		return strings.ReplaceAll(names, "journal.", "")
	}
	if slow, quick := types(0), types(quick); slow != "Opened Dialog Call " || quick != "Dialog Call " {
		t.Errorf("got %q and %q", slow, quick)
	}
	for range 20_000 {
		j.Note(Touch{})
	}
	if got := types(0); !strings.HasPrefix(got, "Opened Dialog Touch ") {
		t.Errorf("after a flood of touches: %.40s", got)
	}
}

func TestAReplyShorterThanItsLengthHasFailed(t *testing.T) {
	for name, row := range map[string]struct {
		protocol, headers string
		decoded, received int
		cut               bool
	}{
		"whole":               {"h2", `"Content-Length":"100"`, 100, 100, false},
		"short":               {"h2", `"content-length":"100"`, 40, 40, true},
		"empty":               {"h2", `"Content-Length":"100"`, 0, 0, true},
		"no length":           {"h2", "", 40, 40, false},
		"packed":              {"h2", `"Content-Length":"100","Content-Encoding":"gzip"`, 80, 100, false},
		"packed and short":    {"h2", `"Content-Length":"100","Content-Encoding":"gzip"`, 500, 60, true},
		"kept for going back": {"", `"Content-Length":"100"`, 0, 0, false},
	} {
		j := New()
		r := j.Recorder(tab)
		request(r, "1", "Document")
		tell(r, "Network.responseReceived", `{"requestId":"1","response":{"status":200,"source":"network","headers":{%s}}}`, row.headers)
		tell(r, "Network.dataReceived", `{"requestId":"1","dataLength":%d}`, row.decoded)
		tell(r, "Network.loadingFinished", `{"requestId":"1","metrics":{"protocol":%q,"responseBodyBytesReceived":%d}}`, row.protocol, row.received)
		if failed := j.Since(0, tab).Failed; (len(failed) == 1) != row.cut {
			t.Errorf("%s: failed are %v", name, failed)
		}
	}
}

func TestRequestsInFlightAtADetachmentStayUnknownUntilTheTabNavigates(t *testing.T) {
	j := New()
	first := j.Recorder(tab)
	request(first, "slow", "Fetch")
	request(first, "stream", "EventSource")
	first.Close()
	next := j.Recorder(tab)
	tell(next, "Page.frameNavigated", `{"frame":{"id":"2","parentId":"1"}}`)
	if unknown := j.Unfollowed(tab); len(unknown) != 1 || unknown[0].URL != "http://site/slow" || j.Unfollowed(otherTab) != nil {
		t.Errorf("got %v", unknown)
	}
	tell(next, "Page.frameNavigated", `{"frame":{"id":"1"}}`)
	if unknown := j.Unfollowed(tab); unknown != nil {
		t.Errorf("after a navigation: %v", unknown)
	}
}

func TestAFloodOfLinesPushesOutNoErrorAndIsCounted(t *testing.T) {
	j := New()
	r := j.Recorder(tab)
	tell(r, "Runtime.executionContextCreated", "{}")
	tell(r, "Console.messageAdded", `{"message":{"level":"error","text":"kept"}}`)
	for n := range 5010 {
		tell(r, "Console.messageAdded", `{"message":{"level":"log","text":"line %d"}}`, n)
	}
	messages, dropped := j.Messages(tab, true)
	if len(messages) != 5001 || dropped != 10 || messages[0].Text != "kept" || messages[1].Text != "line 10" {
		t.Errorf("got %d messages and %d dropped, starting with %v", len(messages), dropped, messages[:2])
	}
	if messages, dropped := j.Messages(tab, false); messages != nil || dropped != 0 {
		t.Errorf("after clearing: %d and %d", len(messages), dropped)
	}
}

func TestSecretsAreRedactedFromACopy(t *testing.T) {
	for posted, want := range map[string]string{
		"user=ann&password=hunter2&x=1": "user=ann&password=[redacted]&x=1",
		`{"apiToken": "a\"b", "n": 1}`:  `{"apiToken": "[redacted]", "n": 1}`,
	} {
		whole := Request{Detail: Detail{PostData: posted, RequestHeaders: Headers{"Cookie": "id=1", "Accept": "*/*"}}}
		got := New().Redact(whole).Detail
		if got.PostData != want || got.RequestHeaders.Get("cookie") != redacted || got.RequestHeaders["Accept"] != "*/*" || whole.Detail.RequestHeaders["Cookie"] != "id=1" {
			t.Errorf("got %+v", got)
		}
	}
}
