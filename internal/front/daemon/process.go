package daemon

import (
	"bufio"
	"bytes"
	"context"
	"encoding/gob"
	"errors"
	"fmt"
	"io/fs"
	"math"
	"os"
	"os/exec"
	"strings"
	"syscall"

	"github.com/gofrs/flock"
	"golang.org/x/sys/unix"

	"github.com/iossafari/ios-safari/internal/base/logfile"
	"github.com/iossafari/ios-safari/internal/base/unixsock"
	"github.com/iossafari/ios-safari/internal/device"
)

// maxLogBytes is the size past which the next daemon starts its log afresh.
const maxLogBytes = 1 << 20

// launch returns once some daemon takes calls. Of several that start at once, one does.
func (c *Client) launch(ctx context.Context, settings device.Settings) error {
	select {
	case c.launching <- struct{}{}:
		defer func() { <-c.launching }()
	case <-ctx.Done():
		return context.Cause(ctx)
	}
	if conn, err := unixsock.Dial(socketPath(c.dir)); err == nil {
		return conn.Close() // another call has just started one
	}
	process, ready, err := spawn(launch{settings, c.idle})
	if err != nil {
		return fmt.Errorf("starting the daemon: %w", err)
	}
	select {
	case err := <-ready:
		if err != nil {
			lines, _ := logfile.Tail(logPath(c.dir), 1, nil) // the exit status is all, if it has no log
			return fmt.Errorf("the daemon did not start (%w): %s", err, strings.Join(lines, ""))
		}
		return nil
	case <-ctx.Done():
		_ = process.Signal(syscall.SIGTERM)
		return context.Cause(ctx)
	}
}

// spawn starts this program as a daemon, in a session of its own so that it outlives the client.
func spawn(l launch) (process *os.Process, ready <-chan error, err error) {
	program, err := os.Executable()
	if err != nil {
		return nil, nil, err
	}
	log, err := openLog(l.Settings.PhoneDir())
	if err != nil {
		return nil, nil, err
	}
	defer log.Close()
	var input bytes.Buffer
	if err := gob.NewEncoder(&input).Encode(l); err != nil {
		return nil, nil, err
	}
	// Whoever waits for the end of a pipe that this process inherited must not wait for the daemon.
	_ = unix.CloseRange(3, math.MaxUint32, unix.CLOSE_RANGE_CLOEXEC) // Linux has it since 5.11
	cmd := exec.Command(program, "daemon")
	cmd.Dir, cmd.Stdin, cmd.Stderr = "/", &input, log
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	output, err := cmd.StdoutPipe()
	if err != nil {
		return nil, nil, err
	}
	if err := cmd.Start(); err != nil {
		return nil, nil, err
	}
	outcome := make(chan error, 2)
	go func() {
		if _, err := bufio.NewReader(output).ReadString('\n'); err == nil {
			outcome <- nil
		}
		outcome <- cmd.Wait()
	}()
	return cmd.Process, outcome, nil
}

// openLog also makes the phone's folder, whose mode is what keeps other users from the socket.
func openLog(dir string) (*os.File, error) {
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return nil, err
	}
	if err := os.Chmod(dir, 0o700); err != nil {
		return nil, err
	}
	flags := os.O_WRONLY | os.O_CREATE | os.O_APPEND
	if info, err := os.Stat(logPath(dir)); err == nil && info.Size() > maxLogBytes {
		flags |= os.O_TRUNC
	}
	return os.OpenFile(logPath(dir), flags, 0o600)
}

// Stop ends the daemon and its device, and returns when they have gone.
// It reports whether there was a daemon, and kills one that does not answer.
func (c *Client) Stop(ctx context.Context) (found bool, err error) {
	c.keep(nil) // it may lead to an earlier daemon
	defer c.keep(nil)
	pid, found := daemonPid(c.dir)
	last, err := c.ask(ctx, &request{Stop: true}, nil)
	switch {
	case last.Failure != "":
		return true, failure(last)
	case errors.Is(err, errFrozen) && found:
		if err := syscall.Kill(pid, syscall.SIGKILL); err != nil {
			return true, fmt.Errorf("killing the daemon, process %d: %w", pid, err)
		}
	case err != nil && !errors.Is(err, errNotTaken):
		return found, err
	}
	if err := awaitExit(ctx, c.dir); err != nil {
		return found, err
	}
	return found, forgetLoss(c.dir)
}

func daemonPid(dir string) (pid int, found bool) {
	conn, err := unixsock.Dial(socketPath(dir))
	if err != nil {
		return 0, false
	}
	defer conn.Close()
	raw, err := conn.SyscallConn()
	if err != nil {
		return 0, false
	}
	_ = raw.Control(func(fd uintptr) {
		if peer, err := unix.GetsockoptUcred(int(fd), unix.SOL_SOCKET, unix.SO_PEERCRED); err == nil {
			pid = int(peer.Pid)
		}
	})
	// A daemon in another pid namespace shows as 0, which kill would take for our own group.
	return pid, pid > 0
}

// awaitExit waits until no daemon is exiting: the lock is free, or a successor takes calls.
func awaitExit(ctx context.Context, dir string) error {
	lock := flock.New(lockPath(dir), flock.SetPermissions(0o600))
	defer lock.Close()
	if _, err := claim(ctx, lock, dir); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}
