package logfile

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

func write(t *testing.T, path, text string) {
	t.Helper()
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
}

func TestTailCrossesBlocksWithoutCuttingLines(t *testing.T) {
	path := filepath.Join(t.TempDir(), "log")
	var all, sevens []string
	for i := range 30000 {
		all = append(all, fmt.Sprint("line ", i))
		if i%10 == 7 {
			sevens = append(sevens, all[i])
		}
	}
	write(t, path, strings.Join(all, "\r\n\n"))
	for _, c := range []struct {
		count   int
		pattern *regexp.Regexp
		want    []string
	}{{2, nil, all[len(all)-2:]}, {1 << 20, nil, all}, {2999, regexp.MustCompile(`7$`), sevens[1:]}, {0, nil, nil}} {
		if got, err := Tail(path, c.count, c.pattern); err != nil || !slices.Equal(got, c.want) {
			t.Errorf("Tail(%d, %v) gave %d lines, want %d (%v)", c.count, c.pattern, len(got), len(c.want), err)
		}
	}
}

func TestFollowWaitsForWholeLinesAndMakesThemPrintable(t *testing.T) {
	path := filepath.Join(t.TempDir(), "log")
	endless := strings.Repeat("x", maxLine)
	var got []string
	var offset int64
	for _, text := range []string{"\x1b[1;31ma\xff\a\r\nb", "\x1b[1;31ma\xff\a\r\nb\tc\n" + endless + "y"} {
		write(t, path, text)
		var err error
		if offset, err = Follow(path, offset, func(line string) { got = append(got, line) }); err != nil {
			t.Fatal(err)
		}
	}
	if !slices.Equal(got, []string{"a\uFFFD", "b\tc", endless}) {
		t.Errorf("got %.20q", got)
	}
}
