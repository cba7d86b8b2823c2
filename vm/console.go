package vm

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/iossafari/ios-safari/internal/base/logfile"
)

// PhaseRunning is every guest's first phase: QEMU runs, and the console has announced nothing yet.
const PhaseRunning = "running"

// ErrPanicked is wrapped by the error for a guest that has crashed.
var ErrPanicked = errors.New("the guest has panicked")

// maxProcessName bounds the time spent typing one.
const maxProcessName = 64

// Status is how a VM is doing.
type Status struct {
	PID          int
	Started      time.Time
	RestoredFrom string // a snapshot's name, or empty after a boot
	Phase        string // the furthest reached
	Ready        bool   // Phase is the guest's last
	DeadTouch    bool   // this boot ignores every touch
	// Fault is nil for a healthy VM, and else wraps [ErrNotRunning], [ErrNoAnswer] or [ErrPanicked].
	Fault error
}

// bootState is what the console has said so far. Snapshots keep it, since a restored guest does not say it again.
type bootState struct {
	Reached   int    `json:"reached"` // how many of the guest's phases
	Panic     string `json:"panic,omitempty"`
	DeadTouch bool   `json:"dead_touch,omitempty"`
}

type consolePatterns struct {
	phases           []*regexp.Regexp
	panic, deadTouch *regexp.Regexp
}

func (c Console) compile() (consolePatterns, error) {
	var failures error
	compile := func(pattern string) *regexp.Regexp {
		if pattern == "" {
			pattern = `[^\s\S]`
		}
		compiled, err := regexp.Compile(pattern)
		failures = errors.Join(failures, err)
		return compiled
	}
	patterns := consolePatterns{panic: compile(c.Panic), deadTouch: compile(c.DeadTouch)}
	for _, phase := range c.Phases {
		patterns.phases = append(patterns.phases, compile(phase.Pattern))
	}
	if process := compile(c.Process); c.Process != "" && process != nil && process.NumSubexp() != 2 {
		failures = errors.Join(failures, fmt.Errorf("the pattern for a process, %q, needs two groups", c.Process))
	}
	return patterns, failures
}

// console follows the guest's serial output, reading each line once.
type console struct {
	path     string
	patterns consolePatterns

	mu     sync.Mutex
	offset int64
	state  bootState
}

// catchUp returns the state after the last whole line, and the offset of the next.
func (c *console) catchUp() (bootState, int64) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.offset, _ = logfile.Follow(c.path, c.offset, c.note) // a log that was deleted has nothing new to say
	return c.state, c.offset
}

func (c *console) note(line string) {
	for i := c.state.Reached; i < len(c.patterns.phases); i++ {
		if c.patterns.phases[i].MatchString(line) {
			c.state.Reached = i + 1
		}
	}
	if c.state.Panic == "" && c.patterns.panic.MatchString(line) {
		c.state.Panic = line
	}
	c.state.DeadTouch = c.state.DeadTouch || c.patterns.deadTouch.MatchString(line)
}

func (v *VM) phases() []string {
	names := []string{PhaseRunning}
	for _, phase := range v.record.Guest.Console.Phases {
		names = append(names, phase.Name)
	}
	return names
}

// Status answers at once, even when QEMU is frozen.
func (v *VM) Status() Status {
	fault := v.qemu.fault() // first, so that the last words of a guest that has just ended are read
	boot, _ := v.console.catchUp()
	if boot.Panic != "" {
		fault = errors.Join(fmt.Errorf("%w: %s", ErrPanicked, boot.Panic), fault)
	}
	phases := v.phases()
	reached := min(max(boot.Reached, 0), len(phases)-1)
	return Status{
		PID: v.qemu.id.PID, Started: v.record.Started, RestoredFrom: v.record.RestoredFrom,
		Phase: phases[reached], Ready: reached == len(phases)-1, DeadTouch: boot.DeadTouch, Fault: fault,
	}
}

// Wait returns when the boot has reached or passed a phase; "" is the guest's last. It fails as soon as the VM has a
// fault. A phase that the guest does not have is an error that lists those it has.
func (v *VM) Wait(ctx context.Context, phase string) error {
	phases := v.phases()
	want := slices.Index(phases, phase)
	if phase == "" {
		want = len(phases) - 1
	}
	if want < 0 {
		return fmt.Errorf("%s has no phase %q: it has %s", v.record.Guest.Kind, phase, strings.Join(phases, ", "))
	}
	return poll(ctx, func() (bool, error) {
		status := v.Status()
		return slices.Index(phases, status.Phase) >= want, status.Fault
	})
}

// Process is what the guest says of a program.
type Process struct {
	Running      bool
	PID, Threads int
}

// Process asks the guest about a program through its keyboard and console, so it works when the network does not.
func (v *VM) Process(ctx context.Context, name string) (Process, error) {
	pattern := v.record.Guest.Console.Process
	if pattern == "" {
		return Process{}, fmt.Errorf("%s cannot be asked about its processes", v.record.Guest.Kind)
	}
	if name == "" || len(name) > maxProcessName {
		return Process{}, fmt.Errorf("a process's name has 1 to %d characters, not %d", maxProcessName, len(name))
	}
	strokes, err := strokesFor(name)
	if err != nil {
		return Process{}, err
	}
	answer, err := regexp.Compile(strings.ReplaceAll(pattern, "NAME", regexp.QuoteMeta(name)))
	if err != nil {
		return Process{}, err
	}
	_, offset := v.console.catchUp()
	if err := v.typeStrokes(ctx, slices.Concat([][]string{{"f12"}}, strokes, [][]string{{"ret"}})); err != nil {
		return Process{}, err
	}
	groups, err := v.awaitLine(ctx, offset, answer)
	if err != nil {
		return Process{}, fmt.Errorf("wait for the guest's answer about %s: %w", name, err)
	}
	pid, err := strconv.Atoi(groups[1])
	threads, _ := strconv.Atoi(groups[2]) // empty along with the id
	return Process{Running: err == nil, PID: pid, Threads: threads}, nil
}

// awaitLine returns the groups of the first line from offset on that matches.
func (v *VM) awaitLine(ctx context.Context, offset int64, pattern *regexp.Regexp) (groups []string, err error) {
	err = poll(ctx, func() (bool, error) {
		var err error
		offset, err = logfile.Follow(v.console.path, offset, func(line string) {
			if groups == nil {
				groups = pattern.FindStringSubmatch(line)
			}
		})
		return groups != nil, errors.Join(err, v.Status().Fault)
	})
	return groups, err
}
