// Package baseline keeps the findings that a team has accepted for now, so that only new ones fail a build.
package baseline

import (
	"cmp"
	"fmt"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/iossafari/ios-safari/internal/base/jsontext"
	"github.com/iossafari/ios-safari/internal/base/outfile"
	"github.com/iossafari/ios-safari/internal/base/textfile"
	"github.com/iossafari/ios-safari/internal/check"
	"github.com/iossafari/ios-safari/internal/rules"
)

// version is that of the files written. Every later release must go on reading testdata/version-1.json.
const version = 1

const maxFileMB = 32

type file struct {
	Version  int     `json:"version"`
	Findings []entry `json:"findings"`
}

type entry struct {
	place
	fault
	// Count is how many elements of that name have the fault, if more than one.
	Count int `json:"count,omitempty"`
}

// A place is a page, whatever host and port serve it.
type place struct {
	Page   string `json:"page"`
	Screen string `json:"screen,omitempty"`
}

type fault struct {
	Rule    string `json:"rule"`
	Element string `json:"element"`
}

type tally map[fault]int

// Baseline is the accepted findings of one file.
type Baseline struct {
	path     string
	accepted map[place]tally
}

// Empty is the baseline of a file that is yet to be written.
func Empty(path string) *Baseline { return &Baseline{path, map[place]tally{}} }

// Read loads a file.
func Read(path string) (*Baseline, error) {
	var stored file
	if err := textfile.ReadJSON(path, maxFileMB, &stored); err != nil {
		return nil, err
	}
	switch {
	case stored.Version > version:
		return nil, fmt.Errorf("%s has version %d and this release reads up to %d: upgrade ios-safari", path, stored.Version, version)
	case stored.Version < 1 || stored.Findings == nil:
		return nil, fmt.Errorf("%s is not a baseline: it needs a version and findings, as --update-baseline writes them", path)
	}
	b := Empty(path)
	for i, e := range stored.Findings {
		if e.Page == "" || e.Rule == "" || e.Element == "" {
			return nil, fmt.Errorf("%s: finding %d needs a page, a rule and an element", path, i+1)
		}
		if b.accepted[e.place] == nil {
			b.accepted[e.place] = tally{}
		}
		b.accepted[e.place][e.fault] += max(e.Count, 1)
	}
	return b, nil
}

// Mask keeps secrets out of the file. An entry that an earlier release wrote with one then still matches its finding.
func (b *Baseline) Mask(mask func(string) string) {
	masked := map[place]tally{}
	for at, faults := range b.accepted {
		at = place{mask(at.Page), mask(at.Screen)}
		if masked[at] == nil {
			masked[at] = tally{}
		}
		for f, n := range faults {
			masked[at][fault{f.Rule, mask(f.Element)}] += n
		}
	}
	b.accepted = masked
}

// placeOf leaves out a query and a fragment, unless the fragment is an app's route. A file goes by its path from the
// baseline, which is the same in every checkout.
func (b *Baseline) placeOf(p check.Page) place {
	address := p.ParsedURL()
	page := path.Clean(address.Path)
	if p.File != "" {
		page = b.pathTo(p.File)
	}
	if route, _, _ := strings.Cut(strings.TrimPrefix(address.Fragment, "!"), "?"); strings.HasPrefix(route, "/") && route != "/" {
		page += "#" + path.Clean(route)
	}
	return place{page, p.Screen}
}

func (b *Baseline) pathTo(file string) string {
	file = strings.TrimPrefix(file, "file://")
	if _, err := os.Stat(file); err != nil {
		file = file[:strings.IndexAny(file+"?", "?#")]
	}
	if info, err := os.Stat(file); err == nil && info.IsDir() {
		file = filepath.Join(file, "index.html")
	}
	// These fail only with no working folder, and then the file could not have been checked.
	from, _ := filepath.Abs(filepath.Dir(b.path))
	to, _ := filepath.Abs(file)
	relative, _ := filepath.Rel(from, to)
	return relative
}

// problems calls visit for each element at fault. Notes fail nothing, and one that grows into a warning is new.
func problems(p *check.Page, visit func(f *check.Finding, selector string, at fault)) {
	for i := range p.Findings {
		if f := &p.Findings[i]; f.Level.AtLeast(rules.Warning) {
			for _, selector := range f.Elements() {
				visit(f, selector, fault{f.Rule, p.Identify(selector).Name})
			}
		}
	}
}

// Mark says which of a page's findings are accepted. If all of the page was looked at, it also counts those that are gone.
func (b *Baseline) Mark(p *check.Page, lookedAtAll bool) {
	left := tally{}
	maps.Copy(left, b.accepted[b.placeOf(*p)])
	fresh := map[*check.Finding][]string{}
	problems(p, func(f *check.Finding, selector string, at fault) {
		if left[at] > 0 {
			left[at]--
		} else {
			fresh[f] = append(fresh[f], selector)
		}
	})
	problems(p, func(f *check.Finding, _ string, _ fault) {
		f.Known, f.New = len(fresh[f]) == 0, nil
		if len(fresh[f]) < len(f.Elements()) {
			f.New = fresh[f]
		}
	})
	p.Mended = 0
	if lookedAtAll && p.Whole() {
		for _, n := range left {
			p.Mended += n
		}
	}
}

// Accept takes in the findings of these pages. It forgets an earlier finding only when its page was seen whole
// without it, so that a shard, a narrower check or a page that is down loses nothing.
func (b *Baseline) Accept(pages []check.Page, lookedAtAll bool) {
	partial := map[place]bool{}
	for _, p := range pages {
		partial[b.placeOf(p)] = partial[b.placeOf(p)] || !lookedAtAll || !p.Whole()
	}
	for at, keep := range partial {
		if !keep || b.accepted[at] == nil {
			b.accepted[at] = tally{}
		}
	}
	for _, p := range pages {
		seen, accepted := tally{}, b.accepted[b.placeOf(p)]
		problems(&p, func(_ *check.Finding, _ string, at fault) {
			seen[at]++
			accepted[at] = max(accepted[at], seen[at])
		})
	}
}

// storedFile takes any object, since Read has refused one that is no baseline.
var storedFile = outfile.Text("a baseline", `^\s*(\{|$)`).Shared()

// CheckWrite fails if Write would be refused.
func (b *Baseline) CheckWrite() error { return storedFile.Check(b.path) }

// Write stores the baseline in a fixed order, so that its changes can be reviewed. It gives the number of findings.
func (b *Baseline) Write() (int, error) {
	stored, total := file{version, []entry{}}, 0
	for at, faults := range b.accepted {
		for f, n := range faults {
			e := entry{place: at, fault: f}
			total += n
			if n > 1 {
				e.Count = n
			}
			stored.Findings = append(stored.Findings, e)
		}
	}
	slices.SortFunc(stored.Findings, func(a, b entry) int {
		return cmp.Or(cmp.Compare(a.Page, b.Page), cmp.Compare(a.Screen, b.Screen), cmp.Compare(a.Rule, b.Rule),
			cmp.Compare(a.Element, b.Element))
	})
	text, err := jsontext.Indented(stored)
	if err != nil {
		return 0, err
	}
	return total, storedFile.Write(b.path, text)
}
