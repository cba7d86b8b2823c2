package endpoint

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"slices"
	"sync"

	"github.com/coder/websocket"

	"github.com/iossafari/ios-safari/inspector"
	"github.com/iossafari/ios-safari/internal/base/deadline"
	"github.com/iossafari/ios-safari/internal/page"
	"github.com/iossafari/ios-safari/internal/phone"
)

const (
	// maxMessageBytes has room for 50 MiB of files to upload, which a client sends in base64.
	maxMessageBytes = 80 << 20
	// maxBacklogBytes is how far a client may fall behind. The link's reader never waits for one.
	maxBacklogBytes = 256 << 20
)

// The codes of JSON-RPC, which WebKit uses.
const (
	notJSON    = -32700
	notCommand = -32600
	failed     = -32000
)

func (s *Server) attach(w http.ResponseWriter, r *http.Request) error {
	ph, tab, err := s.findTab(r.Context(), r.PathValue("id"))
	if err != nil {
		return err
	}
	ctx, hangUp := context.WithCancel(r.Context())
	defer hangUp()
	f := newFrontend(s, ph, tab, &outbox{filled: make(chan struct{}, 1), overflow: hangUp})
	if err := f.borrow(ctx); err != nil {
		return err
	}
	defer f.leave()
	defer hangUp() // first, since leaving waits for the touches that are under way
	socket, err := websocket.Accept(w, r, nil)
	if err != nil {
		return nil //nolint:nilerr // Accept has answered.
	}
	defer socket.CloseNow() //nolint:errcheck // There is nobody left to tell.
	socket.SetReadLimit(-1)
	go func() {
		defer hangUp()
		f.out.drain(ctx, socket, tab.Done())
	}()
	for {
		switch data, err := read(ctx, socket); {
		case errors.Is(err, errTooLarge):
			f.out.send(failure(0, notCommand, err))
		case err != nil:
			return nil //nolint:nilerr // The client has gone.
		default:
			f.receive(ctx, data)
		}
	}
}

func (s *Server) findTab(ctx context.Context, id string) (*phone.Phone, *page.Tab, error) {
	ph := s.session.Keeper().Current()
	if ph == nil {
		return nil, nil, errNoSuchTab
	}
	pages, err := ph.Tabs.List(ctx, 0, 0)
	if err != nil {
		return nil, nil, err
	}
	index := slices.IndexFunc(pages, func(tab inspector.Page) bool { return tab.Type == inspector.WebPage && tab.Key() == id })
	if index < 0 {
		return nil, nil, errNoSuchTab
	}
	tab, err := ph.Tabs.At(ctx, index)
	if err == nil && tab.Listed().Key() != id {
		err = errNoSuchTab // the tabs have changed meanwhile
	}
	return ph, tab, err
}

// borrow gives a client that has just hung up a moment to leave.
func (f *frontend) borrow(ctx context.Context) error {
	patience, cancel := deadline.Within(ctx, f.phone.Spec.Reply())
	defer cancel()
	if deadline.Poll(patience, f.phone.Spec.Poll, func() (bool, error) { return f.tab.Sharing.Lend(f) == nil, nil }) != nil {
		return page.ErrBorrowed
	}
	return f.announce(ctx)
}

var errTooLarge = fmt.Errorf("the message is larger than %d MiB, and was dropped", maxMessageBytes>>20)

func read(ctx context.Context, socket *websocket.Conn) ([]byte, error) {
	_, message, err := socket.Reader(ctx)
	if err != nil {
		return nil, err
	}
	data, err := io.ReadAll(io.LimitReader(message, maxMessageBytes+1))
	if err != nil || len(data) <= maxMessageBytes {
		return data, err
	}
	if _, err := io.Copy(io.Discard, message); err != nil {
		return nil, err
	}
	return nil, errTooLarge
}

// A message is a command, its answer or an event.
type message struct {
	ID     int64           `json:"id,omitempty"`
	Method string          `json:"method,omitempty"`
	Params json.RawMessage `json:"params,omitempty"`
	Result json.RawMessage `json:"result,omitempty"`
	Error  *messageError   `json:"error,omitempty"`
}

type messageError struct {
	Code    int    `json:"code"`
	Message string `json:"message"`
}

func success(id int64) message { return message{ID: id, Result: json.RawMessage("{}")} }

func failure(id int64, code int, err error) message {
	return message{ID: id, Error: &messageError{code, err.Error()}}
}

func event(method string, params any) message { return message{Method: method, Params: encode(params)} }

// encode is for plain values, and for JSON that has been parsed once already.
func encode(value any) json.RawMessage {
	data, _ := json.Marshal(value)
	return data
}

// outbox queues what is for the client. It is safe for concurrent use, and never blocks.
type outbox struct {
	filled   chan struct{}
	overflow func()

	mu     sync.Mutex
	queue  [][]byte
	queued int // bytes
}

func (o *outbox) send(m message) {
	data := encode(m)
	o.mu.Lock()
	defer o.mu.Unlock()
	if o.queued > maxBacklogBytes {
		o.overflow()
		return
	}
	o.queue = append(o.queue, data)
	o.queued += len(data)
	select {
	case o.filled <- struct{}{}:
	default:
	}
}

// sendFrom wraps a message as Safari does those of a page's process.
func (o *outbox) sendFrom(target string, m message) {
	o.send(event("Target.dispatchMessageFromTarget", map[string]string{"targetId": target, "message": string(encode(m))}))
}

// drain returns when the client or the tab has gone.
func (o *outbox) drain(ctx context.Context, socket *websocket.Conn, tabEnded <-chan struct{}) {
	for last := false; !last; {
		select {
		case <-o.filled:
		case <-tabEnded:
			last = true
		case <-ctx.Done():
			return
		}
		o.mu.Lock()
		batch := o.queue
		o.queue, o.queued = nil, 0
		o.mu.Unlock()
		for _, data := range batch {
			if socket.Write(ctx, websocket.MessageText, data) != nil {
				return
			}
		}
	}
	_ = socket.Close(websocket.StatusGoingAway, "the tab has gone") // the client may have too
}
