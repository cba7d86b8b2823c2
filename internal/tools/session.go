package tools

import (
	"context"
	"encoding/json"
	"fmt"
	"path/filepath"
	"strings"
	"sync/atomic"

	"github.com/iossafari/ios-safari/internal/device"
	"github.com/iossafari/ios-safari/internal/page/diff"
	"github.com/iossafari/ios-safari/internal/phone"
)

// maxErrorChars bounds an error, which may quote a page.
const maxErrorChars = 4000

// Request is one call of a tool.
type Request struct {
	Tool string
	Args json.RawMessage
	Dir  string // the caller's working folder, for relative paths
}

// Caller runs tools, in this process or in another. An error means that the tool could not do its job.
type Caller interface {
	// Call reports to progress, which may be nil, while a long call runs.
	Call(ctx context.Context, request Request, progress func(string)) (Result, error)
}

// Session is the Caller that owns a phone. It is safe for concurrent use: actions take turns.
type Session struct {
	settings device.Settings
	phone    *phone.Phone
	diffs    diff.Store
	turn     chan struct{}
	// unpainted is set when an action has run since the last screenshot, which may not be on the screen yet.
	unpainted atomic.Bool
}

// NewSession takes over a device, which it starts on first need.
func NewSession(settings device.Settings, d device.Device) *Session {
	return &Session{settings: settings, phone: phone.New(d), turn: make(chan struct{}, 1)}
}

// Close closes the phone.
func (s *Session) Close() error { return s.phone.Close() }

// call is what a handler works with.
type call struct {
	*Session
	dir      string
	progress func(string)
	maxChars int
	remarks  []string // for the result's notice
}

// Call runs one tool.
func (s *Session) Call(ctx context.Context, request Request, progress func(string)) (Result, error) {
	tool, ok := Find(request.Tool)
	if !ok {
		return Result{}, fmt.Errorf("there is no tool %q", request.Tool)
	}
	c := &call{Session: s, dir: request.Dir, progress: progress}
	if progress == nil {
		c.progress = func(string) {}
	}
	value, err := tool.run(ctx, c, request.Args)
	notice := c.notice(ctx, tool)
	if err != nil {
		err = shorten(s.phone.Explain(err))
		if notice != "" {
			err = fmt.Errorf("%w\n%s", err, notice)
		}
		return Result{}, err
	}
	result, ok := value.(Result)
	if !ok {
		if result, err = jsonResult(value, nil); err != nil {
			return Result{}, err
		}
	}
	result.Notice = notice
	return result.within(c.maxChars)
}

func shorten(err error) error {
	if text := err.Error(); len(text) > maxErrorChars {
		return fmt.Errorf("%s… (cut from %d characters)", strings.ToValidUTF8(text[:maxErrorChars], ""), len(text))
	}
	return err
}

func (c *call) takeTurn(ctx context.Context, tool Tool) (release func(), err error) {
	release = func() {
		if tool.Effect != Reads {
			c.unpainted.Store(true)
		}
		<-c.turn
	}
	select {
	case c.turn <- struct{}{}:
		return release, nil
	default:
		c.progress("waiting for another call on this phone to finish")
	}
	select {
	case c.turn <- struct{}{}:
		return release, nil
	case <-ctx.Done():
		return nil, fmt.Errorf("waiting for another call on this phone to finish: %w", context.Cause(ctx))
	}
}

// path makes a path from the arguments absolute, as the caller meant it.
func (c *call) path(given string) string {
	if filepath.IsAbs(given) {
		return given
	}
	return filepath.Join(c.dir, given)
}
