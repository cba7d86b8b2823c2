package inspector

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"fmt"
	"slices"
	"sync"
	"time"
)

// firstSilence is how long a setup goes unanswered before it is first sent again.
const firstSilence = 250 * time.Millisecond

// Event is a notification from a page.
type Event struct {
	Target string // the process it came from; empty for the events of the Target domain
	Method string
	Params json.RawMessage
}

// Options says how to attach.
type Options struct {
	// Setup, if set, gives the commands for the page. It is asked again for each process that replaces the page's,
	// before that one starts to load: enabled domains and the bootstrap script do not carry over.
	Setup func() []Command
	// BeforeResume, if set, may hold such a process for longer, once OnEvent has been told of it.
	BeforeResume func(ctx context.Context, target string)
	// OnEvent gets every event, in order, on the link's only reader. It must not block or make calls.
	OnEvent func(Event)
}

// Session is an attachment to one tab. It is safe for concurrent use.
type Session struct {
	client  *Client
	page    Page
	sender  string
	options Options
	alive   context.Context
	end     context.CancelCauseFunc
	chunks  []byte // the reader's alone

	mu      sync.Mutex
	target  *target       // the one that shows the page; nil before the first
	swapped chan struct{} // closed and replaced when target changes
	targets map[string]*target
	lastID  int64
	pending map[int64]*pendingCall
}

// Attach opens a session on a tab. Safari serves one frontend for each page and never notices that one has died,
// so a page that another connection holds is taken from it. See receivedSetupMessage in WebKit's RemoteInspectorCocoa.mm.
func (c *Client) Attach(ctx context.Context, page Page, options Options) (*Session, error) {
	if page.Type != WebPage {
		return nil, fmt.Errorf("page %d is of type %s: only a %s can be attached", page.ID, page.Type, WebPage)
	}
	ctx, cancel := withDeadline(ctx)
	defer cancel()
	s := &Session{
		client: c, page: page, sender: rand.Text(), options: options,
		swapped: make(chan struct{}), targets: map[string]*target{}, pending: map[int64]*pendingCall{},
	}
	s.alive, s.end = context.WithCancelCause(c.alive)
	c.mu.Lock()
	c.sessions[s.sender] = s
	c.mu.Unlock()
	context.AfterFunc(s.alive, func() {
		c.mu.Lock()
		defer c.mu.Unlock()
		delete(c.sessions, s.sender)
	})
	if err := s.open(ctx); err != nil {
		s.Close()
		return nil, fmt.Errorf("attaching to %s: %w", page.URL, err)
	}
	return s, nil
}

func (s *Session) open(ctx context.Context) error {
	if err := s.claim(ctx); err != nil {
		return err
	}
	// Waiting for this answer is reported to hang on iOS 26.4. Safari takes commands in order, so there is no need to.
	// See issue 497 of appium/appium-remote-debugger.
	if err := s.post(ctx, nil, s.nextID(), Command{"Target.setPauseOnStart", Params{"pauseOnStart": true}}); err != nil {
		return err
	}
	_, err := s.readyTarget(ctx)
	return err
}

// claim sends the setup until Safari announces a target. A setup for a held page is ignored in silence, and the
// listing names the holder late, so each new listing is a reason to try again. So is a silence, since a phone can lose
// a setup that comes just after a close.
func (s *Session) claim(ctx context.Context) error {
	s.mu.Lock()
	announced := s.swapped
	s.mu.Unlock()
	tried := map[string]bool{}
	silence := firstSilence
	again := time.NewTimer(silence)
	defer again.Stop()
	for {
		pages, changed := s.client.currentPages()
		at := slices.IndexFunc(pages, s.page.Same)
		if at < 0 {
			return errTabClosed
		}
		if holder := pages[at].Holder; !tried[holder] && (len(tried) == 0 || holder != s.client.transport.Connection()) {
			tried[holder] = true
			if err := s.takeFrom(ctx, holder); err != nil {
				return err
			}
		}
		select {
		case <-announced:
			return nil
		case <-changed:
		case <-again.C:
			silence *= 2
			again.Reset(silence)
			if err := s.takeFrom(ctx, ""); err != nil {
				return err
			}
		case <-s.alive.Done():
			return s.Err()
		case <-ctx.Done():
			return fmt.Errorf("the page is listed, but Safari's main thread did not answer: %w", context.Cause(ctx))
		}
	}
}

func (s *Session) takeFrom(ctx context.Context, holder string) error {
	if err := s.Err(); err != nil {
		return err
	}
	if holder != "" {
		if err := s.release(ctx, holder); err != nil {
			return err
		}
	}
	return s.client.transport.Attach(ctx, s.page, s.sender)
}

func (s *Session) release(ctx context.Context, holder string) error {
	held := s.page
	held.Holder = holder
	return s.client.transport.Detach(ctx, held, s.sender)
}

// Page is the entry that the session was opened on.
func (s *Session) Page() Page { return s.page }

// Done is closed when the session is over.
func (s *Session) Done() <-chan struct{} { return s.alive.Done() }

// Err is nil while the session lasts, and afterwards says why it ended.
func (s *Session) Err() error { return context.Cause(s.alive) }

// Close detaches, and leaves the tab open.
func (s *Session) Close() {
	if s.Err() != nil {
		return
	}
	s.end(ErrDetached)
	ctx, cancel := context.WithTimeout(context.Background(), time.Second)
	defer cancel()
	// If this is lost, the next Attach frees the page.
	_ = s.release(ctx, s.client.transport.Connection())
}
