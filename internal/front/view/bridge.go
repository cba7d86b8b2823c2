package view

import (
	"context"
	"errors"
	"time"

	"github.com/coder/websocket"

	"github.com/iossafari/ios-safari/internal/front/daemon"
	"github.com/iossafari/ios-safari/internal/front/live"
	"github.com/iossafari/ios-safari/internal/record"
	"github.com/iossafari/ios-safari/internal/tools"
)

// lookAgain is the time between two looks for a daemon.
const lookAgain = 300 * time.Millisecond

// newDaemon tells the page that the numbers of calls and log lines start again.
var newDaemon = []byte(`{"joined":true}`)

// A bridge joins one browser to whichever daemon the phone has, and speaks for the phone while it has none.
type bridge struct {
	Phone
	socket *websocket.Conn
}

// Wake starts the phone's daemon unless it runs, and not the phone.
func (p Phone) Wake(ctx context.Context) error {
	defer p.Client.Close() // or its line would keep the daemon from going idle
	_, err := p.Client.Call(ctx, tools.Request{Tool: "vm_status", Client: record.Person}, nil)
	return err
}

func (b bridge) run(ctx context.Context) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	inputs := make(chan []byte)
	go func() {
		defer cancel()
		for ctx.Err() == nil {
			_, message, err := b.socket.Read(ctx)
			if err != nil {
				return
			}
			select {
			case inputs <- message:
			case <-ctx.Done():
			}
		}
	}()
	var wish []byte // what the person asked for while there was no daemon
	var told live.State
	for phase, detail := live.Stopped, ""; ctx.Err() == nil; {
		stream, err := b.Client.Watch()
		if err == nil {
			phase, detail = phaseAfter(b.carry(ctx, stream, wish, inputs))
			told, wish = live.State{}, nil
		} else if !errors.Is(err, daemon.ErrNoDaemon) {
			phase, detail = live.Lost, err.Error()
		}
		if told.Phase != phase || told.Detail != detail {
			told = live.StateOf(b.Name, b.Spec, phase, detail)
			b.send(ctx, told.Message())
		}
		select {
		case message := <-inputs:
			if !live.Wakes(message) {
				continue
			}
			if err := b.Wake(ctx); err != nil {
				phase, detail = live.Lost, err.Error()
			} else {
				wish = message
			}
		case <-time.After(lookAgain):
		case <-ctx.Done():
		}
	}
}

func phaseAfter(ending error) (live.Phase, string) {
	if errors.Is(ending, daemon.ErrExited) {
		return live.Stopped, ending.Error()
	}
	return live.Lost, "the phone's daemon has died"
}

// send needs no answer: a socket that fails is closed, which ends the bridge.
func (b bridge) send(ctx context.Context, message []byte) {
	_ = b.socket.Write(ctx, websocket.MessageBinary, message)
}

// carry passes messages both ways, and gives what has ended the stream.
func (b bridge) carry(ctx context.Context, stream *daemon.Stream, first []byte, inputs <-chan []byte) error {
	defer stream.Close()
	ended := make(chan error, 1)
	go func() {
		for message, err := newDaemon, error(nil); ; message, err = stream.Receive() {
			if err != nil {
				ended <- err
				return
			}
			b.send(ctx, message)
		}
	}()
	for message := first; ; {
		if message != nil {
			_ = stream.Send(message) // then Receive fails too
		}
		select {
		case message = <-inputs:
		case err := <-ended:
			return err
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}
