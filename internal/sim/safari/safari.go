// Package safari joins WebKitGTK's inspector to the relay, and behaves there as Safari's process does on iOS 16.5,
// awkward habits included: it pads its messages, lists changes late, and ignores in silence what it will not do.
package safari

import (
	"fmt"
	"log"
	"strconv"
	"sync"
	"time"

	"github.com/iossafari/ios-safari/inspector/bplist15"
	"github.com/iossafari/ios-safari/internal/sim/relaypeer"
)

const (
	listingDelay = 200 * time.Millisecond
	chunkSize    = 2 << 20
	padding      = 256
)

// Browser is what the relay's requests act on.
type Browser interface {
	// Open shows the URL in a tab.
	Open(url string) error
	// HasTabs is false while there is no page to list.
	HasTabs() bool
	// Command sees each inspector message on its way to a page, and returns the one to deliver.
	Command(message []byte) []byte
	// AwaitIdle returns when the main thread has done all that it was asked to.
	AwaitIdle()
	// OnSheet has want told of each style sheet that a page's scripts cannot rewrite.
	OnSheet(want func(pageID uint64, sheet string))
	// RewriteSheet gives CSS the meaning that it has on iOS.
	RewriteSheet(css string) string
	// WorkerScript is to run before the first line of each worker.
	WorkerScript() string
}

type dictionary = map[string]any

// A frontend holds a page until it says otherwise, even when its own link has died.
type frontend struct{ connection, sender string }

type app struct {
	server   *Server
	relay    *relaypeer.Peer
	browser  Browser
	sheets   *sheetRewriter
	workers  *workerPreparer
	launched bool // only the relay's reader uses it

	mu         sync.Mutex
	tabs       []target
	frontends  map[address]frontend
	chunked    bool
	listingDue bool
}

// Serve joins the relay on its peers' socket, calls ready once it has done so, and returns when either
// side has failed.
func (s *Server) Serve(socket string, browser Browser, ready func()) error {
	tabs, err := s.connect()
	if err != nil {
		return fmt.Errorf("connect to WebKit's inspector: %w", err)
	}
	relay, err := relaypeer.Dial(socket)
	if err != nil {
		return err
	}
	a := &app{server: s, relay: relay, browser: browser, tabs: tabs, frontends: map[address]frontend{}}
	// A broken link is noticed by its reader.
	toPage := func(page address, command []byte) { _ = a.toPage(page, command) }
	a.sheets = newSheetRewriter(toPage, browser.RewriteSheet)
	a.workers = &workerPreparer{send: toPage, script: browser.WorkerScript(), hosts: map[string]address{}}
	browser.OnSheet(func(pageID uint64, sheet string) { a.sheets.want(fmt.Sprint("page-", pageID), sheet) })
	a.send("syn", nil)
	a.send("WIRListingMessage", a.listing())
	ready()
	failed := make(chan error, 2)
	go func() { failed <- fmt.Errorf("the link to WebKit's inspector broke: %w", a.readWebKit()) }()
	go func() { failed <- fmt.Errorf("the link to the relay broke: %w", a.readRelay()) }()
	return <-failed
}

// send drops a message that cannot be sent. A broken link is noticed by its reader.
func (a *app) send(name string, info dictionary) {
	message := dictionary{"messageName": name}
	if info != nil {
		message["userInfo"] = info
	}
	data, err := bplist15.Marshal(message)
	if err == nil {
		err = a.relay.Send(append(data, make([]byte, padding)...))
	}
	if err != nil {
		log.Printf("%s was dropped: %v", name, err)
	}
}

func (a *app) listing() dictionary {
	pages := dictionary{}
	for _, tab := range a.tabs {
		if !a.browser.HasTabs() {
			break
		}
		entry := dictionary{
			"WIRPageIdentifierKey": int64(tab.page), "WIRTypeKey": "WIRTypeWebPage",
			"WIRTitleKey": tab.title, "WIRURLKey": tab.url,
		}
		if holder, held := a.frontends[tab.address]; held {
			entry["WIRConnectionIdentifierKey"] = holder.connection
		}
		pages[strconv.FormatUint(tab.page, 10)] = entry
	}
	return dictionary{
		"WIRListingKey": pages, "WIRRemoteAutomationEnabledKey": false,
		"WIRAutomationAvailabilityKey": "WIRAutomationAvailabilityUnknown",
	}
}

func (a *app) listSoon() {
	if a.listingDue {
		return
	}
	a.listingDue = true
	time.AfterFunc(listingDelay, func() {
		a.mu.Lock()
		defer a.mu.Unlock()
		a.listingDue = false
		a.send("WIRListingMessage", a.listing())
	})
}

func (a *app) readWebKit() error {
	for {
		name, body, err := readMessage(a.server.reader)
		switch {
		case err != nil:
		case name == "SendMessageToFrontend":
			err = a.toFrontend(body)
		case name == "SetTargetList": // only this process is connected, so there is one list
			err = a.setTabs(body)
		}
		if err != nil {
			return err
		}
	}
}

func (a *app) setTabs(body []byte) error {
	tabs, err := decodeTabs(body)
	a.mu.Lock()
	defer a.mu.Unlock()
	held := map[address]frontend{}
	for _, tab := range tabs {
		if holder, ok := a.frontends[tab.address]; ok {
			held[tab.address] = holder
		}
	}
	a.tabs, a.frontends = tabs, held
	a.listSoon()
	return err
}

func (a *app) toFrontend(body []byte) error {
	page, data, err := decodePageMessage(body)
	a.mu.Lock()
	holder, held := a.frontends[page]
	chunked := a.chunked
	a.mu.Unlock()
	if err != nil || !held || a.workers.takes(page, data) || a.sheets.takes(data) {
		return err
	}
	send := func(kind string, data []byte) {
		a.send("WIRRawDataMessage", dictionary{
			"WIRRawDataKey": data, "WIRMessageDataTypeKey": kind,
			"WIRConnectionIdentifierKey": holder.connection, "WIRDestinationKey": holder.sender,
		})
	}
	if !chunked || len(data) < chunkSize {
		send("WIRMessageDataTypeFull", data)
		return nil
	}
	for ; len(data) > chunkSize; data = data[chunkSize:] {
		send("WIRMessageDataTypeChunk", data[:chunkSize])
	}
	send("WIRMessageDataTypeFinalChunk", data)
	return nil
}

func (a *app) readRelay() error {
	for {
		kind, data, err := a.relay.Receive()
		switch {
		case err != nil:
		case kind == relaypeer.OpenURL:
			err = a.relay.AnswerOpen(a.open(string(data)))
		default:
			if tell := a.handle(data); tell != nil {
				err = tell()
			}
		}
		if err != nil {
			return err
		}
	}
}

// open lists the first tab at once, as a process that has just started does.
func (a *app) open(url string) error {
	err := a.browser.Open(url)
	if err == nil && !a.launched {
		a.mu.Lock()
		defer a.mu.Unlock()
		a.launched = true
		a.send("WIRListingMessage", a.listing())
	}
	return err
}

func (a *app) toPage(page address, command []byte) error {
	return a.server.send("SendMessageToBackend", page.encode(), command, []byte{0})
}

// handle acts on a message from the host, and returns how to tell WebKit, if at all. That may wait, so it is left
// until the lock is free.
func (a *app) handle(data []byte) (tell func() error) {
	decoded, _ := bplist15.Unmarshal(data) // Safari drops what it cannot read
	message, _ := decoded.(dictionary)
	info, _ := message["userInfo"].(dictionary)
	connection, hasConnection := info["WIRConnectionIdentifierKey"].(string)

	a.mu.Lock()
	defer a.mu.Unlock()
	page, exists := a.find(info["WIRPageIdentifierKey"])
	holder, held := a.frontends[page]
	switch message["messageName"] {
	case "WIRApplicationGetListingMessage":
		a.send("WIRListingMessage", a.listing())
	case "WIRSocketSetupMessage":
		sender, hasSender := info["WIRSenderKey"].(string)
		if !hasSender || !hasConnection {
			return nil
		}
		a.chunked = info["WIRMessageDataTypeChunkSupportedKey"] == true
		if exists && !held {
			a.frontends[page] = frontend{connection, sender}
			a.listSoon()
			return func() error { return a.server.send("Setup", page.encode()) }
		}
	case "WIRSocketDataMessage":
		if command, ok := info["WIRSocketDataKey"].([]byte); ok && held {
			return func() error {
				a.sheets.await(page)
				defer a.sheets.sent(page, command)
				defer a.workers.sent(page, command)
				return a.toPage(page, a.browser.Command(command))
			}
		}
	case "WIRWebPageCloseMessage":
		if held && holder.connection == connection {
			return a.release(page)
		}
	case "WIRConnectionDiedMessage":
		for page, holder := range a.frontends {
			if holder.connection == connection {
				return a.release(page) // only the first, as in Safari
			}
		}
	}
	return nil
}

func (a *app) find(id any) (address, bool) {
	for _, tab := range a.tabs {
		if id == int64(tab.page) {
			return tab.address, true
		}
	}
	return address{}, false
}

func (a *app) release(page address) func() error {
	delete(a.frontends, page)
	a.listSoon()
	a.sheets.detached(page)
	a.workers.detached(page)
	return func() error {
		// Safari queues a detach and the next attach in order. WebKitGTK would let the attach overtake.
		defer a.browser.AwaitIdle()
		return a.server.send("FrontendDidClose", page.encode())
	}
}
