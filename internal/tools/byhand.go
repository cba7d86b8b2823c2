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

// Deed is something that a person does on the phone, told as the call that comes nearest to it.
type Deed struct {
	Client string // the person in the live view, unless given
	Tool   string
	Args   map[string]any
	Starts bool // it starts the phone if none runs, and leaves a page as it is
	Do     func(context.Context, Turn) (Result, error)
}

// Turn is a person's use of the phone, for one deed.
type Turn struct {
	Phone *phone.Phone
	Hands *phone.Hands
	Told  *record.Take // a deed may correct it, once it knows what it was
}

// ByHand does a deed with all that a call has: its turn, a guard, and its place in the journal and in recordings.
func (s *Session) ByHand(ctx context.Context, deed Deed, progress func(string)) error {
	args, err := json.Marshal(deed.Args)
	if err != nil {
		return err
	}
	c := &call{Session: s, tool: Tool{Name: deed.Tool, Effect: Acts, phone: mayUsePhone}, request: Request{Client: cmp.Or(deed.Client, record.Person)}, progress: progress}
	if deed.Starts {
		c.tool.phone = usesPhone
	}
	_, err = c.witnessed(args, nil, "", func() (result Result, err error) {
		_, err = c.perform(ctx, func(ctx context.Context) (_ any, err error) {
			if c.phone == nil {
				return nil, device.ErrNotRunning
			}
			result, err = deed.Do(ctx, Turn{c.phone, c.hands, c.told})
			return nil, err
		})
		return result, err
	})
	return err
}
