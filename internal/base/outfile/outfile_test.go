package outfile

import (
	"fmt"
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
		{JUnit, "\ufeff<?xml version=\"1.0\"?>\r\n<!-- a\r\nrun -->\r\n<testsuites>", true},
		{JUnit, `<?xml version="1.0"?><project>`, false},
		{JUnit, `<?xml version="1.0"?><phpunit><testsuites>`, false},
	} {
		path := filepath.Join(t.TempDir(), "file")
		if err := os.WriteFile(path, []byte(c.old), 0o644); err != nil {
			t.Fatal(err)
		}
		err := c.kind.Write(path, []byte("new"))
		now, _ := os.ReadFile(path)
		info, _ := os.Stat(path)
		switch {
		case c.replaced && (err != nil || string(now) != "new" || !c.kind.shared && info.Mode() != 0o600):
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

func TestCheckRefusesAFolderThatTakesNoFileAndLeavesNothing(t *testing.T) {
	// Not even root can make a file there.
	if err := JUnit.Check("/proc/self/junit.xml"); err == nil {
		t.Error("a folder that cannot be written was taken")
	}
	folder := filepath.Join(t.TempDir(), "new", "folder")
	err := JUnit.Check(filepath.Join(folder, "junit.xml"))
	if left, missing := os.ReadDir(folder); err != nil || missing != nil || len(left) > 0 {
		t.Errorf("the check gave %v, and left %v, %v", err, left, missing)
	}
}

func TestAReportIsAddedToAnOpenDescriptor(t *testing.T) {
	log, err := os.Create(filepath.Join(t.TempDir(), "log"))
	if err != nil {
		t.Fatal(err)
	}
	defer log.Close()
	fmt.Fprint(log, "earlier ")
	err = JUnit.Write(fmt.Sprint("/dev/fd/", log.Fd()), []byte("new"))
	if now, _ := os.ReadFile(log.Name()); err != nil || string(now) != "earlier new" {
		t.Errorf("the log has %q, %v", now, err)
	}
}
