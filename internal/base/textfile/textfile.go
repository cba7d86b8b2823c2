// Package textfile reads the files that users write by hand, however their editor saved them.
package textfile

import (
	"fmt"
	"io"
	"os"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Read gives a file as Decode does.
func Read(path string, maxMB int) (string, error) {
	file, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer file.Close()
	text, err := Decode(file, maxMB)
	if err != nil {
		return "", fmt.Errorf("%s: %w", path, err)
	}
	return text, nil
}

// Decode gives text as UTF-8 with no byte order mark, and with a line feed alone at the end of each line.
func Decode(r io.Reader, maxMB int) (string, error) {
	text, err := io.ReadAll(io.LimitReader(transform.NewReader(r, unicode.BOMOverride(transform.Nop)), int64(maxMB)<<20+1))
	if err != nil {
		return "", err
	}
	if len(text) > maxMB<<20 {
		return "", fmt.Errorf("it is over the limit of %d MB", maxMB)
	}
	return strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(string(text)), nil
}

// LineAt is the number, from 1, of the line that holds a byte of text.
func LineAt(text string, offset int64) int {
	return 1 + strings.Count(text[:min(int(offset), len(text))], "\n")
}
