package usage

import (
	"regexp"
	"sort"
)

// libraryName matches the address or the path of code that the app did not write.
var libraryName = regexp.MustCompile(`(?i)node_modules|bower_components|\bvendors?\b|third.party|/libs/|\.min\.(js|css)\b|@\d+\.\d+|` +
	`//(cdn[\w-]*\.|unpkg\.com|esm\.sh)`)

// moduleHeading is the comment with which esbuild, Rolldown and webpack start each module of a bundle that is not minified.
var moduleHeading = regexp.MustCompile(`(?m)^[ \t]*(?://#region |// |/\* |/\*\*\*/ ")(\S+\.(?:[cm]?[jt]sx?|css|vue|svelte))(?: \*/|":?)?\r?$`)

// isLibrary reports whether a byte of the text is known to be a library's. Such code may never run in this app.
func (s *Source) isLibrary(offset int) bool {
	if s.Whole && libraryName.MatchString(s.Name) {
		return true
	}
	if s.headings == nil {
		s.headings = append([][]int{}, moduleHeading.FindAllStringSubmatchIndex(s.Text, -1)...)
	}
	next := sort.Search(len(s.headings), func(i int) bool { return s.headings[i][0] > offset })
	if next == 0 {
		return false
	}
	heading := s.headings[next-1]
	return libraryName.MatchString(s.Text[heading[2]:heading[3]])
}
