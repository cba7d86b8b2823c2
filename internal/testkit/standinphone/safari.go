package standinphone

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/iossafari/ios-safari/inspector"
	"github.com/iossafari/ios-safari/internal/device/iphone/plists"
)

// closingTime is how long after a close a setup for the same page is lost.
const closingTime = 50 * time.Millisecond

// safari is the tabs behind the inspector, guarded by the phone's lock. A failure to reach WebKit is dropped, as it
// means that the test has ended it.
type safari struct {
	webkit    inspector.Transport // nil while there are no tabs
	tabs      []inspector.Page    // the last is in front, and the others sleep
	frontends map[*frontend]bool
	holders   map[uint32]*holder // by page
	closedAt  map[uint32]time.Time
	asked     map[uint32][]string
	abandoned int
	locked    bool             // the screen is off
	crashed   []inspector.Page // WebKit still has them, and the phone lists them no more
}

// holder is the one attachment that a page can have.
type holder struct {
	*frontend
	sender  string
	page    inspector.Page
	chunks  []byte
	frames  frames
	waiting [][]byte // commands that came while the tab slept
}

// Tab is what a test may know of one of Safari's.
type Tab struct {
	URL, Title string
	Held       bool
	Asked      []string // every command that was sent to it, by its method and any expression
}

// Tabs lists Safari's tabs, with the one in front last.
func (p *Phone) Tabs() (tabs []Tab) {
	p.mu.Lock()
	defer p.mu.Unlock()
	for _, tab := range p.safari.tabs {
		tabs = append(tabs, Tab{tab.URL, tab.Title, p.safari.holders[tab.ID] != nil, slices.Clone(p.safari.asked[tab.ID])})
	}
	return tabs
}

// Abandoned counts the attachments whose connection ended before they were closed.
func (p *Phone) Abandoned() int {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.safari.abandoned
}

// Crashes counts the tabs that a command has ended.
func (p *Phone) Crashes() int {
	p.mu.Lock()
	defer p.mu.Unlock()
	return len(p.safari.crashed)
}

// Wake tells the phone that its owner has brought the tab of an address to the front. A new tab is there by itself.
func (p *Phone) Wake(url string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	s := &p.safari
	if at := slices.IndexFunc(s.tabs, func(tab inspector.Page) bool { return tab.URL == url }); at >= 0 {
		front := s.tabs[at]
		s.tabs = append(slices.Delete(s.tabs, at, at+1), front)
		s.wakeFront()
	}
}

func (s *safari) sleeps(page uint32) bool {
	return s.locked || len(s.tabs) == 0 || s.tabs[len(s.tabs)-1].ID != page
}

func (s *safari) wakeFront() {
	for page, h := range s.holders {
		if !s.sleeps(page) {
			for _, command := range h.waiting {
				_ = s.webkit.Send(context.Background(), h.page, h.sender, command)
			}
			h.waiting = nil
		}
	}
}

func (s *safari) tellListing(f *frontend) {
	listing := plists.Dict{}
	for _, tab := range s.tabs {
		entry := plists.Dict{"WIRPageIdentifierKey": tab.ID, "WIRTypeKey": tab.Type, "WIRTitleKey": tab.Title, "WIRURLKey": tab.URL}
		if h := s.holders[tab.ID]; h != nil {
			entry["WIRConnectionIdentifierKey"] = h.id
		}
		listing[fmt.Sprint(tab.ID)] = entry
	}
	f.tell("_rpc_applicationSentListing:", plists.Dict{"WIRApplicationIdentifierKey": safariApp, "WIRListingKey": listing})
}

func (s *safari) setUp(f *frontend, page uint32, sender string) {
	at := slices.IndexFunc(s.tabs, func(tab inspector.Page) bool { return tab.ID == page })
	if at >= 0 && s.holders[page] == nil && time.Since(s.closedAt[page]) > closingTime {
		h := &holder{frontend: f, sender: sender, page: s.tabs[at], frames: frames{}}
		h.page.Holder, s.holders[page] = s.webkit.Connection(), h
		_ = s.webkit.Attach(context.Background(), h.page, sender)
	}
}

func (s *safari) close(f *frontend, page uint32) {
	if h := s.holders[page]; h != nil && h.frontend == f {
		delete(s.holders, page)
		s.closedAt[page] = time.Now()
		_ = s.webkit.Detach(context.Background(), h.page, h.sender)
	}
}

func (s *safari) command(f *frontend, page uint32, data []byte, habits Habits) {
	h := s.holders[page]
	if h == nil || h.frontend != f {
		return
	}
	outer, inner := unwrap(data)
	if inner.Method != "" {
		s.asked[page] = append(s.asked[page], fmt.Sprintf("%s %.40s", inner.Method, inner.Params.Expression))
	}
	if habits.NeedsFinger {
		data = withoutGesture(data)
	}
	switch answers, refused := refusalOf(outer, inner, habits); {
	case refused:
		h.deliver(answers...)
	case habits.Recent && h.frames.refuseCookie(inner):
		s.crashed = append(s.crashed, h.page)
		s.close(f, page)
		s.relist(s.tabs)
	case inner.Method != "" && s.sleeps(page):
		h.waiting = append(h.waiting, data)
	default:
		_ = s.webkit.Send(context.Background(), h.page, h.sender, data)
	}
}

func (h *holder) deliver(messages ...[]byte) {
	for _, message := range messages {
		h.tell("_rpc_applicationSentData:", plists.Dict{
			"WIRApplicationIdentifierKey": safariApp, "WIRDestinationKey": h.sender, "WIRMessageDataKey": message,
		})
	}
}

func (p *Phone) hearWebKit(webkit inspector.Transport) {
	for update, err := webkit.Receive(); err == nil; update, err = webkit.Receive() {
		p.mu.Lock()
		if update.Sender == "" {
			p.safari.relist(update.Pages)
		} else {
			p.safari.pass(update, p.habits)
		}
		p.mu.Unlock()
	}
}

// relist keeps the order of the tabs that were there, and puts new ones in front.
func (s *safari) relist(pages []inspector.Page) {
	before := s.tabs
	pages = slices.DeleteFunc(slices.Clone(pages), func(page inspector.Page) bool { return slices.ContainsFunc(s.crashed, page.Same) })
	place := func(page inspector.Page) int {
		if at := slices.IndexFunc(before, page.Same); at >= 0 {
			return at
		}
		return len(before) + int(page.ID)
	}
	s.tabs = slices.SortedFunc(slices.Values(pages), func(a, b inspector.Page) int { return cmp.Compare(place(a), place(b)) })
	for page, h := range s.holders {
		if !slices.ContainsFunc(pages, h.page.Same) {
			delete(s.holders, page)
		}
	}
	s.wakeFront()
	for f := range s.frontends {
		s.tellListing(f)
	}
}

func (s *safari) pass(update inspector.Update, habits Habits) {
	for _, h := range s.holders {
		if h.sender != update.Sender {
			continue
		}
		h.chunks = append(h.chunks, update.Message...)
		if !update.More {
			h.frames.follow(h.chunks)
			h.deliver(asTold(h.chunks, habits)...)
			h.chunks = nil
		}
	}
}
