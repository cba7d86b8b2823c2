package outfile

import (
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
)

func TestOnlyAFileOfTheSameKindIsReplaced(t *testing.T) {
	for _, c := range []struct {
		kind     Kind
		old      string
		replaced bool
	}{
		{PNG, "", true},
		{PNG, "\x89PNG\r\n\x1a\nrest", true},
		{PNG, "GIF89a", false},
		{MP4, "\x00\x00\x00\x20ftypisom", true},
		{MP4, "a", false},
		{HAR, "\ufeff{\r\n  \"log\": {\r\n    \"version\": \"1.2\"", true},
		{HAR, `{"log": {"level": "debug"}}`, false},
		{HAR, `{"name": "my-app"}`, false},
		{Login, `{"cookies": [], "origins": []}`, true},
		{Login, `{"cookies": ["oat", "ginger"]}`, false},
	} {
		path := filepath.Join(t.TempDir(), "file")
		if err := os.WriteFile(path, []byte(c.old), 0o644); err != nil {
			t.Fatal(err)
		}
		err := c.kind.Write(path, []byte("new"))
		now, _ := os.ReadFile(path)
		info, _ := os.Stat(path)
		switch {
		case c.replaced && (err != nil || string(now) != "new" || info.Mode() != 0o600):
			t.Errorf("%s over %q: %q with mode %v, %v", c.kind.name, c.old, now, info.Mode(), err)
		case !c.replaced && (err == nil || !strings.Contains(err.Error(), "is not "+c.kind.name) || string(now) != c.old):
			t.Errorf("%s over %q: %q, %v", c.kind.name, c.old, now, err)
		}
	}
}

func TestAPathThatIsNoPlainFileIsRefused(t *testing.T) {
	dir := t.TempDir()
	pipe, link, notes := filepath.Join(dir, "pipe"), filepath.Join(dir, "link.png"), filepath.Join(dir, "notes")
	for _, err := range []error{syscall.Mkfifo(pipe, 0o600), os.WriteFile(notes, []byte("mine"), 0o600), os.Symlink(notes, link)} {
		if err != nil {
			t.Fatal(err)
		}
	}
	for path, want := range map[string]string{dir: "is a folder", pipe: "is not a PNG", link: "is not a PNG", dir + "/no/a.png": "no such file"} {
		if err := PNG.Write(path, []byte("new")); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", path, err, want)
		}
	}
}
