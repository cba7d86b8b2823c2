package doctor

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/kballard/go-shellquote"
	"golang.org/x/sys/unix"

	"github.com/iossafari/ios-safari/internal/device"
	"github.com/iossafari/ios-safari/internal/sim"
)

// answerLimit is how long a program may take to print its version.
const answerLimit = 30 * time.Second

var versionNumber = regexp.MustCompile(`(\d+)\.(\d+)[.\d]*`)

func osRelease(key string) string {
	text, _ := os.ReadFile("/etc/os-release") // without it the system is unknown
	for line := range strings.Lines(string(text)) {
		if value, found := strings.CutPrefix(line, key+"="); found {
			return strings.Trim(value, "\"'\n")
		}
	}
	return "unknown system"
}

// install is the command for Debian and Ubuntu.
func install(names ...string) string {
	packages := make([]sim.Package, len(names))
	for i, name := range names {
		packages[i].Name = name
	}
	return sim.InstallCommand(packages)
}

// installNewer is the command for a package that this system's own release has too old.
func installNewer(name, nixName string) string {
	if osRelease("VERSION_CODENAME") != "bookworm" {
		return "nix shell nixpkgs#" + nixName
	}
	command := "apt-get indextargets --format 'deb $(REPO_URI) bookworm-backports main' 'Codename: bookworm' | sort -u | " +
		"sudo tee /etc/apt/sources.list.d/ios-safari-backports.list && " +
		"sudo apt-get update && sudo apt-get install -t bookworm-backports " + name
	if os.Geteuid() == 0 {
		return strings.ReplaceAll(command, "sudo ", "")
	}
	return command
}

func program(name, pkg string) Check {
	path, err := exec.LookPath(name)
	if err != nil {
		return failed(name, "not installed", install(pkg))
	}
	return passed(name, path)
}

// release is a major and a minor version.
type release [2]int

func (r release) before(other release) bool { return slices.Compare(r[:], other[:]) < 0 }

// versioned is program for one that must also run, and gives the first version that it prints.
func versioned(ctx context.Context, name, pkg string, args ...string) (Check, release) {
	check := program(name, pkg)
	if check.Status != OK {
		return check, release{}
	}
	ctx, cancel := context.WithTimeout(ctx, answerLimit)
	defer cancel()
	cmd := exec.CommandContext(ctx, name, args...)
	cmd.WaitDelay = time.Second
	output, err := cmd.CombinedOutput()
	groups := versionNumber.FindStringSubmatch(string(output))
	if err != nil || groups == nil {
		seen := fmt.Sprintf("%s gave no version (%s): %.300s", check.Seen, cmd.ProcessState, strings.TrimSpace(string(output)))
		return failed(name, seen, install("--reinstall", pkg)), release{}
	}
	major, _ := strconv.Atoi(groups[1]) // digits
	minor, _ := strconv.Atoi(groups[2])
	return passed(name, groups[0]+" at "+check.Seen), release{major, minor}
}

func stateFolder(settings device.Settings) Check {
	const name = "state folder"
	err := os.MkdirAll(settings.State, 0o700)
	if err == nil {
		err = unix.Access(settings.State, unix.R_OK|unix.W_OK|unix.X_OK)
	}
	if err != nil {
		return failed(name, fmt.Sprintf("%s cannot be written to: %v", settings.State, err),
			`export IOS_SAFARI_STATE="$HOME/ios-safari-state"`)
	}
	return passed(name, settings.State)
}

func memory(neededMB int) Check {
	const name = "memory"
	text, _ := os.ReadFile("/proc/meminfo")
	_, rest, _ := strings.Cut(string(text), "MemAvailable:")
	var kilobytes int
	if _, err := fmt.Sscan(rest, &kilobytes); err != nil {
		return failed(name, "/proc/meminfo does not say how much is free", "free -m").advisory()
	}
	seen := fmt.Sprintf("%d MB available", kilobytes>>10)
	if kilobytes>>10 < neededMB {
		return failed(name, fmt.Sprintf("%s, and a boot needs %d: close some of the largest programs", seen, neededMB),
			"ps -eo pid,rss,comm --sort=-rss | head")
	}
	return passed(name, seen)
}

// disk warns of a file system that has less room than something will take.
func disk(name, dir string, neededGB float64, purpose string) Check {
	var stat unix.Statfs_t
	fix := shellquote.Join("du", "-h", "-d", "2", dir)
	if err := unix.Statfs(dir, &stat); err != nil {
		return failed(name, fmt.Sprintf("%s: %v", dir, err), fix).advisory()
	}
	free := float64(stat.Bavail) * float64(stat.Bsize) / 1e9
	seen := fmt.Sprintf("%.1f GB free", free)
	if free < neededGB {
		return failed(name, fmt.Sprintf("%s in %s, and %s takes about %g: delete something", seen, dir, purpose, neededGB), fix).advisory()
	}
	return passed(name, seen)
}
