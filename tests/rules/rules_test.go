package rules

import (
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/iossafari/ios-safari/internal/check"
	. "github.com/iossafari/ios-safari/internal/testkit/e2e"
	"github.com/iossafari/ios-safari/keyboard"
)

func TestEachRuleHasABrokenPageAndASilentTwin(t *testing.T) {
	pages := RulePages(t)
	for _, rule := range keyboard.Rules() {
		broken := pages["pages/keyboard/"+rule+".broken.html"]
		if !slices.ContainsFunc(broken.Finds, func(found string) bool { return strings.Fields(found)[1] == rule }) {
			t.Errorf("no broken page shows %s", rule)
		}
		if mended, ok := pages["pages/keyboard/"+rule+".mended.html"]; !ok || len(mended.Finds) > 0 {
			t.Errorf("%s has no mended page that must be silent", rule)
		}
	}
}

func TestRulesFindWhatEachPageSays_Slow(t *testing.T) {
	pages := RulePages(t)
	batches := map[string][]string{}
	for _, file := range slices.Sorted(maps.Keys(pages)) {
		batches[pages[file].Flags] = append(batches[pages[file].Flags], file)
	}
	for flags, files := range batches {
		run := Decode[check.Run](CheckCLI(t, AnyStatus, slices.Concat(strings.Fields(flags), files, []string{"--json"})...))
		if len(run.Pages) != len(files) {
			t.Fatalf("%d pages were reported, of %d", len(run.Pages), len(files))
		}
		for _, page := range run.Pages {
			if got, want := FindingsOf(page), pages[page.File].Finds; !slices.Equal(got, want) {
				t.Errorf("%s: found %q, want %q", page.File, got, want)
			}
		}
	}
}
