package sim

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"hash/crc32"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/iossafari/ios-safari/internal/base/version"
	"github.com/iossafari/ios-safari/internal/sim/gtk"
	"github.com/iossafari/ios-safari/internal/sim/xvfb"
)

// TestedEngines are the series of WebKitGTK on which "make test-engines" runs the whole suite.
func TestedEngines() []string { return []string{"2.50", "2.52", "2.54"} }

// Engine is what is known of this machine's WebKitGTK. It is kept until that or this program changes.
type Engine struct {
	Version string   `json:"version"`
	Tried   bool     `json:"tried"`            // it is none of the TestedEngines, and has had the short test
	Failed  []string `json:"failed,omitempty"` // the parts of that test
}

// IsTested reports whether it is one of the TestedEngines.
func (e Engine) IsTested() bool {
	return slices.ContainsFunc(TestedEngines(), func(series string) bool { return strings.HasPrefix(e.Version, series+".") })
}

// EnginePath is the file in which the Engine is kept.
func EnginePath(cacheDir string) string {
	identity := version.String()
	if library, err := os.Stat(findLibrary(gtk.Library)); err == nil {
		identity += fmt.Sprint(library.Size(), library.ModTime().Unix())
	}
	return filepath.Join(cacheDir, fmt.Sprintf("webkit-%08x.json", crc32.ChecksumIEEE([]byte(identity))))
}

// keptEngine is zero if none is kept.
func keptEngine(cacheDir string) (engine Engine) {
	text, _ := os.ReadFile(EnginePath(cacheDir))
	_ = json.Unmarshal(text, &engine) // what cannot be read is found out again
	return engine
}

// FindEngine gives what is kept, or else loads WebKit in a process of its own to ask for its version.
func FindEngine(ctx context.Context, cacheDir string) (Engine, error) {
	if kept := keptEngine(cacheDir); kept.Version != "" {
		return kept, nil
	}
	cmd := exec.CommandContext(ctx, "/proc/self/exe")
	cmd.Env = slices.Concat(os.Environ(), xvfb.OwnVariables(), []string{versionVariable + "=1"})
	var complaint bytes.Buffer
	cmd.Stderr = &complaint
	output, err := cmd.Output()
	if err != nil {
		return Engine{}, fmt.Errorf("asking WebKitGTK for its version: %w: %s", err, bytes.TrimSpace(complaint.Bytes()))
	}
	engine := Engine{Version: strings.TrimSpace(string(output))}
	return engine, engine.Keep(cacheDir)
}

// Keep writes it down.
func (e Engine) Keep(cacheDir string) error {
	if err := os.MkdirAll(cacheDir, 0o700); err != nil {
		return err
	}
	text, _ := json.Marshal(e) // strings always encode
	return os.WriteFile(EnginePath(cacheDir), text, 0o600)
}
