package localsite

import (
	"errors"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
)

// site makes a folder to serve, with things in and beside it that must stay private.
func site(t *testing.T) string {
	t.Helper()
	outer, err := filepath.EvalSymlinks(t.TempDir())
	must := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	must(err)
	dir := filepath.Join(outer, "site")
	for name, text := range map[string]string{
		"site/index.html": "public", "site/a b#.html": "public", "site/js/app.js": "public",
		"site/.env": "private", "site/.git/config": "private", "site/js/.key": "private", "beside.txt": "private",
	} {
		must(os.MkdirAll(filepath.Dir(filepath.Join(outer, name)), 0o700))
		must(os.WriteFile(filepath.Join(outer, name), []byte(text), 0o600))
	}
	for link, target := range map[string]string{
		"alias.js": "js/app.js", "out.txt": "../beside.txt", "up": outer, "env.txt": ".env", "git": ".git",
	} {
		must(os.Symlink(target, filepath.Join(dir, link)))
	}
	must(syscall.Mkfifo(filepath.Join(dir, "pipe"), 0o600))
	return dir
}

func get(t *testing.T, url, host string) string {
	t.Helper()
	request, err := http.NewRequestWithContext(t.Context(), http.MethodGet, url, nil)
	if err != nil {
		t.Fatal(err)
	}
	request.Host = host
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = response.Body.Close() }()
	body, _ := io.ReadAll(response.Body)
	return response.Status[:3] + " " + strings.TrimSpace(string(body))
}

func TestOnlyTheFoldersOwnVisibleFilesAreServed(t *testing.T) {
	served, err := Serve(filepath.Join(site(t), "index.html"), Scope{})
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = served.Close() }()
	for _, name := range []string{"", "index.html", "a b#.html", "js/app.js", "alias.js"} {
		if got := get(t, served.urlOf(name), ""); got != "200 public" {
			t.Errorf("%q: %s", name, got)
		}
	}
	for _, path := range []string{
		".env", "%2eenv", ".git/config", "js/.key", "js/", "js", "env.txt", "git/config", "pipe",
		"../beside.txt", "%2e%2e/beside.txt", "js/..%2f..%2fbeside.txt", "out.txt", "up/beside.txt",
	} {
		if got := get(t, served.urlOf("")+path, ""); !strings.HasPrefix(got, "404") {
			t.Errorf("%q: %s", path, got)
		}
	}
	if got := get(t, served.urlOf("index.html"), "rebound.example"); !strings.HasPrefix(got, "403") {
		t.Errorf("under a foreign name: %s", got)
	}
}

func TestFilesAreToldFromAddresses(t *testing.T) {
	dir := site(t)
	t.Chdir(dir)
	index := filepath.Join(dir, "index.html")
	for target, want := range map[string]string{
		"index.html": index, ".": index, "file://" + index: index, "index.html?tab=2#top": index + "?tab=2#top",
		"a b#.html":      filepath.Join(dir, "a b#.html"),
		"localhost:3000": "", "localhost/a.html": "", "example.com": "", "example.com/a.html": "", "HTTP://x/index.html": "",
		"lost.html": "there is no file", "./lost": "there is no file", "dist/lost": "there is no file", "file:///lost": "there is no file",
		"js": "no index.html", ".env": "dotfile",
	} {
		file, suffix, err := Locate(target, "")
		if err != nil && (want == "" || !strings.Contains(err.Error(), want)) || err == nil && file+suffix != want {
			t.Errorf("%q: %q, %v; want %q", target, file+suffix, err, want)
		}
	}
}

func TestAPageGetsWhatItNamesFromOutsideItsFolder(t *testing.T) {
	top := filepath.Join(site(t), ".work")
	files := map[string]string{
		"pages/forms/a.html": `<link rel=stylesheet href=" ../../css/site.css?v=2 "><link rel=stylesheet href="../own.css"><link href=own.css>
			<script type=importmap>{"imports": {"lib": "../../lib.mjs"}}</script><script type=module>import '../../js/app.js'</script>
			<img srcset="../../a%20b.png 1x,../../c.png 2x" style="background: url(../../d.png)"><iframe src=inner.html></iframe>
			<img src=../../secret.txt><script src=../../.config/key.js></script><img src=../../disguised.png>
			<a href=../../linked.css></a><iframe src=../../other.html></iframe><script>fetch('../../fetched.js')</script>
			<!-- <script src=../../commented.js></script> -->`,
		"pages/forms/inner.html": `<base href="../../css/"><style>@import "framed.css";</style>`,
		"css/site.css":           `@import 'site.css'; @font-face { src: url("../fonts/f.woff2?#iefix") }`,
		"js/app.js":              `export * from "./part.js"`,
	}
	served := strings.Fields("pages/own.css pages/forms/own.css lib.mjs js/part.js c.png d.png css/framed.css fonts/f.woff2")
	served = append(served, "a b.png")
	private := strings.Fields("secret.txt .config/key.js linked.css other.html fetched.js commented.js css/unnamed.css")
	for _, name := range slices.Concat(served, private) {
		files[name] = name
	}
	for name, text := range files {
		if err := errors.Join(os.MkdirAll(filepath.Dir(filepath.Join(top, name)), 0o700), os.WriteFile(filepath.Join(top, name), []byte(text), 0o600)); err != nil {
			t.Fatal(err)
		}
	}
	page := filepath.Join(top, "pages/forms/a.html")
	site, err := Serve(page, Scope{})
	if err = errors.Join(err, os.Symlink("secret.txt", filepath.Join(top, "disguised.png"))); err != nil {
		t.Fatal(err)
	}
	defer func() { _ = site.Close() }()
	if site.URL != site.urlOf("pages/forms/a.html") || get(t, site.urlOf("own.css"), "") != "200 pages/forms/own.css" {
		t.Errorf("the page is at %s, and /own.css is %s", site.URL, get(t, site.urlOf("own.css"), ""))
	}
	for _, name := range served {
		if got := get(t, site.urlOf(name), ""); got != "200 "+name {
			t.Errorf("%s: %s", name, got)
		}
	}
	for _, name := range append(private, "disguised.png") {
		if got := get(t, site.urlOf(name), ""); !strings.HasPrefix(got, "404") {
			t.Errorf("%s: %s", name, got)
		}
	}

	file, _, err := Locate("/pages/forms/a.html", top)
	if err != nil || file != page {
		t.Fatalf("from the root it is %q, %v", file, err)
	}
	rooted, err := Serve(page, Scope{top, true})
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = rooted.Close() }()
	if got := get(t, rooted.urlOf("other.html"), "") + get(t, rooted.urlOf(".config/key.js"), ""); !strings.HasPrefix(got, "200 other.html404") {
		t.Errorf("with a root: %s", got)
	}
	if _, err := Serve(page, Scope{filepath.Join(top, "css"), true}); err == nil {
		t.Error("a page outside the root was served")
	}
}
