package phone

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/iossafari/ios-safari/internal/base/address"
	"github.com/iossafari/ios-safari/internal/page"
	"github.com/iossafari/ios-safari/internal/page/journal"
)

// Open loads an address, as a person would type it, in the tab on screen, or in a new one if that is stuck.
func (ph *Phone) Open(ctx context.Context, typed string) (page.Navigation, error) {
	url, err := address.Complete(typed)
	if err != nil {
		return page.Navigation{}, err
	}
	tab, err := ph.Ready(ctx)
	if err != nil {
		return page.Navigation{}, err
	}
	nav, err := ph.Navigate(ctx, tab, url)
	if !errors.Is(err, page.ErrStuck) {
		return nav, err
	}
	if tab, err = ph.NewTab(ctx); err != nil {
		return nav, fmt.Errorf("the tab on screen is stuck, and %w", err)
	}
	nav, err = ph.Navigate(ctx, tab, url)
	nav.Note = "The tab that was on screen does not answer, so this is a new tab."
	return nav, err
}

// Navigate loads an absolute address in a tab. An address on localhost means the host's on every device.
func (ph *Phone) Navigate(ctx context.Context, tab *page.Page, url string) (page.Navigation, error) {
	if err := ph.forwardFor(ctx, url); err != nil {
		return page.Navigation{}, err
	}
	return ph.Load(tab, func() (page.Navigation, error) { return tab.Navigate(ctx, url) })
}

// Load runs one of the tab's navigations, and adds to its error what the journal knows of the cause.
func (ph *Phone) Load(tab *page.Page, navigate func() (page.Navigation, error)) (page.Navigation, error) {
	mark := ph.Mark(tab)
	nav, err := navigate()
	switch since := ph.Since(mark); {
	case errors.Is(err, page.ErrStillLoading) && len(since.InFlight) > 0:
		err = fmt.Errorf("%w. It is waiting for %s", err, listRequests(since.InFlight))
	case errors.Is(err, page.ErrNotStarted) && len(since.Errors) > 0:
		err = fmt.Errorf("%w: %s", err, since.Errors[0].Text)
	}
	return nav, err
}

func listRequests(requests []journal.Request) string {
	const most = 3
	var urls []string
	for _, request := range requests[:min(len(requests), most)] {
		urls = append(urls, fmt.Sprintf("%.200s", request.URL))
	}
	if len(requests) > most {
		urls = append(urls, fmt.Sprintf("and %d more", len(requests)-most))
	}
	return strings.Join(urls, ", ")
}

func (ph *Phone) forwardFor(ctx context.Context, url string) error {
	if port, ok := address.LoopbackPort(url); ok {
		return ph.Forward(ctx, port)
	}
	return nil
}

// Forward makes the phone's localhost:port reach the host's.
func (ph *Phone) Forward(ctx context.Context, port int) error {
	if !ph.profile.OwnLoopback {
		return nil
	}
	l, err := ph.connect(ctx)
	if err != nil {
		return err
	}
	ctx, cancel := page.Within(ctx, ph.profile.Answer)
	defer cancel()
	if err := l.relay.Forward(ctx, port); err != nil {
		return fmt.Errorf("forwarding localhost:%d into the phone: %w", port, err)
	}
	return nil
}
