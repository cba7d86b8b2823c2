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

// installPackages gives a folder the npm packages of its lock file, unless it has them.
func installPackages(dir string) error {
	wanted, _ := os.Stat(dir + "/package-lock.json")
	if installed, err := os.Stat(dir + "/node_modules/.package-lock.json"); err == nil && !installed.ModTime().Before(wanted.ModTime()) {
		return nil
	}
	return runIn(dir, "npm", "ci", "--ignore-scripts")
}

func runIn(dir string, command ...string) error {
	cmd := exec.Command(command[0], command[1:]...)
	cmd.Dir = dir
	if out, err := cmd.CombinedOutput(); err != nil {
		return fmt.Errorf("%s in tests/%s: %w\n%s", strings.Join(command, " "), dir, err, out)
	}
	return nil
}

var buildLibraries = sync.OnceValue(func() error {
	if err := installPackages("libraries"); err != nil {
		return err
	}
	return runIn("libraries", "node", "build.js")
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
