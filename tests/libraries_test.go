package tests

import (
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/iossafari/ios-safari/internal/check"
)

var buildLibraries = sync.OnceValue(func() error {
	steps := [][]string{{"node", "build.js"}}
	wanted, _ := os.Stat("libraries/package-lock.json")
	if installed, err := os.Stat("libraries/node_modules/.package-lock.json"); err != nil || installed.ModTime().Before(wanted.ModTime()) {
		steps = slices.Insert(steps, 0, []string{"npm", "ci", "--ignore-scripts"})
	}
	for _, step := range steps {
		cmd := exec.Command(step[0], step[1:]...)
		cmd.Dir = "libraries"
		if out, err := cmd.CombinedOutput(); err != nil {
			return fmt.Errorf("%s in tests/libraries: %w\n%s", strings.Join(step, " "), err, out)
		}
	}
	return nil
})

// libraryPages builds the pages of libraries/src with their packages from npm, and gives the folder that holds them.
func libraryPages(t testing.TB) string {
	t.Helper()
	if err := buildLibraries(); err != nil {
		t.Fatal(err)
	}
	return "libraries/dist/"
}

// Each finding here was read against its screenshot. Any other is a false alarm.
func TestCheckOnRealLibraries_Slow(t *testing.T) {
	dist := libraryPages(t)
	for flags, pages := range map[string]map[string][]string{
		"": {
			"bootstrap.html":   {"note top-bar-lost #nav", "warning input-zoom #small"},
			"floating-ui.html": {"error popup-covered #unsized-list"},
			"quill.html":       {"warning input-zoom div.ql-editor"},
			"react-aria.html":  nil,
		},
		"--open #open": {
			"bootstrap.html":  {"note background-scrolls #to", "warning focus-no-keyboard #to"},
			"radix.html":      nil,
			"vaul.html":       nil,
			"vaul.html?still": nil,
		},
	} {
		arguments := append(strings.Fields(flags), "--json")
		for name := range pages {
			arguments = append(arguments, dist+name)
		}
		for _, page := range decode[check.Run](checkCLI(t, problems, arguments...)).Pages {
			if got, want := findingsOf(page), pages[strings.TrimPrefix(page.File, dist)]; !slices.Equal(got, want) {
				t.Errorf("%s %s: found %q, want %q", page.File, flags, got, want)
			}
		}
	}
}
