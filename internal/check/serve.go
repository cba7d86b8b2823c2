package check

import (
	"errors"
	"fmt"
	"io/fs"
	"net"
	"net/http"
	"net/url"
	"os"
	"path"
	"path/filepath"
	"strings"
	"time"
)

// folder serves one directory on loopback, so that a local page gets its styles and scripts.
type folder struct {
	dir    string // absolute, with no symbolic link in it
	root   *os.Root
	host   string
	server *http.Server
}

func serveFolder(dir string) (*folder, error) {
	root, err := os.OpenRoot(dir)
	if err != nil {
		return nil, err
	}
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return nil, errors.Join(fmt.Errorf("serving %s: %w", dir, err), root.Close())
	}
	f := &folder{dir: dir, root: root, host: listener.Addr().String()}
	f.server = &http.Server{Handler: f, ReadHeaderTimeout: time.Minute}
	go func() { _ = f.server.Serve(listener) }() // returns when close is called
	return f, nil
}

func (f *folder) close() error { return errors.Join(f.server.Close(), f.root.Close()) }

func (f *folder) urlOf(name string) string {
	return (&url.URL{Scheme: "http", Host: f.host, Path: "/" + name}).String()
}

func (f *folder) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	// Another name for this address is a page that has pointed its own domain at loopback to read the folder.
	if _, port, _ := net.SplitHostPort(f.host); r.Host != f.host && r.Host != "localhost:"+port {
		http.Error(w, "this server answers only as "+f.host, http.StatusForbidden)
		return
	}
	name := path.Clean("/" + r.URL.Path)[1:]
	if strings.HasSuffix(r.URL.Path, "/") {
		name = path.Join(name, "index.html")
	}
	file, info, err := f.open(name)
	if err != nil {
		http.NotFound(w, r)
		return
	}
	defer func() { _ = file.Close() }()
	w.Header().Set("Cache-Control", "no-store")
	w.Header().Set("X-Content-Type-Options", "nosniff")
	http.ServeContent(w, r, name, info.ModTime(), file)
}

// open gives a regular file inside the folder that is not a dotfile, under its own name or through a link.
func (f *folder) open(name string) (*os.File, fs.FileInfo, error) {
	resolved, err := filepath.EvalSymlinks(filepath.Join(f.dir, name))
	if err != nil {
		return nil, nil, err
	}
	inside, err := filepath.Rel(f.dir, resolved)
	if err != nil || dotted(name) || dotted(inside) {
		return nil, nil, fs.ErrNotExist
	}
	info, err := f.root.Stat(inside)
	if err != nil || !info.Mode().IsRegular() {
		return nil, nil, fs.ErrNotExist
	}
	file, err := f.root.Open(inside)
	return file, info, err
}

// dotted reports whether any part of a path starts with a dot, as ".." does too.
func dotted(name string) bool { return strings.Contains("/"+name, "/.") }

// localFile resolves a target that names a file or a folder with an index.html. It is empty for a URL.
func localFile(target string) (file, suffix string, err error) {
	name := target
	if u, err := url.Parse(target); err == nil && strings.EqualFold(u.Scheme, "file") {
		name = u.Path
	} else if strings.Contains(target, "://") {
		return "", "", nil
	}
	if at := strings.IndexAny(name, "?#"); at > 0 && !exists(name) {
		name, suffix = name[:at], name[at:]
	}
	info, err := os.Stat(name)
	if err != nil {
		if name != target && suffix == "" || looksLikePath(name) {
			return "", "", fmt.Errorf("there is no file %s; for a page on a server, start with http:// or https://", name)
		}
		return "", "", nil
	}
	if info.IsDir() {
		if name = filepath.Join(name, "index.html"); !exists(name) {
			return "", "", fmt.Errorf("%s is a folder with no index.html; name the pages in it", target)
		}
	}
	if name, err = filepath.Abs(name); err == nil {
		name, err = filepath.EvalSymlinks(name)
	}
	if err == nil && dotted(filepath.Base(name)) {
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
