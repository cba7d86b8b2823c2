package downloads

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"unicode"
)

const maxStemBytes, maxExtensionBytes = 150, 20

// safeName makes a name from a page into one that stays in its folder, is not hidden, cannot pass for a flag, and
// shows in a terminal as it is.
func safeName(suggested string) (stem, extension string) {
	name := strings.Map(func(c rune) rune {
		if unicode.In(c, unicode.Letter, unicode.Number, unicode.Mark) || strings.ContainsRune(" .,+=@()-", c) {
			return c
		}
		return '_'
	}, suggested[strings.LastIndexAny(suggested, `/\`)+1:])
	name = strings.TrimRight(strings.TrimLeft(name, "._- "), ". ")
	extension = filepath.Ext(name)
	if len(extension) > maxExtensionBytes {
		extension = ""
	}
	stem = strings.TrimSuffix(name, extension)
	return cmp.Or(strings.ToValidUTF8(stem[:min(len(stem), maxStemBytes)], ""), "download"), extension
}

// reserve makes an empty file of a safe name that no other file in the folder has.
func reserve(dir, suggested string) (path string, err error) {
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return "", err
	}
	stem, extension := safeName(suggested)
	path = filepath.Join(dir, stem+extension)
	for number := 2; ; number++ {
		file, err := os.OpenFile(path, os.O_CREATE|os.O_EXCL, 0o600)
		if err == nil {
			return path, file.Close()
		}
		if !os.IsExist(err) {
			return "", err
		}
		path = filepath.Join(dir, fmt.Sprintf("%s-%d%s", stem, number, extension))
	}
}
