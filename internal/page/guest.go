package page

import (
	"context"
	"time"

	"github.com/iossafari/ios-safari/inspector"
	"github.com/iossafari/ios-safari/internal/base/deadline"
	"github.com/iossafari/ios-safari/internal/page/js"
)

// What it takes to be a guest in someone's own Safari: looking at a tab without entering it, and leaving no trace.

var visibility = inspector.Script{Source: "document.visibilityState"}

// AwaitShown returns once a tab that is not attached says that it is on screen. It enables nothing in the tab, and
// learns nothing else of it. A tab that sleeps says nothing, so ctx must end.
func AwaitShown(ctx context.Context, client *inspector.Client, listed inspector.Page, every time.Duration) error {
	session, err := client.Attach(ctx, listed, inspector.Options{})
	if err != nil {
		return err
	}
	defer session.Close()
	return deadline.Poll(ctx, every, func() (bool, error) { return isShown(ctx, session), session.Err() })
}

// IsShown asks the tab whether it is on screen. One that does not answer before ctx ends is not.
func (tab *Tab) IsShown(ctx context.Context) bool {
	shown := isShown(ctx, tab.session)
	if shown {
		tab.hidden.Store(false) // its scripts may have left while it slept, and so told nothing
	}
	return shown
}

func isShown(ctx context.Context, session *inspector.Session) bool {
	state, _ := session.Evaluate(ctx, visibility)
	return string(state.JSON) == `"visible"`
}

// keepScripts tells the scripts in every frame, again and again, that they are still wanted.
func (tab *Tab) keepScripts() {
	for {
		select {
		case <-time.After(tab.settings.Stay / 3):
		case <-tab.session.Done():
			return
		}
		if !tab.Hidden() {
			tab.applying.Lock()
			_ = tab.notifyFrames(context.Background(), tab.settings.script()) // it fails only once the tab has gone
			tab.applying.Unlock()
		}
	}
}

// RemoveScripts takes the page scripts out of every frame, just before Detach. Those that it cannot reach, as in a tab
// that sleeps, go by themselves after Settings.Stay.
func (tab *Tab) RemoveScripts() {
	ctx, cancel := context.WithTimeout(context.Background(), tab.timing.Brief())
	defer cancel()
	if tab.notifyFrames(ctx, js.Leave.Call([]byte("null"))) == nil && !tab.Hidden() {
		isShown(ctx, tab.session) // its answer comes after they have gone
	}
}

// OpenTab has the page open an empty tab, as it may while the user touches it.
func (tab *Tab) OpenTab(ctx context.Context) error {
	return tab.session.Notify(ctx, "Runtime.evaluate", inspector.Params{"expression": `void window.open("about:blank")`, "emulateUserGesture": true})
}
