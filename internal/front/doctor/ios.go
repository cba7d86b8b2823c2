package doctor

import (
	"context"
	"fmt"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"

	"github.com/kballard/go-shellquote"

	"github.com/iossafari/ios-safari/internal/device"
	"github.com/iossafari/ios-safari/internal/device/virtual"
	"github.com/iossafari/ios-safari/relay"
	"github.com/iossafari/ios-safari/vm/hackios"
)

const (
	iosMemoryMB = 3000 // with less, HackiOS's script refuses to start
	iosCPUs     = 4
	// No branch need hold it any more, and only a full id can be fetched by itself.
	knownRevision = "921f03209540a1ccb4d2fdb605b85d10cdcef7b6"
	// The repository has since been restructured, so its newest revision may have none of the layouts that we know.
	cloneTree = `git clone https://github.com/oosexgang/hackios-xnu-kernel.git hackios && ` +
		`git -C hackios fetch origin ` + knownRevision + ` && git -C hackios checkout FETCH_HEAD && export HACKIOS_DIR="$PWD/hackios"`
)

func iosChecks(ctx context.Context, settings device.Settings, status device.Status) []Check {
	built, relayProgram := relayBuild(ctx, settings, relay.BuildIOS, "clang", "lld")
	toBoot := slices.Concat(
		[]Check{firmware(), bash(), program("python3", "python3"), built},
		treeChecks(ctx, settings, relayProgram),
		[]Check{memory(iosMemoryMB), cores(settings)},
	)
	return withVM(settings, status, armQEMU(ctx), toBoot, disk("disk", settings.State, 3, "a snapshot"))
}

func armQEMU(ctx context.Context) Check {
	check, version := versioned(ctx, "qemu-system-aarch64", "qemu-system-arm", "--version")
	if check.Status == OK && version.before(release{8, 2}) {
		seen := check.Seen + ": it can boot, but snapshots of iOS need 8.2 or later"
		return failed(check.Name, seen, installNewer("qemu-system-arm", "qemu")).advisory()
	}
	return check
}

func firmware() Check {
	code, _, err := hackios.Firmware()
	if err != nil {
		return failed("firmware", err.Error(), "unset QEMU_EFI QEMU_VARS; "+install("qemu-efi-aarch64"))
	}
	return passed("firmware", code)
}

func bash() Check {
	if _, err := exec.LookPath("/bin/bash"); err != nil {
		return failed("bash", "HackiOS's scripts need /bin/bash, which the flake's package provides", "nix run . -- doctor")
	}
	return passed("bash", "/bin/bash")
}

func cores(settings device.Settings) Check {
	count := runtime.NumCPU()
	if count < iosCPUs {
		seen := fmt.Sprintf("%d, and the guest has %d unless told otherwise", count, iosCPUs)
		return failed("cores", seen, command(settings, "call", "vm_start", "--cpus", fmt.Sprint(count))).advisory()
	}
	return passed("cores", fmt.Sprint(count))
}

// getTree is the next step towards a whole tree. Older kernels bring in the userland with a script of their own.
func getTree(dir string) string {
	if setup, err := exec.LookPath(filepath.Join(dir, "common/setup.sh")); dir != "" && err == nil {
		return shellquote.Join(setup)
	}
	return cloneTree
}

func treeChecks(ctx context.Context, settings device.Settings, relayProgram string) []Check {
	tree, err := virtual.Tree(settings)
	if err != nil {
		return []Check{failed("tree", err.Error(), getTree(settings.HackiOS))}
	}
	checks := []Check{passed("tree", settings.HackiOS)}
	for _, finding := range tree.Inspect(relayProgram) {
		check := passed(finding.Part, finding.Seen)
		if finding.Fix != "" {
			check = failed(finding.Part, finding.Seen, finding.Fix)
		}
		if finding.Advisory {
			check = check.advisory()
		}
		if finding.Part == "iOS files" && check.Status == Failed {
			room := disk("tree's disk", settings.HackiOS, 11, "fetching and building iOS")
			checks = append(checks, sevenZip(ctx), program("lz4", "lz4"), room)
		}
		checks = append(checks, check)
	}
	return checks
}

// sevenZip looks for one that reads APFS, under either of its names.
func sevenZip(ctx context.Context) Check {
	const name = "7z"
	check := program(name, "7zip")
	for _, candidate := range []string{"7zz", "7z"} {
		switch found, version := versioned(ctx, candidate, "7zip"); {
		case !version.before(release{23, 0}):
			return passed(name, found.Seen)
		case found.Status == OK:
			check = failed(name, found.Seen+", and reading iOS's disk images needs 23 or later", installNewer("7zip", "_7zz"))
		case check.Status == OK && candidate == name:
			check = found
		}
	}
	return check
}
