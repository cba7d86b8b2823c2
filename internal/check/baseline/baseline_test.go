package baseline

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/iossafari/ios-safari/internal/check"
	"github.com/iossafari/ios-safari/internal/rules"
)

var builds int

// pageWith has a field of each name that breaks the rule. Its selectors and its message are new each time.
func pageWith(url, rule string, names ...string) check.Page {
	builds++
	p := check.Page{URL: url}
	for i, name := range names {
		selector := fmt.Sprintf("#_r_%d_%d", builds, i)
		p.Add(check.Result{
			Field: check.Field{Selector: selector}, Names: map[string]check.Identity{selector: {Name: name}},
			Findings: []rules.Finding{{Rule: rule, Level: rules.Warning, Element: selector, Message: fmt.Sprint(builds)}},
		})
	}
	return p
}

func firstVersion(dir string) []check.Page {
	sheet, local := pageWith("http://x.test/#!/settings?tab=2", "field-hidden", "Street"), pageWith("http://127.0.0.1:1/a.html", "input-zoom", "Email")
	sheet.Screen, local.File = "The address sheet", filepath.Join(dir, "dist/a.html?v=1")
	return []check.Page{pageWith("localhost:3000/signup/?from=mail#form", "input-zoom", "Email", "Code", "Code"), sheet, local}
}

func TestTheFirstVersionIsReadAndWritten(t *testing.T) {
	b, err := Read("testdata/version-1.json")
	if err != nil {
		t.Fatal(err)
	}
	for _, p := range firstVersion("testdata") {
		if b.Mark(&p, true); !p.Findings[0].Known || p.Mended != 0 {
			t.Errorf("%s: %+v", p.Name(), p.Findings)
		}
	}
	dir := t.TempDir()
	b = Empty(filepath.Join(dir, "baseline.json"))
	b.Accept(firstVersion(dir), true)
	n, err := b.Write()
	got, _ := os.ReadFile(b.path)
	if want, _ := os.ReadFile("testdata/version-1.json"); err != nil || n != 5 || string(got) != string(want) {
		t.Errorf("wrote %d findings, %v:\n%s", n, err, got)
	}
}

func TestOnlyWhatIsInTheFileIsKnown(t *testing.T) {
	b, err := Read("testdata/version-1.json")
	if err != nil {
		t.Fatal(err)
	}
	for want, p := range map[string]check.Page{
		"known true, new 0, mended 2":  pageWith("https://other.test:8443/signup", "input-zoom", "Email"),
		"known false, new 1, mended 0": pageWith("x.test/signup", "input-zoom", "Email", "Code", "Code", "Code"),
		"known false, new 1, mended 2": pageWith("x.test/signup", "input-zoom", "Email", "Town"),
		"known false, new 0, mended 3": pageWith("x.test/signup", "text-altered", "Email"),
		"known false, new 0, mended 0": pageWith("x.test/login", "input-zoom", "Email"),
	} {
		b.Mark(&p, true)
		if got := fmt.Sprintf("known %v, new %d, mended %d", p.Findings[0].Known, len(p.Findings[0].New), p.Mended); got != want {
			t.Errorf("%s: %s, want %s", p.URL, got, want)
		}
	}
}

func TestAnUpdateForgetsOnlyWhatItSawMended(t *testing.T) {
	down := check.Page{URL: "x.test/signup", Error: "HTTP 500"}
	for _, c := range []struct {
		pages []check.Page
		all   bool
		want  int
	}{
		{nil, true, 5},
		{[]check.Page{down}, true, 5},
		{[]check.Page{down, pageWith("x.test/signup?again", "input-zoom")}, true, 5},
		{[]check.Page{pageWith("x.test/signup", "input-zoom", "Town")}, false, 6},
		{[]check.Page{pageWith("x.test/signup", "input-zoom", "Town")}, true, 3},
	} {
		b, err := Read("testdata/version-1.json")
		if err != nil {
			t.Fatal(err)
		}
		b.path = filepath.Join(t.TempDir(), "baseline.json")
		b.Accept(c.pages, c.all)
		if n, err := b.Write(); n != c.want || err != nil {
			t.Errorf("%+v: %d findings, %v", c, n, err)
		}
	}
}

func TestAFileThatIsNoBaselineIsRefused(t *testing.T) {
	for text, want := range map[string]string{
		`{"version": 2, "findings": []}`:              "upgrade",
		`{"verdict": "ok", "pages": []}`:              "not a baseline",
		"{\r\n<<<<<<< HEAD":                           "line 2: this is not JSON",
		`{"version": 1, "findings": [{"page": "/"}]}`: "finding 1 needs",
		"\ufeff{\"version\": 1,\n\"findings\": {}}":   "line 2: findings cannot be a JSON object",
	} {
		path := filepath.Join(t.TempDir(), "baseline.json")
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		if _, err := Read(path); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: %v, want %q", text, err, want)
		}
	}
}
