package tools

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"regexp"
	"strings"
	"time"

	"github.com/iossafari/ios-safari/internal/base/logfile"
	"github.com/iossafari/ios-safari/internal/device"
	"github.com/iossafari/ios-safari/internal/page"
)

const (
	// bootWait is short of the minute after which MCP clients give up on a call.
	bootWait seconds = 50
	// progressEvery paces the reports of a long wait.
	progressEvery = 5 * time.Second
)

func lifecycleTools() []Tool {
	return []Tool{
		define(Tool{
			Name: "vm_start", Effect: Adjusts, Core: true,
			Description: "Boot the phone, or restore a snapshot. Returns at once: then call wait_for.",
			Details: "iOS takes 7 to 14 minutes to boot, so save a snapshot of it. A VM runs until vm_stop, whatever " +
				"becomes of the server. sim and sim-vm also start when a tool needs them.",
		}, vmStart),
		define(Tool{
			Name: "vm_stop", Effect: Discards, outOfTurn: true,
			Description: "Stop the phone, discarding what is not saved.",
		}, vmStop),
		define(Tool{
			Name: "vm_status", Effect: Reads, outOfTurn: true,
			Description: "Which device this is, whether it runs, and how far it has booted.",
		}, vmStatus),
		define(Tool{
			Name: "wait_for", Effect: Reads, Core: true, outOfTurn: true,
			Description: "Wait for a boot phase, by default until ready. Gives up after 50 s: call it again.",
		}, waitFor),
		define(Tool{
			Name: "log_tail", Effect: Reads, outOfTurn: true,
			Description: "The last lines of the phone's system log, not the page's.",
		}, logTail),
		define(Tool{
			Name: "guest_process", Effect: Reads,
			Description: "Ask a VM whether a process runs.",
			Details:     "It asks through the keyboard and the console, so it works when the network does not.",
		}, guestProcess),
	}
}

// Running is whether the phone runs. It starts nothing.
func (s *Session) Running(ctx context.Context) bool { return s.phone.Device().Status(ctx).Running }

// Stop ends the phone, a VM too. Calls in flight fail.
func (s *Session) Stop(ctx context.Context) error {
	err := s.phone.Device().Stop(ctx)
	s.phone.Disconnect()
	return err
}

// vm is the device, for a tool that only VMs have.
func (c *call) vm() (*device.VM, error) {
	if machine, ok := c.phone.Device().(*device.VM); ok {
		return machine, nil
	}
	if c.settings.Attached() {
		return nil, device.ErrNotOurs
	}
	return nil, errors.New("sim is not a VM: the devices sim-vm and ios have this tool (--device)")
}

type vmStartArgs struct {
	Snapshot   string  `json:"snapshot" doc:"A name from vm_snapshots. Without one the phone boots."`
	CPUs       int     `json:"cpus" min:"1" max:"64" doc:"The guest's processors: 4, and on sim-vm no more than the host has."`
	Seconds    seconds `json:"seconds" min:"0" max:"1000000000" doc:"iOS ends after this long on its own clock. The default is 23 days."`
	SpinlockUS int     `json:"spinlock_timeout_us" min:"0" max:"4000000000" doc:"How long iOS waits for a spinlock before it panics: a minute."`
	Saveable   bool    `json:"saveable" default:"true" doc:"With false, iOS keeps its sound card and writable boot disk, and cannot be saved."`
}

func vmStart(ctx context.Context, c *call, args vmStartArgs) (any, error) {
	if args.Snapshot != "" {
		if _, err := c.vm(); err != nil {
			return nil, fmt.Errorf("restoring a snapshot: %w", err)
		}
	}
	ctx, cancel := page.Within(ctx, c.phone.Profile().Launch)
	defer cancel()
	started, err := c.phone.Device().Start(ctx, device.StartOptions{
		Snapshot: args.Snapshot, CPUs: args.CPUs, Lifetime: args.Seconds.duration(),
		SpinlockTimeout: time.Duration(args.SpinlockUS) * time.Microsecond, Unsaveable: !args.Saveable,
	})
	if err != nil {
		return nil, err
	}
	return struct {
		Started bool `json:"started"`
		device.Status
	}{started, c.phone.Device().Status(ctx)}, nil
}

func vmStop(ctx context.Context, c *call, _ struct{}) (any, error) {
	running := c.Running(ctx)
	return map[string]bool{"stopped": running, "running": false}, c.Stop(ctx)
}

func vmStatus(ctx context.Context, c *call, _ struct{}) (any, error) {
	return c.phone.Device().Status(ctx), nil
}

type waitForArgs struct {
	Phase   string  `json:"phase" enum:"running,kernel,launchd,backboardd_ready,springboard_owns_screen" doc:"In order of a boot. The default is the last."`
	Timeout seconds `json:"timeout" min:"0" max:"86400" doc:"The longest wait, in seconds; 50 unless given."`
}

func waitFor(ctx context.Context, c *call, args waitForArgs) (any, error) {
	d, limit := c.phone.Device(), cmp.Or(args.Timeout, bootWait)
	waiting, cancel := limit.bound(ctx)
	defer cancel()
	howFar := func() string {
		status := d.Status(ctx)
		if status.Seconds == nil {
			return "the phone is starting"
		}
		return fmt.Sprintf("the boot has reached %s after %.0f s", status.Phase, *status.Seconds)
	}
	err := c.reporting(howFar, func() error { return d.Wait(waiting, args.Phase) })
	if errors.Is(err, context.DeadlineExceeded) {
		return nil, fmt.Errorf("no %s within %g s: %s. Call wait_for again; log_tail shows the console",
			cmp.Or(args.Phase, device.PhaseReady), limit, howFar())
	}
	return d.Status(ctx), err
}

// reporting runs slow work, and meanwhile sends what report says as progress.
func (c *call) reporting(report func() string, work func() error) error {
	done := make(chan error, 1)
	go func() { done <- work() }()
	for tick := time.Tick(progressEvery); ; {
		select {
		case err := <-done:
			return err
		case <-tick:
			c.progress(report())
		}
	}
}

type logTailArgs struct {
	Lines   int    `json:"lines" default:"40" min:"1" max:"10000"`
	Pattern string `json:"pattern" help:"Regular expression" doc:"Only lines that match this regular expression (RE2)."`
	sized
}

func logTail(ctx context.Context, c *call, args logTailArgs) (any, error) {
	if c.settings.Attached() {
		return nil, device.ErrNotOurs
	}
	pattern, err := regexp.Compile(args.Pattern)
	if err != nil {
		return nil, fmt.Errorf("pattern: %w", err)
	}
	lines, err := logfile.Tail(c.phone.Device().Status(ctx).Log, args.Lines, pattern)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, errors.New("this phone has no log yet: call vm_start")
	}
	return Result{Text: newestWithin(lines, cmp.Or(args.MaxChars, maxResultChars)), Plain: true}, err
}

// newestWithin joins lines, dropping the oldest if they are too long. The end of a log is what is wanted of it.
func newestWithin(lines []string, maxChars int) string {
	const note = "Cut: earlier lines are left out. Give a pattern, or raise max_chars.\n"
	text := strings.Join(lines, "\n")
	if len(text) <= maxChars {
		return cmp.Or(text, "(no lines)")
	}
	return note + strings.ToValidUTF8(text[len(text)-maxChars+len(note):], "")
}

type guestProcessArgs struct {
	Name string `json:"name" required:"true" doc:"The process's name, such as MobileSafari."`
	timed
}

func guestProcess(ctx context.Context, c *call, args guestProcessArgs) (any, error) {
	machine, err := c.runningVM(ctx)
	if err != nil {
		return nil, err
	}
	ctx, cancel := cmp.Or(args.Timeout, seconds(c.phone.Profile().React.Seconds())).bound(ctx)
	defer cancel()
	process, err := machine.Process(ctx, args.Name)
	return struct {
		Running bool   `json:"running"`
		Name    string `json:"name"`
		PID     int    `json:"pid,omitempty"`
		Threads int    `json:"threads,omitempty"`
	}{process.Running, args.Name, process.PID, process.Threads}, err
}
