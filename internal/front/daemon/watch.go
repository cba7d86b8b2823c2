package daemon

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"github.com/iossafari/ios-safari/internal/base/unixsock"
	"github.com/iossafari/ios-safari/internal/tools"
)

var (
	// ErrNoDaemon is Watch's error when there is nothing to watch.
	ErrNoDaemon = errors.New("the phone has no daemon")
	// ErrExited is in a Stream's error when its daemon has ended on purpose.
	ErrExited = errors.New("the phone's daemon has ended")
)

// A Stream carries messages both ways, of which the daemon understands none. Send is safe for concurrent use.
type Stream struct {
	line    *line
	sending sync.Mutex
}

type packet struct {
	Data   []byte
	Exited string // why
}

// Send fails if the other side takes nothing for long.
func (s *Stream) Send(message []byte) error { return s.send(packet{Data: message}, silenceLimit) }

func (s *Stream) send(p packet, limit time.Duration) error {
	s.sending.Lock()
	defer s.sending.Unlock()
	_ = s.line.SetWriteDeadline(time.Now().Add(limit)) // a closed line fails below
	err := s.line.out.Encode(p)
	if err != nil {
		s.line.Close()
	}
	return err
}

// Receive waits for the next message.
func (s *Stream) Receive() ([]byte, error) {
	var p packet
	if err := s.line.in.Decode(&p); err != nil || p.Exited == "" {
		return p.Data, err
	}
	return nil, fmt.Errorf("%w, because %s", ErrExited, p.Exited)
}

// Close hangs up.
func (s *Stream) Close() error { return s.line.Close() }

// Watch joins the daemon that runs. Unlike a call it never starts one, nor replaces one.
func (c *Client) Watch() (*Stream, error) {
	conn, err := unixsock.Dial(socketPath(c.dir))
	if err != nil {
		return nil, ErrNoDaemon
	}
	c.mu.Lock()
	req := request{Watch: true, Settings: c.self.Settings, Stated: c.self.Stated}
	c.mu.Unlock()
	l := newLine(conn)
	last, err := c.exchange(l, &req, nil)
	switch {
	case last.Result != nil:
		return &Stream{line: l}, l.SetDeadline(time.Time{})
	case last.Failure != "":
		err = failure(last)
	case last.Retiring || errors.Is(err, errNotTaken):
		err = ErrNoDaemon
	}
	l.Close()
	return nil, err
}

// watch gives the rest of a connection to the phone.
func (s *server) watch(c *conversation, req request) {
	refusal := conflict(s.Settings, req)
	s.mu.Lock()
	answer := reply{Result: &tools.Result{}}
	switch {
	case s.ended.Err() != nil:
		answer = reply{Retiring: true}
	case refusal != nil:
		answer = reply{Failure: refusal.Error()}
	default:
		s.calls.Add(1)
		defer s.calls.Done()
	}
	s.mu.Unlock()
	c.send(answer)
	if answer.Result == nil {
		return
	}
	stream := &Stream{line: c.line}
	const farewell = time.Second // a viewer that is stuck must not keep the daemon from exiting
	defer context.AfterFunc(s.ended, func() { time.AfterFunc(farewell, func() { stream.Close() }) })()
	s.phone.Watch(s.ended, stream)
	if s.ended.Err() != nil {
		_ = stream.send(packet{Exited: context.Cause(s.ended).Error()}, farewell) // or the viewer takes it for lost
	}
}
