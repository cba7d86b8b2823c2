package tools

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/iossafari/ios-safari/internal/base/steps"
	"github.com/iossafari/ios-safari/internal/device"
	"github.com/iossafari/ios-safari/internal/page/diff"
	"github.com/iossafari/ios-safari/internal/page/js"
	"github.com/iossafari/ios-safari/internal/phone"
	"github.com/iossafari/ios-safari/internal/phone/login"
	"github.com/iossafari/ios-safari/internal/phone/traffic"
	"github.com/iossafari/ios-safari/internal/record"
)

// maxErrorChars bounds an error, which may quote a page.
const maxErrorChars = 4000

// Request is one call of a tool, or else an order.
type Request struct {
	Tool  string
	Args  json.RawMessage
	Order Order
	Dir   string // the caller's working folder, for relative paths
	// Client names who is calling, so that each is told of dialogs and new tabs once. All shells are the client "".
	Client string
	// Missed is set for a client that is older than the session, to which all that has happened here is news.
	Missed bool
	// Variables are those of the caller's environment that the steps in Args name.
	Variables map[string]string
	// Borrowed keeps the call to one tab of someone's own phone.
	Borrowed *phone.Place
}

// NewRequest is a call from this process, with its working folder and its environment.
func NewRequest(tool string, args json.RawMessage) Request {
	dir, _ := os.Getwd() // without one, absolute paths still work
	request := Request{Tool: tool, Args: args, Dir: dir}
	if tool == batchName {
		request.Variables = steps.Variables(string(args))
	}
	return request
}

// Caller runs tools, in this process or in another. An error means that the tool could not do its job.
type Caller interface {
	// Call reports to progress, which may be nil, while a long call runs.
	Call(ctx context.Context, request Request, progress func(string)) (Result, error)
}

// Session is the Caller that owns a phone. It is safe for concurrent use: actions take turns.
type Session struct {
	keeper          *phone.Keeper
	cacheDir        string
	safari          string // of the settings
	startsOnItsSide bool   // the phone starts in landscape
	traffic         *traffic.Control
	diffs           diff.Store
	cursors         cursors
	witness         *record.Witness
	pauseFile       string // is there while a person has the phone
}

// NewSession takes over a device, which it starts on first need.
func NewSession(settings device.Settings, d device.Device) *Session {
	go js.Prepare(settings.CacheDir()) // while the phone starts
	keeper := phone.NewKeeper(d, device.StartOptions{Snapshot: settings.Snapshot})
	keeper.DownloadDir = filepath.Join(settings.PhoneDir(), "downloads")
	control := traffic.New(settings.AllowHosts, settings.Insecure.On(), keeper.Spec.Can(device.FlightMode))
	keeper.Settings.SetRules(control.Rules())
	keeper.Journal.Obstacle = control.Obstacle
	pauseFile := filepath.Join(settings.PhoneDir(), "paused")
	if _, err := os.Stat(pauseFile); err == nil {
		keeper.SetPaused(true)
	}
	keeper.NewFetcher = login.Headers{Insecure: true, Allowed: settings.AllowHosts}.Localhost // a dev server signs its own certificate
	return &Session{
		witness: record.NewWitness(keeper, ForSteps), pauseFile: pauseFile,
		keeper: keeper, cacheDir: settings.CacheDir(), safari: settings.Safari,
		startsOnItsSide: settings.Orientation == device.Landscape, traffic: control,
	}
}

// Running is whether the phone runs. It starts nothing.
func (s *Session) Running(ctx context.Context) bool { return s.keeper.Status(ctx).Running }

// Stop ends the phone, a VM too, and fails the calls in flight. One that something else started is left running.
func (s *Session) Stop(ctx context.Context) error {
	err := s.keepPause(false)
	if s.keeper.Spec.Need(device.Lifecycle) != nil {
		return err
	}
	return errors.Join(err, s.keeper.Stop(ctx))
}

// Close finishes any recording, and lets go of the phone.
func (s *Session) Close() error { return errors.Join(s.witness.Close(), s.keeper.Close()) }

// Call runs one tool.
func (s *Session) Call(ctx context.Context, request Request, progress func(string)) (Result, error) {
	tool, ok := Find(request.Tool)
	if request.Order != nil {
		tool, ok = toolOf(request.Order), true
	}
	if !ok {
		return Result{}, fmt.Errorf("there is no tool %q", request.Tool)
	}
	secrets := s.keeper.Journal.Secrets
	r := &runner{&call{Session: s, tool: tool, request: request, progress: func(string) {}}}
	if progress != nil {
		r.progress = func(text string) { progress(secrets.Text(text)) }
	}
	s.cursors.join(request.Client, request.Missed)
	result, err := r.witnessed(request.Args, nil, "", func() (Result, error) { return r.answer(ctx, request.Args) })
	var notice string
	_, byHand := request.Order.(Action)
	if ctx.Err() == nil && request.Client != record.Person && !byHand { // or nobody would read it
		news := describeNews(s.keeper.Current(), s.cursors.advance(request.Client, s.keeper.Journal), err)
		notice = secrets.Text(strings.Join(append(r.remarks, news...), "\n"))
	}
	if err != nil {
		if err = shorten(secrets.Error(err)); notice != "" {
			err = fmt.Errorf("%w\n%s", err, notice)
		}
		return Result{}, err
	}
	result.Notice = notice
	return result, nil
}

// shorten keeps what the error is, for errors.Is.
func shorten(err error) error {
	if text := err.Error(); len(text) > maxErrorChars {
		return fmt.Errorf("%s… (cut from %d characters)%.0w", strings.ToValidUTF8(text[:maxErrorChars], ""), len(text), err)
	}
	return err
}
