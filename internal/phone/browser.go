package phone

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/iossafari/ios-safari/internal/page"
	"github.com/iossafari/ios-safari/internal/phone/journal"
)

// Browser does what a person does with Safari itself: it opens, loads, switches and closes tabs.
type Browser struct{ phone *Phone }

// Visit is a load that a caller asks for.
type Visit struct {
	URL      string        // absolute
	Patience time.Duration // how long each slow step may take, if that is longer than the device's own time
	Hands    *Hands        // nil for a caller that may not touch the screen
}

// Open loads an address in the tab on screen, or in a new one if there is none or that one is stuck.
func (b Browser) Open(ctx context.Context, visit Visit) (page.Navigation, error) {
	tab, err := b.Ready(ctx, visit)
	if err != nil {
		return page.Navigation{}, err
	}
	nav, err := b.Navigate(ctx, tab, visit)
	if !errors.Is(err, page.ErrStuck) {
		return nav, err
	}
	if tab, err = b.NewTab(ctx, visit); err != nil {
		return nav, fmt.Errorf("the tab on screen is stuck, and %w", err)
	}
	nav, err = b.Navigate(ctx, tab, visit)
	nav.Note = "The tab that was on screen does not answer, so this is a new tab."
	return nav, err
}

// Navigate loads an address in a tab. An address on localhost means the host's on every device.
func (b Browser) Navigate(ctx context.Context, tab *page.Tab, visit Visit) (page.Navigation, error) {
	if err := b.phone.Network.forwardFor(ctx, visit.URL); err != nil {
		return page.Navigation{}, err
	}
	release, err := b.phone.Network.admitStrictCookies(ctx, tab, visit.URL)
	if err != nil {
		return page.Navigation{}, err
	}
	defer release()
	nav, err := b.Load(tab, func() (page.Navigation, error) { return tab.Navigator.Patient(visit.Patience).Navigate(ctx, visit.URL) })
	// The protocol cannot hold a redirect, so its page is left as soon as it is known.
	obstacle := b.phone.Tabs.settings.Obstacle
	if why := obstacle(nav.URL); err == nil && why != "" && obstacle(visit.URL) == "" {
		strayed := fmt.Errorf("a redirect that could not be stopped led to %.200s, which was closed: %s", nav.URL, why)
		return nav, errors.Join(strayed, tab.Navigator.Blank(ctx))
	}
	return nav, err
}

// Load runs one of the tab's navigations, and adds what the journal knows: the cause of an error, or that the document
// which loaded is not the whole page.
func (b Browser) Load(tab *page.Tab, navigate func() (page.Navigation, error)) (page.Navigation, error) {
	mark := b.phone.Journal.Mark()
	nav, err := navigate()
	since := b.phone.Journal.Since(mark, IDOf(tab))
	if blocked := cmp.Or(b.phone.Network.blocked(since.Failed), uncarried(since.Events)); err != nil && blocked != nil {
		return nav, blocked
	}
	switch {
	case errors.Is(err, page.ErrStillLoading) && len(since.InFlight) > 0:
		err = fmt.Errorf("%w. It is waiting for %s", err, listRequests(since.InFlight))
	case errors.Is(err, page.ErrNotStarted) && len(since.Errors) > 0:
		err = fmt.Errorf("%w: %s", err, since.Errors[0].Text)
	case err == nil:
		err = documentFault(since.Failed, tab.Navigator.Request())
	}
	return nav, err
}

func documentFault(failed []journal.Request, document string) error {
	for _, request := range slices.Backward(failed) {
		switch _, id := request.Handle(); {
		case id == "" || id != document || request.Redirect != "":
		case request.AsksForPassword():
			return fmt.Errorf("%.200s asks for a password (HTTP 401): give it in the address, as in http://user:password@host/, "+
				"or as emulate's credentials", request.URL)
		case request.Failed:
			return fmt.Errorf("only a part of %.200s arrived: %s", request.URL, request.Error)
		}
	}
	return nil
}
