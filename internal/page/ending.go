package page

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"sync/atomic"

	"github.com/iossafari/ios-safari/inspector"
)

var errProcessEnded = fmt.Errorf("%w: its web process ended", inspector.ErrDetached)

// ending tells a tab that was closed or let go of from one that was lost. Safari's listing shows both in the same way.
type ending struct {
	expected atomic.Bool // the page, or this program, has asked for the end
	// Safari may keep a crashed tab and give it a new process, of which only the Target domain tells.
	replaced lifetime
	shown    string // the target that has the page; the link's reader's alone
}

func (f *ending) note(event inspector.Event) {
	var e struct {
		TargetInfo struct {
			TargetID, Type string
			IsProvisional  bool
		}
		NewTargetID string
	}
	switch event.Method {
	case "signal:closing":
		f.expected.Store(true)
	case "Page.frameNavigated":
		f.expected.Store(false) // the page only left, or Safari would not close it
	case "Target.didCommitProvisionalTarget":
		if json.Unmarshal(event.Params, &e) == nil {
			f.shown = e.NewTargetID
		}
	case "Target.targetCreated":
		if json.Unmarshal(event.Params, &e) != nil || e.TargetInfo.Type != "page" || e.TargetInfo.IsProvisional {
			return
		}
		if f.shown != "" && f.shown != e.TargetInfo.TargetID {
			f.replaced.end(errProcessEnded)
		}
		f.shown = e.TargetInfo.TargetID
	}
}

// Done is closed when the attachment is over.
func (tab *Tab) Done() <-chan struct{} { return tab.session.Done() }

// Err is nil while the attachment lasts, and afterwards says why it ended.
func (tab *Tab) Err() error {
	if err := context.Cause(tab.ending.replaced.alive); err != nil {
		return err
	}
	return tab.session.Err()
}

// Lost is Err for an end that nobody asked for: the death of the web process, of Safari or of the link.
func (tab *Tab) Lost() error {
	if err := tab.Err(); !errors.Is(err, inspector.ErrDetached) || !tab.ending.expected.Load() {
		return err
	}
	return nil
}

// Detach ends the attachment, and leaves the tab open.
func (tab *Tab) Detach() {
	tab.ending.expected.Store(true)
	tab.session.Close()
}

// AskToClose has the page call window.close, and does not wait.
func (tab *Tab) AskToClose(ctx context.Context) error {
	tab.ending.expected.Store(true)
	return tab.session.Notify(ctx, "Runtime.evaluate", inspector.Params{"expression": "window.close()", "emulateUserGesture": true})
}
