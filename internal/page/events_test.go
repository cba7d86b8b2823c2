package page

import (
	"context"
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"github.com/iossafari/ios-safari/inspector"
)

// events reads lines of a target, a method and its parameters. The target - is Safari itself.
func events(script string) (all []inspector.Event) {
	for line := range strings.Lines(strings.TrimSpace(script)) {
		words := strings.SplitN(strings.TrimSpace(line), " ", 3)
		all = append(all, inspector.Event{Target: strings.Trim(words[0], "-"), Method: words[1], Params: json.RawMessage(words[2])})
	}
	return all
}

func TestALoadIsFollowedAcrossProcessesAndPastItsFrames(t *testing.T) {
	l := newLoads()
	for _, event := range events(`
		a Runtime.executionContextCreated {"context":{"frameId":"top"}}
		a Network.requestWillBeSent {"type":"Document","frameId":"top","requestId":"1","request":{"url":"http://one/"}}
		- Target.targetCreated {"targetInfo":{"targetId":"b","type":"page","isProvisional":true}}
		b Network.requestWillBeSent {"type":"Document","frameId":"new","requestId":"1","request":{"url":"http://two/"}}
		a Network.loadingFailed {"requestId":"1","errorText":"interrupted","canceled":true}
		b Network.responseReceived {"requestId":"1","response":{"status":404}}
		b Page.frameNavigated {"frame":{"id":"new","url":"http://two/"}}
		b Network.requestWillBeSent {"type":"Document","frameId":"inner","requestId":"2","request":{"url":"http://advert/"}}
		b Network.loadingFailed {"requestId":"2","errorText":"refused"}
		b Page.loadEventFired {}`) {
		l.track(event)
	}
	state := l.state()
	if got := state.current; got.url != "http://two/" || got.status != 404 || !got.loaded || got.failure != "" {
		t.Errorf("got %+v", got)
	}
	if passed := state.passedThrough(0); !slices.Equal(passed, []string{"http://one/"}) {
		t.Errorf("passed through %q", passed)
	}
}

// From iOS 26.2 no event says that a page is about to leave, and on a busy machine it may take any time to.
func TestAStopoverIsKnownToLeave(t *testing.T) {
	l := newLoads()
	visit := func(request string, stopover bool) load {
		for i, event := range events(`
			a Network.requestWillBeSent {"type":"Document","frameId":"top","requestId":"` + request + `"}
			a Page.frameNavigated {"frame":{"id":"top"}}
			a Page.loadEventFired {}`) {
			l.track(event)
			if i == 0 && stopover {
				l.markStopover(requestKey{"a", request})
			}
		}
		return l.state().current
	}
	if first, second := visit("1", true), visit("2", false); !first.leaving || second.leaving {
		t.Errorf("the stopover is %+v, and the page after it %+v", first, second)
	}
}

func TestANewProcessOutsideANavigationIsACrash(t *testing.T) {
	const first = `- Target.targetCreated {"targetInfo":{"targetId":"a","type":"page"}}` + "\n"
	for script, crashed := range map[string]bool{
		`- Target.targetCreated {"targetInfo":{"targetId":"b","type":"page"}}`:   true,
		`- Target.targetCreated {"targetInfo":{"targetId":"w","type":"worker"}}`: false,
		`- Target.targetCreated {"targetInfo":{"targetId":"b","type":"page","isProvisional":true}}
		 - Target.didCommitProvisionalTarget {"oldTargetId":"a","newTargetId":"b"}
		 - Target.targetDestroyed {"targetId":"a"}`: false,
	} {
		f := ending{replaced: newLifetime()}
		for _, event := range events(first + script) {
			f.note(event)
		}
		if cause := context.Cause(f.replaced.alive); (cause != nil) != crashed {
			t.Errorf("%s: got %v", script, cause)
		}
	}
}

func TestOnlyAMarkedConsoleMessageIsASignal(t *testing.T) {
	for text, want := range map[string]string{
		signalPrefix + "shown true":           "signal:shown",
		"the page says " + signalPrefix + "x": "Console.messageAdded",
	} {
		params, _ := json.Marshal(map[string]any{"message": map[string]string{"text": text}})
		if got := asSignal(inspector.Event{Method: "Console.messageAdded", Params: params}); got.Method != want {
			t.Errorf("%q: got %s", text, got.Method)
		}
	}
}

func TestARefKeepsItsElementAndNeverNamesAnother(t *testing.T) {
	var refs Refs
	frame := &Frame{window: &jsWindow{lifetime: newLifetime()}}
	first, later := Element{frame, "one", 1}, Element{frame, "two", 1}
	if names := []string{refs.name(first), refs.name(later), refs.name(first)}; !slices.Equal(names, []string{"@e1", "@e2", "@e1"}) {
		t.Errorf("got %q", names)
	}
	if got, err := refs.element("@E2"); err != nil || !got.Same(later) {
		t.Errorf("got %v, %v", got, err)
	}
	for _, unknown := range []string{"@e3", "@e0", "@x"} {
		if _, err := refs.element(unknown); err == nil || !strings.Contains(err.Error(), "no snapshot has given") {
			t.Errorf("%s: got %v", unknown, err)
		}
	}
}
