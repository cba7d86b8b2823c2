// Package manual tests that the manual holds together.
package manual

import (
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

var (
	codeBlock = regexp.MustCompile("(?s)```.*?```")
	link      = regexp.MustCompile(`\]\(([^)\s]+)\)|src="([^"]+)"`)
	heading   = regexp.MustCompile(`(?m)^#+ (.*)$`)
	notInName = regexp.MustCompile(`[^\pL\pN_ -]`)
	// A page as a comment, a script or a message names it.
	mention = regexp.MustCompile(`\bdocs/[\w/-]+\.md(#[\w-]+)?`)
)

func read(t *testing.T, path string) string {
	t.Helper()
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

// files are those of the repository that have one of these endings.
func files(t *testing.T, endings ...string) []string {
	t.Helper()
	var found []string
	err := filepath.WalkDir(".", func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.IsDir() && slices.Contains([]string{".git", ".tools", "node_modules", "bin", "dist", "out"}, entry.Name()):
			return filepath.SkipDir
		case entry.Type().IsRegular() && slices.Contains(endings, filepath.Ext(path)):
			found = append(found, path)
		}
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
	return found
}

// hasAnchor makes a heading's name as GitHub does.
func hasAnchor(page, anchor string) bool {
	return slices.ContainsFunc(heading.FindAllStringSubmatch(codeBlock.ReplaceAllString(page, ""), -1), func(match []string) bool {
		return strings.ReplaceAll(notInName.ReplaceAllString(strings.ToLower(match[1]), ""), " ", "-") == anchor
	})
}

// follow requires that a link from a file leads somewhere, and gives the file that it leads to.
func follow(t *testing.T, from, folder, target string) string {
	t.Helper()
	name, anchor, _ := strings.Cut(target, "#")
	path := from
	if name != "" {
		path = filepath.Join(folder, name)
	}
	if _, err := os.Stat(path); err != nil {
		t.Errorf("%s names %s, which is not there", from, target)
	} else if anchor != "" && !hasAnchor(read(t, path), anchor) {
		t.Errorf("%s names %s, which has no such heading", from, target)
	}
	return path
}

func TestEveryLinkResolvesAndEveryPageAndPictureIsLinked(t *testing.T) {
	t.Chdir("../..")
	inManual := func(path string) bool { return strings.HasPrefix(path, "docs/") || filepath.Dir(path) == "." }
	linked := map[string]bool{"README.md": true}
	for _, page := range files(t, ".md") {
		if !inManual(page) {
			continue
		}
		for _, match := range link.FindAllStringSubmatch(codeBlock.ReplaceAllString(read(t, page), ""), -1) {
			target := match[1] + match[2]
			if strings.Contains(target, "://") {
				continue
			}
			if path := follow(t, page, filepath.Dir(page), target); path != page {
				linked[path] = true
			}
		}
	}
	for _, path := range files(t, ".md", ".png", ".gif") {
		if strings.HasPrefix(path, "docs/") && !linked[path] {
			t.Errorf("no page links to %s", path)
		}
	}
}

func TestTheSourcesNameOnlyPagesThatExist(t *testing.T) {
	t.Chdir("../..")
	for _, path := range files(t, "", ".go", ".js", ".ts", ".md", ".yml", ".yaml", ".nix", ".txt") {
		for _, target := range mention.FindAllString(read(t, path), -1) {
			follow(t, path, ".", target)
		}
	}
}
