// Package localsite serves a local page on loopback, with the files that it needs and no others.
package localsite

import (
	"cmp"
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

	"github.com/iossafari/ios-safari/internal/base/ownuser"
)

// Site is one page being served.
type Site struct {
	URL   string // the page's
	Scope Scope  // for the pages that it links to

	dir    string          // served whole; absolute, with no symbolic link in it
	top    string          // what the path / stands for: dir, or as far above it as the page reaches
	assets map[string]bool // served wherever they are
	root   *os.Root
	host   string
	server *http.Server
}

// Scope is what a site may serve.
type Scope struct {
	Dir string // served whole; the page's own folder if it is empty
	// Root is set when Dir is all of the site. Otherwise a page also gets the styles, scripts, fonts and images that it
	// names outside.
	Root bool
}

// Host is where local files are served.
const Host = "127.0.0.1"

// Serve serves a file that Locate found.
func Serve(file string, scope Scope) (_ *Site, err error) {
	s := &Site{}
	s.dir, err = resolved(cmp.Or(scope.Dir, filepath.Dir(file)))
	if err != nil || !within(s.dir, file) {
		return nil, errors.Join(fmt.Errorf("%s is not in %s, the folder that is served", file, scope.Dir), err)
	}
	s.Scope = Scope{s.dir, scope.Root}
	if !scope.Root {
		s.assets = assetsOf(file, s.dir)
	}
	s.top = s.dir
	for asset := range s.assets {
		for !within(s.top, asset) {
			s.top = filepath.Dir(s.top)
		}
	}
	s.root, err = os.OpenRoot(s.dir)
	if err != nil {
		return nil, err
	}
	listener, err := net.Listen("tcp", Host+":0")
	if err != nil {
		return nil, errors.Join(fmt.Errorf("serving %s: %w", s.dir, err), s.root.Close())
	}
	s.host, s.server = listener.Addr().String(), &http.Server{Handler: s, ReadHeaderTimeout: time.Minute}
	go func() { _ = s.server.Serve(ownuser.Only(listener)) }() // returns when Close is called
	name, err := filepath.Rel(s.top, file)
	s.URL = s.urlOf(name)
	return s, err
}

// Close stops serving, so that no later page can read the folder.
func (s *Site) Close() error { return errors.Join(s.server.Close(), s.root.Close()) }

func (s *Site) urlOf(name string) string {
	return (&url.URL{Scheme: "http", Host: s.host, Path: "/" + name}).String()
}

// FileAt is the file that a path on this site stands for, whether or not it may be served.
func (s *Site) FileAt(urlPath string) string {
	name := path.Clean("/" + urlPath)
	if strings.HasSuffix(urlPath, "/") {
		name = path.Join(name, "index.html")
	}
	if file := filepath.Join(s.top, name); s.assets[file] || within(s.dir, file) {
		return file
	}
	return filepath.Join(s.dir, name) // the page wrote it from the root
}

func (s *Site) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	// Another name for this address is a page that has pointed its own domain at loopback to read the folder.
	if _, port, _ := net.SplitHostPort(s.host); r.Host != s.host && r.Host != "localhost:"+port {
		http.Error(w, "this server answers only as "+s.host, http.StatusForbidden)
		return
	}
	file, info, err := s.open(s.FileAt(r.URL.Path))
	if err != nil {
		http.NotFound(w, r)
		return
	}
	defer func() { _ = file.Close() }()
	w.Header().Set("Cache-Control", "no-store")
	w.Header().Set("X-Content-Type-Options", "nosniff")
	http.ServeContent(w, r, s.FileAt(r.URL.Path), info.ModTime(), file)
}

// open gives a regular file: one of the assets, or one inside the folder that is not a dotfile, under its own name or
// through a link.
func (s *Site) open(name string) (*os.File, fs.FileInfo, error) {
	info, err := os.Stat(name)
	if err != nil || !info.Mode().IsRegular() {
		return nil, nil, fs.ErrNotExist
	}
	if s.assets[name] {
		file, err := os.Open(name)
		return file, info, err
	}
	target, err := filepath.EvalSymlinks(name)
	if err != nil {
		return nil, nil, err
	}
	inside, err := filepath.Rel(s.dir, target)
	if err != nil || dotted(strings.TrimPrefix(name, s.dir)) || dotted(inside) {
		return nil, nil, fs.ErrNotExist
	}
	file, err := s.root.Open(inside)
	return file, info, err
}

// dotted reports whether any part of a path starts with a dot, as ".." does too.
func dotted(name string) bool { return strings.Contains("/"+name, "/.") }
