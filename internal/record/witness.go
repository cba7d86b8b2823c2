// Package record keeps account of what is done on a phone: each call in the journal, for those who watch, and on
// request a video, a trace or the steps in a file.
package record

import (
	"context"
	"encoding/json"
	"fmt"
	"strings"
	"sync"
	"sync/atomic"
	"time"
	"unicode/utf8"

	"github.com/iossafari/ios-safari/internal/base/secret"
	"github.com/iossafari/ios-safari/internal/base/steps"
	"github.com/iossafari/ios-safari/internal/device"
	"github.com/iossafari/ios-safari/internal/phone"
	"github.com/iossafari/ios-safari/internal/phone/journal"
)

// Person is the client whose calls come from the live view.
const Person = "person"

// maxShown bounds the arguments and the result of a call in the journal, in bytes.
const maxShown = 3000

// Witness sees every call on one phone. It is safe for concurrent use.
type Witness struct {
	keeper   *phone.Keeper
	tools    func() map[string]steps.Tool
	lastCall atomic.Int64

	changing sync.Mutex // held through a start or a stop
	current  atomic.Pointer[recording]
}

// NewWitness is for the phones of a keeper, and a table of tools.
func NewWitness(keeper *phone.Keeper, tools func() map[string]steps.Tool) *Witness {
	return &Witness{keeper: keeper, tools: tools}
}

// Call is a tool with its arguments, or a touch in those terms.
type Call struct {
	Client, Tool string
	Args         json.RawMessage
	Variables    map[string]string // the values that Args may hold, by name
	Within       *Take             // the call of which it is a step
	Place        string            // of a step, in its file
	Role         Role
}

// Role is what recordings make of a call.
type Role int

const (
	// Unrecorded calls are only in the journal.
	Unrecorded Role = iota
	// Traced calls are in a trace too.
	Traced
	// Repeated calls are also among the steps, if they succeed.
	Repeated
)

// Take follows one call from its beginning to its end.
type Take struct {
	Call
	Seen Seen
	// Step is what to record in the call's place, if that is not the call itself.
	Step *Step

	witness   *Witness
	recording *recording // nil if none takes this call
	recorded  chan struct{}
	id        int64
	began     time.Time
	pictures  pictures
}

// Begin tells of a call before anything is done for it.
func (w *Witness) Begin(call Call) *Take {
	t := &Take{Call: call, witness: w, id: w.lastCall.Add(1), began: time.Now()}
	if r := w.current.Load(); r != nil && r.takes(call.Role) {
		t.recording, t.recorded = r, make(chan struct{})
		r.expect(t)
	}
	for name, value := range call.Variables {
		w.hide(value, name, secret.Given)
	}
	t.learnLogins()
	w.keeper.Journal.Note(t.entry(journal.Running, ""))
	return t
}

// hide masks a value as a variable from now on.
func (w *Witness) hide(value, name string, source secret.Source) {
	if utf8.RuneCountInString(strings.TrimSpace(value)) >= secret.Shortest {
		w.keeper.Journal.Secrets.Learn(secret.Known{Value: value, StandIn: "${" + name + "}", Name: name, Source: source})
	}
}

// Mask is a text as an onlooker may see it.
func (w *Witness) Mask(text string) string { return w.keeper.Journal.Mask(text) }

// Recorded reports whether a recording takes the call.
func (t *Take) Recorded() bool { return t.recording != nil }

// Before looks at the phone when the call has its turn, and has not acted yet. A call that is tried again may repeat it.
func (t *Take) Before(ctx context.Context, ph *phone.Phone) {
	if t.recording == nil || ph == nil {
		return
	}
	t.Seen = t.look(ctx, ph)
	if t.pictures.before == nil && t.recording.wantsPictures() {
		t.pictures.before = shoot(ctx, ph, tracedScale(ph))
	}
}

// After looks at the phone when the call has acted, and still has its turn.
func (t *Take) After(ctx context.Context, ph *phone.Phone) {
	if t.recording == nil || ph == nil {
		return
	}
	t.Confirm(ctx, ph)
	if t.recording.wantsPictures() {
		t.pictures.after = shoot(ctx, ph, tracedScale(ph))
	}
}

// Confirm forgets the element that was under a touch, unless the page has seen that touch.
func (t *Take) Confirm(ctx context.Context, ph *phone.Phone) {
	ctx, cancel := Briefly(ctx, ph)
	defer cancel()
	if touched := t.Seen.Touched; touched != nil && !ph.Spec.Can(device.Scripting) && !touched.Element.Touched(ctx) {
		t.Seen.Touched = nil
	}
}

// End tells of the call's result, or of its error in the result's place.
func (t *Take) End(outcome journal.Outcome, result string) {
	if name, value := t.password(result); value != "" {
		t.witness.hide(value, t.witness.Variable(name, value), secret.Typed)
	}
	entry := t.entry(outcome, result)
	t.witness.keeper.Journal.Note(entry)
	if t.recording != nil {
		t.recording.add(t, entry, result)
	}
}

func (t *Take) entry(outcome journal.Outcome, result string) journal.Call {
	entry := journal.Call{ID: t.id, Client: t.Client, Tool: t.Tool, Outcome: outcome, Took: time.Since(t.began)}
	entry.Args, entry.Result = t.witness.clip(t.shownArgs(result), maxShown), t.witness.clip(t.shownResult(outcome, result), maxShown)
	if t.Within != nil {
		entry.Within = t.Within.id
	}
	return entry
}

// clip masks what it cuts, since half a secret would not be known for one later.
func (w *Witness) clip(text string, maxBytes int) string {
	const overlap = 200
	if len(text) <= maxBytes {
		return text
	}
	start := w.Mask(text[:min(len(text), maxBytes+overlap)])
	return fmt.Sprintf("%s… (cut from %d bytes)", strings.ToValidUTF8(start[:max(0, min(maxBytes, len(start)-overlap))], ""), len(text))
}
