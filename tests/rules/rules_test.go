package rules

import (
	"bytes"
	"encoding/json"
	"errors"
	"flag"
	"maps"
	"os"
	"path/filepath"
	"regexp"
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

var (
	saveTimelines = flag.Bool("save-timelines", false, "record what the rules' own tests judge")
	onlyPages     = flag.String("pages", "", "check only the rules' pages whose names match this regular expression")
)

// savedPage is a line of internal/rules/testdata/timelines.jsonl.
type savedPage struct {
	Page      string
	Finds     []string
	Timelines []rules.Timeline
}

// save replaces the lines of these pages, and keeps those of the others that still exist.
func save(t *testing.T, pages []savedPage) {
	const path = "../internal/rules/testdata/timelines.jsonl"
	earlier, err := os.ReadFile(path)
	must(t, err)
	lines := map[string][]byte{}
	for line := range bytes.Lines(earlier) {
		var page struct{ Page string }
		must(t, json.Unmarshal(line, &page))
		if _, err := os.Stat("pages/keyboard/" + page.Page); err == nil {
			lines[page.Page] = line
		}
	}
	for _, page := range pages {
		line, err := json.Marshal(page)
		must(t, err)
		lines[page.Page] = append(line, '\n')
	}
	must(t, os.WriteFile(path, bytes.Join(slices.SortedFunc(maps.Values(lines), bytes.Compare), nil), 0o644))
}

func TestRulesFindWhatEachPageSays_Slow(t *testing.T) {
	pages := RulePages(t)
	batches := map[string][]string{}
	for _, file := range slices.Sorted(maps.Keys(pages)) {
		if regexp.MustCompile(*onlyPages).MatchString(filepath.Base(file)) {
			batches[pages[file].Flags] = append(batches[pages[file].Flags], file)
		}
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
