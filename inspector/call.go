package inspector

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"strings"
	"sync/atomic"
	"time"
)

const (
	// fallbackDeadline bounds a call whose context has no deadline. It is long because iOS under QEMU is slow.
	fallbackDeadline = 5 * time.Minute
	// maxMessageBytes bounds a message joined from chunks.
	maxMessageBytes = 256 << 20
)

// Params holds a command's parameters. Those that are nil are left out.
type Params map[string]any

// Command is a method of the protocol with its parameters.
type Command struct {
	Method string
	Params Params
}

// message is an answer when it has an id, and otherwise an event.
type message struct {
	ID     int64           `json:"id"`
	Result json.RawMessage `json:"result"`
	Error  *CommandError   `json:"error"`
	Method string          `json:"method"`
	Params json.RawMessage `json:"params"`
}

type pendingCall struct {
	answer    chan message
	forward   func(message) // takes the answer in the channel's place
	wrapped   bool          // then Safari answers the wrapper, and the page's process the command
	forwarded atomic.Bool   // Safari has answered the wrapper
}

func withDeadline(ctx context.Context) (context.Context, context.CancelFunc) {
	if _, ok := ctx.Deadline(); ok {
		return ctx, func() {}
	}
	return context.WithTimeout(ctx, fallbackDeadline)
}

// Call sends a command to the page and decodes the answer into result, which may be nil.
func (s *Session) Call(ctx context.Context, method string, params Params, result any) error {
	ctx, cancel := withDeadline(ctx)
	defer cancel()
	var t *target
	if domain, _, _ := strings.Cut(method, "."); domain != "Target" && domain != "Browser" {
		var err error
		if t, err = s.readyTarget(ctx); err != nil {
			return err
		}
	}
	answer, err := s.exchange(ctx, t, Command{method, params})
	switch {
	case err != nil:
		return err
	case answer.Error != nil:
		answer.Error.Method = method
		// Safari drops a process a moment before it tells of that.
		if t != nil && strings.HasPrefix(answer.Error.Message, "Missing target") {
			return fmt.Errorf("%w (%w)", ErrTargetGone, answer.Error)
		}
		return answer.Error
	case result == nil:
		return nil
	}
	if err := json.Unmarshal(answer.Result, result); err != nil {
		return fmt.Errorf("reading the answer to %s: %w", method, err)
	}
	return nil
}

// Notify sends a command to the page and does not wait for its answer. Later calls run after it.
func (s *Session) Notify(ctx context.Context, method string, params Params) error {
	ctx, cancel := withDeadline(ctx)
	defer cancel()
	t, err := s.readyTarget(ctx)
	if err != nil {
		return err
	}
	return s.post(ctx, t, s.nextID(), Command{method, params})
}

// NotifyTarget is Notify for the process that an [Event] names, which may not show the page yet. An empty target is
// the one that does.
func (s *Session) NotifyTarget(ctx context.Context, target, method string, params Params) error {
	if target == "" {
		return s.Notify(ctx, method, params)
	}
	s.mu.Lock()
	t := s.targets[target]
	s.mu.Unlock()
	if t == nil {
		return ErrTargetGone
	}
	return s.post(ctx, t, s.nextID(), Command{method, params})
}

func (s *Session) exchange(ctx context.Context, t *target, command Command) (message, error) {
	id := s.nextID()
	call := &pendingCall{answer: make(chan message, 1), wrapped: t != nil}
	s.mu.Lock()
	s.pending[id] = call
	s.mu.Unlock()
	defer func() {
		s.mu.Lock()
		defer s.mu.Unlock()
		delete(s.pending, id)
	}()
	if err := s.post(ctx, t, id, command); err != nil {
		return message{}, err
	}
	answerer := s.alive
	if t != nil {
		answerer = t.alive
	}
	var err error
	select {
	case answer := <-call.answer:
		return answer, nil
	case <-answerer.Done():
		err = context.Cause(answerer)
	case <-ctx.Done():
		err = call.explain(context.Cause(ctx))
	}
	// An answer that came just before the end still counts.
	select {
	case answer := <-call.answer:
		return answer, nil
	default:
		return message{}, err
	}
}

func (call *pendingCall) explain(cause error) error {
	switch {
	case !errors.Is(cause, context.DeadlineExceeded):
		return cause
	case call.forwarded.Load():
		return fmt.Errorf("the page did not answer; a script may be running, or a promise still pending: %w", cause)
	default:
		return fmt.Errorf("no answer came from Safari; it or the phone may be frozen: %w", cause)
	}
}

func (s *Session) nextID() int64 {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.lastID++
	return s.lastID
}

// post sends a command to a target, or with none to Safari itself. A wrapper has the id of what it wraps.
func (s *Session) post(ctx context.Context, t *target, id int64, command Command) error {
	if err := s.Err(); err != nil {
		return err
	}
	params := Params{}
	maps.Copy(params, command.Params)
	maps.DeleteFunc(params, func(_ string, value any) bool { return value == nil })
	data, err := json.Marshal(map[string]any{"id": id, "method": command.Method, "params": params})
	if err != nil {
		return err
	}
	if t != nil {
		return s.post(ctx, nil, id, Command{"Target.sendMessageToTarget", Params{"targetId": t.id, "message": string(data)}})
	}
	return s.client.transport.Send(ctx, s.page, s.sender, data)
}

// receive takes one message, or one chunk of it, from the link's reader.
func (s *Session) receive(data []byte, more bool) {
	if len(s.chunks)+len(data) > maxMessageBytes {
		s.chunks = nil
		s.end(fmt.Errorf("%w: it sent a message of over %d MiB", ErrDetached, maxMessageBytes>>20))
		return
	}
	if more || s.chunks != nil {
		s.chunks = append(s.chunks, data...)
		if more {
			return
		}
		data, s.chunks = s.chunks, nil
	}
	s.dispatch("", data)
}

// dispatch routes a message from a target, or with none from Safari itself.
func (s *Session) dispatch(targetID string, data []byte) {
	var m message
	switch {
	case json.Unmarshal(data, &m) != nil:
	case m.ID != 0:
		s.answer(m, targetID != "")
	case targetID == "":
		s.handleTargetEvent(m)
	default:
		s.emit(Event{Target: targetID, Method: m.Method, Params: m.Params})
	}
}

func (s *Session) answer(m message, fromTarget bool) {
	s.mu.Lock()
	call := s.pending[m.ID]
	isWrappers := call != nil && call.wrapped && !fromTarget && m.Error == nil
	if !isWrappers {
		delete(s.pending, m.ID)
	}
	s.mu.Unlock()
	switch {
	case call == nil:
	case isWrappers:
		call.forwarded.Store(true)
	case call.forward != nil:
		call.forward(m)
	default:
		call.answer <- m
	}
}

func (s *Session) emit(event Event) {
	if s.options.OnEvent != nil {
		s.options.OnEvent(event)
	}
}
