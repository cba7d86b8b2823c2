package inspector

import (
	"context"
	"encoding/json"
	"fmt"
)

// target is one web content process's side of a page. A navigation to another site replaces it.
// See WebKit's WebPageInspectorController.cpp, and for the targets of frames issue 21705 of appium/appium.
type target struct {
	id    string
	kind  string // "page"; from iOS 26.2 each frame has a target too
	alive context.Context
	end   context.CancelCauseFunc
	told  chan struct{} // closed once OnEvent has heard of it
	ready chan struct{} // closed once Options.Setup has been sent
}

type targetEvent struct {
	Info struct {
		ID          string `json:"targetId"`
		Type        string `json:"type"`
		Provisional bool   `json:"isProvisional"`
		Paused      bool   `json:"isPaused"`
	} `json:"targetInfo"`
	ID      string `json:"targetId"`
	NewID   string `json:"newTargetId"`
	Message string `json:"message"`
}

func (s *Session) handleTargetEvent(m message) {
	var event targetEvent
	if json.Unmarshal(m.Params, &event) != nil {
		return
	}
	if m.Method == "Target.dispatchMessageFromTarget" {
		s.dispatch(event.ID, []byte(event.Message))
		return
	}
	s.mu.Lock()
	ofFrame := false
	switch m.Method {
	case "Target.targetCreated":
		defer close(s.addTarget(event).told)
	case "Target.didCommitProvisionalTarget":
		if next := s.targets[event.NewID]; next != nil {
			ofFrame = next.kind == "frame"
			if !ofFrame {
				s.show(next)
			}
		}
	case "Target.targetDestroyed":
		if gone := s.targets[event.ID]; gone != nil {
			gone.end(ErrTargetGone)
			delete(s.targets, event.ID)
		}
	}
	s.mu.Unlock()
	// A listener would take a frame's move to another process for the page's.
	if !ofFrame {
		s.emit(Event{Method: m.Method, Params: m.Params})
	}
}

func (s *Session) addTarget(event targetEvent) *target {
	t := &target{id: event.Info.ID, kind: event.Info.Type, told: make(chan struct{}), ready: make(chan struct{})}
	t.alive, t.end = context.WithCancelCause(s.alive)
	if t.kind == "page" && !event.Info.Provisional {
		s.show(t)
	}
	s.targets[t.id] = t
	go s.prepare(t, event.Info.Paused)
	return t
}

// show makes t the target that calls go to. What is pending on the old one will never be answered.
// See WebKit's InspectorTargetAgent.cpp.
func (s *Session) show(t *target) {
	if s.target != nil {
		s.target.end(ErrTargetGone)
	}
	s.target = t
	close(s.swapped)
	s.swapped = make(chan struct{})
}

// prepare does not wait for answers: the process takes commands in order, so later ones find the setup done.
func (s *Session) prepare(t *target, paused bool) {
	ctx, cancel := withDeadline(t.alive)
	defer cancel()
	var setup []Command
	if t.kind == "page" && s.options.Setup != nil {
		setup = s.options.Setup()
	}
	// A send fails only when the link or the target has ended, and the next call reports that.
	for _, command := range setup {
		_ = s.post(ctx, t, s.nextID(), command)
	}
	close(t.ready)
	if !paused {
		return
	}
	if s.options.BeforeResume != nil {
		<-t.told
		s.options.BeforeResume(ctx, t.id)
	}
	_ = s.post(ctx, nil, s.nextID(), Command{"Target.resume", Params{"targetId": t.id}})
}

// readyTarget waits until the page has a target that is set up.
func (s *Session) readyTarget(ctx context.Context) (*target, error) {
	for {
		s.mu.Lock()
		t, swapped := s.target, s.swapped
		s.mu.Unlock()
		var ready chan struct{}
		if t != nil && t.alive.Err() == nil {
			ready = t.ready
		}
		select {
		case <-ready:
			return t, nil
		case <-swapped:
		case <-s.alive.Done():
			return nil, s.Err()
		case <-ctx.Done():
			if ready != nil {
				return nil, context.Cause(ctx)
			}
			return nil, fmt.Errorf("the page has no running process: %w", context.Cause(ctx))
		}
	}
}
