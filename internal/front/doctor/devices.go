package doctor

import (
	"context"
	"fmt"
	"os"
	"runtime"
	"slices"
	"strings"

	"github.com/kballard/go-shellquote"

	"github.com/iossafari/ios-safari/internal/device"
	"github.com/iossafari/ios-safari/internal/sim"
	"github.com/iossafari/ios-safari/internal/sim/browser"
	"github.com/iossafari/ios-safari/relay"
	"github.com/iossafari/ios-safari/vm"
	"github.com/iossafari/ios-safari/vm/simvm"
)

func simChecks(ctx context.Context, settings device.Settings, _ device.Status) []Check {
	missing := sim.Missing()
	if len(missing) == 0 {
		built, _ := relayBuild(ctx, settings, relay.Build, "gcc", "libc6-dev")
		installed := passed("packages", "WebKitGTK, Mesa, Xvfb and a C compiler are installed")
		return []Check{installed, built, fonts(), sandbox(), engine(ctx, settings)}
	}
	var lacks []string
	for _, p := range missing {
		lacks = append(lacks, p.Provides)
	}
	return []Check{failed("packages", "missing: "+strings.Join(lacks, ", "), sim.InstallCommand(missing))}
}

func fonts() Check {
	missing := sim.MissingLooks()
	if len(missing) == 0 {
		return passed("fonts", "those that stand in for Apple's are installed, and so are the codecs")
	}
	var lacks []string
	for _, p := range missing {
		lacks = append(lacks, p.Provides)
	}
	return failed("fonts", "pages may not look as on an iPhone, with nothing for "+strings.Join(lacks, "; "),
		sim.InstallCommand(missing)).advisory()
}

func sandbox() Check {
	const name, restriction = "sandbox", "kernel.apparmor_restrict_unprivileged_userns"
	err := browser.TrySandbox()
	if err == nil {
		return passed(name, "WebKit's is on")
	}
	fix := "export IOS_SAFARI_DEVICE=sim-vm"
	if restricted, _ := os.ReadFile("/proc/sys/" + strings.Replace(restriction, ".", "/", 1)); string(restricted) == "1\n" {
		fix = "sudo sysctl " + restriction + "=0"
	}
	return failed(name, fmt.Sprintf("WebKit's is off, so open only pages that you trust: %v", err), fix).advisory()
}

// relayBuild tries the compiler on the real thing, and gives the program if there is one.
func relayBuild(
	ctx context.Context, settings device.Settings, build func(context.Context, string) (string, error), packages ...string,
) (Check, string) {
	const name = "relay build"
	path, err := build(ctx, settings.CacheDir())
	if err != nil {
		return failed(name, withoutAdvice(err), install(packages...)), ""
	}
	return passed(name, "compiled"), path
}

// withoutAdvice drops the command that some errors end in, since a check has its own place for that.
func withoutAdvice(err error) string {
	seen, _, _ := strings.Cut(err.Error(), "; run: ")
	return seen
}

func simVMChecks(ctx context.Context, settings device.Settings, status device.Status) []Check {
	if runtime.GOARCH != "amd64" {
		return []Check{failed("processor", "sim-vm needs amd64, and this is "+runtime.GOARCH, "export IOS_SAFARI_DEVICE=sim")}
	}
	qemu, _ := versioned(ctx, "qemu-system-x86_64", "qemu-system-x86", "--version")
	built, _ := relayBuild(ctx, settings, relay.BuildStatic, "gcc", "libc6-dev")
	toBoot := []Check{built}
	if image, err := simvm.OpenImage(settings.ImageDir()); err == nil {
		toBoot = append(toBoot, passed("image", fmt.Sprintf("Debian %s of %s", image.Suite, image.Built.Format("2006-01-02"))))
	} else {
		if err := simvm.CheckTools(); err != nil {
			toBoot = append(toBoot,
				failed("image tools", withoutAdvice(err), install("mmdebstrap", "uidmap", "e2fsprogs", "debian-archive-keyring")))
		}
		toBoot = append(toBoot, failed("image", err.Error(), command(settings, "build-image")))
	}
	toBoot = append(toBoot, memory(2000).advisory())
	return withVM(settings, status, qemu, toBoot, disk("disk", settings.State, 3, "building the image"))
}

// withVM puts the checks that every VM has after those of its device. What only a boot needs is no failure when a VM
// runs already, or a snapshot is to be restored.
func withVM(settings device.Settings, status device.Status, qemu Check, toBoot []Check, room Check) []Check {
	running, runs := runningVM(settings, status)
	if runs || settings.Snapshot != "" {
		for i := range toBoot {
			toBoot[i] = toBoot[i].advisory()
		}
	}
	return slices.Concat([]Check{qemu}, toBoot, []Check{room}, snapshots(settings), []Check{running})
}

func runningVM(settings device.Settings, status device.Status) (check Check, runs bool) {
	const name = "VM"
	switch {
	case status.Running && status.Problem != "":
		return failed(name, status.Problem, command(settings, "stop")+" && "+command(settings, "call", "vm_start")), true
	case status.Running:
		return passed(name, fmt.Sprintf("running as process %d, in the phase %s", status.PID, status.Phase)), true
	case status.Problem != "":
		return failed(name, status.Problem, command(settings, "call", "vm_start")).advisory(), false
	}
	return passed(name, "none is running"), false
}

func attachedGuest(status device.Status) Check {
	const name, fix = "attached guest", "unset IOS_SAFARI_RELAY IOS_SAFARI_QMP"
	if !status.Running {
		return failed(name, status.Problem+": start that guest, or leave out --relay and --qmp", fix)
	}
	return passed(name, "takes connections; --live tries the rest")
}

func snapshots(settings device.Settings) []Check {
	const name = "snapshots"
	saved, err := vm.Snapshots(settings.SnapshotDir()).List()
	if err != nil {
		return []Check{failed(name, err.Error(), shellquote.Join("chmod", "-R", "u+rwX", settings.SnapshotDir()))}
	}
	var checks []Check
	var whole []string
	for _, snapshot := range saved {
		if snapshot.Fault == nil {
			whole = append(whole, snapshot.Name)
			continue
		}
		seen := fmt.Sprintf("%s cannot be restored: %v", snapshot.Name, snapshot.Fault)
		damaged := failed(name, seen, command(settings, "call", "vm_delete", "--name="+snapshot.Name))
		if snapshot.Name != settings.Snapshot {
			damaged = damaged.advisory()
		}
		checks = append(checks, damaged)
	}
	if wanted := settings.Snapshot; wanted != "" && !slices.ContainsFunc(saved, func(s vm.Snapshot) bool { return s.Name == wanted }) {
		checks = append(checks,
			failed(name, fmt.Sprintf("--snapshot names %q, which is not there", wanted), command(settings, "call", "vm_snapshots")))
	}
	if len(whole) > 0 {
		checks = append(checks, passed(name, strings.Join(whole, ", ")))
	}
	return checks
}

// command is one of ours, with the flags that make it mean the same phone in any shell.
func command(settings device.Settings, words ...string) string {
	line := []string{"ios-safari", "--device", settings.Device}
	if settings.Device == device.IOS && settings.HackiOS != "" {
		line = append(line, "--hackios", settings.HackiOS)
	}
	usual, _ := device.Settings{}.Resolve() // with no home, every state folder is named
	if settings.State != usual.State {
		line = append(line, "--state", settings.State)
	}
	if settings.Name != usual.Name {
		line = append(line, "--name", settings.Name)
	}
	return shellquote.Join(append(line, words...)...)
}
