package targets

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"
)

func folderWith(t *testing.T, files map[string]string) string {
	t.Helper()
	dir := t.TempDir()
	for name, text := range files {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	return dir
}

func readList(t *testing.T, text string) (string, error) {
	t.Helper()
	dir := folderWith(t, map[string]string{"list.txt": text, "index.html": "", "my page.html": ""})
	listed, err := Reader{}.Read(t.Context(), filepath.Join(dir, "list.txt"))
	return strings.ReplaceAll(strings.Join(listed, "|"), dir, "DIR"), err
}

func TestAListReadsTheSameHoweverItWasSaved(t *testing.T) {
	const clean = "# pages\nexample.com/#top\n\nindex.html\n"
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(clean)
	for _, text := range []string{
		clean, "\ufeff" + clean, utf16, strings.ReplaceAll(clean, "\n", "\r\n"), strings.ReplaceAll(clean, "\n", "\r"),
		strings.ReplaceAll(clean, "\n", " \t\n  "), strings.TrimSpace(clean),
		"example.com/#top # the start\nindex.html\t#local",
		"example.com/#top index.html", "example.com/#top\u00a0index.html", "example.com/#top,index.html", "example.com/#top; index.html",
		"URL\n\"example.com/#top\"\n\"index.html\"", "\"# pages, all\"\n\"example.com/#top\",\"index.html\",,",
		"url;\nexample.com/#top;;\n;;\nindex.html;", "“example.com/#top”\n'index.html'", "- <example.com/#top>\n* `index.html`",
		"\u200bexample.com/\u200b#top\u200e\n\u200b\n\ufeffindex.html\u200d",
	} {
		if got, err := readList(t, text); err != nil || got != "example.com/#top|DIR/index.html" {
			t.Errorf("%q gave %q, %v", text, got, err)
		}
	}
}

func TestAListKeepsWhatBelongsToAnAddress(t *testing.T) {
	for text, want := range map[string]string{
		"http://x.test/?ids=1,2;3":          "http://x.test/?ids=1,2;3",
		"http://x.test/it's":                "http://x.test/it's",
		"<http://x.test/>":                  "http://x.test/",
		"localhost:1/a,localhost:1/b":       "localhost:1/a|localhost:1/b",
		"my page.html # with a space":       "DIR/my page.html",
		"index.html?tab=2 \"my page.html\"": "DIR/index.html?tab=2|DIR/my page.html",
	} {
		if got, err := readList(t, text); err != nil || got != want {
			t.Errorf("%q gave %q, %v; want %q", text, got, err, want)
		}
	}
}

func TestAnAmbiguousListIsRefusedByItsLine(t *testing.T) {
	for text, want := range map[string]string{
		"\nhttp://x.test/ the start page": `line 2: "the" is neither`,
		"http://x.test/my page.html":      `line 1: "page.html" is neither`,
		"\"http://x.test/\",\"Home\"":     `line 1: "Home" is neither`,
		"x.test\n\"http://x.test/":        "line 2: \"\\\"http://x.test/\" has a quote",
		strings.Repeat("x.test\n", 1<<20): "over 4 MB",
	} {
		if got, err := readList(t, text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.40q gave %.40q, %v; want %s", text, got, err, want)
		}
	}
}

func TestShardsHoldEveryTargetOnce(t *testing.T) {
	targets := strings.Fields("a b c d e")
	for n := 1; n <= 7; n++ {
		var all []string
		for i := 1; i <= n; i++ {
			part, err := Shard(targets, fmt.Sprintf("%d/%d", i, n))
			if err != nil {
				t.Fatal(err)
			}
			all = append(all, part...)
		}
		if slices.Sort(all); !slices.Equal(all, targets) {
			t.Errorf("%d shards hold %q", n, all)
		}
	}
	for _, spec := range []string{"0/2", "3/2", "1", "a/b", "1/0", "1/2/3"} {
		if _, err := Shard(targets, spec); err == nil {
			t.Errorf("%q was taken", spec)
		}
	}
}
