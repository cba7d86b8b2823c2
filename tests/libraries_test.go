package tests

import (
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/iossafari/ios-safari/internal/check"
)

// prepare makes a target of npm.mk in a folder. The lock is for the other processes that share the tests.
func prepare(t testing.TB, dir, target string) {
	t.Helper()
	if out, err := exec.Command("flock", dir, "make", "-C", dir, "-f", "../npm.mk", target).CombinedOutput(); err != nil {
		t.Fatalf("making %s in tests/%s: %v\n%s", target, dir, err, out)
	}
}

// libraryPages builds the pages of libraries/src with their packages from npm, and gives the folder that holds them.
func libraryPages(t testing.TB) string {
	t.Helper()
	prepare(t, "libraries", "dist")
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
