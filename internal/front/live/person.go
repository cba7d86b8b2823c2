package live

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"time"

	"github.com/iossafari/ios-safari/inspector"
	"github.com/iossafari/ios-safari/internal/device"
	"github.com/iossafari/ios-safari/internal/phone"
	"github.com/iossafari/ios-safari/internal/record"
	"github.com/iossafari/ios-safari/internal/tools"
)

type args = map[string]any

// A person does what a viewer asks, one thing at a time and in order.
type person struct {
	*viewer
	waiting <-chan input
	putBack *input
	held    bool // the viewer has been told of a wait

	lastTouch time.Time
	entry     *entry         // the field that is being typed in
	uses      map[string]int // how often each field has been filled from empty
	picker    *picker        // the one that is open
}

func (p *person) serve(ctx context.Context) {
	p.uses = map[string]int{}
	// An answer must not wait for its question when nobody is left to see that it does.
	defer func() { _ = p.withdraw(context.WithoutCancel(ctx)) }()
	for {
		in, ok := p.next(ctx, nil)
		if !ok {
			return
		}
		err := p.do(ctx, in)
		if p.held {
			p.held = false
			p.notify("")
		}
		if ctx.Err() == nil {
			p.complain(err)
		}
	}
}

// next gives up when ctx ends, or at limit.
func (p *person) next(ctx context.Context, limit <-chan time.Time) (in input, ok bool) {
	if p.putBack != nil {
		in, p.putBack = *p.putBack, nil
		return in, true
	}
	select {
	case in = <-p.waiting:
		return in, true
	case <-limit:
	case <-ctx.Done():
	}
	return in, false
}

func (p *person) do(ctx context.Context, in input) error {
	switch in.Do {
	case "move", "up":
		return nil // of a finger that did not land
	case "down":
		return p.down(ctx, in)
	case "type", "paste", "backspace":
		return p.typeIn(ctx, in)
	}
	p.picker = nil
	switch in.Do {
	case "press":
		return p.press(ctx, in.Text, nil)
	case "edit", "erase":
		return p.edit(ctx, in)
	}
	p.entry = nil
	switch in.Do {
	case "start":
		return p.start(ctx)
	case "check", "recheck":
		return p.stoppable(ctx, checking, func(ctx context.Context) error {
			p.check(ctx, in.Do == "recheck")
			return nil
		})
	case "open":
		return p.load(ctx, "open_url", args{"url": in.Text})
	case "back", "reload":
		return p.load(ctx, in.Do, nil)
	case "turn":
		return p.call(ctx, "emulate", args{"orientation": in.Text})
	case "new":
		return p.call(ctx, "tab", args{"action": in.Do})
	case "switch", "close":
		return p.onTab(ctx, in)
	case "accept":
		return p.accept(ctx, in)
	case "withdraw":
		return p.withdraw(ctx)
	case "pick", "unpick":
		return p.answerPicker(ctx, in)
	}
	return fmt.Errorf("the phone's daemon is of another release, and cannot %.20q: end it with `ios-safari stop`", in.Do)
}

func (p *person) load(ctx context.Context, tool string, arguments args) error {
	return p.stoppable(ctx, loading, func(ctx context.Context) error { return p.call(ctx, tool, arguments) })
}

// onTab does nothing for a tab that has closed, whose index is another's by now.
func (p *person) onTab(ctx context.Context, in input) error {
	ph := p.keeper.Current()
	if ph == nil {
		return device.ErrNotRunning
	}
	listed, _ := ph.Tabs.Glance()
	index := slices.IndexFunc(listed, func(entry inspector.Page) bool { return entry.Key() == in.ID })
	if index < 0 {
		return nil
	}
	return p.call(ctx, "tab", args{"action": in.Do, "page": index})
}

func (p *person) progress(message string) {
	p.held = true
	if message == phone.WaitingForTurn {
		message = "Waiting for a client's call to end. Pause takes the phone at once."
	}
	p.notify(message)
}

func (p *person) call(ctx context.Context, tool string, arguments args) error {
	text, err := json.Marshal(arguments)
	if err == nil {
		_, err = p.session.Call(ctx, tools.Request{Tool: tool, Args: text, Client: record.Person}, p.progress)
	}
	return err
}

func (p *person) byHand(ctx context.Context, tool string, arguments args, do func(context.Context, tools.Turn) error) error {
	action := func(ctx context.Context, turn tools.Turn) (tools.Result, error) { return tools.Result{}, do(ctx, turn) }
	return p.session.ByHand(ctx, tools.Action{Tool: tool, Args: arguments, Do: action}, p.progress)
}

// start leaves a phone with Safari on its screen, and any page as it was.
func (p *person) start(ctx context.Context) error {
	if spec := p.keeper.Spec; !spec.StartsOnDemand && spec.Need(device.Lifecycle) == nil {
		return p.call(ctx, "vm_start", nil)
	}
	open := func(ctx context.Context, turn tools.Turn) (tools.Result, error) {
		turn.Told.Step = &record.Step{}
		_, err := turn.Phone.Browser.Ready(ctx, phone.Visit{Hands: turn.Hands})
		return tools.Result{}, err
	}
	return p.session.ByHand(ctx, tools.Action{Tool: "safari_ready", Starts: true, Do: open}, p.progress)
}
