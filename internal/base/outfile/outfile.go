// Package outfile writes a file whose path a caller chose. It replaces only a file of the same kind, so that a slip in
// the path loses nothing. Unless the file is a report, it is kept to its owner, since it may show a private page.
package outfile

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/google/renameio/v2"

	"github.com/iossafari/ios-safari/internal/base/textfile"
)

// headBytes is how much of a file is read to tell its kind.
const headBytes = 4096

// Kind is a sort of file, known by how it starts.
type Kind struct {
	name   string
	is     func(head string) bool
	shared bool
}

// The kinds that have a format of their own.
var (
	PNG   = signed("a PNG picture", 0, "\x89PNG\r\n\x1a\n")
	GIF   = signed("a GIF", 0, "GIF8")
	WebM  = signed("a WebM video", 0, "\x1a\x45\xdf\xa3")
	MP4   = signed("an MP4 video", 4, "ftyp")
	PDF   = signed("a PDF", 0, "%PDF-")
	MachO = signed("a program for iOS", 0, "\xcf\xfa\xed\xfe")
	HAR   = Text("a HAR file", `^\s*\{\s*"log"\s*:\s*\{\s*"(version|creator|browser|pages|entries)"`)
	Login = Text("a saved login", `^\s*\{\s*"(cookies|origins)"\s*:\s*\[\s*[\]{]`)
	JUnit = Text("JUnit XML", `(?s)^\s*(<\?.*?\?>\s*|<!--.*?-->\s*)*<testsuites?[\s>/]`).Shared()
)

// Shared is the kind for a file that others are to read, such as a report in CI. Only the umask limits who can, its
// folder is made for it, and its path may be a stream.
func (k Kind) Shared() Kind {
	k.shared = true
	return k
}

// IsStream reports whether a path is a pipe, a device or an open descriptor such as /dev/stdout. What is written there
// cannot be replaced later.
func IsStream(path string) bool {
	info, err := os.Stat(path)
	if err != nil || info.IsDir() {
		return false
	}
	return !info.Mode().IsRegular() || descriptor.MatchString(path)
}

var descriptor = regexp.MustCompile(`^/(dev/std(out|err)|(dev|proc/[^/]+)/fd/\d+)$`)

func signed(name string, offset int, signature string) Kind {
	return Kind{name: name, is: func(head string) bool { return strings.HasPrefix(head[min(offset, len(head)):], signature) }}
}

// Text is a kind of text file whose first 4 KB match a regular expression. The name starts with its article.
func Text(name, pattern string) Kind {
	start := regexp.MustCompile(pattern)
	return Kind{name: name, is: func(head string) bool {
		text, err := textfile.Decode(strings.NewReader(head), 1)
		return err == nil && start.MatchString(text)
	}}
}

// Check fails if Write would refuse the path. Call it before work that takes long.
func (k Kind) Check(path string) error {
	if k.shared && IsStream(path) {
		return nil
	}
	draft, err := k.draft(path)
	if err != nil {
		return err
	}
	return failure(path, draft.Cleanup())
}

// draft makes the temporary file that is to take the path's place.
func (k Kind) draft(path string) (*renameio.PendingFile, error) {
	if err := k.mayReplace(path); err != nil {
		return nil, err
	}
	target := path
	if linked, err := filepath.EvalSymlinks(path); err == nil {
		target = linked
	}
	folder, mode := filepath.Dir(target), renameio.WithStaticPermissions(0o600)
	if k.shared {
		mode = renameio.WithPermissions(0o666)
		if err := os.MkdirAll(folder, 0o777); err != nil { //nolint:gosec // The umask limits it.
			return nil, failure(path, err)
		}
	}
	draft, err := renameio.NewPendingFile(target, mode, renameio.WithTempDir(folder))
	return draft, failure(path, err)
}

func (k Kind) mayReplace(path string) error {
	info, err := os.Stat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil
	case err != nil:
		return failure(path, err)
	case info.IsDir():
		return fmt.Errorf("%s is a folder: give the path of a file", path)
	case info.Mode().IsRegular():
		head, err := headOf(path)
		if err != nil || head == "" || k.is(head) {
			return failure(path, err)
		}
	}
	return fmt.Errorf("%s exists and is not %s, so it was left as it is: give another path", path, k.name)
}

// headOf also fails for a file that is read-only, which a rename would replace all the same.
func headOf(path string) (string, error) {
	file, err := os.OpenFile(path, os.O_RDWR, 0)
	if err != nil {
		return "", err
	}
	defer file.Close()
	head, err := io.ReadAll(io.LimitReader(file, headBytes))
	return string(head), err
}

// Write puts data at path, whole or not at all.
func (k Kind) Write(path string, data []byte) error {
	if k.shared && IsStream(path) {
		return failure(path, appendTo(path, data))
	}
	draft, err := k.draft(path)
	if err != nil {
		return err
	}
	defer draft.Cleanup() //nolint:errcheck // It has nothing to do once the file is in place.
	if _, err := draft.Write(data); err != nil {
		return failure(path, err)
	}
	return failure(path, draft.CloseAtomicallyReplace())
}

func appendTo(path string, data []byte) error {
	stream, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND, 0)
	if err != nil {
		return err
	}
	_, err = stream.Write(data)
	return errors.Join(err, stream.Close())
}

func failure(path string, err error) error {
	if err == nil {
		return nil
	}
	if onPath, ok := errors.AsType[*fs.PathError](err); ok {
		err = onPath.Err // its path may be a temporary file's
	}
	return fmt.Errorf("writing %s: %w", path, err)
}
