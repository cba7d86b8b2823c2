package report

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/google/renameio/v2"

	"github.com/iossafari/ios-safari/internal/check"
	"github.com/iossafari/ios-safari/keyboard"
)

// Files are the reports that a run writes. A path that is empty is not written.
type Files struct {
	Folder, JUnit, Markdown string
	FailOn                  keyboard.Level

	album album
}

// HTML is the path of the report in the folder.
func (f *Files) HTML() string { return filepath.Join(f.Folder, "report.html") }

// Prepare makes the folders, so that a path that cannot be written is refused before the run and not after it.
func (f *Files) Prepare() error {
	paths := []string{f.JUnit, f.Markdown}
	if f.Folder != "" {
		paths = append(paths, f.HTML())
	}
	for _, path := range paths {
		if err := PrepareFile(path); err != nil {
			return err
		}
	}
	return nil
}

// PrepareFile makes the folder of a file that is for sharing, so that only the umask limits who can read it.
func PrepareFile(path string) error {
	if info, err := os.Stat(path); err == nil && info.IsDir() {
		return fmt.Errorf("%s is a folder: name a file", path)
	}
	return os.MkdirAll(filepath.Dir(path), 0o777) //nolint:gosec // see above
}

// KeepPictures moves a page's pictures from memory into the folder. The page is the nth of its run, from 1.
func (f *Files) KeepPictures(page *check.Page, nth int) error {
	for i := 0; page.Layout != nil && i < len(page.Layout.Pictures); i++ {
		picture := &page.Layout.Pictures[i]
		if err := keep(picture, filepath.Join(f.Folder, fmt.Sprintf("%d-%s.png", nth, picture.Rules[0]))); err != nil {
			return err
		}
	}
	for i := range page.Fields {
		field := &page.Fields[i]
		stem := filepath.Join(f.Folder, fmt.Sprintf("%d-%d-%s", nth, i+1, slug(field.Field.Selector)))
		for j := range field.Pictures {
			picture := &field.Pictures[j]
			picture.File = fmt.Sprintf("%s.%d-%s.png", stem, j+1, picture.Moment)
			if field.Screenshot == "" && (picture.Moment == check.KeyboardUp || picture.Moment == check.KeyboardLost) {
				picture.File = stem + ".png"
				field.Screenshot = picture.File
			}
			if err := keep(picture, picture.File); err != nil {
				return err
			}
		}
	}
	return nil
}

func keep(picture *check.Picture, file string) error {
	png := picture.PNG
	picture.File, picture.PNG = file, nil
	return os.WriteFile(file, png, 0o666) //nolint:gosec // for sharing
}

// Write replaces each report with that of run, and goes on past one that fails. Until the run has ended it leaves
// out what cannot be replaced, such as a pipe.
func (f *Files) Write(run check.Run, ended bool) error {
	var failures []error
	write := func(path string, content func() ([]byte, error)) {
		info, err := os.Lstat(path)
		replaceable := err != nil || info.Mode().IsRegular()
		if path == "" || !replaceable && !ended {
			return
		}
		data, err := content()
		switch {
		case err != nil:
		case replaceable:
			err = renameio.WriteFile(path, data, 0o666)
		default:
			err = os.WriteFile(path, data, 0o666) //nolint:gosec // for sharing
		}
		failures = append(failures, err)
	}
	write(f.JUnit, func() ([]byte, error) { return JUnit(run, f.FailOn) })
	write(f.Markdown, func() ([]byte, error) { return Markdown(run), nil })
	if f.Folder != "" {
		write(filepath.Join(f.Folder, "report.json"), func() ([]byte, error) {
			var text bytes.Buffer
			err := JSON(&text, run)
			return text.Bytes(), err
		})
		write(f.HTML(), func() ([]byte, error) { return render(run, &f.album) })
	}
	return errors.Join(failures...)
}

var unsafeInName = regexp.MustCompile(`[^a-z0-9]+`)

func slug(selector string) string {
	name := unsafeInName.ReplaceAllString(strings.ToLower(selector), "-")
	return cmp.Or(strings.Trim(name[max(len(name)-40, 0):], "-"), "field")
}
