// Package source finds the file and the line that a developer would edit, from what a development server gives away.
// A place that is not sure is left out.
package source

import (
	"encoding/json"
	"net/url"
	"path"
	"regexp"
	"strings"

	"github.com/iossafari/ios-safari/internal/base/srcmap"
	"github.com/iossafari/ios-safari/internal/rules"
)

// Origin is what the page scripts could learn of where an element came from.
type Origin struct {
	Page       string // its address
	Vite       bool
	Tag        string
	Attributes map[string]string

	Drawn      bool          // by a framework, so that it is not in the page's HTML
	Written    *rules.Line   // where the framework says that it was written
	Column     int           // in that line, if it says
	Calls      []rules.Place // in served scripts, that made it or a component around it
	Components []string      // Vue's files, from the nearest
	Style      *Style

	ServerComponent string // the name of React's server component that made it
}

// Style is a rule of a style sheet. One with no URL and no File is in the page's own HTML.
type Style struct {
	Selector, Property string
	IsUtility          bool
	URL, File          string
}

// Finder reads a server's files by Fetch, which gives "" for one that cannot be had.
type Finder struct {
	Fetch func(url string) string
	// StandIns gives the code of the page's evaluated scripts that pass IsStandIn.
	StandIns func() []string
}

// Element gives the line of the markup or the JSX that made an element, or nil.
func (f Finder) Element(o Origin) *rules.Line {
	if o.Written != nil {
		return f.confirmed(o)
	}
	for _, call := range o.Calls {
		if line := f.mapped(call); line != nil {
			return line
		}
	}
	if o.ServerComponent != "" {
		return f.onServer(o)
	}
	for _, file := range o.Components {
		if line := tagIn(f.viteFile(o, "/@fs"+file), o); line > 0 {
			return &rules.Line{File: file, Line: line}
		}
	}
	if o.Drawn {
		return nil
	}
	file, text := f.pageFile(o)
	if line := tagIn(text, o); line > 0 {
		return &rules.Line{File: file, Line: line, InPage: true}
	}
	return nil
}

// confirmed gives the line that a framework names, unless the file has no tag there. Some of Vite's plugins count the
// lines that they have added.
func (f Finder) confirmed(o Origin) *rules.Line {
	if o.Column == 0 {
		return o.Written
	}
	text := f.viteFile(o, "/@fs"+o.Written.File)
	if text == "" {
		return o.Written
	}
	lines := strings.Split(text, "\n")
	if o.Written.Line < 1 || o.Written.Line > len(lines) {
		return nil
	}
	line := []rune(lines[o.Written.Line-1])
	if o.Column < 1 || o.Column > len(line) || line[o.Column-1] != '<' {
		return nil
	}
	return o.Written
}

// Rule gives the line of the rule at fault, or nil. A utility class is edited where the element was written.
func (f Finder) Rule(o Origin, element *rules.Line) *rules.Line {
	style := o.Style
	if style == nil {
		return nil
	}
	var found rules.Line
	var text string
	switch {
	case style.IsUtility && element == nil:
		return nil
	case style.IsUtility:
		found = *element
		found.Selector = style.Selector
		return &found
	case style.File != "":
		found.File, text = style.File, f.viteFile(o, "/@fs"+style.File)
	case style.URL != "" && o.Vite:
		found.File = srcmap.FileOf(style.URL)
		text = f.viteFile(o, "/"+found.File)
	case style.URL != "":
		found.File, text = srcmap.FileOf(style.URL), f.Fetch(style.URL)
		if srcmap.Reference(text) != "" {
			return f.mappedRule(*style, text)
		}
	default:
		found.InPage = true
		found.File, text = f.pageFile(o)
	}
	at, selector := ruleIn(text, *style)
	found.Line, found.Selector = at.Line, selector
	if found.Line == 0 || isBuilt(found.File) {
		return nil
	}
	return &found
}

// mappedRule is Rule for a sheet that was built from others, as by Next.js or Sass.
func (f Finder) mappedRule(style Style, text string) *rules.Line {
	at, selector := ruleIn(text, style)
	if at.Line == 0 {
		return nil
	}
	at.URL = style.URL
	found := f.mapped(at)
	if found == nil {
		return nil
	}
	found.Selector = builtModuleClass.ReplaceAllString(selector, ".")
	return found
}

// Script gives the line that a place in a served script was written at, or nil.
func (f Finder) Script(at rules.Place) *rules.Line {
	if at.URL == "" || at.Line == 0 {
		return nil
	}
	text := f.Fetch(at.URL)
	if srcmap.Reference(text) != "" {
		return f.mapped(at)
	}
	// A file with no map was served as it was written, unless it is minified or Vite has added to it.
	const longestWrittenLine = 400
	file := srcmap.FileOf(at.URL)
	isPage := path.Ext(file) == ".html"
	if text == "" || at.Column > longestWrittenLine || isBuilt(file) || strings.Contains(text, "/@vite/client") {
		return nil
	}
	if !isPage && path.Ext(file) != ".js" && path.Ext(file) != ".mjs" {
		return nil
	}
	return &rules.Line{File: file, Line: at.Line, InPage: isPage}
}

func (f Finder) mapped(at rules.Place) *rules.Line {
	if minified.MatchString(at.URL) {
		return nil
	}
	file, line := srcmap.Of(at.URL, f.Fetch(at.URL), f.Fetch).Original(at.Line, at.Column)
	if file == "" || strings.Contains(file, "node_modules") {
		return nil
	}
	return &rules.Line{File: file, Line: line}
}

// pageFile is the page's own HTML, if its address says that it is a file and not a template's work.
func (f Finder) pageFile(o Origin) (file, text string) {
	file = srcmap.FileOf(o.Page)
	switch {
	case o.Vite && path.Ext(file) != ".html":
		return "index.html", f.viteFile(o, "/index.html")
	case o.Vite:
		return file, f.viteFile(o, "/"+file)
	case path.Ext(file) == ".html":
		return file, f.Fetch(o.Page)
	}
	return "", ""
}

// viteFile asks Vite for a file as it is on disk, which comes as a module that exports it.
func (f Finder) viteFile(o Origin, file string) (text string) {
	if !o.Vite {
		return ""
	}
	module := f.Fetch(srcmap.Resolve(o.Page, (&url.URL{Path: file, RawQuery: "import&raw"}).String()))
	_ = json.NewDecoder(strings.NewReader(strings.TrimPrefix(module, "export default "))).Decode(&text) // any other answer has none
	return text
}

// minified matches a library's file, whose map leads to the library's own repository.
var minified = regexp.MustCompile(`node_modules|\.min\.`)

var builtFile = regexp.MustCompile(`node_modules|(^|/)_(next|nuxt|astro)/|\.min\.|[.-]([0-9a-f]{8,}|\w*\d\w{6,})\.\w+$`)

// isBuilt reports whether a file's name says that nobody edits it.
func isBuilt(file string) bool { return builtFile.MatchString(file) }
