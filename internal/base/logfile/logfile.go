// Package logfile reads logs that another process is still writing. Lines come back as printable text.
package logfile

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"os"
	"regexp"
	"slices"
	"strings"
)

// maxLine is where a line that never ends is cut into pieces.
const maxLine = 64 << 10

// unprintable matches terminal escape sequences and control characters other than tab.
var unprintable = regexp.MustCompile(`\x1b\[[0-9;=?]*[A-Za-z]|[\x00-\x08\x0a-\x1f\x7f-\x9f]`)

func printable(line []byte) string {
	return unprintable.ReplaceAllString(strings.ToValidUTF8(string(line), "\uFFFD"), "")
}

// Follow passes each whole line from offset on to visit, and returns the offset to go on from.
func Follow(path string, offset int64, visit func(line string)) (int64, error) {
	f, err := os.Open(path)
	if err != nil {
		return offset, err
	}
	defer f.Close()
	if _, err := f.Seek(offset, io.SeekStart); err != nil {
		return offset, err
	}
	for reader := bufio.NewReaderSize(f, maxLine); ; {
		line, err := reader.ReadSlice('\n')
		if errors.Is(err, io.EOF) {
			return offset, nil
		}
		if err != nil && !errors.Is(err, bufio.ErrBufferFull) {
			return offset, err
		}
		offset += int64(len(line))
		visit(printable(line))
	}
}

// Tail returns the last count lines that match pattern (nil matches all) and are not blank, oldest first.
// It reads from the end, and no further than it must.
func Tail(path string, count int, pattern *regexp.Regexp) ([]string, error) {
	f, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	end, err := f.Seek(0, io.SeekEnd)
	if err != nil {
		return nil, err
	}
	var lines []string
	buffer := make([]byte, maxLine)
	for end > 0 && len(lines) < count {
		start := max(0, end-maxLine)
		block := buffer[:end-start]
		if _, err := f.ReadAt(block, start); err != nil {
			return nil, err
		}
		// The block's first line may begin before it, so it is left for the next one.
		if cut := bytes.IndexByte(block, '\n'); start > 0 && cut >= 0 && cut < len(block)-1 {
			block = block[cut+1:]
		}
		end -= int64(len(block))
		for _, raw := range slices.Backward(bytes.Split(block, []byte("\n"))) {
			if len(lines) == count {
				break
			}
			if line := printable(raw); line != "" && (pattern == nil || pattern.MatchString(line)) {
				lines = append(lines, line)
			}
		}
	}
	slices.Reverse(lines)
	return lines, nil
}
