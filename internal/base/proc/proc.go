// Package proc runs child programs that never outlive this one.
package proc

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"runtime"
	"syscall"
	"time"
)

// How long a program and its own children get to end by themselves once asked.
const grace = 2 * time.Second

// Process is a running program, in a process group of its own with whatever it starts.
type Process struct {
	pid     int
	err     error
	done    chan struct{}
	drained chan struct{} // closed when every process of the group has let go of the output
}

// Start runs cmd and copies its output to log; a Stdout that cmd already has is kept.
// The kernel kills the program when this one ends, however it ends. Errors call it by name.
func Start(name string, cmd *exec.Cmd, log io.Writer) (*Process, error) {
	output, childOutput, err := os.Pipe()
	if err != nil {
		return nil, fmt.Errorf("start %s: %w", name, err)
	}
	defer childOutput.Close()
	cmd.Stderr = childOutput
	if cmd.Stdout == nil {
		cmd.Stdout = childOutput
	}
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true, Pdeathsig: syscall.SIGKILL}

	p := &Process{done: make(chan struct{}), drained: make(chan struct{})}
	started := make(chan error)
	go p.run(name, cmd, started)
	if err := <-started; err != nil {
		output.Close()
		return nil, fmt.Errorf("start %s: %w", name, err)
	}
	p.pid = cmd.Process.Pid
	go func() {
		defer close(p.drained)
		defer output.Close()
		if _, err := io.Copy(log, output); err != nil {
			_, _ = io.Copy(io.Discard, output) // a full disk must not stop the program
		}
	}()
	return p, nil
}

func (p *Process) run(name string, cmd *exec.Cmd, started chan<- error) {
	// The parent-death signal follows the thread that forked, so hold it for the child's whole life.
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	err := cmd.Start()
	started <- err
	if err != nil {
		return
	}
	_ = cmd.Wait() // ProcessState says the same, and covers a clean exit too
	p.err = fmt.Errorf("%s ended (%s)", name, cmd.ProcessState)
	close(p.done)
}

// Pid is the program's process id.
func (p *Process) Pid() int { return p.pid }

// Done is closed when the program has ended.
func (p *Process) Done() <-chan struct{} { return p.done }

// Err says how the program ended, and is nil while it runs.
func (p *Process) Err() error {
	select {
	case <-p.done:
		return p.err
	default:
		return nil
	}
}

// Stop asks the program to end, and kills whatever is left of its group after a short grace.
func (p *Process) Stop() {
	if p.Err() == nil {
		_ = syscall.Kill(p.pid, syscall.SIGTERM)
	}
	deadline := time.After(grace)
	for _, ended := range []chan struct{}{p.done, p.drained} {
		select {
		case <-ended:
		case <-deadline:
			_ = syscall.Kill(-p.pid, syscall.SIGKILL)
			<-p.done
			return
		}
	}
}

// Ending reports whether the program has ended or is doing so. A dying process closes its sockets before Done closes.
func (p *Process) Ending() bool {
	// The kernel takes a process's memory, and with it this link, before it closes any descriptor.
	_, err := os.Readlink(fmt.Sprintf("/proc/%d/exe", p.pid))
	return p.Err() != nil || errors.Is(err, fs.ErrNotExist)
}
