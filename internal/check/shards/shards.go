// Package shards puts the parts of a run that was split with --shard together again.
package shards

import (
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/iossafari/ios-safari/internal/base/outfile"
	"github.com/iossafari/ios-safari/internal/base/secret"
	"github.com/iossafari/ios-safari/internal/base/textfile"
	"github.com/iossafari/ios-safari/internal/check"
	"github.com/iossafari/ios-safari/internal/check/screens"
)

const (
	fileName    = "shard.json"
	maxReportMB = 512
)

var labelFile = outfile.Text("a shard's label", `^\{\s*"shard":`).Shared()

// Label is what a shard's folder must say besides its report.
type Label struct {
	Shard int `json:"shard"` // from 1
	Of    int `json:"of"`
	// Run is the same in all the shards of one run: it follows from the pages and the way in which they are checked.
	Run string `json:"run"`
	// LookedAtAll is false if flags left out fields or rules, whose findings are then not known to be gone.
	LookedAtAll bool `json:"looked_at_all"`
	// Took has the time of each page, which the report does not.
	Took []time.Duration `json:"took"`
}

// RunID leaves out hosts, ports and queries, which may differ from one machine to the next, and may hold secrets.
func RunID(all []screens.Screen, method check.Method) string {
	method.Value = ""
	sum := sha256.New()
	_ = json.NewEncoder(sum).Encode(method) // of plain fields
	for _, screen := range all {
		fmt.Fprintln(sum, screen.Name, check.Page{URL: screen.Address}.ParsedURL().Path)
	}
	return fmt.Sprintf("%x", sum.Sum(nil)[:8])
}

// Write labels the folder that has the report of these pages.
func (l Label) Write(folder string, pages []check.Page) error {
	for _, page := range pages {
		l.Took = append(l.Took, page.Took)
	}
	data, err := json.Marshal(l)
	if err != nil {
		return err
	}
	return labelFile.Write(filepath.Join(folder, fileName), append(data, '\n'))
}

// Unlabel keeps a folder that is used again from passing for the shard that it once had.
func Unlabel(folder string) error {
	var old Label
	path := filepath.Join(folder, fileName)
	if textfile.ReadJSON(path, 1, &old) != nil || old.Run == "" {
		return nil //nolint:nilerr // It is no label of ours.
	}
	return os.Remove(path)
}

type shard struct {
	Label
	folder string
	run    check.Run
}

// Whole is a run as one machine would have made it, before any baseline.
type Whole struct {
	Source      check.Source
	Started     time.Time
	LookedAtAll bool
	Pages       []Page
}

// Page is one whose pictures are still in its shard's folder.
type Page struct {
	check.Page
	folder string
}

// Read refuses folders that are not each shard of one run, once and finished.
func Read(folders []string) (Whole, error) {
	var all []shard
	for _, folder := range folders {
		s, err := read(folder)
		if err != nil {
			return Whole{}, err
		}
		all = append(all, s)
	}
	slices.SortStableFunc(all, func(a, b shard) int { return a.Shard - b.Shard })
	if err := checkSet(all); err != nil {
		return Whole{}, err
	}
	whole := Whole{LookedAtAll: all[0].LookedAtAll, Started: all[0].run.Started}
	for _, s := range all {
		whole.Source = cmp.Or(whole.Source, s.run.Source)
		if s.run.Started.Before(whole.Started) {
			whole.Started = s.run.Started
		}
	}
	whole.Pages = gather(all)
	return whole, nil
}

// gather puts the pages back in their order: they were dealt out in turn.
func gather(all []shard) (pages []Page) {
	longest := 0
	for _, s := range all {
		longest = max(longest, len(s.run.Pages))
	}
	seen := map[string]bool{}
	for round := range longest {
		for _, s := range all {
			if round >= len(s.run.Pages) {
				continue
			}
			page := s.run.Pages[round]
			page.Took = s.Took[round]
			// A page that was named twice is checked once. Two that differ in a secret only look alike.
			if !seen[page.Name()] || strings.Contains(page.Name(), secret.Hidden) {
				pages = append(pages, Page{page, s.folder})
			}
			seen[page.Name()] = true
		}
	}
	return pages
}

func read(folder string) (s shard, err error) {
	s.folder = folder
	if err := textfile.ReadJSON(filepath.Join(folder, fileName), 16, &s.Label); errors.Is(err, fs.ErrNotExist) {
		return s, fmt.Errorf("%s is not the --out folder of a check that ran to its end with --shard: it has no %s", folder, fileName)
	} else if err != nil {
		return s, err
	}
	if err := textfile.ReadJSON(filepath.Join(folder, "report.json"), maxReportMB, &s.run); err != nil {
		return s, err
	}
	switch {
	case s.run.Unfinished != "":
		return s, fmt.Errorf("shard %d/%d, in %s, did not finish, since %s: run it again", s.Shard, s.Of, folder, s.run.Unfinished)
	case len(s.Took) != len(s.run.Pages) || s.Shard < 1 || s.Shard > s.Of:
		return s, fmt.Errorf("the %s and the report in %s are not of one run", fileName, folder)
	}
	return s, nil
}

func checkSet(all []shard) error {
	first := all[0]
	var source check.Source
	for i, s := range all {
		source = cmp.Or(source, s.run.Source)
		switch other := s.run.Source; {
		case s.Run != first.Run || s.Of != first.Of:
			return fmt.Errorf("%s and %s are not shards of one run: their pages, flags or numbers of shards differ", first.folder, s.folder)
		case s.run.Version != first.run.Version:
			return fmt.Errorf("%s was checked by %s, and %s by %s", first.folder, first.run.Version, s.folder, s.run.Version)
		case other.Device != "" && (other.Device != source.Device || other.Phone != source.Phone || other.Pose != source.Pose):
			return fmt.Errorf("%s was checked on another phone than the shards before it", s.folder)
		case i > 0 && s.Shard == all[i-1].Shard:
			return fmt.Errorf("%s and %s are both shard %d/%d", all[i-1].folder, s.folder, s.Shard, s.Of)
		}
	}
	if len(all) == first.Of {
		return nil
	}
	missing := 1
	for missing <= len(all) && all[missing-1].Shard == missing {
		missing++
	}
	return fmt.Errorf("shard %d/%d is missing: %d were given, and a part cannot stand for the run", missing, first.Of, len(all))
}

// Load gives the page as its check left it, with no marks of a baseline, and with its pictures if they are wanted.
func (p Page) Load(withPictures bool) (page check.Page, err error) {
	page = p.Page
	page.Mended = 0
	for i := range page.Findings {
		page.Findings[i].Known, page.Findings[i].New = false, nil
	}
	load := func(pictures *[]check.Picture) {
		if !withPictures {
			*pictures = nil
		}
		for i := 0; i < len(*pictures) && err == nil; i++ {
			// The folder has moved since, and its report may name any path.
			(*pictures)[i].PNG, err = os.ReadFile(filepath.Join(p.folder, filepath.Base((*pictures)[i].File)))
		}
	}
	for i := range page.Fields {
		load(&page.Fields[i].Pictures)
	}
	loadOne := func(picture *check.Picture) *check.Picture {
		if picture == nil || !withPictures {
			return nil
		}
		one := []check.Picture{*picture}
		load(&one)
		return &one[0]
	}
	for i, found := range page.Findings {
		page.Findings[i].Mended = loadOne(found.Mended)
	}
	for selector, missed := range page.Missed {
		page.Missed[selector] = check.MissedField{Name: missed.Name, Picture: loadOne(missed.Picture)}
	}
	if page.Layout != nil {
		load(&page.Layout.Pictures)
	}
	return page, err
}
