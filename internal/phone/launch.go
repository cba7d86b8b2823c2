package phone

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/iossafari/ios-safari/inspector"
	"github.com/iossafari/ios-safari/internal/base/deadline"
	"github.com/iossafari/ios-safari/internal/page"
	"github.com/iossafari/ios-safari/keyboard"
)

// safariInDock is where HackiOS's home screen was seen to have Safari.
var safariInDock = keyboard.Point{X: 144, Y: 754}

// Ready attaches to the tab on screen. After a boot Safari has none, and is first asked to open one. The visit's
// address may be empty.
func (b Browser) Ready(ctx context.Context, visit Visit) (*page.Tab, error) {
	tab, err := b.phone.Tabs.Front(ctx)
	if errors.Is(err, ErrNoTab) {
		tab, err = b.firstTab(ctx, visit)
	}
	if err == nil && visit.Hands != nil {
		visit.Hands.Finger.CloseNativeDialogs(ctx, tab)
	}
	return tab, err
}

func (b Browser) firstTab(ctx context.Context, visit Visit) (*page.Tab, error) {
	tabs := b.phone.Tabs
	if tabs.opening.Acquire(ctx, 1) != nil {
		return nil, fmt.Errorf("waiting for Safari to open a tab: %w", context.Cause(ctx))
	}
	defer tabs.opening.Release(1)
	if tab, err := tabs.Front(ctx); !errors.Is(err, ErrNoTab) {
		return tab, err
	}
	return b.NewTab(ctx, visit)
}

// NewTab opens a tab in front, starting Safari if need be. The caller then navigates it: the inspector attaches only
// once a tab is listed, and so misses the start of the tab's first load.
//
// SpringBoard picks the app by an address's scheme, so it must be given an http or https one. That is an empty page
// which this program serves, and which is then replaced by about:blank. But where Safari has yet to start on a phone
// with a network of its own, it is the visit's: every start that has been reported of iOS had an outside address.
func (b Browser) NewTab(ctx context.Context, visit Visit) (*page.Tab, error) {
	ph := b.phone
	l, err := ph.Tabs.connect(ctx)
	if err != nil {
		return nil, err
	}
	ctx, cancel := deadline.Within(ctx, max(ph.Spec.Launch, visit.Patience))
	defer cancel()
	if l.Opener == nil {
		return l.openFromPage(ctx)
	}
	before := webPages(l.inspector.Pages())
	url := visit.URL
	if len(before) > 0 || l.Forwarder == nil || !strings.HasPrefix(url, "http") || ph.Tabs.settings.Intercepts() {
		var stop func() error
		if url, stop, err = serveEmptyPage(ctx, visit.URL); err != nil {
			return nil, err
		}
		defer func() { _ = stop() }()
	}
	// Without the forward Safari shows an error page, which is a tab too.
	_ = ph.Network.forwardFor(ctx, url)
	fresh, err := b.askForTab(ctx, l, url, before, visit.Hands)
	if err != nil {
		return nil, err
	}
	tab, err := l.attach(ctx, fresh)
	if err != nil {
		return nil, err
	}
	l.setFront(tab)
	if url != visit.URL {
		err = b.makeBlank(ctx, tab)
	}
	ph.Journal.Forget(IDOf(tab))
	return tab, err
}

// askForTab goes on asking while the phone refuses, since iOS registers its apps anew after each boot.
func (b Browser) askForTab(ctx context.Context, l *link, url string, before []inspector.Page, hands *Hands) (inspector.Page, error) {
	var fresh []inspector.Page
	listed := func(now []inspector.Page) bool {
		fresh = slices.DeleteFunc(webPages(now), func(p inspector.Page) bool { return slices.ContainsFunc(before, p.Same) })
		return len(fresh) > 0
	}
	spec := b.phone.Spec
	// With a tab listed, Safari is running, and the dock's place may be the page's.
	mayTap, dockTime := hands != nil && len(before) == 0, time.Now().Add(deadline.Share(ctx, 0.5, spec.Launch/2))
	var refusal error
	for accepted := false; ; {
		if !accepted {
			if err := l.Opener.OpenURL(ctx, url); ctx.Err() == nil {
				accepted, refusal = err == nil, err
			}
		}
		waiting, cancel := context.WithTimeout(ctx, listingLag+spec.Gap())
		_, err := l.inspector.WaitPages(waiting, listed)
		cancel()
		switch {
		case err == nil:
			return fresh[len(fresh)-1], nil
		case ctx.Err() != nil || l.inspector.Err() != nil:
			return inspector.Page{}, fmt.Errorf("no tab was opened in Safari (%w): take a screenshot to see what the phone shows",
				errors.Join(cmp.Or(l.inspector.Err(), context.Cause(ctx)), refusal))
		case mayTap && time.Now().After(dockTime):
			// Safari then shows its start page, which it does not list, so it is asked again.
			mayTap, accepted = false, hands.Finger.tapSafariInDock(ctx) != nil && accepted
		}
	}
}

func (f Finger) tapSafariInDock(ctx context.Context) error {
	screen, err := f.phone.Screen.Screenshot(ctx)
	if err == nil && IsBlack(screen) {
		if err = f.Wake(ctx); err == nil {
			_, err = f.phone.Screen.Settle(ctx, Stillness{Since: screen})
		}
	}
	if err != nil {
		return err
	}
	return f.Tap(ctx, safariInDock)
}

// makeBlank first waits for the tab's first document, which would otherwise replace the blank one.
func (b Browser) makeBlank(ctx context.Context, tab *page.Tab) error {
	err := b.phone.Tabs.awaitFirstDocument(ctx, tab)
	if err == nil {
		err = tab.Navigator.Blank(ctx)
	}
	if err != nil {
		return fmt.Errorf("a new tab has opened, but did not become blank: %w", err)
	}
	return nil
}

// serveEmptyPage gives an address that needs no outside network, and that no tab shows yet. If it can, it is of the
// same site as the next, which saves starting a web process.
func serveEmptyPage(ctx context.Context, next string) (url string, stop func() error, err error) {
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", "127.0.0.1:0")
	if err != nil {
		return "", nil, fmt.Errorf("serving a new tab's first page: %w", err)
	}
	server := &http.Server{Handler: http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		_, _ = io.WriteString(w, "<!doctype html>")
	})}
	go func() { _ = server.Serve(listener) }() // until it is closed
	url = "http://" + listener.Addr().String() + "/" + rand.Text()
	if !strings.HasPrefix(next, "http://127.0.0.1") {
		url = strings.Replace(url, "127.0.0.1", "localhost", 1)
	}
	return url, server.Close, nil
}
