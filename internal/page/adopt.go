package page

import (
	"context"
	"time"

	"github.com/iossafari/ios-safari/inspector"
	"github.com/iossafari/ios-safari/internal/page/js"
)

// adopt gives the page scripts to the documents that are older than the attachment, so that their dialogs are caught.
// The top frame has them before any later call.
func (tab *Tab) adopt(ctx context.Context) error {
	if err := tab.session.Notify(ctx, "Runtime.evaluate", inspector.Params{"expression": tab.settings.bootstrap(false)}); err != nil {
		return err
	}
	go func() {
		// The wait ends with the session at the latest.
		ctx := context.WithoutCancel(ctx)
		err := tab.main.Patient(24*time.Hour).Call(ctx, js.TellShown, nil, nil)
		tab.answered.Store(true)
		// By the first answer every frame has been announced.
		if err == nil && tab.hasIframes() {
			// A frame that misses this gets the scripts with the first call in it.
			_ = tab.notifyFrames(ctx, tab.settings.bootstrap(false))
		}
	}()
	return nil
}

// HasAnswered reports whether the page has answered since it was attached. If not, it may be showing a native dialog.
func (tab *Tab) HasAnswered() bool { return tab.answered.Load() }

// Adopted reports whether the top frame's document is older than the attachment, so that its beginning was not seen.
func (tab *Tab) Adopted() bool {
	state := tab.loads.state()
	return !state.current.committed && !state.shown.committed
}
