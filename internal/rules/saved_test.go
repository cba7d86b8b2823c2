package rules

import (
	"bytes"
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// saved is a line of testdata/timelines.jsonl: what the check recorded on one of tests/pages, and what that page says
// must be found. `make timelines` records them again.
type saved struct {
	Page      string
	Finds     []string
	Timelines []Timeline
}

func savedPages(t *testing.T) (pages []saved) {
	data, err := os.ReadFile(filepath.Join("testdata", "timelines.jsonl"))
	if err != nil {
		t.Fatal(err)
	}
	for line := range bytes.Lines(data) {
		var page saved
		if err := json.Unmarshal(line, &page); err != nil {
			t.Fatal(err)
		}
		pages = append(pages, page)
	}
	return pages
}

func TestSavedTimelinesGiveWhatTheirPagesSay(t *testing.T) {
	unshown := IDs(nil)
	for _, page := range savedPages(t) {
		var found []string
		for _, timeline := range page.Timelines {
			for _, f := range timeline.Findings() {
				if !f.Silenced {
					found = append(found, string(f.Level)+" "+f.Rule+" "+f.Element)
					unshown = slices.DeleteFunc(unshown, func(id string) bool { return id == f.Rule })
				}
			}
		}
		// A report tells once what several fields share, so the rules must agree, and the page's findings be among these.
		missing := slices.DeleteFunc(slices.Clone(page.Finds), func(want string) bool { return slices.Contains(found, want) })
		if len(missing) > 0 || !slices.Equal(rulesOf(found), rulesOf(page.Finds)) {
			t.Errorf("%s: found %q, want %q", page.Page, found, page.Finds)
		}
	}
	if len(unshown) > 0 {
		t.Errorf("no saved timeline shows %s", unshown)
	}
}

func rulesOf(findings []string) (ids []string) {
	for _, found := range findings {
		ids = append(ids, strings.Fields(found)[1])
	}
	slices.Sort(ids)
	return slices.Compact(ids)
}
