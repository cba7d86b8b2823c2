package live

import (
	"context"
	"slices"
)

// The kinds of task, as the state names them.
const loading, checking = "load", "check"

// A task is something slow that the person has asked for, and may stop. A nil one is none.
type task struct {
	kind   string
	cancel context.CancelFunc
}

func (t *task) stop() {
	if t != nil {
		t.cancel()
	}
}

// givesWayTo reports whether the person has moved on from a load, as they can in any browser.
func (t *task) givesWayTo(in input) bool {
	return t != nil && t.kind == loading && slices.Contains([]string{"open", "back", "reload", "new", "switch", "close"}, in.Do)
}

// stoppable runs work as the viewer's task. To be stopped is no failure.
func (v *viewer) stoppable(ctx context.Context, kind string, work func(context.Context) error) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	v.task.Store(&task{kind, cancel})
	defer signal(v.stirred)
	defer v.task.Store(nil)
	if err := work(ctx); ctx.Err() == nil {
		return err
	}
	return nil
}
