package daemon

import (
	"context"
	"encoding/gob"
	"errors"
	"fmt"
	"io"
	"log"
	"net"
	"os"
	"sync"
	"time"

	"github.com/gofrs/flock"

	"github.com/iossafari/ios-safari/internal/base/deadline"
	"github.com/iossafari/ios-safari/internal/base/unixsock"
	"github.com/iossafari/ios-safari/internal/base/version"
	"github.com/iossafari/ios-safari/internal/device"
	"github.com/iossafari/ios-safari/internal/phone"
	"github.com/iossafari/ios-safari/internal/tools"
)

// A Phone is what a daemon owns.
type Phone interface {
	tools.Caller
	// Watch returns when ctx ends, or the stream fails.
	Watch(ctx context.Context, stream *Stream)
	// Running reports whether a device is up, whose state would be lost with the daemon.
	Running(ctx context.Context) bool
	// Stop ends the device, unless something else started it.
	Stop(ctx context.Context) error
	// Close lets go of the device. A VM goes on running, for the next daemon to find.
	Close() error
}

// An ending is why a daemon exits.
type ending struct {
	why        string
	stopDevice bool
	drain      bool // calls in flight may finish
}

func (e ending) Error() string { return e.why }

type server struct {
	launch
	build   string
	age     version.Age
	started time.Time
	phone   Phone
	loss    lossNote

	ctx context.Context // of every call
	// ended is done, with an ending as its cause, once no further call is taken.
	ended         context.Context
	end           context.CancelCauseFunc
	stopListening func()

	mu        sync.Mutex
	clients   int
	idleSince time.Time
	inFlight  int
	calls     sync.WaitGroup
	stoppers  []*conversation
}

// Serve is the whole life of the process that a Client starts, with the argument "daemon" and
// with pipes as in and out. It returns when it is stopped, idle or replaced, or ctx ends, and
// at once if the phone already has a daemon.
func Serve(ctx context.Context, in io.Reader, out io.Writer, open func(device.Settings, phone.History) (Phone, error)) error {
	s := &server{build: version.Build(), age: version.OwnAge(), started: time.Now()}
	if err := gob.NewDecoder(in).Decode(&s.launch); err != nil {
		return fmt.Errorf("the daemon is started by the other commands: %w", err)
	}
	dir := s.Settings.PhoneDir()
	lock := flock.New(lockPath(dir), flock.SetPermissions(0o600))
	if won, err := claim(ctx, lock, dir); err != nil {
		return err
	} else if !won {
		fmt.Fprintln(out, "taken")
		return nil
	}
	defer lock.Close()

	s.loss.path = lossPath(dir)
	opened, err := open(s.Settings, s.loss.history())
	if err != nil {
		return err
	}
	s.phone = opened
	listener, err := unixsock.Listen(socketPath(dir))
	if err != nil {
		return errors.Join(err, s.phone.Close())
	}
	log.Printf("daemon %d, %s, serves %s", os.Getpid(), s.build, choicesOf(s.Settings))
	s.idleSince = time.Now()
	fmt.Fprintln(out, "ready")
	return s.run(ctx, listener)
}

// claim waits until it has the lock, or until the lock's holder takes calls. In between, that
// holder is starting or exiting.
func claim(ctx context.Context, lock *flock.Flock, dir string) (won bool, err error) {
	for {
		if won, err := lock.TryLock(); won || err != nil {
			return won, err
		}
		if conn, err := unixsock.Dial(socketPath(dir)); err == nil {
			return false, conn.Close()
		}
		if err := deadline.Pause(ctx, lookAgain); err != nil {
			return false, err
		}
	}
}

// lookAgain is the time between two looks at another process's lock.
const lookAgain = 10 * time.Millisecond

func (s *server) run(signals context.Context, listener *net.UnixListener) error {
	var cancelCalls context.CancelCauseFunc
	s.ctx, cancelCalls = context.WithCancelCause(context.Background())
	defer cancelCalls(nil)
	s.ended, s.end = context.WithCancelCause(context.Background())
	s.stopListening = sync.OnceFunc(func() { listener.Close() })
	go s.accept(listener)

	end := s.awaitEnd(signals)
	log.Printf("exiting: %s", end.why)
	s.stopListening()
	if !end.drain {
		cancelCalls(end)
	}
	defer context.AfterFunc(signals, func() { cancelCalls(end) })()
	s.calls.Wait()

	var err error
	if end.stopDevice {
		err = s.phone.Stop(context.WithoutCancel(signals))
	}
	err = errors.Join(err, s.phone.Close())
	s.loss.exiting(end.why)
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, stopper := range s.stoppers {
		stopper.finish(tools.Result{}, err)
	}
	return err
}

func (s *server) awaitEnd(signals context.Context) ending {
	path := socketPath(s.Settings.PhoneDir())
	socket, _ := os.Stat(path)
	tick := time.NewTicker(heartbeat)
	defer tick.Stop()
	for s.ended.Err() == nil {
		select {
		case <-s.ended.Done():
		case <-signals.Done():
			s.end(ending{why: "it got a signal"})
		case <-tick.C:
		}
		// Under the lock, so that admit has either counted its call or will see the end.
		s.mu.Lock()
		if now, err := os.Stat(path); err != nil || !os.SameFile(now, socket) {
			s.end(ending{why: "its socket was removed", stopDevice: true})
		}
		if s.Idle > 0 && s.clients == 0 && time.Since(s.idleSince) >= s.Idle {
			s.end(ending{why: fmt.Sprintf("it had no client for %s", s.Idle), stopDevice: true})
		}
		s.mu.Unlock()
	}
	end, _ := errors.AsType[ending](context.Cause(s.ended))
	return end
}

func (s *server) accept(listener *net.UnixListener) {
	for s.ended.Err() == nil {
		if conn, err := listener.Accept(); err == nil {
			go s.converse(newLine(conn))
		} else {
			_ = deadline.Pause(s.ended, lookAgain) // descriptors have run out, or the daemon is exiting
		}
	}
}
