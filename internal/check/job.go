package check

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/iossafari/ios-safari/internal/check/contain"
	"github.com/iossafari/ios-safari/internal/rules"
)

const (
	// DefaultExploreFor is the most seconds that exploring spends on one page, unless a Method says otherwise.
	DefaultExploreFor = 120
	longestSettle     = 60
	longestExploring  = 24 * 60 * 60
)

// Job is the check of one page. It may cross to the process that owns the phone, so it holds only data.
type Job struct {
	// URL is empty for the screen as it stands. That tab lives on, so it is never loaded again and is left as it was.
	URL  string
	Name string // what the user called the page
	Method
	// Trials are those of the run's earlier pages, which are not made again.
	Trials Trials
}

// Method is how pages are checked. The zero value is what the command, the tool and the view all do by default.
type Method struct {
	Selector string   // only the fields that this matches or holds
	NoFields bool     // only the rules that need none
	One      *Choice  // only one field
	Openers  []string // tapped in turn after each load

	Value        string
	KeepValue    bool // leave Value in the field
	NoProbe      bool // with no Value, type nothing
	Quick        bool // one tap and one key for each field
	KeepKeyboard bool // leave it up after a field
	CloseModal   bool // a field's modal may be closed even in a tab that lives on

	Explore       bool
	ExploreFor    float64 // seconds; 0 is DefaultExploreFor
	Layout        bool    // a page with no field can be OK
	NoFixes       bool    // try no patches
	AllowRedirect bool
	AllowRequests []string // globs of the addresses that a touched page may still write to
	Ignore        []string
	Settle        float64 // seconds that the page must hold still; 0 is the device's own time

	Pictures bool
	NoBefore bool // no picture of the screen before the tap
	Scale    int  // divides the screen's pixels in pictures; 0 is a report's
}

// Choice is one of the selector's matches or, with no selector, one of the page's visible text fields.
type Choice struct {
	Index        int
	AmongSeveral bool // otherwise a locator that has several matches is ambiguous
}

// Tidy reads a method as people type it, and refuses what is wrong with it.
func (m *Method) Tidy() (err error) {
	m.Selector = strings.TrimSpace(m.Selector)
	switch {
	case !(m.Settle >= 0 && m.Settle <= longestSettle):
		return fmt.Errorf("--settle takes 0 to %d seconds, not %g", longestSettle, m.Settle)
	case !(m.ExploreFor >= 0 && m.ExploreFor <= longestExploring):
		return fmt.Errorf("--explore-for takes up to %d seconds, not %g", longestExploring, m.ExploreFor)
	}
	m.Ignore, err = RuleIDs(m.Ignore)
	_, badGlob := contain.Allowing(m.AllowRequests)
	return errors.Join(err, badGlob)
}

// SeesAll is false when fields or rules are left out, whose findings are then not known to be gone.
func (m Method) SeesAll() bool {
	return m.Selector == "" && m.One == nil && !m.NoFields && len(m.Openers)+len(m.Ignore) == 0 && !m.NoProbe && !m.Quick
}

// leavesField reports whether a field is left otherwise than it was found, so that its check cannot be done again.
func (m Method) leavesField() bool { return m.KeepKeyboard || m.KeepValue && m.Value != "" }

func (m Method) scale() int { return cmp.Or(m.Scale, 2) }

func seconds(count float64) time.Duration { return time.Duration(count * float64(time.Second)) }

// livesOn is for a tab that somebody goes on using.
func (j Job) livesOn() bool { return j.URL == "" }

// Outcome is what a Job found, and on which device.
type Outcome struct {
	Source Source
	Page   Page
	Trials Trials // that this page made
	// NoPage and WentTo say that Page.Error is for an address that has no page, or that leads to this other one.
	NoPage bool
	WentTo string
	// PhoneSpoiled says that a touched page could not be left, so that the phone must check no other.
	PhoneSpoiled bool
}

// Run is the outcome as a run of one page.
func (o Outcome) Run() Run {
	run := Run{Source: o.Source, Verdict: NothingChecked}
	run.Add(o.Page)
	return run
}

// RuleIDs reads rule ids as people type them: in any case, and several to an entry with commas between.
func RuleIDs(typed []string) ([]string, error) {
	ids := strings.Fields(strings.ToLower(strings.ReplaceAll(strings.Join(typed, " "), ",", " ")))
	for _, id := range ids {
		if !slices.Contains(rules.IDs(nil), id) {
			return nil, fmt.Errorf("there is no rule %q to ignore; the rules are %s", id, strings.Join(rules.IDs(nil), ", "))
		}
	}
	return ids, nil
}
