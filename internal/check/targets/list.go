// Package targets reads the pages that a check is to visit, from lists as people save them and from sitemaps.
package targets

import (
	"fmt"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"
)

const maxListBytes = 4 << 20

var (
	comment = regexp.MustCompile(`(^|[\s\p{Z}])#.*`)
	bullet  = regexp.MustCompile(`^[-*•]\s+`)
	// A cell is what a pair of quotes holds, or else a word.
	cell    = regexp.MustCompile("[,;]*(?:\"([^\"]*)\"|“([^”]*)”|'([^']*)'|‘([^’]*)’|<([^>]*)>|`([^`]*)`|([^\\s\\p{Z}]+))")
	heading = regexp.MustCompile(`(?i)^(url|address|page|link)(e?s)?$`)
	// An address is certain if it has a scheme, a port or localhost in front.
	certain = regexp.MustCompile(`(?i)^((https?|file)://|(localhost|[\w.-]+:\d+)([/?#]|$))`)
	domain  = regexp.MustCompile(`^[\pL\d-]+(\.[\pL\d-]+)+`)
)

// parseList reads URLs and files. A relative path is taken from dir if the file is there.
func parseList(text, dir string) ([]string, error) {
	if len(text) > maxListBytes {
		return nil, fmt.Errorf("the list is over %d MB; split it", maxListBytes>>20)
	}
	var targets []string
	for i, line := range strings.Split(text, "\n") {
		entries, err := parseLine(Clean(line), dir)
		if err != nil {
			return nil, fmt.Errorf("line %d: %w", i+1, err)
		}
		if len(targets) == 0 && len(entries) == 1 && heading.MatchString(entries[0]) && !exists(entries[0]) {
			continue
		}
		targets = append(targets, entries...)
	}
	return targets, nil
}

func parseLine(line, dir string) ([]string, error) {
	// A file's name may have spaces, and anything else.
	uncommented := strings.TrimSpace(comment.ReplaceAllString(bullet.ReplaceAllString(line, ""), ""))
	for _, whole := range []string{line, uncommented} {
		if file, ok := fileIn(dir, whole); ok && uncommented != "" {
			return []string{file}, nil
		}
	}
	var entries []string
	for _, match := range cell.FindAllStringSubmatch(uncommented, -1) {
		entries = append(entries, splitAddresses(Clean(strings.Join(match[1:], "")), dir)...)
	}
	for i, entry := range entries {
		file, isFile := fileIn(dir, entry)
		switch {
		case isFile:
			entries[i] = file
		case strings.HasPrefix(entry, "#"):
			return entries[:i], nil // a comment that a spreadsheet has quoted
		case strings.ContainsAny(entry, `"“”`):
			return nil, fmt.Errorf("%q has a quote that is not closed", entry)
		case len(entries) > 1 && !certain.MatchString(entry) && !startsWithDomain(entry):
			return nil, fmt.Errorf("%q is neither an address nor a file: keep one column, put # before a note, "+
				"and write a space in an address as %%20", entry)
		}
	}
	return entries, nil
}

// splitAddresses takes apart the cells of a row with no quotes, and leaves the commas that belong to an address.
func splitAddresses(word, dir string) []string {
	parts := strings.FieldsFunc(word, func(c rune) bool { return c == ',' || c == ';' })
	doubtful := func(part string) bool {
		_, isFile := fileIn(dir, part)
		return !isFile && !certain.MatchString(part)
	}
	if len(parts) > 1 && slices.ContainsFunc(parts[1:], doubtful) {
		return []string{strings.Trim(word, ",;")}
	}
	return parts
}

func startsWithDomain(entry string) bool {
	host := domain.FindString(entry)
	return host != "" && !strings.HasPrefix(strings.ToLower(path.Ext(host)), ".htm")
}

// fileIn finds the file that an entry names, with or without a query after it, in dir or else where it says.
func fileIn(dir, entry string) (string, bool) {
	if entry == "" || certain.MatchString(entry) {
		return "", false
	}
	bare := entry[:strings.IndexAny(entry+"?", "?#")]
	for _, name := range []string{entry, bare} {
		if name == "" || strings.ContainsFunc(entry[len(name):], unicode.IsSpace) {
			continue
		}
		if beside := filepath.Join(dir, name); !filepath.IsAbs(name) && exists(beside) {
			return beside + entry[len(name):], true
		}
		if exists(name) {
			return entry, true
		}
	}
	return "", false
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

// Clean removes the invisible characters that come along when an address is copied from a chat or a document. Joiners
// stay inside it, where some scripts need them.
func Clean(target string) string {
	const nonJoiner, joiner = '\u200c', '\u200d'
	target = strings.Map(func(c rune) rune {
		if unicode.Is(unicode.Cf, c) && c != nonJoiner && c != joiner {
			return -1
		}
		return c
	}, target)
	return strings.TrimFunc(target, func(c rune) bool { return unicode.IsSpace(c) || c == nonJoiner || c == joiner })
}

// ParseShard reads "I/N", with I from 1.
func ParseShard(spec string) (i, n int, err error) {
	index, count, _ := strings.Cut(spec, "/")
	i, errI := strconv.Atoi(strings.TrimSpace(index))
	n, errN := strconv.Atoi(strings.TrimSpace(count))
	if errI != nil || errN != nil || i < 1 || i > n {
		return 0, 0, fmt.Errorf("--shard %q is not I/N with I from 1 to N, such as 2/4", spec)
	}
	return i, n, nil
}

// Shard is the part of targets that spec names. The N parts hold every target once.
func Shard[T any](targets []T, spec string) ([]T, error) {
	i, n, err := ParseShard(spec)
	if err != nil {
		return nil, err
	}
	var part []T
	for at, target := range targets {
		if at%n == i-1 {
			part = append(part, target)
		}
	}
	return part, nil
}
