package mcpserver

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"sync"
	"time"

	"github.com/mark3labs/mcp-go/mcp"
)

const (
	maxMessageBytes = 16 << 20
	// lastAnswers is how long requests may still take once the input has ended, so that a script
	// which pipes in a quick call gets its answer. After that they are cancelled.
	lastAnswers = 3 * time.Second
)

// A stream stands between mcp-go and stdio, for what its transport leaves out: it limits the size
// of a message, sends nothing for a cancelled request, and puts progress before its result.
type stream struct {
	mu       sync.Mutex
	out      io.Writer
	open     map[string]*openRequest // by id
	answered chan struct{}           // a signal that the map has shrunk
}

// openRequest is one that has not been answered.
type openRequest struct {
	cancelled     bool
	progressToken json.RawMessage
}

func newStream(out io.Writer) *stream {
	return &stream{out: out, open: map[string]*openRequest{}, answered: make(chan struct{}, 1)}
}

// forward copies the client's messages to the server until they end.
func (s *stream) forward(from io.Reader, to io.Writer) error {
	for lines := bufio.NewReader(from); ; {
		line, err := readLine(lines)
		if len(line) > maxMessageBytes {
			s.send(mcp.NewJSONRPCError(mcp.RequestId{}, mcp.INVALID_REQUEST,
				fmt.Sprintf("a message may have at most %d MB", maxMessageBytes>>20), nil))
		} else if len(bytes.TrimSpace(line)) > 0 {
			s.note(line)
			if _, err := to.Write(line); err != nil {
				return err
			}
		}
		if errors.Is(err, io.EOF) {
			s.awaitAnswers()
			return nil
		} else if err != nil {
			return err
		}
	}
}

// readLine ends even the last line with a line break, and keeps only the start of one that is too long.
func readLine(lines *bufio.Reader) (line []byte, err error) {
	for more := true; more && err == nil; {
		var part []byte
		if part, more, err = lines.ReadLine(); len(line) <= maxMessageBytes {
			line = append(line, part...)
		}
	}
	return append(line, '\n'), err
}

func (s *stream) note(line []byte) {
	var message struct {
		ID     mcp.RequestId
		Method string
		Params struct {
			RequestID mcp.RequestId
			Meta      struct{ ProgressToken json.RawMessage } `json:"_meta"`
		}
	}
	if json.Unmarshal(line, &message) != nil {
		return // the server says what is wrong with it
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if !message.ID.IsNil() && message.Method != "" {
		s.open[message.ID.String()] = &openRequest{progressToken: message.Params.Meta.ProgressToken}
	}
	if request := s.open[message.Params.RequestID.String()]; request != nil && message.Method == "notifications/cancelled" {
		request.cancelled = true
	}
}

// restoreToken gives a call its progress token as it was sent. mcp-go rounds a large number.
func (s *stream) restoreToken(_ context.Context, id any, call *mcp.CallToolRequest) {
	s.mu.Lock()
	defer s.mu.Unlock()
	request, meta := s.open[mcp.NewRequestId(id).String()], call.Params.Meta
	if request != nil && meta != nil && meta.ProgressToken != nil {
		meta.ProgressToken = request.progressToken
	}
}

func (s *stream) awaitAnswers() {
	for deadline := time.After(lastAnswers); s.unanswered() > 0; {
		select {
		case <-s.answered:
		case <-deadline:
			return
		}
	}
}

func (s *stream) unanswered() int {
	s.mu.Lock()
	defer s.mu.Unlock()
	return len(s.open)
}

// Write takes one whole message from the server.
func (s *stream) Write(message []byte) (int, error) {
	id := idOf(message)
	s.mu.Lock()
	defer s.mu.Unlock()
	request := s.open[id.String()]
	delete(s.open, id.String())
	select {
	case s.answered <- struct{}{}:
	default:
	}
	if request != nil && request.cancelled {
		return len(message), nil
	}
	return s.out.Write(message)
}

// idOf decodes a message only as far as its id, since the rest may be a picture. A notification has none.
func idOf(message []byte) (id mcp.RequestId) {
	members := json.NewDecoder(bytes.NewReader(message))
	_, err := members.Token() // the opening brace
	for err == nil && members.More() {
		if name, _ := members.Token(); name == "id" {
			_ = members.Decode(&id) // a message whose id cannot be read is simply passed on
			break
		}
		err = members.Decode(new(json.RawMessage))
	}
	return id
}

// send writes a message of our own at once. A client that has gone shows as the end of the input.
func (s *stream) send(message any) {
	s.mu.Lock()
	defer s.mu.Unlock()
	_ = json.NewEncoder(s.out).Encode(message)
}
