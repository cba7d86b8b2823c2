package record

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/iossafari/ios-safari/internal/device"
	"github.com/iossafari/ios-safari/internal/phone"
	"github.com/iossafari/ios-safari/internal/phone/journal"
)

// A recording ends by itself at these limits, and keeps what it has.
const (
	maxLength = 30 * time.Minute
	maxBytes  = 100 << 20
)

// Kind is what a recording keeps.
type Kind string

// The kinds.
const (
	Video Kind = "video"
	Trace Kind = "trace"
	Steps Kind = "steps"
)

// KindOf goes by a file's ending.
func KindOf(path string) (Kind, error) {
	switch strings.ToLower(filepath.Ext(path)) {
	case ".gif", ".webm", ".mp4":
		return Video, nil
	case ".html", ".htm":
		return Trace, nil
	case ".yaml", ".yml":
		return Steps, nil
	}
	return "", fmt.Errorf("the ending of %s does not say what to record: give .gif, .webm or .mp4 for a video, "+
		".html for a trace, or .yaml for the steps", path)
}

// Summary tells of a recording.
type Summary struct {
	Recording bool     `json:"recording"`
	Kind      Kind     `json:"kind"`
	Path      string   `json:"path"`
	Seconds   float64  `json:"seconds,omitempty"`
	Bytes     int64    `json:"bytes,omitempty"`
	Frames    int      `json:"frames,omitempty"`
	Steps     int      `json:"steps,omitempty"`
	Variables []string `json:"variables,omitempty"` // that the steps need in the environment
	CutOff    string   `json:"cut_off,omitempty"`   // why it ended before it was stopped
}

// A callKeeper is a trace or a file of steps. Its file is whole after each.
type callKeeper interface {
	add(t *Take, entry journal.Call, result string) (added int, err error)
	close() (added int, err error)
}

type recording struct {
	began   time.Time
	calls   callKeeper // nil for a video
	life    context.Context
	end     context.CancelCauseFunc
	closed  chan struct{}
	failure error // of the file, once closed is

	writing sync.Mutex

	mu        sync.Mutex
	summary   Summary
	variables map[string]string // by value, or by field
	underWay  []*Take
}

var errStopped = errors.New("it was stopped")

// Start begins a recording, of the kind that the path's ending says. Only a video needs a phone.
func (w *Witness) Start(path string, ph *phone.Phone) (Summary, error) {
	w.changing.Lock()
	defer w.changing.Unlock()
	kind, err := w.CheckStart(path)
	if err == nil && kind == Video && ph == nil {
		err = device.ErrNotRunning
	}
	if err != nil {
		return Summary{}, err
	}
	r := &recording{
		began: time.Now(), closed: make(chan struct{}), summary: Summary{Kind: kind, Path: path}, variables: map[string]string{},
	}
	limited, cancel := context.WithTimeoutCause(context.Background(), maxLength,
		fmt.Errorf("a recording lasts at most %.0f minutes", maxLength.Minutes()))
	r.life, r.end = context.WithCancelCause(limited)
	run := r.awaitEnd
	switch kind {
	case Video:
		run, err = r.startVideo(ph)
	case Trace:
		r.calls, err = newTrace(w, r)
	case Steps:
		r.calls, err = newStepFile(w, r, ph)
	}
	if err != nil {
		r.end(err)
		cancel()
		return Summary{}, err
	}
	go func() {
		defer w.keeper.Journal.Note(journal.Shift{})
		defer close(r.closed)
		defer cancel()
		r.failure = run()
		r.update(func(s *Summary) { s.Seconds = time.Since(r.began).Round(100 * time.Millisecond).Seconds() })
	}()
	w.current.Store(r)
	w.keeper.Journal.Note(journal.Shift{})
	return Summary{Recording: true, Kind: kind, Path: path}, nil
}

// CheckStart fails if Start would, for a reason that can be known without a phone.
func (w *Witness) CheckStart(path string) (Kind, error) {
	if other := w.Status(); other.Recording {
		return "", fmt.Errorf("%s is being recorded already, and a phone makes one recording at a time: stop that first", other.Path)
	}
	kind, err := KindOf(path)
	if err == nil && kind == Video {
		err = checkVideo(path)
	}
	return kind, err
}

// Status is the last recording, until it is stopped.
func (w *Witness) Status() (summary Summary) {
	if r := w.current.Load(); r != nil {
		r.update(func(s *Summary) { summary = *s })
		summary.Recording = r.life.Err() == nil
	}
	return summary
}

// Stop ends the recording, or tells of one that has ended by itself. A call shows its effect before it ends, so whoever
// stops on seeing that effect expects the call to be in the file.
func (w *Witness) Stop(ctx context.Context) (Summary, error) {
	ctx, cancel := context.WithTimeout(ctx, w.keeper.Spec.Answer)
	defer cancel()
	if r := w.current.Load(); r != nil {
		if unfinished := r.awaitCalls(ctx); unfinished != nil {
			return w.stop(fmt.Errorf("it was stopped during a call of %s, which is left out", unfinished.Tool))
		}
	}
	return w.stop(errStopped)
}

// Close finishes the file of a recording that nobody has stopped.
func (w *Witness) Close() error {
	if w.current.Load() == nil {
		return nil
	}
	_, err := w.stop(errors.New("the phone was stopped, or its daemon ended"))
	return err
}

func (w *Witness) stop(why error) (Summary, error) {
	w.changing.Lock()
	defer w.changing.Unlock()
	r := w.current.Load()
	if r == nil {
		return Summary{}, errors.New("nothing is being recorded. A recording ends with its phone's daemon, and its file keeps what it had")
	}
	r.end(why)
	<-r.closed
	summary := w.Status()
	w.current.Store(nil)
	if cause := context.Cause(r.life); !errors.Is(cause, errStopped) {
		summary.CutOff = cmp.Or(summary.CutOff, cause.Error())
	}
	if summary.Kind != Steps {
		summary.Variables = nil
	}
	info, err := os.Stat(summary.Path)
	if err == nil {
		summary.Bytes = info.Size()
	}
	if err = errors.Join(r.failure, err); err != nil {
		return summary, fmt.Errorf("recording %s: %w", summary.Path, err)
	}
	return summary, nil
}

func (r *recording) update(change func(*Summary)) {
	r.mu.Lock()
	defer r.mu.Unlock()
	change(&r.summary)
}

func (r *recording) takes(role Role) bool {
	return r.life.Err() == nil && (r.summary.Kind == Trace && role >= Traced || r.summary.Kind == Steps && role == Repeated)
}

func (r *recording) wantsPictures() bool { return r.summary.Kind == Trace }

func (r *recording) expect(t *Take) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.underWay = append(r.underWay, t)
}

func (r *recording) received(t *Take) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.underWay = slices.DeleteFunc(r.underWay, func(other *Take) bool { return other == t })
	close(t.recorded)
}

// awaitCalls waits for the calls that have begun, and gives one that did not end in time.
func (r *recording) awaitCalls(ctx context.Context) (unfinished *Take) {
	r.mu.Lock()
	begun := slices.Clone(r.underWay)
	r.mu.Unlock()
	for _, t := range begun {
		select {
		case <-t.recorded:
		case <-r.life.Done():
		case <-ctx.Done():
			return t
		}
	}
	return nil
}

func (r *recording) add(t *Take, entry journal.Call, result string) {
	defer r.received(t)
	r.writing.Lock()
	defer r.writing.Unlock()
	if r.life.Err() != nil {
		return
	}
	added, err := r.calls.add(t, entry, result)
	r.update(func(s *Summary) { s.Steps += added })
	if err != nil {
		r.end(err)
	}
}

func (r *recording) awaitEnd() error {
	<-r.life.Done()
	r.writing.Lock()
	defer r.writing.Unlock()
	added, err := r.calls.close()
	r.update(func(s *Summary) { s.Steps += added })
	return err
}
