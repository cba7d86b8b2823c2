package phone

import (
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/iossafari/ios-safari/internal/base/deadline"
	"github.com/iossafari/ios-safari/internal/page"
	"github.com/iossafari/ios-safari/internal/phone/journal"
)

// briefDrawing is how long an app gets to draw after its load event, besides the device's own slowness.
const briefDrawing = 2 * time.Second

// Awaited lists the requests since a mark that are in flight, and by whose answer a page may draw something new.
func (n Network) Awaited(tab *page.Tab, since journal.Mark) []journal.Request {
	return slices.DeleteFunc(n.phone.Journal.Since(since, IDOf(tab)).InFlight, func(r journal.Request) bool {
		return !slices.Contains([]string{"Document", "Script", "StyleSheet", "XHR", "Fetch"}, r.Type)
	})
}

// AwaitDrawing gives a page that has just loaded a little longer, for as long as it waits for scripts, frames or data
// that it asked for since the mark. With nothing pending it costs nothing.
func (b Browser) AwaitDrawing(ctx context.Context, tab *page.Tab, since journal.Mark, loaded page.Navigation) (page.Navigation, error) {
	spec, document := b.phone.Spec, tab.LoadMark()
	waiting := b.phone.Network.Awaited(tab, since)
	if len(waiting) == 0 {
		return loaded, nil
	}
	end := time.Now().Add(deadline.Share(ctx, 0.5, briefDrawing+20*spec.Quiet))
	// One answer often leads to the next request, which takes the page a moment.
	for time.Now().Before(end) && (len(waiting) > 0 || time.Since(b.phone.Journal.LastTraffic(IDOf(tab))) < 2*spec.Quiet) {
		if err := deadline.Pause(ctx, spec.Quiet/2); err != nil {
			return loaded, err
		}
		waiting = b.phone.Network.Awaited(tab, since)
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
	if loaded.URL, loaded.Title = here.URL, here.Title; len(waiting) > 0 {
		loaded.Note = strings.TrimSpace(loaded.Note + " The page is still loading: it waits for " + listRequests(waiting) + ". Use wait for what you expect.")
	}
	return loaded, nil
}
