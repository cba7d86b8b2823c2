package e2e

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"
)

// FileText reads a file, for the assertions of an answer.
func FileText(t *testing.T, path string) Answer {
	t.Helper()
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return Answer{T: t, Text: string(text)}
}

// SaveFile writes a temporary file and gives its path.
func SaveFile(t *testing.T, name, text string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

// Prepare makes a target of npm.mk in a folder. The lock is for the other processes that share the tests.
func Prepare(t testing.TB, dir, target string) {
	t.Helper()
	if out, err := exec.Command("flock", dir, "make", "-C", dir, "-f", "../npm.mk", target).CombinedOutput(); err != nil {
		t.Fatalf("making %s in tests/%s: %v\n%s", target, dir, err, out)
	}
}

// LibraryPages builds the pages of libraries/src with their packages from npm, and gives the folder that holds them.
func LibraryPages(t testing.TB) string {
	t.Helper()
	Prepare(t, "libraries", "dist")
	return "libraries/dist/"
}
