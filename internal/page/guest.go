package page

import (
	"context"
	"time"

	"github.com/iossafari/ios-safari/inspector"
	"github.com/iossafari/ios-safari/internal/base/deadline"
	"github.com/iossafari/ios-safari/internal/page/js"
)

// Guest is a tab of someone's own Safari, which is looked at without being entered, and left with no trace.
type Guest struct{ tab *Tab }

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
func (g Guest) IsShown(ctx context.Context) bool {
	shown := isShown(ctx, g.tab.session)
	if shown {
		g.tab.hidden.Store(false) // its scripts may have left while it slept, and so told nothing
	}
	return shown
}

func isShown(ctx context.Context, session *inspector.Session) bool {
	state, _ := session.Evaluate(ctx, visibility)
	return string(state.JSON) == `"visible"`
}

// keepScripts tells the scripts in every frame, again and again, that they are still wanted.
func (g Guest) keepScripts() {
	for {
		select {
		case <-time.After(g.tab.settings.Stay / 3):
		case <-g.tab.session.Done():
			return
		}
		if !g.tab.Hidden() {
			g.tab.applying.Lock()
			_ = g.tab.notifyFrames(context.Background(), g.tab.settings.script()) // it fails only once the tab has gone
			g.tab.applying.Unlock()
		}
	}
}

// RemoveScripts takes the page scripts out of every frame, just before Detach. Those that it cannot reach, as in a tab
// that sleeps, go by themselves after Settings.Stay.
func (g Guest) RemoveScripts() {
	ctx, cancel := context.WithTimeout(context.Background(), g.tab.timing.Brief())
	defer cancel()
	if g.tab.notifyFrames(ctx, js.Leave.Call([]byte("null"))) == nil && !g.tab.Hidden() {
		isShown(ctx, g.tab.session) // its answer comes after they have gone
	}
}

// OpenTab has the page open an empty tab, as it may while the user touches it.
func (g Guest) OpenTab(ctx context.Context) error {
	return g.tab.session.Notify(ctx, "Runtime.evaluate", inspector.Params{
		"expression": `void window.open("about:blank")`, "emulateUserGesture": true,
	})
}
