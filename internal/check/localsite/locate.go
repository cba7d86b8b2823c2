package localsite

import (
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"strings"
)

// Locate resolves a target that names a file, or a folder with an index.html, and parts it from its query and
// fragment. The file is empty for a URL. With a root, a path may also be from there.
func Locate(target, root string) (file, suffix string, err error) {
	name := target
	if u, err := url.Parse(target); err == nil && strings.EqualFold(u.Scheme, "file") {
		name = u.Path
	} else if strings.Contains(target, "://") {
		return "", "", nil
	}
	if at := strings.IndexAny(name, "?#"); at > 0 && !exists(name) {
		name, suffix = name[:at], name[at:]
	}
	if inRoot := filepath.Join(root, name); root != "" && exists(inRoot) && (!exists(name) || !holds(root, name)) {
		name = inRoot
	}
	info, err := os.Stat(name)
	if err != nil {
		if name != target && suffix == "" || looksLikePath(name) {
			return "", "", fmt.Errorf("there is no file %s; for a page on a server, start with http:// or https://", name)
		}
		return "", "", nil
	}
	if info.IsDir() {
		name = filepath.Join(name, "index.html")
		if !exists(name) {
			return "", "", fmt.Errorf("%s is a folder with no index.html; name the pages in it", target)
		}
	}
	if name, err = resolved(name); err == nil && dotted(filepath.Base(name)) {
		err = fmt.Errorf("%s is a dotfile, and those are never served; rename it", target)
	}
	return name, suffix, err
}

// looksLikePath tells a mistyped file name from a bare host such as example.com/login.html or localhost:3000.
func looksLikePath(name string) bool {
	first, _, nested := strings.Cut(name, "/")
	if first == "" || strings.HasPrefix(first, ".") {
		return true
	}
	if nested {
		return !strings.ContainsAny(first, ".:") && !strings.EqualFold(first, "localhost")
	}
	extension := strings.ToLower(filepath.Ext(name))
	return extension == ".html" || extension == ".htm"
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

// holds reports whether a file is in a folder, however each is spelt.
func holds(dir, file string) bool {
	dir, dirErr := resolved(dir)
	file, fileErr := resolved(file)
	return dirErr == nil && fileErr == nil && within(dir, file)
}

func resolved(name string) (string, error) {
	name, err := filepath.Abs(name)
	if err != nil {
		return "", err
	}
	return filepath.EvalSymlinks(name)
}
