package page

import (
	"bytes"
	"context"
	"time"

	"github.com/iossafari/ios-safari/inspector"
)

// chores are the commands that events call for. Events arrive on the link's reader, which must not send any.
type chores struct {
	loggedObject chan struct{}
	restored     chan struct{}
}

func newChores() chores { return chores{make(chan struct{}, 1), make(chan struct{}, 1)} }

func (c chores) note(event inspector.Event) {
	var due chan struct{}
	switch {
	case event.Method == "Console.messageAdded" && bytes.Contains(event.Params, []byte(`"objectId"`)):
		due = c.loggedObject
	case event.Method == "signal:restored":
		due = c.restored
	}
	select {
	case due <- struct{}{}:
	default:
	}
}

// doChores lasts as long as the session. A send fails only once the process that it was for has gone.
func (tab *Tab) doChores() {
	ctx := context.Background()
	var release <-chan time.Time
	for {
		select {
		case <-tab.chores.loggedObject:
			if release == nil {
				release = time.After(tab.timing.Moment())
			}
		case <-release:
			// WebKit keeps every object that the page has logged alive for us.
			release = nil
			_ = tab.session.Notify(ctx, "Runtime.releaseObjectGroup", inspector.Params{"objectGroup": "console"})
		case <-tab.chores.restored:
			// The frames of a page from the back-forward cache are not announced again, and have old settings.
			_ = tab.session.Notify(ctx, "Runtime.disable", nil)
			_ = tab.session.Call(ctx, "Runtime.enable", nil, nil)
			_ = tab.ApplySettings(ctx)
		case <-tab.session.Done():
			return
		}
	}
}
