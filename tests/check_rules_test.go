package tests

import (
	"bytes"
	"encoding/json"
	"errors"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/iossafari/ios-safari/internal/check"
	"github.com/iossafari/ios-safari/keyboard"
)

// checkEnv is the environment of a check. On sim it starts a phone of its own, and elsewhere it would leave one running.
func checkEnv(t *testing.T) []string {
	name := "check"
	if deviceName != "sim" {
		name = sharedPhone(t).name
	}
	return append(os.Environ(), phoneEnv(name)...)
}

// checkCLI runs `ios-safari check`, requires one of the exit statuses, and gives its output with any error after it.
func checkCLI(t *testing.T, statuses []int, arguments ...string) answer {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), binary, append([]string{"check"}, arguments...)...)
	cmd.Env = checkEnv(t)
	var out bytes.Buffer
	cmd.Stdout, cmd.Stderr = &out, &out
	if _, exited := errors.AsType[*exec.ExitError](cmd.Run()); !exited && cmd.ProcessState == nil {
		t.Fatalf("check %q did not start", arguments)
	}
	if !slices.Contains(statuses, cmd.ProcessState.ExitCode()) {
		t.Fatalf("check %q ended with status %d, want %v:\n%s", arguments, cmd.ProcessState.ExitCode(), statuses, &out)
	}
	return answer{t: t, text: out.String()}
}

var (
	fine        = []int{0}
	problems    = []int{1}
	couldNotRun = []int{2}
	anyStatus   = []int{0, 1, 2}
)

// findingsOf is a page's findings as "level rule element", sorted, with whatever kept it from being checked.
func findingsOf(p check.Page) []string {
	var found []string
	for _, f := range p.Findings {
		found = append(found, string(f.Level)+" "+f.Rule+" "+f.Element)
	}
	if p.Error != "" || len(p.Unchecked) > 0 || len(p.Fields) == 0 {
		unchecked, _ := json.Marshal(p.Unchecked)
		found = append(found, "not checked: "+p.Error+string(unchecked))
	}
	slices.Sort(found)
	return found
}

// rulePage is a file in pages/keyboard. Its comments give the flags to check it with, and all that must be found.
type rulePage struct {
	flags string
	finds []string
}

func rulePages(t *testing.T) map[string]rulePage {
	files, _ := filepath.Glob("pages/keyboard/*.html")
	comment := regexp.MustCompile(`<!-- (check|finds): (.*) -->`)
	pages := map[string]rulePage{}
	for _, file := range files {
		markup, err := os.ReadFile(file)
		if err != nil {
			t.Fatal(err)
		}
		var page rulePage
		for _, said := range comment.FindAllStringSubmatch(string(markup), -1) {
			if said[1] == "check" {
				page.flags = said[2]
			} else {
				page.finds = append(page.finds, said[2])
			}
		}
		slices.Sort(page.finds)
		pages[file] = page
	}
	return pages
}

func TestEachRuleHasABrokenPageAndASilentTwin(t *testing.T) {
	pages := rulePages(t)
	for _, rule := range keyboard.Rules() {
		broken := pages["pages/keyboard/"+rule+".broken.html"]
		if !slices.ContainsFunc(broken.finds, func(found string) bool { return strings.Fields(found)[1] == rule }) {
			t.Errorf("no broken page shows %s", rule)
		}
		if mended, ok := pages["pages/keyboard/"+rule+".mended.html"]; !ok || len(mended.finds) > 0 {
			t.Errorf("%s has no mended page that must be silent", rule)
		}
	}
}

func TestRulesFindWhatEachPageSays_Slow(t *testing.T) {
	pages := rulePages(t)
	batches := map[string][]string{}
	for _, file := range slices.Sorted(maps.Keys(pages)) {
		batches[pages[file].flags] = append(batches[pages[file].flags], file)
	}
	for flags, files := range batches {
		run := decode[check.Run](checkCLI(t, anyStatus, slices.Concat(strings.Fields(flags), files, []string{"--json"})...))
		if len(run.Pages) != len(files) {
			t.Fatalf("%d pages were reported, of %d", len(run.Pages), len(files))
		}
		for _, page := range run.Pages {
			if got, want := findingsOf(page), pages[page.File].finds; !slices.Equal(got, want) {
				t.Errorf("%s: found %q, want %q", page.File, got, want)
			}
		}
	}
}
