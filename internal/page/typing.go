package page

import (
	"context"
	"encoding/json"
	"errors"
	"time"

	"github.com/iossafari/ios-safari/inspector"
	"github.com/iossafari/ios-safari/internal/page/js"
	"github.com/iossafari/ios-safari/keyboard"
)

// KeyboardOpening is what decides which keys a field's keyboard shows.
type KeyboardOpening struct {
	Attributes keyboard.Attributes
	Before     string // the end of the text before the caret
	Secret     bool
	Resumed    bool // the field has kept the focus since it was last typed in
}

// State is the keyboard as it comes up for the field.
func (o KeyboardOpening) State() keyboard.State {
	return keyboard.Open(o.Attributes.Traits(), o.Before)
}

// FieldValue is the end of a field's text, masked if it is a secret.
type FieldValue struct {
	Value  string
	Intact bool // it holds the whole text that is being typed
}

// KeyReport is one key as the page saw it.
type KeyReport struct {
	Ticket   int64
	Text     string // as keyboard.Typist names it; "" if no key came
	Inserted bool   // the field's text changed
	Holds    FieldValue
	Left     bool             // no text field has the focus any more
	Opened   *KeyboardOpening // another field has it
}

// KeyWatch is a field whose keys the page reports. It keeps the return and delete keys from the page, but for the
// one that Allow names. End it afterwards.
type KeyWatch struct {
	Opening KeyboardOpening
	Holds   FieldValue // before the first key

	frame    *Frame
	document lifetime
	allowed  string
	reports  chan KeyReport
	stop     func()
}

// WatchKeys starts on the focused field. pause is the longest that the caller will wait between two keys.
func (k Keyboard) WatchKeys(ctx context.Context, field Element, text string, pause time.Duration) (*KeyWatch, error) {
	const room = 16 // a stroke gives one report, unless the page forges more
	ticket := lastTicket.Add(1)
	w := &KeyWatch{frame: field.Frame, document: field.Frame.lifetime(), reports: make(chan KeyReport, room)}
	w.stop = k.tab.Listen(func(event inspector.Event) {
		var key KeyReport
		if event.Method == "signal:key" && json.Unmarshal(event.Params, &key) == nil && key.Ticket == ticket && len(w.reports) < room {
			w.reports <- key
		}
	})
	args := Args{
		"ticket": ticket, "whole": text, "quietMs": k.tab.timing.Quiet.Milliseconds(), "ms": (pause + 4*k.tab.timing.React).Milliseconds(),
	}
	if err := field.Call(ctx, js.StartTyping, args, w); err != nil {
		w.stop()
		return nil, err
	}
	return w, nil
}

// SelectAll selects the field's whole text.
func (w *KeyWatch) SelectAll(ctx context.Context) error {
	return w.frame.Call(ctx, js.SelectAll, nil, nil)
}

// Insert puts text that no key gives at the caret. whole is all that is being typed.
func (w *KeyWatch) Insert(ctx context.Context, text, whole string) (report KeyReport, err error) {
	err = w.frame.Call(ctx, js.InsertKeyless, Args{"text": text, "whole": whole}, &report)
	return report, err
}

// Allow is called with each key before it is touched.
func (w *KeyWatch) Allow(ctx context.Context, key string) error {
	if key != "\n" && key != keyboard.Backspace {
		key = ""
	}
	if key == w.allowed {
		return nil
	}
	w.allowed = key
	return w.frame.Call(ctx, js.AllowKey, key, nil)
}

// Next waits for a key. One that does not come within the device's time is an empty report.
func (w *KeyWatch) Next(ctx context.Context) (KeyReport, error) {
	session := w.frame.tab.session
	var err error
	select {
	case key := <-w.reports:
		return key, nil
	case <-time.After(w.frame.tab.timing.React):
	case <-w.document.alive.Done():
		err = ErrNavigated
	case <-session.Done():
		err = session.Err()
	case <-ctx.Done():
		err = context.Cause(ctx)
	}
	if len(w.reports) > 0 {
		return <-w.reports, nil
	}
	return KeyReport{}, err
}

// End gives the page its keys and touches back.
func (w *KeyWatch) End(ctx context.Context) error {
	w.stop()
	if w.document.alive.Err() != nil {
		return nil
	}
	if err := w.frame.Undo(ctx, js.EndTyping); !errors.Is(err, ErrNavigated) {
		return err
	}
	return nil
}
