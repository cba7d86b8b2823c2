// Package srcmap follows a served script's or style sheet's source map back to the file that somebody wrote.
package srcmap

import (
	"encoding/base64"
	"net/url"
	"regexp"
	"strings"
	"unicode/utf16"

	"github.com/go-sourcemap/sourcemap"
)

// Map is the source map of one served file. A nil Map knows no place.
type Map struct{ places *sourcemap.Consumer }

// bundlerPrefix is what Turbopack and webpack put before a path of the project.
var bundlerPrefix = regexp.MustCompile(`^(turbopack:/+(\[project\]/)?|webpack://[^/]*/(\./)?)`)

// noMappings is in the section that Turbopack gives a module without code. The parser would refuse the whole map for it.
var noMappings = regexp.MustCompile(`"mappings":\s*""`)

// Reference is the address of a text's map, as its last comment gives it, or "".
func Reference(text string) string {
	const marker = "# sourceMappingURL="
	at := strings.LastIndex(text, marker)
	if at < 0 {
		return ""
	}
	rest := strings.Fields(strings.TrimSuffix(strings.TrimSpace(text[at+len(marker):]), "*/"))
	if len(rest) != 1 {
		return "" // it is part of the code, as in a string
	}
	return rest[0]
}

// Of gives the map of the text that was served at an address, or nil. fetch gives "" for a file that cannot be had.
func Of(address, text string, fetch func(url string) string) *Map {
	reference := Reference(text)
	if reference == "" {
		return nil
	}
	var data []byte
	if _, inline, found := strings.Cut(reference, ";base64,"); found {
		data, _ = base64.StdEncoding.DecodeString(inline) // a broken map does not parse
	} else {
		address = Resolve(address, reference)
		data = []byte(fetch(address))
	}
	places, err := sourcemap.Parse(address, noMappings.ReplaceAll(data, []byte(`"mappings":";"`)))
	if err != nil {
		return nil
	}
	return &Map{places}
}

// PlaceAfter gives the line and the column of whatever follows a text. Source maps count columns in UTF-16 units.
func PlaceAfter(text string) (line, column int) {
	lastLine := text[strings.LastIndexByte(text, '\n')+1:]
	return 1 + strings.Count(text, "\n"), 1 + len(utf16.Encode([]rune(lastLine)))
}

// Original gives the file and the line that a place was made from, or "". Lines and columns count from 1.
func (m *Map) Original(line, column int) (file string, originalLine int) {
	if m == nil {
		return "", 0
	}
	file, _, originalLine, _, ok := m.places.Source(line, max(column-1, 0))
	if !ok {
		return "", 0
	}
	if path, isLocal := strings.CutPrefix(file, "file://"); isLocal {
		file, _ = url.PathUnescape(path) // one that is wrongly escaped is no place
	} else if strings.HasPrefix(file, "http") {
		file = FileOf(file)
	}
	return bundlerPrefix.ReplaceAllString(file, ""), originalLine
}

// OriginalText gives the whole of the file that a place was made from, if the map holds it.
func (m *Map) OriginalText(line, column int) string {
	if m == nil {
		return ""
	}
	file, _, _, _, _ := m.places.Source(line, max(column-1, 0))
	return m.places.SourceContent(file)
}

// Resolve gives the address that a reference has in the file at base, or "".
func Resolve(base, reference string) string {
	from, err := url.Parse(base)
	if err != nil {
		return ""
	}
	to, err := from.Parse(reference)
	if err != nil {
		return ""
	}
	return to.String()
}

// FileOf is the path of an address from the top of its site, or Vite's absolute path.
func FileOf(address string) string {
	parsed, err := url.Parse(address)
	if err != nil {
		return ""
	}
	if absolute, outside := strings.CutPrefix(parsed.Path, "/@fs"); outside {
		return absolute
	}
	return strings.TrimPrefix(parsed.Path, "/")
}
