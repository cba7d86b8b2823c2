// Package page does things inside one Safari tab: it keeps the page scripts installed in every frame, finds
// elements in them, and follows the tab from document to document.
package page

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/iossafari/ios-safari/inspector"
	"github.com/iossafari/ios-safari/internal/base/deadline"
	"github.com/iossafari/ios-safari/internal/device"
)

// ErrNavigated is in the error of a call whose document went away before it answered.
var ErrNavigated = errors.New("the page navigated away before it answered")

// signalPrefix marks the console messages that are signals from the page scripts.
const signalPrefix = "\x01ios-safari "

// Tab is an attached tab. It is safe for concurrent use.
type Tab struct {
	Navigator Navigator
	Reader    Reader
	Aimer     Aimer
	Keyboard  Keyboard
	Painter   Painter
	Cookies   Cookies
	Forms     Forms
	Emulator  Emulator
	Sharing   Sharing
	Guest     Guest
	Requests  *Interceptor

	session  *inspector.Session
	timing   device.Timing
	refs     *Refs
	main     *Frame
	hidden   atomic.Bool
	picking  atomic.Bool // one of the phone's pickers may be open
	borrower atomic.Pointer[Borrower]
	promises atomic.Int64 // awaited so far

	settings *Settings
	applying sync.Mutex // so that older settings cannot overtake newer ones
	loads    *loads
	answered atomic.Bool
	chores   chores
	ending   ending

	mu           sync.Mutex
	document     lifetime               // of the main frame's present document
	contexts     map[frameKey]*jsWindow // every frame's newest execution context
	listeners    map[int]func(inspector.Event)
	lastListener int
}

// lifetime ends when a document goes away.
type lifetime struct {
	alive context.Context
	end   context.CancelCauseFunc
}

func newLifetime() lifetime {
	alive, end := context.WithCancelCause(context.Background())
	return lifetime{alive, end}
}

// Config is what an attachment needs. All the tabs of a phone share Refs, so that no number is given twice.
type Config struct {
	Timing    device.Timing
	Refs      *Refs
	Settings  *Settings
	Listener  func(inspector.Event) // as for Listen, but from the first event on
	Forwarder device.Forwarder      // nil on a phone that shares the host's localhost
	// Prepare, if set, is called before the page hears of the attachment.
	Prepare func(context.Context, *Tab) error
}

// Attach opens a tab.
func Attach(ctx context.Context, client *inspector.Client, listed inspector.Page, config Config) (*Tab, error) {
	tab := &Tab{
		timing: config.Timing, refs: config.Refs, settings: config.Settings, document: newLifetime(), loads: newLoads(),
		contexts: map[frameKey]*jsWindow{}, listeners: map[int]func(inspector.Event){},
		chores: newChores(), ending: ending{replaced: newLifetime()},
	}
	tab.main = &Frame{tab: tab}
	tab.Navigator, tab.Reader, tab.Aimer = Navigator{tab, config.Timing.Load}, Reader{tab}, Aimer{tab}
	tab.Keyboard, tab.Painter, tab.Cookies = Keyboard{tab}, Painter{tab}, Cookies{tab}
	tab.Forms, tab.Emulator, tab.Sharing, tab.Guest = Forms{tab}, Emulator{tab}, Sharing{tab}, Guest{tab}
	tab.Requests = newInterceptor(tab)
	tab.Listen(config.Listener)
	tab.Listen(tab.Requests.note)
	var err error
	tab.session, err = client.Attach(ctx, listed, inspector.Options{
		Setup: tab.setUpProcess, OnEvent: tab.handleEvent,
		BeforeResume: func(ctx context.Context, target string) { tab.Sharing.lentTo().AwaitReady(ctx, target) },
	})
	if err != nil {
		return nil, err
	}
	if config.Prepare != nil {
		err = config.Prepare(ctx, tab)
	}
	if err == nil {
		err = tab.adopt(ctx)
	}
	if err != nil {
		tab.session.Close()
		return nil, err
	}
	go tab.doChores()
	if tab.settings.Stay > 0 {
		go tab.Guest.keepScripts()
	}
	context.AfterFunc(tab.ending.replaced.alive, tab.session.Close)
	if config.Forwarder != nil {
		serveLocalhost(ctx, tab, config.Forwarder)
	}
	return tab, nil
}

// Listed is the entry of Safari's listing that the tab was attached by.
func (tab *Tab) Listed() inspector.Page { return tab.session.Page() }

// Command sends one command of the protocol, for what needs no page script. It waits as long as the device takes to
// answer, or for patience if that is longer.
func (tab *Tab) Command(ctx context.Context, method string, params inspector.Params, out any, patience time.Duration) error {
	ctx, cancel := deadline.Within(ctx, max(tab.timing.Answer, patience))
	defer cancel()
	return tab.session.Call(ctx, method, params, out)
}

// Main is the top frame, whatever document it shows.
func (tab *Tab) Main() *Frame { return tab.main }

// Hidden reports whether the tab last said that it is not on screen.
func (tab *Tab) Hidden() bool { return tab.hidden.Load() }

// Listen calls listener with every event until stop is called. A signal from the page scripts comes as an event
// named "signal:NAME", and not as the console message that carried it. The listener must not block or make calls.
func (tab *Tab) Listen(listener func(inspector.Event)) (stop func()) {
	tab.mu.Lock()
	defer tab.mu.Unlock()
	tab.lastListener++
	id := tab.lastListener
	tab.listeners[id] = listener
	return func() {
		tab.mu.Lock()
		defer tab.mu.Unlock()
		delete(tab.listeners, id)
	}
}

func (tab *Tab) handleEvent(event inspector.Event) {
	if event.Method == "Console.messageAdded" {
		event = asSignal(event)
	}
	tab.loads.track(event)
	// A borrower has handles on the objects that the page logs, so they are not released.
	if event.Method != "Console.messageAdded" || tab.borrower.Load() == nil {
		tab.chores.note(event)
	}
	tab.ending.note(event)
	if event.Method == "signal:picker" {
		tab.picking.Store(true)
	}
	if event.Method == "signal:shown" {
		tab.hidden.Store(string(event.Params) == "false")
	}
	tab.mu.Lock()
	defer tab.mu.Unlock()
	tab.trackFrames(event)
	for _, listener := range tab.listeners {
		listener(event)
	}
}

func asSignal(event inspector.Event) inspector.Event {
	var added struct {
		Message struct{ Text string }
	}
	// The search spares a page that floods its console a second parse of each line.
	if !bytes.Contains(event.Params, []byte(signalPrefix[1:])) || json.Unmarshal(event.Params, &added) != nil {
		return event
	}
	signal, ok := strings.CutPrefix(added.Message.Text, signalPrefix)
	if !ok {
		return event
	}
	name, data, _ := strings.Cut(signal, " ")
	return inspector.Event{Target: event.Target, Method: "signal:" + name, Params: json.RawMessage(data)}
}
