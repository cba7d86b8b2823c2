package page

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"github.com/iossafari/ios-safari/inspector"
	"github.com/iossafari/ios-safari/internal/base/deadline"
	"github.com/iossafari/ios-safari/internal/page/js"
)

// Args is a command's arguments, where a struct is not worth it.
type Args = map[string]any

var (
	// ErrNoMatch is in the error for a selector that matches nothing.
	ErrNoMatch = errors.New("no element matches")
	// ErrGone is in the error for an element, or a frame, that is no longer there.
	ErrGone = errors.New("it is gone")
)

// Refusal is a page script's own account of why it would not do something.
type Refusal struct {
	Code    string `json:"code"`
	Message string `json:"message"`
}

func (r *Refusal) Error() string {
	if r.Code == "fault" {
		return "a script of ours failed in the page: " + r.Message
	}
	return r.Message
}

// Is matches ErrNoMatch and ErrGone.
func (r *Refusal) Is(target error) bool {
	return target == ErrNoMatch && r.Code == "missing" || target == ErrGone && r.Code == "gone"
}

type reply struct {
	Value    json.RawMessage `json:"value"`
	Document string          `json:"document"`
	Element  int             `json:"element"`
	Error    *Refusal        `json:"error"`
	Inside   *struct {
		Frame    childFrame `json:"frame"`
		Selector string     `json:"selector"`
	} `json:"inside"`
}

func (r reply) decode(out any) error {
	if out == nil || r.Value == nil {
		return nil
	}
	return json.Unmarshal(r.Value, out)
}

// Call runs a command of the page scripts in this frame and decodes its result into out, which may be nil. It costs
// one round trip, and a second if the command returns a promise.
func (f *Frame) Call(ctx context.Context, command js.Command, args, out any) error {
	r, err := f.invoke(ctx, command, args, nil)
	if err != nil {
		return err
	}
	return r.decode(out)
}

func (f *Frame) invoke(ctx context.Context, command js.Command, args, target any) (reply, error) {
	// JSON is valid JavaScript, so text in the arguments stays text.
	arguments, err := json.Marshal([]any{args, target})
	if err != nil {
		return reply{}, err
	}
	call := command.Call(arguments[1 : len(arguments)-1])
	value, err := f.evaluate(ctx, call)
	switch {
	case err != nil:
	case value.Type == "boolean":
		// The document is older than our attachment, so the bootstrap script never ran in it.
		value, err = f.evaluate(ctx, js.Install()+command.Load()+call)
	case value.Type == "number":
		value, err = f.evaluate(ctx, command.Load()+call)
	}
	if err == nil && value.ObjectID != "" {
		value, err = f.await(ctx, value)
	}
	if err != nil {
		return reply{}, explain(err)
	}
	return parseReply(value)
}

func parseReply(value inspector.Value) (reply, error) {
	var text string
	var r reply
	err := json.Unmarshal(value.JSON, &text)
	if err == nil {
		err = json.Unmarshal([]byte(text), &r)
	}
	switch {
	case err != nil:
		return r, fmt.Errorf("the page gave an unreadable answer: %w", err)
	case r.Error != nil:
		return r, r.Error
	}
	return r, nil
}

func (f *Frame) evaluate(ctx context.Context, source string) (inspector.Value, error) {
	ctx, cancel := deadline.Within(ctx, max(f.tab.timing.Answer, f.patience))
	defer cancel()
	script := inspector.Script{Source: source, Group: promiseGroup(f.tab.promises.Load()), UserGesture: f.gesture}
	if f.window != nil {
		// Context ids start again in a new process, so a dead one could name another frame.
		if err := context.Cause(f.window.alive); err != nil {
			return inspector.Value{}, err
		}
		script.Context = f.window.context
	}
	value, err := f.tab.session.Evaluate(ctx, script)
	if errors.Is(err, context.DeadlineExceeded) {
		err = fmt.Errorf("%w. Try again, or leave a page that is stuck with open_url", err)
	}
	return value, err
}

func (f *Frame) await(ctx context.Context, promise inspector.Value) (inspector.Value, error) {
	// The scripts end their own waits, so this deadline is met only by a page that hangs meanwhile.
	timing := f.tab.timing
	ctx, stop := deadline.Within(ctx, max(timing.Answer+max(timing.React, timing.Slide), f.patience))
	defer stop()
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	defer context.AfterFunc(f.lifetime().alive, func() { cancel(ErrNavigated) })()
	if count := f.tab.promises.Add(1); count%promisesPerGroup == 0 && count > promisesPerGroup {
		// Failing to release costs a few bytes until the next navigation.
		_ = f.tab.session.Notify(ctx, "Runtime.releaseObjectGroup",
			inspector.Params{"objectGroup": promiseGroup(count - 2*promisesPerGroup)})
	}
	return f.tab.session.Await(ctx, promise)
}

// The page holds each promise for us until it is released. That is done a group at a time, long after.
const promisesPerGroup = 64

func promiseGroup(count int64) string { return fmt.Sprint("ios-safari-", count/promisesPerGroup) }

// explain turns the several ways in which WebKit says that a document has gone into one.
func explain(err error) error {
	var refused *inspector.CommandError
	if errors.Is(err, inspector.ErrTargetGone) ||
		errors.As(err, &refused) && strings.Contains(strings.ToLower(refused.Message), "injected script") {
		return ErrNavigated
	}
	return err
}
