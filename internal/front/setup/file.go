package setup

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/google/renameio/v2"
)

// readSettings takes a missing file as an empty one.
func readSettings(path string) (string, error) {
	data, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		if target, err := os.Readlink(path); err == nil {
			return "", fmt.Errorf("it is a link to %s, which does not exist", target)
		}
		return "", nil
	}
	return string(data), err
}

// writeSettings replaces a file that holds old, and returns the path of its backup, if it had
// any content. A link stays a link, since it usually points into a repository of dotfiles.
func writeSettings(path, old, text string) (backup string, err error) {
	target := path
	if info, err := os.Stat(path); err == nil {
		if info.Mode()&0o200 == 0 {
			return "", errors.New("it is read-only")
		}
		if target, err = filepath.EvalSymlinks(path); err != nil {
			return "", err
		}
	}
	if err := os.MkdirAll(filepath.Dir(target), 0o700); err != nil {
		return "", err
	}
	if old != "" {
		backup = unusedName(path + ".bak")
		if err := renameio.WriteFile(backup, []byte(old), 0o600); err != nil {
			return "", err
		}
	}
	return backup, renameio.WriteFile(target, []byte(text), 0o600, renameio.WithExistingPermissions())
}

func unusedName(base string) string {
	name := base
	for n := 2; ; n++ {
		if _, err := os.Lstat(name); err != nil {
			return name
		}
		name = fmt.Sprintf("%s.%d", base, n)
	}
}
