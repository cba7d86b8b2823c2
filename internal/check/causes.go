package check

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"net/url"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/iossafari/ios-safari/internal/base/address"
	"github.com/iossafari/ios-safari/internal/rules"
)

// Cause is one thing to mend, with every page on which it shows. Its words are those of its gravest finding.
type Cause struct {
	ID    string      `json:"id"`
	Rule  string      `json:"rule"`
	Level rules.Level `json:"level"`
	Identity
	Message string `json:"message"`
	Fix     string `json:"fix"`
	// Patch, Source and Style are those of the finding that gave the words.
	Patch  *rules.Patch `json:"patch,omitempty"`
	Source *rules.Line  `json:"source,omitempty"`
	Style  *rules.Line  `json:"style,omitempty"`
	// Known is set when the baseline has all of its findings.
	Known bool     `json:"known,omitempty"`
	Pages []string `json:"pages"`

	// Seen has the finding that gave the words first.
	Seen []Sighting `json:"-"`
}

// Sighting is where a cause was seen, as indexes into a run's pages and that page's findings.
type Sighting struct{ Page, Finding int }

// fileUnderCauses gives ids to the findings of the page that is about to be added, and adds them to their causes.
func (r *Run) fileUnderCauses(p *Page) {
	if r.ids == nil {
		r.ids = map[string]int{}
	}
	alike := map[string]int{}
	for _, f := range p.Findings {
		alike[p.addressOf(f)]++
	}
	for i := range p.Findings {
		f := &p.Findings[i]
		f.ID, f.Cause = p.addressOf(*f), causeID(*f)
		if alike[f.ID] > 1 {
			// A number would pass to the other when this one is mended.
			f.ID = idOf(f.Rule, f.ID, f.Element)
		}
		r.ids[f.ID]++
		if r.ids[f.ID] > 1 {
			f.ID = fmt.Sprintf("%s-%d", f.ID, r.ids[f.ID])
		}
		at := slices.IndexFunc(r.Causes, func(c Cause) bool { return c.ID == f.Cause })
		if at < 0 {
			at, r.Causes = len(r.Causes), append(r.Causes, Cause{ID: f.Cause, Rule: f.Rule, Known: true})
		}
		r.Causes[at].add(*f, p.Name(), Sighting{len(r.Pages), i})
	}
	slices.SortStableFunc(r.Causes, func(a, b Cause) int {
		return cmp.Or(compareGravity(a.Known, a.Level, b.Known, b.Level), cmp.Compare(len(b.Pages), len(a.Pages)))
	})
}

// addressOf is an id that a finding keeps from run to run, also while some of its fields are mended.
func (p Page) addressOf(f Finding) string {
	what := f.Name
	if f.AboutField() && !rules.Named(f.Rule).Placement {
		what = f.Message
	}
	return idOf(f.Rule, "page", p.place(), p.Screen, what)
}

func (c *Cause) add(f Finding, page string, seen Sighting) {
	if len(c.Seen) == 0 || c.Seen[len(c.Seen)-1].Page != seen.Page && !slices.Contains(c.Pages, page) {
		c.Pages = append(c.Pages, page)
	}
	if len(c.Seen) > 0 && compareGravity(f.Known, f.Level, c.Known, c.Level) >= 0 {
		c.Seen = append(c.Seen, seen)
		return
	}
	c.Level, c.Identity, c.Message, c.Fix, c.Known = f.Level, f.Identity, f.Message, f.Fix, f.Known
	c.Patch, c.Source, c.Style = f.Patch, f.Source, f.Style
	c.Seen = slices.Insert(c.Seen, 0, seen)
}

// compareGravity puts what the baseline has accepted last, and otherwise goes by level.
func compareGravity(aKnown bool, a rules.Level, bKnown bool, b rules.Level) int {
	switch {
	case aKnown == bKnown:
		return a.Compare(b)
	case aKnown:
		return 1
	}
	return -1
}

// causeID is the same for findings that one change would mend. Fields that have the same fault of style or markup
// share a style sheet or a template, whatever they are called. A fault of layout belongs to its element, wherever
// that stands on each page.
func causeID(f Finding) string {
	if f.AboutField() && !rules.Named(f.Rule).Placement {
		return idOf(f.Rule, "fault", f.Message+fileOf(f.Finding))
	}
	return idOf(f.Rule, "element", f.Name+fileOf(f.Finding))
}

// fileOf is the one to edit, if that is known to be a style sheet or a component and not each page's own markup.
func fileOf(f rules.Finding) string {
	line := cmp.Or(f.Style, f.Source)
	if line == nil || line.InPage {
		return ""
	}
	return line.File
}

func idOf(rule string, parts ...string) string {
	sum := sha256.Sum256([]byte(strings.Join(parts, "\x00")))
	return fmt.Sprintf("%s-%x", rule, sum[:4])
}

// place is the page's address without the host and port, which may be others in the next run.
func (p Page) place() string {
	if p.File != "" {
		return path.Clean(p.File)
	}
	parsed := p.ParsedURL()
	return (&url.URL{Path: parsed.Path, RawQuery: parsed.RawQuery, Fragment: parsed.Fragment}).String()
}

var maskedOrigin = regexp.MustCompile(`^(\w+://|\$\{)[^/?#]*`)

// ParsedURL is the page's URL, with a path that is never empty.
func (p Page) ParsedURL() *url.URL {
	parsed, err := address.Parse(p.URL)
	if err != nil || strings.Contains(parsed.Host, "$") {
		// Its host may be masked.
		page, fragment, _ := strings.Cut(maskedOrigin.ReplaceAllString(p.URL, ""), "#")
		page, query, _ := strings.Cut(page, "?")
		return &url.URL{Path: cmp.Or(page, "/"), RawQuery: query, Fragment: fragment}
	}
	return parsed
}
