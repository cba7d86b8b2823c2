package hackios

import (
	"context"
	"fmt"
	"io"
	"os"
	"os/exec"
	"slices"
	"strings"
	"sync"

	"github.com/iossafari/ios-safari/internal/base/proc"
)

// How much of a script's last output an error repeats.
const (
	quotedBytes = 2000
	quotedLines = 8
)

// run runs one of the tree's scripts, and returns its last words. When ctx ends, so does all that the script started.
func (t Tree) run(ctx context.Context, command, env []string, output io.Writer) (string, error) {
	// Images take their modes from the files, and under Ubuntu's umask launchd would refuse every job.
	args := slices.Concat([]string{"-c", `umask 022 && exec "$@"`, "sh", t.path(command[0])}, command[1:])
	cmd := exec.Command("sh", args...) //nolint:noctx // Stop ends its whole group
	// With these two, which a shell may have for any reason, the script would boot other images than we have checked.
	inherited := slices.DeleteFunc(os.Environ(), func(entry string) bool {
		return strings.HasPrefix(entry, "ROOT=") || strings.HasPrefix(entry, "IMG=")
	})
	cmd.Dir, cmd.Env = t.dir, slices.Concat(inherited, env)
	var last lastWords
	process, err := proc.Start(command[0], cmd, io.MultiWriter(&last, output))
	if err != nil {
		return "", err
	}
	select {
	case <-process.Done():
	case <-ctx.Done():
	}
	process.Stop()
	switch {
	case ctx.Err() != nil:
		return last.String(), fmt.Errorf("%s was cut short: %w", command[0], context.Cause(ctx))
	case !cmd.ProcessState.Success():
		return last.String(), fmt.Errorf("%w, saying:\n%s", process.Err(), &last)
	}
	return last.String(), nil
}

// lastWords keeps the end of what is written to it.
type lastWords struct {
	mu   sync.Mutex
	text []byte
}

func (w *lastWords) Write(data []byte) (int, error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.text = append(w.text, data...)
	w.text = w.text[max(0, len(w.text)-quotedBytes):]
	return len(data), nil
}

func (w *lastWords) String() string {
	w.mu.Lock()
	defer w.mu.Unlock()
	text := strings.TrimSpace(strings.ToValidUTF8(string(w.text), ""))
	if text == "" {
		return "(nothing)"
	}
	lines := strings.Split(text, "\n")
	return strings.Join(lines[max(0, len(lines)-quotedLines):], "\n")
}
