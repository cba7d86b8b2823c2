package page

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/iossafari/ios-safari/inspector"
	"github.com/iossafari/ios-safari/internal/base/deadline"
	"github.com/iossafari/ios-safari/internal/base/jsontext"
	"github.com/iossafari/ios-safari/internal/page/js"
)

var (
	// ErrStuck is in the error for a tab that does not take a command.
	ErrStuck = errors.New("the tab does not answer: a script may be looping, or a native dialog be open")
	// ErrNotStarted is in the error for a navigation that Safari never began.
	ErrNotStarted = errors.New("the page did not navigate")
)

// Navigator takes a tab from document to document.
type Navigator struct {
	tab   *Tab
	limit time.Duration // for a load
}

// Patient gives a load this long, if that is more than the device's own time.
func (n Navigator) Patient(limit time.Duration) Navigator {
	return Navigator{n.tab, max(n.limit, limit)}
}

// Navigation is where a navigation ended.
type Navigation struct {
	URL          string   `json:"url"`
	Title        string   `json:"title"`
	Status       int      `json:"status,omitempty"` // none if no server was asked
	Redirects    []string `json:"redirected_from,omitempty"`
	SameDocument bool     `json:"same_document,omitempty"`
	Note         string   `json:"note,omitempty"`
}

// LoadMark is the present moment. It changes when the top frame starts on a new document.
func (tab *Tab) LoadMark() LoadMark { return tab.loads.state().current.number }

// Scheduled counts the navigations that the top frame's links, scripts and forms have asked for. Each begins only once
// Safari's own process has agreed to it, and some never do.
func (n Navigator) Scheduled() int { return n.tab.loads.state().schedules }

// LoadedURL is the address of the tab's latest load, which is known before Safari lists it.
func (n Navigator) LoadedURL() string { return n.tab.loads.state().current.url }

// Request is WebKit's id for the request of the tab's latest load, or "" if it took none.
func (n Navigator) Request() string { return n.tab.loads.state().current.request }

// RefreshesBy reports whether the page has asked to be replaced before that time.
func (n Navigator) RefreshesBy(limit time.Time) bool {
	at := n.tab.loads.state().current.refreshAt
	return !at.IsZero() && at.Before(limit)
}

// Whereabouts is the tab's address and title now.
func (tab *Tab) Whereabouts(ctx context.Context) (here Navigation, err error) {
	err = tab.main.Call(ctx, js.Whereabouts, nil, &here)
	return here, err
}

// Navigate loads an absolute address and waits for its load event. A failed load is an error; an HTTP error is not.
func (n Navigator) Navigate(ctx context.Context, url string) (Navigation, error) {
	ctx, refuse := context.WithCancelCause(ctx)
	defer refuse(nil)
	defer n.tab.Listen(func(event inspector.Event) {
		if reason := refusalOf(event, url); reason != "" {
			refuse(fmt.Errorf("%.200s failed to load: %s", url, reason))
		}
	})()
	defer n.tab.Requests.expect(url)()
	var sameDocument bool
	mark, err := n.start(ctx, func(ctx context.Context) error {
		if strings.Contains(url, "#") {
			// A page whose scripts are off cannot say, and is then taken to be replaced.
			_ = n.tab.main.Call(ctx, js.IsSameDocument, url, &sameDocument)
		}
		return n.ask(ctx, url)
	})
	if err != nil {
		return Navigation{}, err
	}
	return n.arrive(ctx, mark, sameDocument)
}

// ask has the page assign its own address where Safari has no command for it, as from iOS 26.4.
// See WebKit's tables of the protocol in WebInspectorUI/UserInterface/Protocol/Legacy/iOS.
func (n Navigator) ask(ctx context.Context, url string) error {
	err := n.tab.session.Call(ctx, "Page.navigate", inspector.Params{"url": url}, nil)
	if inspector.IsUnknownMethod(err) {
		_, err = n.tab.session.Evaluate(ctx, inspector.Script{Source: "location.href = " + jsontext.Of(url), UserGesture: true})
	}
	return err
}

// refusalOf reads the console line that is WebKit's only word when it will not even try an address, as for port 6000.
func refusalOf(event inspector.Event, url string) string {
	var added struct{ Message struct{ Source, Text string } }
	if event.Method != "Console.messageAdded" || json.Unmarshal(event.Params, &added) != nil {
		return ""
	}
	reason, subject, _ := strings.Cut(added.Message.Text, ": ")
	if added.Message.Source != "security" || !strings.HasPrefix(reason, "Not allowed") || !strings.HasPrefix(subject, url) {
		return ""
	}
	return reason
}

// Reload loads the present address again.
func (n Navigator) Reload(ctx context.Context, ignoreCache bool) (Navigation, error) {
	mark, err := n.start(ctx, func(ctx context.Context) error {
		return n.tab.session.Call(ctx, "Page.reload", inspector.Params{"ignoreCache": ignoreCache}, nil)
	})
	if err != nil {
		return Navigation{}, err
	}
	return n.arrive(ctx, mark, false)
}

// Go moves through the tab's history: back with -1, forward with 1.
func (n Navigator) Go(ctx context.Context, steps int) (Navigation, error) {
	// At either end of the history nothing at all happens, so only a wait can tell.
	nav, err := n.Follow(ctx, n.tab.timing.Brief(), func(ctx context.Context) error {
		_, err := n.start(ctx, func(ctx context.Context) error { return n.tab.main.Call(ctx, js.GoInHistory, steps, nil) })
		return err
	})
	if errors.Is(err, ErrNotStarted) {
		err = fmt.Errorf("%w: the tab's history has no entry in that direction, or only one of an iframe", err)
	}
	return nav, err
}

// Blank replaces the document with about:blank, and leaves no trace of it in the tab's history.
func (n Navigator) Blank(ctx context.Context) error { return n.Replace(ctx, "about:blank") }

// Replace loads an address in place of the present entry of the tab's history.
func (n Navigator) Replace(ctx context.Context, url string) error {
	_, err := n.Follow(ctx, n.tab.timing.React, func(ctx context.Context) error {
		return n.tab.session.Notify(ctx, "Runtime.evaluate", inspector.Params{"expression": "location.replace(" + jsontext.Of(url) + ")"})
	})
	return err
}

// Follow runs an action that should, within the given time, take the tab to a new document or another entry of its
// history, and waits for that to end.
func (n Navigator) Follow(ctx context.Context, within time.Duration, action func(context.Context) error) (Navigation, error) {
	before := n.tab.loads.state()
	if err := action(ctx); err != nil {
		return Navigation{}, err
	}
	moved := func(s loadState) bool { return after(before.current.number)(s) || s.traversals != before.traversals }
	now, err := n.awaitLoads(ctx, within, moved)
	if errors.Is(err, errWaitedOut) && (now.schedules != before.schedules || now.isTerse()) {
		now, err = n.awaitLoads(ctx, n.tab.timing.React, moved)
	}
	if err != nil {
		return Navigation{}, orElse(err, ErrNotStarted)
	}
	return n.arrive(ctx, before.current.number, now.current.number == before.current.number)
}

// start sends the command that begins a navigation. A page that works takes it at once, so this waits only briefly,
// and leaves the caller time to go on in another tab.
func (n Navigator) start(ctx context.Context, command func(context.Context) error) (LoadMark, error) {
	mark := n.tab.LoadMark()
	briefly, cancel := deadline.Within(ctx, deadline.Share(ctx, 0.5, n.tab.timing.React))
	defer cancel()
	err := command(briefly)
	switch {
	case errors.Is(explain(err), ErrNavigated) && n.tab.LoadMark() != mark:
		return mark, nil
	case errors.Is(explain(err), ErrNavigated):
		// A navigation that was already under way has taken the document, and the command with it.
		return mark, command(briefly)
	case errors.Is(err, context.DeadlineExceeded) && ctx.Err() == nil:
		return mark, fmt.Errorf("%w. Take a screenshot, or go on in a new tab with open_url", ErrStuck)
	}
	return mark, err
}

func (n Navigator) arrive(ctx context.Context, mark LoadMark, sameDocument bool) (Navigation, error) {
	if !sameDocument {
		return n.Await(ctx, mark)
	}
	nav, err := n.tab.Whereabouts(ctx)
	if n.tab.LoadMark() != mark {
		return n.Await(ctx, mark)
	}
	nav.SameDocument = true
	return nav, err
}
