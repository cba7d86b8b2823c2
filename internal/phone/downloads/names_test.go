package downloads

import (
	"path/filepath"
	"strings"
	"testing"
)

func TestANameFromAPageStaysInTheFolderAndReplacesNothing(t *testing.T) {
	dir := t.TempDir()
	for _, c := range [][2]string{
		{"report.csv", "report.csv"},
		{"report.csv", "report-2.csv"},
		{"../../report.csv", "report-3.csv"},
		{`C:\Users\me\résumé 2.pdf`, "résumé 2.pdf"},
		{".bashrc", "bashrc"},
		{"-rf", "rf"},
		{"..", "download"},
		{"", "download-2"},
		{"a\x1b[2J\n$(b)\u202e.txt", "a__2J__(b)_.txt"},
		{strings.Repeat("é", 400) + ".zip", strings.Repeat("é", 75) + ".zip"},
	} {
		if got, err := reserve(dir, c[0]); err != nil || got != filepath.Join(dir, c[1]) {
			t.Errorf("%q is saved as %q (%v), want %q", c[0], got, err, c[1])
		}
	}
}
