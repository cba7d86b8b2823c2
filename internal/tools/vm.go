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

	"github.com/iossafari/ios-safari/internal/base/deadline"
	"github.com/iossafari/ios-safari/internal/base/logfile"
	"github.com/iossafari/ios-safari/internal/device"
	"github.com/iossafari/ios-safari/internal/phone"
)

const (
	// bootWait is short of the minute after which MCP clients give up on a call.
	bootWait seconds = 50
	// progressEvery paces the reports of a long wait.
	progressEvery = 5 * time.Second
)

func lifecycleTools() []Tool {
	lifecycle := []device.Capability{device.Lifecycle}
	return []Tool{
		define(Tool{
			Name: "vm_start", Effect: Adjusts, Core: true, phone: managesPhone, needs: lifecycle,
			Description: "Boot the phone, or restore a snapshot. Returns at once: then call wait_for.",
			Details: "iOS takes 7 to 14 minutes to boot, so save a snapshot of it. A VM runs until vm_stop, whatever " +
				"becomes of the server. sim and sim-vm also start when a tool needs them.",
		}, vmStart),
		define(Tool{
			Name: "vm_stop", Effect: Discards, outOfTurn: true, phone: managesPhone, needs: lifecycle,
			Description: "Stop the phone, discarding what is not saved.",
		}, vmStop),
		define(Tool{
			Name: "vm_status", Effect: Reads, outOfTurn: true, phone: managesPhone,
			Description: "Which device this is, whether it runs, and how far it has booted.",
		}, vmStatus),
		define(Tool{
			Name: "wait_for", Effect: Reads, Core: true, outOfTurn: true, phone: managesPhone,
			Description: "Wait for a boot phase, by default until ready. Gives up after 50 s: call it again.",
		}, waitFor),
		define(Tool{
			Name: "log_tail", Effect: Reads, outOfTurn: true, phone: managesPhone, needs: []device.Capability{device.SystemLog},
			Description: "The last lines of the phone's system log, not the page's.",
		}, logTail),
		define(Tool{
			Name: "guest_process", Effect: Reads, phone: managesPhone, needs: []device.Capability{device.Processes},
			Description: "Ask a VM whether a process runs.",
			Details:     "It asks through the keyboard and the console, so it works when the network does not.",
		}, guestProcess),
	}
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
		if err := c.keeper.Spec.Need(device.Snapshots); err != nil {
			return nil, err
		}
	}
	started, err := c.keeper.Start(ctx, device.StartOptions{
		Snapshot: args.Snapshot, CPUs: args.CPUs, Lifetime: args.Seconds.duration(),
		SpinlockTimeout: time.Duration(args.SpinlockUS) * time.Microsecond, Unsaveable: !args.Saveable,
	})
	if err != nil {
		return nil, err
	}
	return struct {
		Started bool `json:"started"`
		device.Status
	}{started, c.keeper.Status(ctx)}, nil
}

func vmStop(ctx context.Context, c *call, _ struct{}) (any, error) {
	running := c.Running(ctx)
	return map[string]bool{"stopped": running, "running": false}, c.Stop(ctx)
}

func vmStatus(ctx context.Context, c *call, _ struct{}) (any, error) {
	return c.keeper.Status(ctx), nil
}

type waitForArgs struct {
	Phase   string  `json:"phase" enum:"running,kernel,launchd,backboardd_ready,springboard_owns_screen" doc:"In order of a boot. The default is the last."`
	Timeout seconds `json:"timeout" min:"0" max:"86400" doc:"The longest wait, in seconds; 50 unless given."`
}

func waitFor(ctx context.Context, c *call, args waitForArgs) (any, error) {
	limit := cmp.Or(args.Timeout, bootWait)
	waiting, cancel := deadline.Within(ctx, limit.duration())
	defer cancel()
	howFar := func() string {
		status := c.keeper.Status(ctx)
		if status.Seconds == nil {
			return "the phone is starting"
		}
		return fmt.Sprintf("the boot has reached %s after %.0f s", status.Phase, *status.Seconds)
	}
	err := reporting(c.progress, howFar, func() error {
		// To ask for a phone that is ready is to ask for a start.
		ph, _, err := c.keeper.Phone(waiting, phone.Always)
		if err != nil {
			return err
		}
		c.use(ph)
		return ph.Boot.Wait(waiting, args.Phase)
	})
	if errors.Is(err, context.DeadlineExceeded) {
		return nil, fmt.Errorf("no %s within %g s: %s. Call wait_for again; log_tail shows the console",
			cmp.Or(args.Phase, device.PhaseReady), limit, howFar())
	}
	return c.keeper.Status(ctx), err
}

// reporting runs slow work, and meanwhile sends what report says as progress.
func reporting(progress func(string), report func() string, work func() error) error {
	done := make(chan error, 1)
	go func() { done <- work() }()
	for tick := time.Tick(progressEvery); ; {
		select {
		case err := <-done:
			return err
		case <-tick:
			progress(report())
		}
	}
}

type logTailArgs struct {
	Lines   int    `json:"lines" default:"40" min:"1" max:"10000"`
	Pattern string `json:"pattern" help:"Regular expression" doc:"Only lines that match this regular expression (RE2)."`
	sized
}

func logTail(ctx context.Context, c *call, args logTailArgs) (any, error) {
	pattern, err := regexp.Compile(args.Pattern)
	if err != nil {
		return nil, fmt.Errorf("pattern: %w", err)
	}
	lines, err := logfile.Tail(c.keeper.Status(ctx).Log, args.Lines, pattern)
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
	ph, _, err := c.keeper.Phone(ctx, phone.Never)
	if err != nil {
		return nil, err
	}
	c.use(ph)
	ctx, cancel := deadline.Within(ctx, max(c.timeout, c.keeper.Spec.React))
	defer cancel()
	return c.phone.Machine.Process(ctx, args.Name)
}
