package check

import (
	"slices"
	"time"

	"github.com/iossafari/ios-safari/internal/rules"
)

// Run is the check of several pages.
type Run struct {
	Verdict Verdict `json:"verdict"`
	Source
	Version string    `json:"version,omitempty"`
	Started time.Time `json:"started,omitzero"`
	// Unfinished says why the run ended before its last page. NotReached are the pages that it had not finished.
	Unfinished string   `json:"unfinished,omitempty"`
	NotReached []string `json:"not_reached,omitempty"`

	// FailOn is the least level that fails the run, if it is not a warning.
	FailOn rules.Level `json:"fail_on,omitempty"`

	Coverage Coverage `json:"coverage"`
	// Causes are the findings of all the pages, each once and the gravest first.
	Causes []Cause `json:"causes"`
	Pages  []Page  `json:"pages"`
	// PassedOver are the links that a crawl did not follow.
	PassedOver []Omission `json:"passed_over,omitempty"`

	ids map[string]int // how many findings have asked for each id
	// hidden says of each field, by its page's address and its selector, whether no screen has shown it.
	hidden map[[2]string]bool
}

// Coverage counts what a run saw, and what it did not.
type Coverage struct {
	Pages           int `json:"pages"`
	PagesUnchecked  int `json:"pages_unchecked"`
	FieldsChecked   int `json:"fields_checked"`
	FieldsSkipped   int `json:"fields_skipped"`
	FieldsUnchecked int `json:"fields_unchecked"`
	// FieldsHidden are those of the skipped that a tap may reveal, and that no screen of their page has shown.
	FieldsHidden int `json:"fields_hidden"`
}

// Add concludes a page and records it.
func (r *Run) Add(p Page) {
	p.Conclude()
	r.fileUnderCauses(&p)
	r.Pages = append(r.Pages, p)
	r.Coverage.add(p)
	r.countHidden(p)
	r.raise(p.Verdict)
}

// CutShort records that the run ended with pages still to check, so that it can no longer be OK.
func (r *Run) CutShort(why string, notReached []string) {
	r.Unfinished, r.NotReached = why, notReached
	r.raise(Incomplete)
}

func (r *Run) raise(to Verdict) {
	rising := []Verdict{NothingChecked, OK, Incomplete, Problems}
	if slices.Index(rising, to) > slices.Index(rising, r.Verdict) {
		r.Verdict = to
	}
}

func (c *Coverage) add(p Page) {
	c.Pages++
	if p.Error != "" {
		c.PagesUnchecked++
	}
	c.FieldsChecked += len(p.Fields)
	c.FieldsSkipped += len(p.Skipped)
	c.FieldsUnchecked += len(p.Unchecked)
}

// ExitStatus is 2 if the run is unfinished or a page did not load whole, else 1 if a finding that is not in the
// baseline reaches failOn, else 2 if a field could not be checked or the pages had none, else 0.
func (r Run) ExitStatus(failOn rules.Level) int {
	fails := func(p Page) bool {
		return slices.ContainsFunc(p.Findings, func(f Finding) bool { return f.Fails(failOn) })
	}
	switch {
	case r.Unfinished != "", slices.ContainsFunc(r.Pages, Page.isBroken):
		return 2
	case slices.ContainsFunc(r.Pages, fails):
		return 1
	case r.Coverage.FieldsUnchecked > 0, len(r.Pages) > 0 && r.Verdict == NothingChecked:
		return 2
	}
	return 0
}

func (r *Run) countHidden(p Page) {
	if r.hidden == nil {
		r.hidden = map[[2]string]bool{}
	}
	for _, field := range p.Fields {
		key := [2]string{p.Address(), field.Field.Selector}
		if r.hidden[key] {
			r.Coverage.FieldsHidden--
		}
		r.hidden[key] = false
	}
	for _, skipped := range p.Skipped {
		key := [2]string{p.Address(), skipped.Element}
		if _, known := r.hidden[key]; !known && skipped.Reason == hidden {
			r.hidden[key] = true
			r.Coverage.FieldsHidden++
		}
	}
}
