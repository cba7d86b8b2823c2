package hackios

import (
	"cmp"
	"context"
	"fmt"
	"image"
	"math"
	"os"
	"strings"
	"time"

	"github.com/iossafari/ios-safari/relay"
	"github.com/iossafari/ios-safari/vm"
)

// Kind is the [vm.Guest.Kind] of this guest.
const Kind = "ios"

const (
	program     = "qemu-system-aarch64"
	defaultCPUs = 4
	// Older trees have no way to say "for ever". They read it as 32-bit seconds.
	defaultLifetime = 2_000_000 * time.Second
	// With the kernel's own, a busy host makes it panic.
	defaultSpinlockTimeout = time.Minute
)

// Options adjust a boot. The zero value is good.
type Options struct {
	CPUs            int           // 0 means 4
	Lifetime        time.Duration // on the guest's own clock, which a snapshot keeps; 0 means 23 days
	SpinlockTimeout time.Duration // 0 means a minute
	Unsaveable      bool          // keep the sound card and the writable boot disk, with which QEMU cannot save
}

// Guest has the tree's script prepare a boot, and describes the guest that the script would have started, less its
// window and its TCP monitors. The script's own variables, such as QEMU_RAM_GB and CMDLINE, are passed on.
// It writes in the folder scratch, which is not needed once [vm.Start] has returned.
func (t Tree) Guest(ctx context.Context, scratch string, options Options) (vm.Guest, error) {
	lock, err := t.lock(ctx)
	if err != nil {
		return vm.Guest{}, err
	}
	defer lock.Close()
	if err := failure(t.checkScripts(), t.checkImage(), t.checkJobs(), t.checkLoader()); err != nil {
		return vm.Guest{}, err
	}
	token, err := t.token()
	if err != nil {
		return vm.Guest{}, err
	}
	recorded, err := t.prepare(ctx, scratch, options)
	if err != nil {
		return vm.Guest{}, err
	}
	guest, err := rewrite(recorded, !options.Unsaveable)
	if err != nil {
		return vm.Guest{}, fmt.Errorf("%s starts QEMU in a way that this release does not know: %w", t.starter, err)
	}
	if err := t.setAside(guest.Files, scratch); err != nil {
		return vm.Guest{}, fmt.Errorf("copy what %s prepared: %w", t.starter, err)
	}
	guest.Kind, guest.Program, guest.Port, guest.Token = Kind, program, relay.GuestPort, token
	guest.Screen, guest.Console = image.Pt(1125, 2436), console()
	return guest, nil
}

func (o Options) seconds() string {
	return fmt.Sprintf("%.0f", math.Ceil(cmp.Or(o.Lifetime, defaultLifetime).Seconds()))
}

func (o Options) environment() []string {
	cpus := cmp.Or(o.CPUs, defaultCPUs)
	bootArgs := fmt.Sprintf("cpus=%d slto_us=%d %s", cpus, cmp.Or(o.SpinlockTimeout, defaultSpinlockTimeout).Microseconds(),
		os.Getenv("CMDLINE"))
	return []string{"QEMU_NET=1", "QEMU_LAUNCHD_LOG=1", fmt.Sprintf("QEMU_SMP=%d", cpus), "CMDLINE=" + strings.TrimSpace(bootArgs)}
}

func console() vm.Console {
	return vm.Console{
		Phases: []vm.Phase{
			{Name: "kernel", Pattern: `Security policy loaded`},
			{Name: "launchd", Pattern: `Successfully spawned`},
			{Name: "backboardd_ready", Pattern: `Bootstrap system shells ready`},
			{Name: "springboard_owns_screen", Pattern: `screen owner is now pid:\d+ \(com\.apple\.springboard\)`},
		},
		Panic:     `^panic\(cpu`,
		DeadTouch: `ignoring digitizer event for display`,
		Process:   `ustacks: (?:NAME\[(\d+)\] (\d+) threads|no process called NAME(?:[^\w.-]|$))`,
	}
}
