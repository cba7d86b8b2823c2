package rules

import (
	"encoding/json"
	"flag"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"testing"

	"github.com/iossafari/ios-safari/internal/check"
	"github.com/iossafari/ios-safari/internal/rules"
	. "github.com/iossafari/ios-safari/internal/testkit/e2e"
)

var reportRuns = flag.Int("reports", 0, "check each page of the public reports so many times")

// A report is a case.json: a bug that someone met on an iPhone, rebuilt with the library of its day.
type report struct {
	Flags    []string
	Pictures bool
	Variants map[string]variant
}

type variant struct {
	Right   []string // any one of these rules names the fault. With none, there must be no warning
	Note    bool     // the rule gives only notes
	Differs string   // why the check is known to be wrong. The test fails once it no longer is
}

func (v variant) isRight(page check.Page) bool {
	if page.Verdict != check.OK && page.Verdict != check.Problems {
		return false
	}
	for _, found := range page.Findings {
		if (found.Level != rules.Note || v.Note) && (len(v.Right) == 0 || slices.Contains(v.Right, found.Rule)) {
			return len(v.Right) > 0
		}
	}
	return len(v.Right) == 0
}

func TestPublicReportsGetTheRightVerdict(t *testing.T) {
	if *reportRuns == 0 {
		t.Skip("it installs many old libraries, and takes too long for CI: run make reports")
	}
	const folder = "libraries/reports/"
	Prepare(t, "libraries", "packages")
	files, _ := filepath.Glob(folder + "*/case.json")
	for _, file := range files {
		name := filepath.Base(filepath.Dir(file))
		t.Run(name, func(t *testing.T) {
			var r report
			text, err := os.ReadFile(file)
			must(t, err)
			must(t, json.Unmarshal(text, &r))
			if out, err := exec.Command("node", folder+"build.js", name).CombinedOutput(); err != nil {
				t.Fatalf("building the pages: %v\n%s", err, out)
			}
			arguments := slices.Concat(r.Flags, []string{"--json", "--no-fixes"})
			if r.Pictures {
				arguments = append(arguments, "--out", t.TempDir())
			}
			runs := slices.Repeat(slices.Sorted(maps.Keys(r.Variants)), *reportRuns)
			for i, variant := range runs {
				arguments = append(arguments, fmt.Sprintf("%sbuilt/%s.%s/index.html?%d", folder, name, variant, i))
			}
			pages := Decode[check.Run](CheckCLI(t, AnyStatus, arguments...)).Pages
			if len(pages) != len(runs) {
				t.Fatalf("%d pages were reported, of %d", len(pages), len(runs))
			}
			for i, page := range pages {
				v, found, first := r.Variants[runs[i]], FindingsOf(page), FindingsOf(pages[i%len(r.Variants)])
				t.Logf("%s: %s %q", runs[i], page.Verdict, found)
				if v.isRight(page) != (v.Differs == "") {
					t.Errorf("%s: the right rules are %q, and what is known to differ is %q", runs[i], v.Right, v.Differs)
				}
				if !slices.Equal(found, first) {
					t.Errorf("%s: the first run found %q", runs[i], first)
				}
			}
		})
	}
}
