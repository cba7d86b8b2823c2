package words

import (
	"embed"
	"io/fs"
	"path"
	"slices"
	"strings"
	"sync"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

// Each file is named by its language's tag. A line is "key: value", a key may be repeated, and # starts a comment.
//
//	letters: äöüß     the letters beyond a to z, or the names of whole scripts; without it, a file is no language
//	verbs: anywhere   a command need not start with its verb
//	common: der die   frequent words, by which a page is known to be in the language
//	delete: a, b      the phrases of a Meaning
//
// A phrase matches whole words, whatever their case. With * at an end it matches part of a word, as it always does in
// a script without spaces. ^ and $ tie it to the start and the end of the text, and ! makes it an exception.
//
//go:embed languages/*.txt
var files embed.FS

type language struct {
	letters string
	scripts []*unicode.RangeTable
	common  map[string]bool
}

type dictionary struct {
	languages map[string]language
	phrases   map[Meaning]Phrases
}

var vocabulary = sync.OnceValue(func() dictionary {
	all := dictionary{map[string]language{}, map[Meaning]Phrases{}}
	// Reading embedded files cannot fail.
	names, _ := fs.Glob(files, "languages/*.txt")
	for _, name := range names {
		text, _ := files.ReadFile(name)
		all.add(strings.TrimSuffix(path.Base(name), ".txt"), entriesOf(string(text)))
	}
	return all
})

func entriesOf(file string) map[string][]string {
	entries := map[string][]string{}
	for line := range strings.Lines(file) {
		if key, value, found := strings.Cut(strings.TrimSpace(line), ": "); found && !strings.HasPrefix(key, "#") {
			entries[key] = append(entries[key], strings.Split(value, ", ")...)
		}
	}
	return entries
}

func (d dictionary) add(tag string, entries map[string][]string) {
	for key, values := range entries {
		switch key {
		case "letters":
			d.languages[tag] = languageOf(values[0], entries["common"])
		case "verbs", "common":
		default:
			d.phrases[Meaning(key)] = d.phrases[Meaning(key)].with(values, entries["verbs"] == nil)
		}
	}
}

func (p Phrases) with(phrases []string, verbFirst bool) Phrases {
	for _, phrase := range phrases {
		if exception, found := strings.CutPrefix(phrase, "!"); found {
			p.Exceptions = append(p.Exceptions, piecesOf(exception)...)
			continue
		}
		for _, piece := range piecesOf(phrase) {
			p.Anywhere = append(p.Anywhere, piece)
			if verbFirst && strings.HasPrefix(piece, " ") {
				piece = "^" + piece
			}
			p.Leading = append(p.Leading, piece)
		}
	}
	return p
}

func languageOf(letters string, common []string) language {
	l := language{common: map[string]bool{}}
	for name := range strings.FieldsSeq(letters) {
		if script := unicode.Scripts[name]; script != nil {
			l.scripts = append(l.scripts, script)
		} else {
			l.letters += name
		}
	}
	for _, word := range wordsOf(strings.Join(common, " ")) {
		l.common[word] = true
	}
	return l
}

// writes reports whether the language has every letter of a text. All of them borrow a to z.
func (l language) writes(text string) bool {
	return !strings.ContainsFunc(strings.ToLower(norm.NFKC.String(text)), func(c rune) bool {
		foreign := c > unicode.MaxASCII && unicode.IsLetter(c) && !unicode.Is(unicode.Common, c)
		return foreign && !strings.ContainsRune(l.letters, c) && !unicode.In(c, l.scripts...)
	})
}

// Worded reports whether a text has a word, and not only signs and digits.
func Worded(text string) bool { return strings.ContainsFunc(text, unicode.IsLetter) }

// Readable reports whether a short text may be in a known language, so that finding no harm in it means something.
// It goes by the text's letters, and by the tag that its page declares for it, such as "pt-BR", which may be empty.
func Readable(text, tag string) bool {
	languages := vocabulary().languages
	primary, _, _ := strings.Cut(strings.ReplaceAll(strings.ToLower(strings.TrimSpace(tag)), "_", "-"), "-")
	if _, known := languages[primary]; !known && primary != "" {
		return false
	}
	for _, l := range languages {
		if l.writes(text) {
			return true
		}
	}
	return false
}

// Foreign reports whether a page's text is plainly in no known language: it is long enough to tell, and has almost
// none of the common words of any. Many such pages declare no language, or keep the "en" of their template.
func Foreign(text string) bool {
	const fewestWords, oneIn = 25, 30
	all := slices.DeleteFunc(wordsOf(text), func(word string) bool { return len(word) == 1 || !Worded(word) })
	// Each script without spaces belongs to a known language.
	if len(all) < fewestWords || count(all, startsUnspaced.MatchString)*oneIn >= len(all) {
		return false
	}
	for _, l := range vocabulary().languages {
		if count(all, func(word string) bool { return l.common[word] })*oneIn >= len(all) {
			return false
		}
	}
	return true
}

func count(all []string, test func(string) bool) (n int) {
	for _, word := range all {
		if test(word) {
			n++
		}
	}
	return n
}
