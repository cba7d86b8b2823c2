package check

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"testing"

	. "github.com/iossafari/ios-safari/internal/testkit/e2e"
)

// What may differ between two runs on one machine.
var timings = regexp.MustCompile(`"(started|opened_in_s|ms)": ?("[^"]*"|[\d.]+)|Checked on .* UTC`)

func TestMergedShardsAreOneRun_Slow(t *testing.T) {
	small := `<input aria-label=Tiny style="font-size: 12px">`
	site := ServePages(t, map[string]string{"/a": small, "/b": "<p>No field", "/c": small})
	sh := NewShell(t, NewPhoneName())
	check := []string{"check", "--quick", "--layout", site + "/a", site + "/b", site + "/c"}
	results := []string{"--out", "out", "--markdown", "out/summary.md", "--baseline", "out/baseline.json", "--update-baseline"}
	for i, status := range []int{1, 0} {
		sh.Run(status, append(check, "--shard", fmt.Sprintf("%d/2", i+1), "--out", fmt.Sprint("made", i+1))...)
		if err := os.Rename(filepath.Join(sh.Dir, fmt.Sprint("made", i+1)), filepath.Join(sh.Dir, fmt.Sprint("shard", i+1))); err != nil {
			t.Fatal(err)
		}
	}
	outputs := func(arguments ...string) (all []string) {
		all = []string{sh.Run(0, slices.Concat(arguments, results)...).Text}
		files, _ := filepath.Glob(filepath.Join(sh.Dir, "out/*"))
		for _, name := range []string{"report.json", "summary.md", "baseline.json"} {
			all = append(all, timings.ReplaceAllString(FileText(t, filepath.Join(sh.Dir, "out", name)).Text, ""))
		}
		if err := os.RemoveAll(filepath.Join(sh.Dir, "out")); err != nil {
			t.Fatal(err)
		}
		return append(all, fmt.Sprint(files))
	}
	single, merged := outputs(check...), outputs("merge", "shard2", "shard1")
	for i := range single {
		if single[i] != merged[i] {
			t.Errorf("one run gave\n%s\nand the shards\n%s", single[i], merged[i])
		}
	}
	sh.Run(1, "merge", "shard1", "shard2").Has("input-zoom")
	sh.Refuses("merge", "shard1").Has("shard 2/2 is missing")
	sh.Refuses("merge", "shard1", "shard1").Has("both shard 1/2")
	sh.Refuses("merge", "shard1", "shard2", "--out", "shard1").Has("is one of the shards")
	sh.Run(0, "check", "--quick", "--layout", site+"/a", site+"/b", "--shard", "2/2", "--out", "other")
	sh.Refuses("merge", "shard1", "other").Has("not shards of one run")
}
