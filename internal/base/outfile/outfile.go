// Package outfile writes a file whose path a caller chose. It replaces only a file of the same kind, so that a slip in
// the path loses nothing, and keeps the file to its owner, since it may show a private page.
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
	name string
	is   func(head string) bool
}

// The kinds that have a format of their own.
var (
	PNG   = signed("a PNG picture", 0, "\x89PNG\r\n\x1a\n")
	GIF   = signed("a GIF", 0, "GIF8")
	WebM  = signed("a WebM video", 0, "\x1a\x45\xdf\xa3")
	MP4   = signed("an MP4 video", 4, "ftyp")
	PDF   = signed("a PDF", 0, "%PDF-")
	HAR   = Text("a HAR file", `^\s*\{\s*"log"\s*:\s*\{\s*"(version|creator|browser|pages|entries)"`)
	Login = Text("a saved login", `^\s*\{\s*"(cookies|origins)"\s*:\s*\[\s*[\]{]`)
)

func signed(name string, offset int, signature string) Kind {
	return Kind{name, func(head string) bool { return strings.HasPrefix(head[min(offset, len(head)):], signature) }}
}

// Text is a kind of text file whose first 4 KB match a regular expression. The name starts with its article.
func Text(name, pattern string) Kind {
	start := regexp.MustCompile(pattern)
	return Kind{name, func(head string) bool {
		text, err := textfile.Decode(strings.NewReader(head), 1)
		return err == nil && start.MatchString(text)
	}}
}

// Check fails if Write would refuse the path. Call it before work that takes long.
func (k Kind) Check(path string) error {
	info, err := os.Stat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		_, err = os.Stat(filepath.Dir(path))
		return failure(path, err)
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

func headOf(path string) (string, error) {
	file, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer file.Close()
	head, err := io.ReadAll(io.LimitReader(file, headBytes))
	return string(head), err
}

// Write puts data at path, whole or not at all.
func (k Kind) Write(path string, data []byte) error {
	return k.WriteWith(path, func(file *os.File) error {
		_, err := file.Write(data)
		return err
	})
}

// WriteWith is Write for content that fill streams into a temporary file, or has another program write there.
func (k Kind) WriteWith(path string, fill func(*os.File) error) error {
	if err := k.Check(path); err != nil {
		return err
	}
	target := path
	if linked, err := filepath.EvalSymlinks(path); err == nil {
		target = linked
	}
	pending, err := renameio.NewPendingFile(target, renameio.WithStaticPermissions(0o600), renameio.WithTempDir(filepath.Dir(target)))
	if err != nil {
		return failure(path, err)
	}
	defer pending.Cleanup() //nolint:errcheck // It has nothing to do once the file is in place.
	if err := fill(pending.File); err != nil {
		return failure(path, err)
	}
	return failure(path, pending.CloseAtomicallyReplace())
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
