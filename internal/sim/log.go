package sim

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"
)

const keptLogs = 5

// newLog makes a new file, since the last one may live on under keepLog's name.
func newLog(dir string) (*os.File, error) {
	path := filepath.Join(dir, "sim.log")
	_ = os.Remove(path) // there is none at the first start
	return os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
}

// keepLog gives the log of a phone that died a second name, which the next start leaves alone, and returns it.
func keepLog(path string) string {
	const prefix = "sim-died-"
	dir := filepath.Dir(path)
	entries, _ := os.ReadDir(dir) // in the order of their names, which is that of their times
	var earlier []string
	for _, entry := range entries {
		if strings.HasPrefix(entry.Name(), prefix) {
			earlier = append(earlier, filepath.Join(dir, entry.Name()))
		}
	}
	for ; len(earlier) >= keptLogs; earlier = earlier[1:] {
		_ = os.Remove(earlier[0])
	}
	kept := filepath.Join(dir, prefix+time.Now().UTC().Format("20060102-150405.000")+".log")
	if os.Link(path, kept) != nil {
		return path
	}
	return kept
}

// lastWords is the end of a log, as the end of an error message.
func lastWords(path string) string {
	text, _ := os.ReadFile(path) // the path is still worth giving
	beforeStacks, _, _ := strings.Cut(string(text), "\nSIG")
	lines := strings.Split(strings.TrimSpace(beforeStacks), "\n")
	return fmt.Sprintf("; %s ends with %q", path, lines[len(lines)-1])
}
