package harm

import (
	"bufio"
	"io"
	"maps"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/iossafari/ios-safari/internal/check"
	. "github.com/iossafari/ios-safari/internal/testkit/e2e"
)

var editors = []string{"/trix.html", "/tinymce.html", "/quill.html", "/prosemirror.html", "/lexical.html", "/codemirror.html", "/workbox.html"}

func serveApps(t *testing.T) *inbox {
	Prepare(t, "apps", "dist")
	return serveAround(t, http.FileServer(http.Dir("apps/dist")))
}

func zooms(page check.Page) bool {
	return slices.ContainsFunc(page.Findings, func(f check.Finding) bool { return f.Rule == "input-zoom" })
}

func TestRealEditorsAreWrittenInAndSaveNothing_Slow(t *testing.T) {
	site := serveApps(t)
	for path, page := range CheckPaths(t, Problems, site.url, editors) {
		if !zooms(page) || !slices.Contains(site.heldOn(page), "PUT /api/document") {
			t.Errorf("%s has %q, and held %q", path, FindingsOf(page), site.heldOn(page))
		}
	}
	site.gotOnly(t)
}

func TestTheToolLeavesRealDocumentsAsTheyWere_Slow(t *testing.T) {
	site := serveApps(t)
	a := OwnPhone(t)
	for _, path := range editors {
		for _, query := range []string{"", "?empty"} {
			a.Open(site.url + path + query)
			a.Call("wait", Args{"selector": "[contenteditable], textarea, iframe"})
			const state = `new Promise(function read(done) { setTimeout(() => (window.text ? done([text(), {...localStorage}]) : read(done)), 200) })`
			before := a.JS(state).Text
			got := a.Call("keyboard_check", Args{"all": true, "picture": "none"}).Has(`"rule":"input-zoom"`)
			if query != "" {
				got.Has(`"typed":true`)
			}
			a.JS(state).Is(before)
		}
	}
	site.gotOnly(t)
}

// startNode runs a server until the test ends, and gives the address that it says it is serving on.
func startNode(t *testing.T, arguments ...string) string {
	server := exec.CommandContext(t.Context(), "node", arguments...)
	out, err := server.StdoutPipe()
	if err == nil {
		err = server.Start()
	}
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = server.Wait() })
	for lines := bufio.NewScanner(out); lines.Scan(); {
		if _, address, found := strings.Cut(lines.Text(), "Serving on "); found {
			go io.Copy(io.Discard, out) //nolint:errcheck // It ends with the server.
			return strings.Split(address, "\x1b")[0]
		}
	}
	t.Fatalf("node %q ended before it served", arguments)
	return ""
}

func TestADocumentThatSyncsOverASocketGetsNoChange_Slow(t *testing.T) {
	site := serveApps(t)
	server := startNode(t, "apps/yjs-server.cjs")
	history := func() string {
		response, err := http.Get(server)
		if err != nil {
			t.Fatal(err)
		}
		defer response.Body.Close()
		changes, _ := io.ReadAll(response.Body)
		return string(changes)
	}
	before, path := history(), "/yjs.html#"+strings.TrimPrefix(server, "http://")
	page := CheckPaths(t, Problems, site.url, []string{path})[path]
	if !zooms(page) || len(page.Fields) != 2 || len(page.Held) == 0 {
		t.Errorf("found %q, and held %v", FindingsOf(page), page.Held)
	}
	a := SharedPhone(t).Open(site.url + path)
	a.Call("wait", Args{"selector": "textarea"})
	a.Call("keyboard_check", Args{"all": true}).Has(`"rule":"input-zoom"`, `"kind":"socket"`)
	a.JS(`text()`).Is(`"Pay Ann 1500"`)
	a.Open("about:blank")
	if after := history(); after != before {
		t.Errorf("the document was %s, and is %s", before, after)
	}
}

func TestAWikiIsCrawledAndExploredAndKeepsItsFiles_Slow(t *testing.T) {
	Prepare(t, "apps", "packages")
	const program = "apps/node_modules/tiddlywiki/tiddlywiki.js"
	wiki := t.TempDir()
	if out, err := exec.Command("node", program, wiki, "--init", "server").CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	tiddlers := filepath.Join(wiki, "tiddlers")
	if err := os.CopyFS(tiddlers, os.DirFS("apps/tiddlers")); err != nil {
		t.Fatal(err)
	}
	server := startNode(t, program, wiki, "--listen", "port=0", "host=127.0.0.1")
	// The wiki saves the list of its open notes at each load, before anything is touched.
	before := digestOf(t, tiddlers, "StoryList")
	run := Decode[check.Run](CheckCLI(t, AnyStatus, server, "--crawl", "2", "--explore", "--explore-for", "30", "--quick", "--json"))
	page := run.Pages[0]
	if page.Error != "" || len(page.Tapped) == 0 || !zooms(page) {
		t.Errorf("found %q in %d fields, after tapping %v, and held %v", FindingsOf(page), len(page.Fields), page.Tapped, page.Held)
	}
	// How far exploring gets in its time is the machine's affair, so the editor is also opened by name.
	CheckCLI(t, Problems, server, "--quick", "--open", `[aria-label="Edit this tiddler"]`).Has("input-zoom", "held", "PUT "+server+"/recipes/")
	if after := digestOf(t, tiddlers, "StoryList"); !maps.Equal(before, after) {
		t.Errorf("the wiki had %x, and has %x", before, after)
	}
}
