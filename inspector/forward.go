package inspector

import (
	"context"
	"encoding/json"
)

// Target gives the id of the process that shows the page. settled is false while there is none, or while another is
// loading the page that will replace it.
func (s *Session) Target() (id string, settled bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.target == nil {
		return "", false
	}
	for _, t := range s.targets {
		if t != s.target && t.kind == "page" && t.alive.Err() == nil {
			return s.target.id, false
		}
	}
	return s.target.id, s.target.alive.Err() == nil
}

// Answered takes the result of a command, or its refusal.
type Answered func(result json.RawMessage, refused *CommandError)

// Forward sends another frontend's command to a process, under an id of this session's. answer is called on the link's
// reader, in its place among the events, and must not block. It is never called if ctx or the process ends first.
func (s *Session) Forward(ctx context.Context, target string, command Command, answer Answered) error {
	s.mu.Lock()
	t := s.targets[target]
	s.mu.Unlock()
	if t == nil {
		return ErrTargetGone
	}
	select {
	case <-t.ready:
	case <-ctx.Done():
		return context.Cause(ctx)
	}
	id := s.nextID()
	awaited, done := context.WithCancel(ctx)
	stop := context.AfterFunc(t.alive, done)
	s.mu.Lock()
	s.pending[id] = &pendingCall{wrapped: true, forward: func(m message) {
		answer(m.Result, m.Error)
		done()
	}}
	s.mu.Unlock()
	context.AfterFunc(awaited, func() {
		stop()
		s.mu.Lock()
		defer s.mu.Unlock()
		delete(s.pending, id)
	})
	err := s.post(ctx, t, id, command)
	if err != nil {
		done()
	}
	return err
}
