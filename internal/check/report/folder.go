package report

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/iossafari/ios-safari/internal/base/outfile"
	"github.com/iossafari/ios-safari/internal/check"
	"github.com/iossafari/ios-safari/internal/rules"
)

// Files are the reports that a run writes. A path that is empty is not written.
type Files struct {
	Folder, JUnit, Markdown string
	FailOn                  rules.Level

	album album
}

// HTML is the path of the report in the folder.
func (f *Files) HTML() string { return filepath.Join(f.Folder, "report.html") }

// These must also know the reports of earlier releases.
var (
	markdownFile = outfile.Text("a summary by ios-safari", `^## \S+ iOS [a-z ]*check: `).Shared()
	jsonFile     = outfile.Text("a report by ios-safari", `^\{\s*"verdict":`).Shared()
	htmlFile     = outfile.Text("a report by ios-safari", `<title>Keyboard check: |<meta name="generator" content="ios-safari check">`).Shared()
)

// A destination is one report and where it goes.
type destination struct {
	path    string
	kind    outfile.Kind
	content func(check.Run) ([]byte, error)
}

func (f *Files) destinations() []destination {
	all := []destination{
		{f.JUnit, outfile.JUnit, func(run check.Run) ([]byte, error) { return JUnit(run, f.FailOn) }},
		{f.Markdown, markdownFile, func(run check.Run) ([]byte, error) { return Markdown(run), nil }},
	}
	if f.Folder != "" {
		all = append(all,
			destination{filepath.Join(f.Folder, "report.json"), jsonFile, func(run check.Run) ([]byte, error) {
				var text bytes.Buffer
				err := JSON(&text, run)
				return text.Bytes(), err
			}},
			destination{f.HTML(), htmlFile, func(run check.Run) ([]byte, error) { return render(run, &f.album) }},
			destination{filepath.Join(f.Folder, patchSheet), patchFile, func(run check.Run) ([]byte, error) {
				return []byte(patchHeading + allPatches(run).CSS), nil
			}},
			destination{filepath.Join(f.Folder, patchScript), patchFile, func(run check.Run) ([]byte, error) {
				return []byte(patchHeading + allPatches(run).Script), nil
			}},
		)
	}
	return slices.DeleteFunc(all, func(d destination) bool { return d.path == "" })
}

// Prepare refuses before the run a path that cannot be written, or that holds a file of another kind.
func (f *Files) Prepare() error {
	var refusals []error
	taken := map[string]bool{}
	for _, d := range f.destinations() {
		path, err := filepath.Abs(d.path)
		if taken[path] && !outfile.IsStream(path) {
			err = fmt.Errorf("%s is named for two reports: give each its own file", d.path)
		}
		taken[path] = true
		refusals = append(refusals, cmp.Or(err, d.kind.Check(d.path)))
	}
	return errors.Join(refusals...)
}

// KeepPictures moves a page's pictures from memory into the folder. The page is the nth of its run, from 1.
func (f *Files) KeepPictures(page *check.Page, nth int) error {
	for i := 0; page.Layout != nil && i < len(page.Layout.Pictures); i++ {
		picture := &page.Layout.Pictures[i]
		if err := keep(picture, filepath.Join(f.Folder, fmt.Sprintf("%d-%s.png", nth, picture.Rules[0]))); err != nil {
			return err
		}
	}
	others := map[string]*check.Picture{}
	for i, found := range page.Findings {
		others[fmt.Sprintf("%d-%s.patched-%d.png", nth, found.Rule, i+1)] = found.Mended
	}
	for i, omitted := range page.Unchecked {
		others[fmt.Sprintf("%d-unchecked-%d.png", nth, i+1)] = page.Missed[omitted.Element].Picture
	}
	for name, picture := range others {
		if picture == nil || picture.PNG == nil {
			continue
		}
		if err := keep(picture, filepath.Join(f.Folder, name)); err != nil {
			return err
		}
	}
	for i := range page.Fields {
		field := &page.Fields[i]
		stem := filepath.Join(f.Folder, fmt.Sprintf("%d-%d-%s", nth, i+1, slug(field.Field.Selector)))
		for j := range field.Pictures {
			picture := &field.Pictures[j]
			picture.File = fmt.Sprintf("%s.%d-%s.png", stem, j+1, picture.Moment)
			if j == field.KeyboardPicture() {
				picture.File = stem + ".png"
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
	return outfile.PNG.Shared().Write(file, png)
}

// Write replaces each report with that of run, and goes on past one that fails. Until the run has ended it leaves
// out what cannot be replaced, such as a pipe.
func (f *Files) Write(run check.Run, ended bool) error {
	var failures []error
	for _, d := range f.destinations() {
		if !ended && outfile.IsStream(d.path) {
			continue
		}
		data, err := d.content(run)
		if err == nil {
			err = d.kind.Write(d.path, data)
		}
		failures = append(failures, err)
	}
	if path := os.Getenv("IOS_SAFARI_TIMELINES"); path != "" && ended {
		failures = append(failures, writeTimelines(path, run))
	}
	return errors.Join(failures...)
}

// writeTimelines saves what the rules judged on each page, for `make timelines`.
func writeTimelines(path string, run check.Run) error {
	pages := make([][]rules.Timeline, len(run.Pages))
	for i, page := range run.Pages {
		for _, result := range page.Results() {
			pages[i] = append(pages[i], result.Timeline)
		}
	}
	data, err := json.Marshal(pages)
	if err != nil {
		return err
	}
	return os.WriteFile(path, data, 0o600) //nolint:gosec // the developer names it
}

var unsafeInName = regexp.MustCompile(`[^a-z0-9]+`)

func slug(selector string) string {
	name := unsafeInName.ReplaceAllString(strings.ToLower(selector), "-")
	return cmp.Or(strings.Trim(name[max(len(name)-40, 0):], "-"), "field")
}
