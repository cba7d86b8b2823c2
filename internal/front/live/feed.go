package live

import (
	"bytes"
	"context"
	"fmt"
	"maps"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/iossafari/ios-safari/internal/base/deadline"
	"github.com/iossafari/ios-safari/internal/phone"
	"github.com/iossafari/ios-safari/internal/phone/journal"
	"github.com/iossafari/ios-safari/internal/record"
)

const (
	// newsPace gathers what happens in quick succession, so that an agent's calls cost little to watch.
	newsPace = 80 * time.Millisecond
	// afterglow is the time to a last look once all is still: Safari lists a new title or address late.
	afterglow = 600 * time.Millisecond
	// Of each list, one message has the newest so many.
	maxListed = 200
)

// A feed follows the journal and the phone's state, and has a camera on whichever phone runs.
type feed struct {
	*viewer
	beside *sync.WaitGroup // what it starts, and does not wait for

	events, logs journal.Mark
	running      map[int64]bool
	lastState    []byte
	filmed       *phone.Phone
	booted       *phone.Phone
	reading      atomic.Pointer[reading]
	picker       atomic.Pointer[shownPicker]
	here         atomic.Pointer[whereabouts]
	asking       atomic.Bool
}

func (f *feed) run(ctx context.Context) {
	f.running = map[int64]bool{}
	for stirred, fresh := true, true; ctx.Err() == nil; {
		happened := f.keeper.Journal.Changed()
		ph, phase, detail := f.findPhone(ctx)
		if ph != nil && ph != f.filmed {
			f.filmed, stirred = ph, true
			f.beside.Go(func() { (&camera{viewer: f.viewer, phone: ph}).run(ctx) })
		}
		f.tell(ph)
		if state := f.state(ctx, ph, phase, detail, stirred).Message(); !bytes.Equal(state, f.lastState) {
			f.lastState = state
			f.send(state)
		}
		_ = deadline.Pause(ctx, newsPace) // the loop sees the end
		var later <-chan time.Time
		if fresh || phase == Starting || phase != Running && f.busy.Load() {
			later = time.After(afterglow)
		}
		select {
		case <-f.stirred:
			stirred, fresh = true, true
		case <-happened:
			stirred, fresh = f.reading.Load() == nil, true
		case <-later:
			stirred, fresh = true, false
		case <-ctx.Done():
		}
	}
}

// tell sends what the journal has gained. The first time that is all it has, less the touches.
func (f *feed) tell(ph *phone.Phone) {
	log, witness := f.keeper.Journal, f.session.Witness()
	events, next := log.Events(f.events)
	logs := log.LogsSince(f.logs, maxListed)
	logs.Requests = slices.DeleteFunc(logs.Requests, func(r journal.Request) bool { return !r.Bad() })
	told := news{Lines: witness.ShowLogs(logs)}
	calls := map[int64]journal.Call{}
	for _, event := range events {
		recent := time.Since(event.Time) < time.Second
		switch what := event.What.(type) {
		case journal.Call:
			calls[what.ID] = what
			if what.Outcome == journal.Running {
				f.running[what.ID] = true
			} else {
				delete(f.running, what.ID)
			}
		case journal.Touch:
			if ph != nil && recent && (!what.Key || !what.Lifted && !log.Concealing()) {
				told.Touches = append(told.Touches, record.ShowTouch(what, ph.Screen.Handset().Screen))
			}
		case journal.Blocked:
			told.Lines = append(told.Lines, record.ShownLine{ID: event.Added(), Level: "warning", Text: witness.Mask(what.String())})
		case journal.Lost:
			told.Lines = append(told.Lines, record.ShownLine{ID: event.Added(), Level: "error", Text: what.Cause.Error()})
		case journal.Dialog:
			line := record.ShownLine{
				ID: event.Added(), Level: "log", Text: witness.Mask(fmt.Sprintf("%s(%.300q)", what.Type, what.Message)),
			}
			line.Detail = map[bool]string{true: "a dialog, which was accepted", false: "a dialog, which was dismissed"}[what.Accepted]
			told.Lines = append(told.Lines, line)
		}
	}
	ids := slices.Sorted(maps.Keys(calls))
	for _, id := range ids[max(0, len(ids)-maxListed):] {
		told.Calls = append(told.Calls, witness.ShowCall(calls[id]))
	}
	f.events, f.logs = next, logs.Next
	f.busy.Store(len(f.running) > 0)
	if len(told.Calls)+len(told.Lines)+len(told.Touches) > 0 {
		f.send(told.encode())
	}
}
