package rules

import (
	"bytes"
	"encoding/json"
	"errors"
	"flag"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/iossafari/ios-safari/internal/check"
	"github.com/iossafari/ios-safari/internal/rules"
	. "github.com/iossafari/ios-safari/internal/testkit/e2e"
)

func TestEachRuleHasABrokenPageAndASilentTwin(t *testing.T) {
	pages := RulePages(t)
	for _, rule := range rules.IDs(nil) {
		broken := pages["pages/keyboard/"+rule+".broken.html"]
		if !slices.ContainsFunc(broken.Finds, func(found string) bool { return strings.Fields(found)[1] == rule }) {
			t.Errorf("no broken page shows %s", rule)
		}
		if mended, ok := pages["pages/keyboard/"+rule+".mended.html"]; !ok || len(mended.Finds) > 0 {
			t.Errorf("%s has no mended page that must be silent", rule)
		}
	}
}

var saveTimelines = flag.Bool("save-timelines", false, "record what the rules' own tests judge")

// savedPage is a line of internal/rules/testdata/timelines.jsonl.
type savedPage struct {
	Page      string
	Finds     []string
	Timelines []rules.Timeline
}

func save(t *testing.T, pages []savedPage) {
	slices.SortFunc(pages, func(a, b savedPage) int { return strings.Compare(a.Page, b.Page) })
	var lines bytes.Buffer
	for _, page := range pages {
		must(t, json.NewEncoder(&lines).Encode(page))
	}
	must(t, os.WriteFile("../internal/rules/testdata/timelines.jsonl", lines.Bytes(), 0o644))
}

func TestRulesFindWhatEachPageSays_Slow(t *testing.T) {
	pages := RulePages(t)
	batches := map[string][]string{}
	for _, file := range slices.Sorted(maps.Keys(pages)) {
		batches[pages[file].Flags] = append(batches[pages[file].Flags], file)
	}
	var saved []savedPage
	timelines := filepath.Join(t.TempDir(), "timelines.json")
	if *saveTimelines {
		t.Setenv("IOS_SAFARI_TIMELINES", timelines)
		defer func() { save(t, saved) }()
	}
	for flags, files := range batches {
		run := Decode[check.Run](CheckCLI(t, AnyStatus, slices.Concat(strings.Fields(flags), files, []string{"--json", "--no-fixes"})...))
		if len(run.Pages) != len(files) {
			t.Fatalf("%d pages were reported, of %d", len(run.Pages), len(files))
		}
		for _, page := range run.Pages {
			if got, want := FindingsOf(page), pages[page.File].Finds; !slices.Equal(got, want) {
				t.Errorf("%s: found %q, want %q", page.File, got, want)
			}
		}
		if *saveTimelines {
			var recorded [][]rules.Timeline
			data, err := os.ReadFile(timelines)
			must(t, errors.Join(err, json.Unmarshal(data, &recorded)))
			for i, page := range run.Pages {
				saved = append(saved, savedPage{filepath.Base(page.File), pages[page.File].Finds, recorded[i]})
			}
		}
	}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
