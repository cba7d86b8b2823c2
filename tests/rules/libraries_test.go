package rules

import (
	"slices"
	"strings"
	"testing"

	"github.com/iossafari/ios-safari/internal/check"
	. "github.com/iossafari/ios-safari/internal/testkit/e2e"
)

// Each finding here was read against its screenshot. Any other is a false alarm.
func TestCheckOnRealLibraries_Slow(t *testing.T) {
	dist := LibraryPages(t)
	for flags, pages := range map[string]map[string][]string{
		"": {
			"bootstrap.html":   {"note top-bar-lost #nav", "warning input-zoom #small"},
			"floating-ui.html": {"error popup-covered #unsized-list"},
			"quill.html":       {"warning input-zoom div.ql-editor"},
			"react-aria.html":  nil,
		},
		"--open #open": {
			"bootstrap.html": {"note background-scrolls #to", "warning focus-no-keyboard #to"},
			// Radix cancels every drag, so what the keyboard or the pan hides stays hidden.
			"radix.html":      {"error action-covered #save", "error pushed-off-top h2"},
			"vaul.html":       nil,
			"vaul.html?still": nil,
		},
	} {
		arguments := append(strings.Fields(flags), "--json")
		for name := range pages {
			arguments = append(arguments, dist+name)
		}
		for _, page := range Decode[check.Run](CheckCLI(t, Problems, arguments...)).Pages {
			if got, want := FindingsOf(page), pages[strings.TrimPrefix(page.File, dist)]; !slices.Equal(got, want) {
				t.Errorf("%s %s: found %q, want %q", page.File, flags, got, want)
			}
		}
	}
}
