package localsite

import (
	"net/url"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/net/html"
)

// maxScanned bounds the search for names in one file. Bundles are larger than this, and import nothing.
const maxScanned = 16 << 20

// assetTypes are those of styles, scripts, fonts and images. A page cannot get at another file by calling it one.
var assetTypes = strings.Fields(".css .js .mjs .woff .woff2 .ttf .otf .eot .png .apng .jpg .jpeg .gif .svg .webp .avif .ico .bmp")

var (
	inStyle  = regexp.MustCompile(`(?i)url\(\s*(?:"([^"]*)"|'([^']*)'|([^)\s]*))|(?:@import|image-set\()\s*(?:"([^"]*)"|'([^']*)')`)
	inScript = regexp.MustCompile(`\b(?:from|import)\s*\(?\s*["'](\.[^"']*)["']`)
	inMap    = regexp.MustCompile(`:\s*"([^"]*)"`)
)

// assetsOf finds the styles, scripts, fonts and images that a page names, by itself or through its styles, its
// modules and the frames in its folder. It gives their paths.
func assetsOf(page, dir string) map[string]bool {
	s := scan{dir: dir, assets: map[string]bool{}, documents: map[string]bool{}}
	s.document(page)
	return s.assets
}

type scan struct {
	dir               string
	assets, documents map[string]bool
}

func (s scan) document(file string) {
	if s.documents[file] {
		return
	}
	s.documents[file] = true
	base, tokens := file, html.NewTokenizer(strings.NewReader(textOf(file)))
	for tokens.Next() != html.ErrorToken {
		token := tokens.Token()
		if token.Type != html.StartTagToken && token.Type != html.SelfClosingTagToken {
			continue
		}
		attributes := map[string]string{}
		for _, attribute := range token.Attr {
			attributes[attribute.Key] = attribute.Val
		}
		s.each(base, inStyle, attributes["style"])
		switch token.Data {
		case "base":
			if to, ok := s.locate(file, attributes["href"]); ok {
				base = to
			}
		case "iframe", "frame", "object", "embed":
			if to, ok := s.locate(base, attributes["src"]+attributes["data"]); ok && within(s.dir, to) {
				s.document(to)
			}
		case "link", "script", "img", "source", "input", "video", "use", "image":
			for _, name := range []string{"href", "xlink:href", "src", "data-src", "poster"} {
				s.asset(base, attributes[name])
			}
			for candidate := range strings.FieldsSeq(strings.ReplaceAll(attributes["srcset"], ",", " ")) {
				s.asset(base, candidate)
			}
		}
		if pattern := inlinePattern(token.Data, attributes["type"]); pattern != nil && tokens.Next() == html.TextToken {
			s.each(base, pattern, string(tokens.Text()))
		}
	}
}

func inlinePattern(tag, kind string) *regexp.Regexp {
	if tag == "script" && kind == "importmap" {
		return inMap
	}
	return map[string]*regexp.Regexp{"style": inStyle, "script": inScript}[tag]
}

func (s scan) each(base string, pattern *regexp.Regexp, text string) {
	for _, match := range pattern.FindAllStringSubmatch(text, -1) {
		s.asset(base, strings.Join(match[1:], ""))
	}
}

func (s scan) asset(base, reference string) {
	file, ok := s.locate(base, reference)
	if !ok || s.assets[file] || !isAsset(file) {
		return
	}
	// A link may lead anywhere, but not to another type of file.
	if target, err := filepath.EvalSymlinks(file); err != nil || !isAsset(target) {
		return
	}
	s.assets[file] = true
	switch strings.ToLower(path.Ext(file)) {
	case ".css":
		s.each(file, inStyle, textOf(file))
	case ".js", ".mjs":
		s.each(file, inScript, textOf(file))
	}
}

func isAsset(file string) bool {
	return slices.Contains(assetTypes, strings.ToLower(path.Ext(file))) && !dotted(path.Base(file))
}

// locate is the path that a reference in the file base means, if it is not on some server.
func (s scan) locate(base, reference string) (string, bool) {
	parsed, err := url.Parse(strings.ReplaceAll(strings.TrimSpace(reference), `\`, "/"))
	if err != nil || parsed.Scheme != "" || parsed.Host != "" || parsed.Path == "" {
		return "", false
	}
	file := (&url.URL{Path: base}).ResolveReference(parsed).Path
	if strings.HasPrefix(parsed.Path, "/") {
		file = s.dir + file
	}
	// What is hidden stays so, though the page itself may be below a hidden folder.
	relative, err := filepath.Rel(s.dir, file)
	return file, err == nil && !dotted(strings.ReplaceAll(relative+"/", "../", ""))
}

// textOf is empty for what cannot be read, which the page then reports as a file that did not load.
func textOf(file string) string {
	if info, err := os.Stat(file); err != nil || !info.Mode().IsRegular() || info.Size() > maxScanned {
		return ""
	}
	text, _ := os.ReadFile(file)
	return string(text)
}

func within(dir, file string) bool {
	relative, err := filepath.Rel(dir, file)
	return err == nil && filepath.IsLocal(relative)
}
