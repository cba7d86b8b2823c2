package bundle

import (
	"encoding/json"
	"os"
	"path/filepath"

	"github.com/google/renameio/v2"

	"github.com/iossafari/ios-safari/internal/base/version"
)

// Kept gives what this build of the program has stored under a name in a cache folder, and otherwise builds and stores
// it. Bundling takes a fifth of the work of a phone's start. With no folder, nothing is stored.
func Kept[T any](cacheDir, name string, build func() (T, error)) (T, error) {
	if cacheDir == "" {
		return build()
	}
	var kept struct {
		Build string
		Value T
	}
	path, ours := filepath.Join(cacheDir, "scripts", name+".json"), version.Build()
	if stored, err := os.ReadFile(path); err == nil && json.Unmarshal(stored, &kept) == nil && kept.Build == ours {
		return kept.Value, nil
	}
	value, err := build()
	if err != nil {
		return value, err
	}
	kept.Build, kept.Value = ours, value
	if stored, err := json.Marshal(kept); err == nil && os.MkdirAll(filepath.Dir(path), 0o700) == nil {
		_ = renameio.WriteFile(path, stored, 0o600) // or the next start builds it again
	}
	return value, nil
}
