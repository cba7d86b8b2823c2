package daemon

import (
	"context"
	"fmt"
	"log"
	"maps"
	"runtime/debug"
	"time"

	"github.com/iossafari/ios-safari/internal/tools"
)

// converse answers a connection's requests. The client counts as present until it hangs up.
func (s *server) converse(l *line) {
	defer l.Close()
	s.countClient(+1)
	defer s.countClient(-1)
	ctx, cancel := context.WithCancel(s.ctx)
	defer cancel()
	for {
		// During a call this returns only when the client has gone, however it went.
		var req request
		if err := l.in.Decode(&req); err != nil {
			return
		}
		c := &conversation{line: l}
		if req.Watch {
			s.watch(c, req)
			return
		}
		if req.Stop {
			s.stop(c)
		} else if first, taken := s.admit(req); taken {
			c.begin(first)
			go s.call(ctx, c, req)
		} else {
			if first.Retiring {
				s.stopListening() // or the client would take this daemon for its successor
			}
			c.send(first)
		}
	}
}

func (s *server) countClient(change int) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.clients += change
	s.idleSince = time.Now()
}

func (s *server) stop(c *conversation) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.ended.Err() != nil {
		s.stopListening()
		c.send(reply{Retiring: true})
		return
	}
	c.begin(reply{})
	s.stoppers = append(s.stoppers, c)
	s.end(ending{why: "`ios-safari stop` was run", stopDevice: true})
}

// admit decides whether this daemon serves a request, and gives the first reply to it.
func (s *server) admit(req request) (first reply, taken bool) {
	if req.Describe {
		first.Joined, req.Settings, req.Build = &s.Settings, s.Settings, s.build
	}
	// With no device running there is nothing to lose, so even another --snapshot gets its own daemon.
	unused := req.Settings != s.Settings && !s.phone.Running(s.ctx)

	s.mu.Lock()
	defer s.mu.Unlock()
	if unused && s.inFlight == 0 {
		s.end(ending{why: "a client wants " + choicesOf(req.Settings).String()})
	}
	if s.ended.Err() != nil {
		return reply{Retiring: true}, false
	}
	if err := conflict(s.Settings, req); err != nil {
		return reply{Failure: err.Error()}, false
	}
	if s.yieldsTo(req) {
		s.end(ending{why: "it was replaced by " + req.Build, drain: true})
		return reply{Retiring: true, Joined: &s.Settings}, false
	}
	if !maps.Equal(choicesOf(req.Settings), choicesOf(s.Settings)) {
		first.Joined = &s.Settings
	}
	s.inFlight++
	s.calls.Add(1)
	return first, true
}

// yieldsTo reports whether a client's program is to take the daemon's place, which loses a simulator's page. An older
// one never does. Nor does a server that has run since before the daemon, whose file may be another build's by now.
func (s *server) yieldsTo(req request) bool {
	return req.Build != s.build && req.Age.Compare(s.age) >= 0 && req.Started.After(s.started)
}

func (s *server) call(ctx context.Context, c *conversation, req request) {
	defer s.calls.Done()
	req.Call.Missed = req.Started.Before(s.started) && req.Call.Client != ""
	result, err := s.callPhone(ctx, req.Call, func(message string) { c.send(reply{Progress: message}) })
	if err != nil && s.ctx.Err() != nil {
		err = fmt.Errorf("the daemon exited during the call, because %w; the next call starts another", context.Cause(s.ended))
	}
	s.mu.Lock()
	s.inFlight--
	s.mu.Unlock()
	c.finish(result, err)
}

// callPhone keeps a bug in one tool from taking the phone away from every client.
func (s *server) callPhone(ctx context.Context, call tools.Request, progress func(string)) (result tools.Result, err error) {
	defer func() {
		if bug := recover(); bug != nil {
			log.Printf("%s panicked: %v\n%s", call.Tool, bug, debug.Stack())
			err = fmt.Errorf("a bug in %s: %v; please report it with %s", call.Tool, bug, logPath(s.Settings.PhoneDir()))
		}
	}()
	return s.phone.Call(ctx, call, progress)
}
