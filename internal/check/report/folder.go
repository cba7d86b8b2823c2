package report

import (
	"bytes"
	"cmp"
	"fmt"
	"image"
	"image/draw"
	"image/png"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/google/renameio/v2"

	"github.com/iossafari/ios-safari/internal/check"
)

// screens are the pictures of one field, as PNG.
type screens struct{ Before, Keyboard []byte }

// WriteFolder writes report.html, and beside it each field's screenshot with the keyboard up, whose path it puts in
// run. It returns the report's path.
func WriteFolder(dir string, run check.Run) (string, error) {
	pictures := make([][]screens, len(run.Pages))
	for i, page := range run.Pages {
		for j := range page.Fields {
			field := &page.Fields[j]
			pair, err := split(field.Picture)
			if err != nil {
				return "", fmt.Errorf("the screenshot of %s: %w", field.Field.Selector, err)
			}
			pictures[i] = append(pictures[i], pair)
			field.Screenshot = filepath.Join(dir, fmt.Sprintf("%d-%d-%s.png", i+1, j+1, slug(field.Field.Selector)))
			if err := write(field.Screenshot, pair.Keyboard); err != nil {
				return "", err
			}
		}
	}
	html, err := render(run, pictures)
	if err != nil {
		return "", err
	}
	path := filepath.Join(dir, "report.html")
	return path, write(path, html)
}

// MakeFolder makes a folder for reports. They are for sharing, so only the umask limits who can read it.
func MakeFolder(dir string) error { return os.MkdirAll(dir, 0o777) } //nolint:gosec // see above

func write(path string, data []byte) error {
	if err := MakeFolder(filepath.Dir(path)); err != nil {
		return err
	}
	return renameio.WriteFile(path, data, 0o666)
}

var unsafeInName = regexp.MustCompile(`[^a-z0-9]+`)

func slug(selector string) string {
	name := unsafeInName.ReplaceAllString(strings.ToLower(selector), "-")
	return cmp.Or(strings.Trim(name[max(len(name)-40, 0):], "-"), "field")
}

// split takes apart a picture of keyboard_check's, which holds two screens unless the keyboard was up from the start.
func split(picture []byte) (screens, error) {
	pair, err := png.Decode(bytes.NewReader(picture))
	if err != nil {
		return screens{}, err
	}
	size := pair.Bounds().Size()
	if size.X < size.Y*3/4 {
		return screens{Keyboard: picture}, nil
	}
	var halves [2]bytes.Buffer
	for i := range halves {
		half := image.NewRGBA(image.Rect(0, 0, size.X/2, size.Y))
		draw.Draw(half, half.Rect, pair, image.Pt(i*size.X/2, 0), draw.Src)
		if err := png.Encode(&halves[i], half); err != nil {
			return screens{}, err
		}
	}
	return screens{halves[0].Bytes(), halves[1].Bytes()}, nil
}
