package phone

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/iossafari/ios-safari/inspector"
	"github.com/iossafari/ios-safari/internal/base/address"
	"github.com/iossafari/ios-safari/internal/base/deadline"
	"github.com/iossafari/ios-safari/internal/device"
	"github.com/iossafari/ios-safari/internal/page"
	"github.com/iossafari/ios-safari/internal/phone/journal"
)

// Network is the phone's requests, and its way to the host's localhost.
type Network struct{ phone *Phone }

// Body asks WebKit for the content of a request's answer. See WebKit's NetworkResourcesData.cpp for how long it keeps one.
func (n Network) Body(ctx context.Context, request journal.Request) (body journal.Body, err error) {
	switch {
	case request.Pending:
		return body, errors.New("the answer has not all arrived")
	case request.Failed || request.Redirect != "":
		return body, errors.New("the request failed or was redirected")
	}
	gone := errors.New("WebKit keeps a body only until the tab navigates or the inspector is closed")
	owner, id := request.Handle()
	tabs := n.phone.Tabs.sweep()
	at := slices.IndexFunc(tabs, func(tab *page.Tab) bool { return IDOf(tab) == owner })
	if at < 0 || id == "" {
		return body, gone
	}
	err = tabs[at].Command(ctx, "Network.getResponseBody", inspector.Params{"requestId": id}, &body, 0)
	if _, refused := errors.AsType[*inspector.CommandError](err); refused {
		err = gone
	}
	return body, err
}

// Busy says what keeps a tab's network from being idle, and is empty once nothing has been in flight for a while.
func (n Network) Busy(tab *page.Tab) string {
	log, id := n.phone.Journal, IDOf(tab)
	if waiting := log.Since(0, id).InFlight; len(waiting) > 0 {
		return "the page is waiting for " + listRequests(waiting)
	}
	if unknown := log.Unfollowed(id); len(unknown) > 0 {
		return "it is unknown what became of the requests that were in flight when the inspector was detached, " +
			"until the page is reloaded: " + listRequests(unknown)
	}
	if time.Since(log.LastTraffic(id)) < n.phone.Spec.Idle() {
		return "requests keep being made"
	}
	return ""
}

// Screener can hold back all that the phone sends, and is nil on a phone that has none.
func (n Network) Screener() device.Screener {
	screener, _ := n.phone.run.Gate.(device.Screener)
	return screener
}

// Failure is why the phone's gate could not reach the server of an address. WebKit knows only that its proxy failed.
func (n Network) Failure(url string) error {
	if gate := n.phone.run.Gate; gate != nil {
		return gate.Failure(url)
	}
	return nil
}

// blocked names what has kept the last of some failed documents from loading, if that was a rule or the gate.
func (n Network) blocked(failed []journal.Request) error {
	for _, request := range slices.Backward(failed) {
		if request.Type != "Document" || !request.Failed {
			continue
		}
		if why := n.phone.Tabs.settings.Obstacle(request.URL); why != "" {
			return fmt.Errorf("%.200s was not loaded: %s", request.URL, why)
		}
		if why := n.Failure(request.URL); why != nil {
			return page.LoadFailure(request.URL, why.Error())
		}
	}
	return nil
}

// CloseSockets closes the WebSockets of every tab, and says how many it could not reach, such as a worker's.
func (n Network) CloseSockets(ctx context.Context) (left int) {
	for _, tab := range n.phone.Tabs.sweep() {
		requests, _ := n.phone.Journal.Requests(IDOf(tab), false)
		for _, request := range requests {
			if _, id := request.Handle(); request.Type == "WebSocket" && request.Pending && tab.Emulator.CloseSocket(ctx, id) != nil {
				left++
			}
		}
	}
	return left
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

func (n Network) forwardFor(ctx context.Context, url string) error {
	if port, ok := address.LoopbackPort(url); ok {
		return n.Forward(ctx, port)
	}
	return nil
}

// Forward makes the phone's localhost:port reach the host's.
func (n Network) Forward(ctx context.Context, port int) error {
	l, err := n.phone.Tabs.connect(ctx)
	if err != nil || l.Forwarder == nil {
		return err
	}
	ctx, cancel := deadline.Within(ctx, n.phone.Spec.Answer)
	defer cancel()
	if err := l.Forwarder.Forward(ctx, port); err != nil {
		return fmt.Errorf("forwarding localhost:%d into the phone: %w", port, err)
	}
	return nil
}
