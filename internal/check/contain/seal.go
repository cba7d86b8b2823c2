// Package contain keeps what the check does to a page from reaching a server or lasting in a phone.
//
// A document that the check has touched is spoiled: it may read, and it may not write. One Policy says which is which,
// and it is enforced at each point on the way out: by the page scripts, before a worker or a later load can learn of a
// write; by the inspector, on every device; and on the check's own phones by their gate, which nothing gets round.
package contain

import (
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"regexp"
	"sync"
	"sync/atomic"
	"time"

	"github.com/iossafari/ios-safari/inspector"
	"github.com/iossafari/ios-safari/internal/device"
	"github.com/iossafari/ios-safari/internal/page"
	"github.com/iossafari/ios-safari/internal/page/js"
	"github.com/iossafari/ios-safari/internal/phone"
)

var everyRequest = regexp.MustCompile(`^https?:`)

// stage is how much a seal holds.
type stage int

const (
	open stage = iota
	// forOpener is for a tap that the user has asked for, which may set a cookie or lead to another address.
	forOpener
	closed
	// leaving lets the tab go to the address that the check takes it to.
	leaving
)

// A Seal is on one document after another of a page that is being checked.
type Seal struct {
	Log
	phone  *phone.Phone
	policy Policy
	life   time.Duration

	tab    *page.Tab
	frames []*page.Frame
	stops  []func()
	stored *summary // what the origin had stored before the first touch

	forgetting atomic.Bool
	stuck      bool

	mu      sync.Mutex
	stage   stage
	waiting []page.Held // stay unanswered, so that the page neither shows an error nor tries again
}

// NewSeal holds nothing yet. Should this program die, a person can use a sealed page again once life has passed.
func NewSeal(ph *phone.Phone, policy Policy, life time.Duration) *Seal {
	return &Seal{phone: ph, policy: policy, life: life}
}

// Holding reports whether the document is spoiled.
func (s *Seal) Holding() bool { return s.stageNow() != open }

func (s *Seal) stageNow() stage {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.stage
}

func (s *Seal) moveTo(next stage) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.stage = next
}

// Stuck reports whether a spoiled document could not be left, on a phone that therefore goes on holding and is of no
// more use.
func (s *Seal) Stuck() bool { return s.stuck }

// screened is for a phone of the check's own, which is thrown away with all that it has stored.
func (s *Seal) screened() bool { return s.phone.Network.Screener() != nil }

// CloseForOpener comes before a tap that the user has asked for. A document that the tap leads to is not spoiled.
func (s *Seal) CloseForOpener(ctx context.Context, tab *page.Tab) error {
	if s.stageNow() == closed && tab == s.tab {
		return s.Close(ctx, tab)
	}
	return s.closeTo(ctx, tab, forOpener)
}

// Close comes before each touch, since the page may have made new frames.
func (s *Seal) Close(ctx context.Context, tab *page.Tab) error {
	if s.stored == nil {
		var stored summary
		if err := tab.Main().Call(ctx, js.SummarizeStorage, page.Args{"putBack": false}, &stored); err != nil {
			return err
		}
		s.stored = &stored
	}
	return s.closeTo(ctx, tab, closed)
}

func (s *Seal) closeTo(ctx context.Context, tab *page.Tab, next stage) (err error) {
	if tab != s.tab {
		if err := s.watch(ctx, tab); err != nil {
			return err
		}
	}
	s.moveTo(next)
	s.frames, _, err = tab.Frames(ctx)
	if err != nil {
		return err
	}
	terms := page.Args{
		"allowed": s.policy.pattern(), "screened": s.screened(), "forOpener": next == forOpener, "lifeMs": s.life.Milliseconds(),
	}
	return s.inFrames(func(frame *page.Frame) error { return frame.Call(ctx, js.CloseSeal, terms, nil) })
}

// inFrames leaves out an iframe that has gone.
func (s *Seal) inFrames(do func(*page.Frame) error) error {
	for i, frame := range s.frames {
		if err := do(frame); err != nil && (i == 0 || !errors.Is(err, page.ErrNavigated)) {
			return err
		}
	}
	return nil
}

// watch has the host hold what the page scripts let by.
func (s *Seal) watch(ctx context.Context, tab *page.Tab) error {
	release, err := tab.Requests.Hold(ctx, everyRequest, s.intercept)
	if err != nil {
		return err
	}
	s.tab = tab
	s.stops = append(s.stops, release, tab.Listen(func(event inspector.Event) { s.hear(ctx, tab, event) }))
	if s.screened() {
		s.stops = append(s.stops, s.phone.Network.Screener().Screen(s.holds))
	}
	return nil
}

func (s *Seal) hear(ctx context.Context, tab *page.Tab, event inspector.Event) {
	switch event.Method {
	case "signal:held":
		var held Held
		if json.Unmarshal(event.Params, &held) == nil {
			s.add(Held{Kind: held.Kind, Method: held.Method, URL: held.URL})
			go s.forgetRequests(ctx, tab)
		}
	case "Page.frameNavigated":
		var navigated struct{ Frame struct{ ParentID string } }
		if json.Unmarshal(event.Params, &navigated) == nil && navigated.Frame.ParentID == "" && s.stageNow() == forOpener {
			s.moveTo(open)
		}
	}
}

// forgetRequests only saves the check a wait for an answer that will not come.
func (s *Seal) forgetRequests(ctx context.Context, tab *page.Tab) {
	if s.forgetting.Swap(true) {
		return // a page may try to send thousands
	}
	defer s.forgetting.Store(false)
	_ = tab.Main().Call(ctx, js.ForgetRequests, nil, nil)
}

func (s *Seal) holds(out device.Outgoing) bool {
	if !s.Holding() || !s.policy.Holds(out) {
		return false
	}
	if out.Method == device.SocketMessage {
		s.add(Held{Kind: Socket, URL: out.URL})
	} else {
		s.add(Held{Kind: Request, Method: out.Method, URL: out.URL})
	}
	return true
}

func (s *Seal) intercept(ctx context.Context, request page.Held) bool {
	switch {
	case request.IsTop && s.stageNow() == closed:
		s.add(Held{Kind: Navigation, Method: request.Method, URL: request.URL})
	case !s.holds(device.Outgoing{Method: request.Method, URL: request.URL, Body: request.Body}):
		return false
	case !request.IsDocument:
		s.mu.Lock()
		s.waiting = append(s.waiting, request)
		s.mu.Unlock()
		s.forgetRequests(ctx, request.Tab())
		return true
	}
	request.Answer(http.StatusNoContent, nil, nil) // which leaves the frame where it is
	return true
}

// answerWaiting makes sure that no request is still held when the inspector lets go, which would send it. One that may
// have our text seems to have arrived, or the page would send it again.
func (s *Seal) answerWaiting(edited bool) {
	s.mu.Lock()
	waiting := s.waiting
	s.waiting = nil
	s.mu.Unlock()
	for _, request := range waiting {
		if edited {
			request.Answer(http.StatusNoContent, http.Header{"Access-Control-Allow-Origin": {"*"}}, nil)
		} else {
			request.Fail()
		}
	}
}

// lift ends the host's holding.
func (s *Seal) lift() {
	s.answerWaiting(false)
	s.moveTo(open)
	for _, stop := range s.stops {
		stop()
	}
	s.tab, s.frames, s.stops, s.stored = nil, nil, nil, nil
}
