package phone

import (
	"context"
	"encoding/json"
	"errors"
	"sync"

	"github.com/iossafari/ios-safari/inspector"
	"github.com/iossafari/ios-safari/internal/base/address"
	"github.com/iossafari/ios-safari/internal/page"
	"github.com/iossafari/ios-safari/internal/phone/journal"
)

// localhost on a phone that cannot connect to this machine: each request is held, and made here.

var errSocket = errors.New("a WebSocket cannot be carried, so a dev server's hot reload does not work: call reload after a change")

// A Fetcher answers one tab's requests to localhost from this machine.
type Fetcher interface {
	// Fetch leaves a request unanswered if it fails.
	Fetch(ctx context.Context, request page.Held) error
	Stop()
}

// carryLocalhost lasts as long as the attachment. Its hold is the tab's oldest, so routes and the check's seal come first.
func (l *link) carryLocalhost(ctx context.Context, tab *page.Tab) error {
	if !l.OneWay {
		return nil
	}
	ph := l.tabs.phone
	fetcher := ph.newFetcher(tab)
	go func() {
		<-tab.Done()
		fetcher.Stop()
	}()
	var socketTold sync.Once
	tab.Listen(func(event inspector.Event) {
		var socket struct{ URL string }
		if event.Method != "Network.webSocketCreated" || json.Unmarshal(event.Params, &socket) != nil {
			return
		}
		if _, local := address.LoopbackPort(socket.URL); local {
			socketTold.Do(func() { ph.Journal.Note(journal.Uncarried{URL: socket.URL, Why: errSocket}) })
		}
	})
	_, err := tab.Requests.Hold(ctx, page.Localhost, func(ctx context.Context, request page.Held) bool {
		if err := fetcher.Fetch(ctx, request); err != nil {
			ph.Journal.Note(journal.Uncarried{URL: request.URL, Why: err, IsTop: request.IsTop})
			request.Fail()
		}
		return true
	})
	return err
}

// uncarried is why a page on localhost could not be fetched for the phone, if one of the events says so.
func uncarried(events []journal.Event) error {
	for _, failure := range journal.Only[journal.Uncarried](events) {
		if failure.IsTop {
			return failure
		}
	}
	return nil
}
