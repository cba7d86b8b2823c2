package tools

import (
	"cmp"
	"context"
	"encoding/json"

	"github.com/iossafari/ios-safari/internal/device"
	"github.com/iossafari/ios-safari/internal/phone"
	"github.com/iossafari/ios-safari/internal/record"
)

// Keeper is for those who watch the phone. To act on it they use ByHand.
func (s *Session) Keeper() *phone.Keeper { return s.keeper }

// Witness has seen every call.
func (s *Session) Witness() *record.Witness { return s.witness }

// Action is something that a person does on the phone, told as the call that comes nearest to it.
type Action struct {
	Client string // the person in the live view, unless given
	Tool   string
	Args   map[string]any
	Starts bool // it starts the phone if none runs, and leaves a page as it is
	Do     func(context.Context, Turn) (Result, error)
}

// Turn is a person's use of the phone, for one action.
type Turn struct {
	Phone *phone.Phone
	Hands *phone.Hands
	Told  *record.Take // an action may correct it, once it knows what it was
}

func (a Action) terms() Tool {
	if a.Starts {
		return Tool{Name: a.Tool, Effect: Acts}
	}
	return Tool{Name: a.Tool, Effect: Acts, phone: mayUsePhone}
}

func (a Action) carryOut(ctx context.Context, c *call) (Result, error) {
	if c.phone == nil {
		return Result{}, device.ErrNotRunning
	}
	return a.Do(ctx, Turn{c.phone, c.hands, c.told})
}

// ByHand does an action with all that a call has: its turn, a guard, and its place in the journal and in recordings.
func (s *Session) ByHand(ctx context.Context, action Action, progress func(string)) error {
	args, err := json.Marshal(action.Args)
	if err == nil {
		_, err = s.Call(ctx, Request{Order: action, Args: args, Client: cmp.Or(action.Client, record.Person)}, progress)
	}
	return err
}
