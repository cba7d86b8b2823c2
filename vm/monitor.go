package vm

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"image"
	"io"
	"net"
	"os"
	"strings"
	"sync/atomic"
	"syscall"
	"time"

	"github.com/digitalocean/go-qemu/qmp"
	"golang.org/x/sync/semaphore"

	"github.com/iossafari/ios-safari/internal/base/unixsock"
)

// ErrNoAnswer is wrapped by the error of a command that QEMU did not answer.
var ErrNoAnswer = errors.New("QEMU does not answer")

// commandLimit bounds one command, whatever its context allows. QEMU answers without the guest's help, so a slow
// guest does not count against it.
const commandLimit = 20 * time.Second

// pollInterval paces the waits for things that QEMU or the kernel do not announce.
const pollInterval = 10 * time.Millisecond

// Monitor is the screen, touch panel and buttons of a QEMU, reached through QMP. It is safe for concurrent use.
//
// It connects anew for each command. QEMU serves one client at a time, so other processes get their turn, and a
// command that was given up on leaves nothing behind.
type Monitor struct {
	network, addr string
	screen        image.Point
	turn          *semaphore.Weighted
	touching      atomic.Bool
	// diagnose, if set, knows better than the socket why there was no answer. It returns nil if it does not.
	diagnose func() error
}

// Attach reaches a QEMU that something else started, at a Unix socket's path or at HOST:PORT, with or without QEMU's
// prefixes "unix:" and "tcp:". Screen is as in [Guest]. That QEMU must run on this machine, as this user.
func Attach(ctx context.Context, addr string, screen image.Point) (*Monitor, error) {
	network, rest, _ := strings.Cut(addr, ":")
	if network != "unix" && network != "tcp" {
		network, rest = "unix", addr
		if _, _, err := net.SplitHostPort(addr); err == nil && !strings.Contains(addr, "/") {
			network = "tcp"
		}
	}
	m := newMonitor(network, rest, screen)
	if _, err := m.runState(ctx); err != nil {
		return nil, fmt.Errorf("attach to QMP at %s: %w", addr, err)
	}
	return m, nil
}

func newMonitor(network, addr string, screen image.Point) *Monitor {
	return &Monitor{network: network, addr: addr, screen: screen, turn: semaphore.NewWeighted(1)}
}

// arguments are those of a QMP command.
type arguments map[string]any

// run executes a command, and decodes what it returns into result unless that is nil.
func (m *Monitor) run(ctx context.Context, command string, args arguments, result any) error {
	return m.runWithFile(ctx, command, args, nil, result)
}

func (m *Monitor) runWithFile(parent context.Context, command string, args arguments, file *os.File, result any) error {
	ctx, cancel := context.WithTimeout(parent, commandLimit)
	defer cancel()
	if args == nil {
		args = arguments{}
	}
	request, err := json.Marshal(qmp.Command{Execute: command, Args: args})
	if err != nil {
		return err
	}
	reply, err := m.exchange(ctx, request, file)
	switch {
	case err == nil:
		return json.Unmarshal(reply, &struct{ Return any }{result})
	case errors.Is(ctx.Err(), context.Canceled):
		return ctx.Err()
	case ctx.Err() != nil:
		return m.silence(command, ctx.Err())
	case isLinkError(err):
		return m.silence(command, err)
	}
	return fmt.Errorf("QEMU refused %s: %w", command, err)
}

func (m *Monitor) silence(command string, cause error) error {
	if m.diagnose != nil {
		if err := m.diagnose(); err != nil {
			return err
		}
	}
	return fmt.Errorf("%w to %s: %w", ErrNoAnswer, command, cause)
}

// isLinkError tells a broken connection from QEMU's own refusal, which go-qemu returns as bare text. That library
// reports a connection closed in mid-command as a JSON syntax error.
func isLinkError(err error) bool {
	var (
		network *net.OpError
		path    *os.PathError
		syntax  *json.SyntaxError
	)
	return errors.Is(err, io.EOF) || errors.As(err, &network) || errors.As(err, &path) || errors.As(err, &syntax)
}

func (m *Monitor) exchange(ctx context.Context, request []byte, file *os.File) (reply []byte, err error) {
	if err := m.turn.Acquire(ctx, 1); err != nil {
		return nil, err
	}
	defer m.turn.Release(1)
	err = poll(ctx, func() (greeted bool, err error) {
		reply, greeted, err = m.exchangeOnce(ctx, request, file)
		if !greeted && errors.Is(err, syscall.EAGAIN) {
			return false, nil // others are queued at the socket
		}
		return greeted, err
	})
	return reply, err
}

// exchangeOnce sends nothing if it was not greeted: QEMU can send an event ahead of its greeting, and go-qemu is
// then one message out of step.
func (m *Monitor) exchangeOnce(ctx context.Context, request []byte, file *os.File) (reply []byte, greeted bool, err error) {
	socket, err := m.dial()
	if err != nil {
		return nil, false, err
	}
	// go-qemu has no deadlines: hanging up is what ends a wait.
	hangUp := func() { _ = socket.Disconnect() }
	defer hangUp()
	defer context.AfterFunc(ctx, hangUp)()
	if err := socket.Connect(); err != nil || socket.Version.QEMU.Major == 0 {
		return nil, false, err
	}
	reply, err = socket.RunWithFile(request, file)
	return reply, true, err
}

func (m *Monitor) dial() (socket *qmp.SocketMonitor, err error) {
	if m.network != "unix" {
		return qmp.NewSocketMonitor(m.network, m.addr, commandLimit)
	}
	err = unixsock.WithShortPath(m.addr, func(path string) error {
		socket, err = qmp.NewSocketMonitor(m.network, path, commandLimit)
		return err
	})
	return socket, err
}

// runState is "running", "paused", "inmigrate" or another of QEMU's run states.
func (m *Monitor) runState(ctx context.Context) (string, error) {
	var reply struct{ Status string }
	err := m.run(ctx, "query-status", nil, &reply)
	return reply.Status, err
}

// poll calls done until it is true or fails, or ctx ends.
func poll(ctx context.Context, done func() (bool, error)) error {
	for {
		if ok, err := done(); ok || err != nil {
			return err
		}
		if err := pause(ctx, pollInterval); err != nil {
			return err
		}
	}
}

func pause(ctx context.Context, d time.Duration) error {
	select {
	case <-ctx.Done():
		return ctx.Err()
	case <-time.After(d):
		return nil
	}
}
