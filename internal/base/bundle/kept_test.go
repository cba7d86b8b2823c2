package bundle

import (
	"os"
	"path/filepath"
	"testing"
)

func TestOnlyThisBuildsWholeBundleIsTakenFromTheCache(t *testing.T) {
	dir, builds := t.TempDir(), 0
	want := func(count int) {
		t.Helper()
		got, err := Kept(dir, "a", func() (int, error) { builds++; return builds, nil })
		if got != count || err != nil {
			t.Errorf("got %d, %v; want %d", got, err, count)
		}
	}
	want(1)
	want(1)
	for i, stored := range []string{`{"Build": "another", "Value": 9}`, `{"Build": "cut o`} {
		if err := os.WriteFile(filepath.Join(dir, "scripts", "a.json"), []byte(stored), 0o600); err != nil {
			t.Fatal(err)
		}
		want(2 + i)
	}
}
