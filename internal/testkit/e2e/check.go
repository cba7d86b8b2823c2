package e2e

import (
	"bytes"
	"encoding/json"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"testing"

	"github.com/iossafari/ios-safari/internal/check"
)

// SoundFields styles fields so that no rule finds fault with them.
const SoundFields = `<style>input, textarea, [contenteditable] { display: block; margin: 12px; font-size: 16px }</style>`

// CheckPaths checks pages of a site in one run, and gives them by path.
func CheckPaths(t *testing.T, statuses []int, site string, paths []string, flags ...string) map[string]check.Page {
	t.Helper()
	for _, path := range paths {
		flags = append(flags, site+path)
	}
	pages := map[string]check.Page{}
	for i, page := range Decode[check.Run](CheckCLI(t, statuses, append(flags, "--json", TwoJobs())...)).Pages {
		pages[paths[i]] = page
	}
	if len(pages) != len(paths) {
		t.Fatalf("%d of %d pages were reported", len(pages), len(paths))
	}
	return pages
}

// TwoJobs asks for two phones where the check has phones of its own.
func TwoJobs() string {
	if DeviceName != "sim" {
		return "--jobs=1"
	}
	return "--jobs=2"
}

// CheckEnv is the environment of a check. On sim it starts a phone of its own, and elsewhere it would leave one running.
func CheckEnv(t *testing.T) []string {
	name := "check"
	if DeviceName != "sim" {
		name = SharedPhone(t).Name
	}
	return append(os.Environ(), PhoneEnv(name)...)
}

// CheckCLI runs `ios-safari check`, requires one of the exit statuses, and gives its output with any error after it.
func CheckCLI(t *testing.T, statuses []int, arguments ...string) Answer {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), Binary, append([]string{"check"}, arguments...)...)
	cmd.Env = CheckEnv(t)
	var out bytes.Buffer
	cmd.Stdout, cmd.Stderr = &out, &out
	if _, exited := errors.AsType[*exec.ExitError](cmd.Run()); !exited && cmd.ProcessState == nil {
		t.Fatalf("check %q did not start", arguments)
	}
	if !slices.Contains(statuses, cmd.ProcessState.ExitCode()) {
		t.Fatalf("check %q ended with status %d, want %v:\n%s", arguments, cmd.ProcessState.ExitCode(), statuses, &out)
	}
	return Answer{T: t, Text: out.String()}
}

// The exit statuses that a check may end with.
var (
	Fine        = []int{0}
	Problems    = []int{1}
	CouldNotRun = []int{2}
	AnyStatus   = []int{0, 1, 2}
)

// FindingsOf is a page's findings as "level rule element", sorted, with whatever kept it from being checked.
func FindingsOf(p check.Page) []string {
	var found []string
	for _, f := range p.Findings {
		found = append(found, string(f.Level)+" "+f.Rule+" "+f.Element)
	}
	if p.Error != "" || len(p.Unchecked) > 0 || p.Verdict == check.NothingChecked {
		unchecked, _ := json.Marshal(p.Unchecked)
		found = append(found, "not checked: "+p.Error+string(unchecked))
	}
	slices.Sort(found)
	return found
}

// RulePage is a file in pages/keyboard. Its comments give the flags to check it with, and all that must be found.
type RulePage struct {
	Flags string
	Finds []string
}

// RulePages reads the rules' pages, by file.
func RulePages(t *testing.T) map[string]RulePage {
	files, _ := filepath.Glob("pages/keyboard/*.html")
	comment := regexp.MustCompile(`<!-- (check|finds): (.*) -->`)
	pages := map[string]RulePage{}
	for _, file := range files {
		markup, err := os.ReadFile(file)
		if err != nil {
			t.Fatal(err)
		}
		var page RulePage
		for _, said := range comment.FindAllStringSubmatch(string(markup), -1) {
			if said[1] == "check" {
				page.Flags = said[2]
			} else {
				page.Finds = append(page.Finds, said[2])
			}
		}
		slices.Sort(page.Finds)
		pages[file] = page
	}
	return pages
}
