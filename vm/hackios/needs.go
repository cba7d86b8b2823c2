package hackios

import (
	"context"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/kballard/go-shellquote"
)

// What the tree's scripts need of this machine differs between revisions, so it is read from the scripts themselves.
var (
	namesCC = regexp.MustCompile(`(?m)^(?:[^#\n]*[\s;(&|])?cc(?:$|[\s;])`)
	// Under set -e, a call with no || after it ends the script, and the scripts discard what it says.
	reliesOnTimedatectl = regexp.MustCompile(`(?m)^[^#\n]*\btimedatectl\b(?:[^|\n]|\|[^|\n])*$`)
)

// timedatectlLimit is longer than D-Bus takes to give up by itself.
const timedatectlLimit = 30 * time.Second

func installed(program string) bool {
	_, err := exec.LookPath(program)
	return err == nil
}

// scriptThat is the first of the scripts in which the pattern is found.
func (t Tree) scriptThat(pattern *regexp.Regexp, scripts ...string) (string, bool) {
	for _, name := range scripts {
		if text, _ := t.read(name); pattern.MatchString(text) { // checkScripts reports one that cannot be read
			return name, true
		}
	}
	return "", false
}

// unmetNeeds are what the scripts that have still to run ask of this machine in vain. Those of the build are advisory,
// since it may never reach the line in question.
func (t Tree) unmetNeeds() (unmet []Finding) {
	scripts := []string{t.buildCommand()[0], buildScript}
	if failure(t.checkFetched()) != nil {
		scripts = slices.Insert(scripts, 0, t.fetcher)
	}
	if script, found := t.scriptThat(namesCC, scripts...); found && !installed("cc") {
		unmet = append(unmet, Finding{
			Part: "cc", Seen: script + " needs a C compiler named cc, and none is installed",
			Fix: "sudo apt-get install gcc libc6-dev", Advisory: script != t.fetcher,
		})
	}
	if script, found := t.scriptThat(reliesOnTimedatectl, scripts...); found && !timedatectlWorks() {
		unmet = append(unmet, Finding{
			Part: "timedatectl", Advisory: true,
			Seen: script + " asks timedatectl for the time zone, which fails here, as it does without systemd; " +
				"that ends the script with no message",
			Fix: shellquote.Join("sed", "-i", `/^[^#]*timedatectl/s/timedatectl[^)|;]*/echo UTC/`, t.path(script)),
		})
	}
	return unmet
}

func timedatectlWorks() bool {
	ctx, cancel := context.WithTimeout(context.Background(), timedatectlLimit)
	defer cancel()
	return exec.CommandContext(ctx, "timedatectl", "show", "-p", "Timezone", "--value").Run() == nil
}

// fetchCommand gets iOS's files into the tree.
func (t Tree) fetchCommand() string {
	command := shellquote.Join(t.path(t.fetcher))
	if strings.HasSuffix(t.fetcher, unpackScript) {
		command += ` "${IPSW:-` + ipsw + `}"`
	}
	// Some revisions know 7-Zip only as 7z, which on many systems is missing or is p7zip 16, too old to read APFS.
	text, _ := t.read(t.fetcher)
	if sevenZip, err := exec.LookPath("7zz"); err == nil && !strings.Contains(text, "7zz") {
		return `bin=$(mktemp -d) && ` + shellquote.Join("ln", "-s", sevenZip) + ` "$bin/7z" && PATH="$bin:$PATH" ` + command
	}
	return command
}
