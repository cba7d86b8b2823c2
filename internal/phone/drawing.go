package phone

import (
	"context"
	"errors"
	"strings"
	"time"

	"github.com/iossafari/ios-safari/internal/base/deadline"
	"github.com/iossafari/ios-safari/internal/page"
	"github.com/iossafari/ios-safari/internal/phone/journal"
)

// briefDrawing is how long an app gets to draw after its load event, besides the device's own slowness.
const briefDrawing = 2 * time.Second

// AwaitDrawing gives a page that has just loaded a little longer, for as long as it waits for scripts, frames or data
// that it asked for since the mark. With nothing pending it costs nothing.
func (b Browser) AwaitDrawing(ctx context.Context, tab *page.Tab, since journal.Mark, loaded page.Navigation) (page.Navigation, error) {
	spec, document := b.phone.Spec, tab.LoadMark()
	budget := Budget{Limit: deadline.Share(ctx, 0.5, briefDrawing+spec.Grace()), Since: since, Counts: Draws, Calm: spec.Gap()}
	if len(b.phone.InFlight(tab, since, Draws)) == 0 {
		return loaded, nil
	}
	settled, err := b.phone.Settle(ctx, tab, budget)
	if err != nil {
		return loaded, err
	}
	here, err := tab.Whereabouts(ctx)
	if tab.LoadMark() != document {
		if here, err = tab.Navigator.Await(ctx, document); errors.Is(err, page.ErrNoPage) {
			return loaded, nil
		}
		loaded.Status = here.Status
	}
	if err != nil {
		return loaded, err
	}
	if !strings.HasPrefix(here.URL, loaded.URL) {
		loaded.Redirects = append(loaded.Redirects, loaded.URL)
	}
	loaded.URL, loaded.Title = here.URL, here.Title
	if len(settled.Waiting) > 0 {
		note := " The page is still loading: it waits for " + listRequests(settled.Waiting) + ". Use wait for what you expect."
		loaded.Note = strings.TrimSpace(loaded.Note + note)
	}
	return loaded, nil
}
