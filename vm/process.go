package vm

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"time"

	"github.com/iossafari/ios-safari/internal/base/logfile"
	"github.com/iossafari/ios-safari/internal/base/unixsock"
)

// ErrNotRunning is wrapped by the error for a VM that was never started, was stopped, or has died.
var ErrNotRunning = errors.New("the VM is not running")

const (
	// exitGrace is how long a QEMU that has closed its sockets may take to be gone.
	exitGrace = 500 * time.Millisecond
	// stopStage is how long each way of ending QEMU gets before a harder one is tried.
	stopStage = 3 * time.Second
	// quotedLines is how much of QEMU's own output an error repeats.
	quotedLines = 6
)

// identity tells a process from every other that has had, or will have, its id.
type identity struct {
	PID     int    `json:"pid"`
	Started string `json:"started"` // the host's boot id, and the clock tick since that boot
}

// inspect returns a process's identity and its state letter, or nothing if there is no such process.
func inspect(pid int) (identity, string) {
	const stateField, startField = 0, 19 // counted from after the program's name, which may hold anything
	stat, statErr := os.ReadFile(fmt.Sprintf("/proc/%d/stat", pid))
	boot, bootErr := os.ReadFile("/proc/sys/kernel/random/boot_id")
	fields := strings.Fields(string(stat[bytes.LastIndexByte(stat, ')')+1:]))
	if statErr != nil || bootErr != nil || len(fields) <= startField {
		return identity{}, ""
	}
	return identity{pid, strings.TrimSpace(string(boot)) + "/" + fields[startField]}, fields[stateField]
}

func (id identity) state() string {
	if now, state := inspect(id.PID); now == id {
		return state
	}
	return ""
}

func (id identity) alive() bool {
	state := id.state()
	return state != "" && state != "Z" && state != "X"
}

func (id identity) signal(signal os.Signal) {
	process, err := os.FindProcess(id.PID) // holds on to this very process, so the check below cannot go stale
	if err != nil {
		return
	}
	if id.alive() {
		_ = process.Signal(signal) // callers watch for the effect
	}
	_ = process.Release()
}

func (id identity) exitsWithin(limit time.Duration) bool {
	ctx, cancel := context.WithTimeout(context.Background(), limit)
	defer cancel()
	return poll(ctx, func() (bool, error) { return !id.alive(), nil }) == nil
}

// qemu is a QEMU process of ours and the folder that it runs in.
type qemu struct {
	*Monitor
	dir string
	id  identity
}

func newQEMU(dir string, id identity, guest Guest) *qemu {
	q := &qemu{Monitor: newMonitor("unix", filepath.Join(dir, socketFile), guest.Screen), dir: dir, id: id}
	q.diagnose = func() error {
		if id.state() != "T" {
			id.exitsWithin(exitGrace)
		}
		return q.fault()
	}
	return q
}

// launch starts QEMU in dir with the guest's files. Its monitor takes commands at once, and answers when it is up.
func launch(dir string, guest Guest, args []string, attr *syscall.SysProcAttr) (*qemu, error) {
	if err := placeFiles(dir, guest.Files); err != nil {
		return nil, fmt.Errorf("gather the guest's files: %w", err)
	}
	socket, err := listen(filepath.Join(dir, socketFile))
	if err != nil {
		return nil, fmt.Errorf("make QEMU's monitor socket: %w", err)
	}
	defer socket.Close()
	if err := os.WriteFile(filepath.Join(dir, consoleFile), nil, 0o600); err != nil {
		return nil, err
	}
	log, err := createPrivate(filepath.Join(dir, qemuLogFile))
	if err != nil {
		return nil, err
	}

	cmd := exec.Command(guest.Program, args...) //nolint:noctx // QEMU outlives the call
	cmd.Dir, cmd.SysProcAttr = filepath.Join(dir, filesDir), attr
	cmd.Stdout, cmd.Stderr, cmd.ExtraFiles = log, log, []*os.File{socket}
	if err := cmd.Start(); err != nil {
		return nil, errors.Join(fmt.Errorf("start QEMU: %w", err), log.Close())
	}
	id, _ := inspect(cmd.Process.Pid)
	go func() {
		defer log.Close()
		if err := cmd.Wait(); err != nil {
			fmt.Fprintln(log, err) // a QEMU that is killed cannot say so itself
		}
	}()
	return newQEMU(dir, id, guest), nil
}

// listen returns a listening socket for a child to inherit.
func listen(path string) (*os.File, error) {
	listener, err := unixsock.Listen(path)
	if err != nil {
		return nil, err
	}
	defer listener.Close()
	return listener.File()
}

// fault says that QEMU has ended or is frozen, and is nil otherwise.
func (q *qemu) fault() error {
	if q.id.state() == "T" {
		return fmt.Errorf("%w: process %d is frozen by a signal, and `kill -CONT %[2]d` would wake it", ErrNoAnswer, q.id.PID)
	}
	if q.id.alive() {
		return nil
	}
	lines, _ := logfile.Tail(filepath.Join(q.dir, qemuLogFile), quotedLines, nil) // without a log there is nothing to quote
	if len(lines) == 0 {
		return fmt.Errorf("%w: QEMU has ended", ErrNotRunning)
	}
	return fmt.Errorf("%w: QEMU has ended, saying: %s", ErrNotRunning, strings.Join(lines, "; "))
}

// stop asks QEMU to quit, then tells it, then kills it.
func (q *qemu) stop(ctx context.Context) error {
	if q.fault() == nil {
		ctx, cancel := context.WithTimeout(ctx, stopStage)
		defer cancel()
		_ = q.run(ctx, "quit", nil, nil) // it may hang up before it answers
		if poll(ctx, func() (bool, error) { return !q.id.alive(), nil }) != nil {
			q.id.signal(syscall.SIGTERM)
			q.id.exitsWithin(stopStage)
		}
	}
	return q.kill()
}

func (q *qemu) kill() error {
	q.id.signal(syscall.SIGKILL)
	if !q.id.exitsWithin(commandLimit) {
		return fmt.Errorf("QEMU (process %d) is still there after SIGKILL: it may be waiting for a disk", q.id.PID)
	}
	return nil
}
