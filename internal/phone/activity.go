package phone

import (
	"context"
	"errors"
	"slices"

	"github.com/iossafari/ios-safari/inspector"
	"github.com/iossafari/ios-safari/internal/page"
	"github.com/iossafari/ios-safari/internal/page/journal"
)

// Journal is what the phone's tabs have logged and requested.
func (ph *Phone) Journal() *journal.Journal { return ph.journal }

// CatchUp waits briefly for a tab that has only just been attached, whose console is still being replayed.
func (ph *Phone) CatchUp(ctx context.Context, tab *page.Page) {
	ctx, cancel := context.WithTimeout(ctx, 20*ph.profile.Quiet)
	defer cancel()
	// For a page that is stuck, the journal has all that there is.
	_ = poll(ctx, ph.profile.Poll, func() (bool, error) { return tab.HasAnswered(), nil })
}

// Body asks WebKit for the content of a request's answer.
func (ph *Phone) Body(ctx context.Context, request journal.Request) (body journal.Body, err error) {
	switch {
	case request.Pending:
		return body, errors.New("the answer has not all arrived")
	case request.Failed || request.Redirect != "":
		return body, errors.New("the request failed or was redirected")
	}
	gone := errors.New("WebKit keeps a body only until the tab navigates or the inspector is closed")
	l := ph.link.Load()
	owner, id := request.Handle()
	if l == nil || id == "" {
		return body, gone
	}
	tabs := l.attachedTabs()
	at := slices.IndexFunc(tabs, func(tab *page.Page) bool { return JournalTab(tab) == owner })
	if at < 0 {
		return body, gone
	}
	ctx, cancel := page.Within(ctx, ph.profile.Answer)
	defer cancel()
	err = tabs[at].Session().Call(ctx, "Network.getResponseBody", inspector.Params{"requestId": id}, &body)
	if _, refused := errors.AsType[*inspector.CommandError](err); refused {
		err = gone
	}
	return body, err
}

// Mark is a moment in the life of one tab.
type Mark struct {
	Load    page.LoadMark // for the tab's AwaitNavigation
	tab     *page.Page
	journal journal.Mark
}

// Activity is what has happened since a mark.
type Activity struct {
	journal.Activity
	Navigating bool // a new document has been asked for in the top frame, and may have arrived already
}

// Mark notes the present moment. Like Since, it costs no round trip.
func (ph *Phone) Mark(tab *page.Page) Mark { return Mark{tab.LoadMark(), tab, ph.journal.Mark()} }

// Since is what the marked tab has done, with the dialogs and openings of all tabs.
func (ph *Phone) Since(mark Mark) Activity {
	return Activity{ph.journal.Since(mark.journal, JournalTab(mark.tab)), mark.tab.LoadMark() != mark.Load}
}

// JournalTab is the journal's name for a tab.
func JournalTab(tab *page.Page) journal.Tab { return journal.TabOf(tab.Session().Page()) }

// Tab is an open tab as users name it.
type Tab struct {
	Index int    `json:"page"`
	URL   string `json:"url"`
	Title string `json:"title"`
}

// Locate finds a tab in Safari's last listing. ok is false if it has been closed.
func (ph *Phone) Locate(wanted journal.Tab) (tab Tab, ok bool) {
	l := ph.link.Load()
	if l == nil {
		return Tab{}, false
	}
	listed := webPages(l.inspector.Pages())
	at := slices.IndexFunc(listed, func(p inspector.Page) bool { return journal.TabOf(p) == wanted })
	if at < 0 {
		return Tab{}, false
	}
	return Tab{at, listed[at].URL, listed[at].Title}, true
}

// Settings is what the page scripts are told in every tab. Change it through Configure.
func (ph *Phone) Settings() *page.Settings { return &ph.settings }

// Configure changes the settings and sends them to every tab, without waiting for a page that is stuck.
func (ph *Phone) Configure(ctx context.Context, change func(*page.Settings)) error {
	change(&ph.settings)
	l, err := ph.connect(ctx)
	if err != nil {
		return err
	}
	return l.applySettings(ctx)
}
