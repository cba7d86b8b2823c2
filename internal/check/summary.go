package check

import (
	"fmt"
	"slices"
	"time"

	"github.com/iossafari/ios-safari/internal/check/contain"
	"github.com/iossafari/ios-safari/internal/rules"
	"github.com/iossafari/ios-safari/keyboard"
)

// Page is the check of one page.
type Page struct {
	URL       string   `json:"url"`
	File      string   `json:"file,omitempty"`       // the local file that was served at URL
	Screen    string   `json:"screen,omitempty"`     // its name in a file of screens
	Openers   []string `json:"openers,omitempty"`    // that were tapped after each load
	LoadedURL string   `json:"loaded_url,omitempty"` // where the tab ended up, if that is not URL
	Verdict   Verdict  `json:"verdict"`
	Error     string   `json:"error,omitempty"` // why the page could not be checked at all
	// Findings are those of all the fields, each once.
	Findings []Finding `json:"findings"`
	Fields   []Result  `json:"fields"`
	Layout   *Layout   `json:"layout,omitempty"` // unless one field alone was checked
	// Unchecked should have been checked and could not be. Skipped are hidden, or take no keyboard by design.
	Unchecked []Omission `json:"unchecked,omitempty"`
	Skipped   []Omission `json:"skipped,omitempty"`
	Explored  bool       `json:"explored,omitempty"`
	// Tapped are the controls that the check tapped, and Held what the page tried to send once it had been touched.
	Tapped []Control      `json:"tapped,omitempty"`
	Held   []contain.Held `json:"held,omitempty"`
	// Caveats say where the simulator did not do as an iPhone would, as when the page asked for a passkey.
	Caveats []string `json:"caveats,omitempty"`
	// PassedOver are the controls that exploring did not tap, and the steps that were left out.
	PassedOver      []Omission       `json:"passed_over,omitempty"`
	FailedResources []FailedResource `json:"failed_resources,omitempty"`
	// StillLoading are requests that had not been answered when the page was judged, as a long poll never is.
	StillLoading []string `json:"still_loading,omitempty"`
	// Missed has the name and the picture of each field among Unchecked, by its selector.
	Missed map[string]MissedField `json:"missed,omitempty"`
	// PatchesHold is set when the findings' patches have been proven together.
	PatchesHold bool `json:"patches_hold_together,omitempty"`
	// Mended counts the findings that the baseline has for this page, and that are gone.
	Mended int `json:"mended,omitempty"`

	Took time.Duration `json:"-"`
}

// Finding is a finding with the fields on which it was seen.
type Finding struct {
	rules.Finding
	Identity
	Fields []string `json:"fields"`
	// ID is the finding's address in the HTML report, and Cause the id of its entry in the run's causes.
	ID    string `json:"id,omitempty"`
	Cause string `json:"cause,omitempty"`
	// Known is set when the baseline has all of Elements. New lists those that it lacks, if it has only some.
	Known bool     `json:"known,omitempty"`
	New   []string `json:"new,omitempty"`
	// Mended is the screen with the patch in the page.
	Mended *Picture `json:"patched_picture,omitempty"`
}

// Omission is something that was not checked.
type Omission struct {
	Element string `json:"element"` // a selector, or a link's address
	Reason  string `json:"reason"`
}

// Control is something that is tapped for what it opens or closes.
type Control struct {
	Element string `json:"element"`
	Name    string `json:"name,omitempty"`
}

func (p *Page) noteTap(tapped Control) {
	if !slices.Contains(p.Tapped, tapped) {
		p.Tapped = append(p.Tapped, tapped)
	}
}

// MissedField is one that could not be checked.
type MissedField struct {
	Name    string   `json:"name"`
	Picture *Picture `json:"picture,omitempty"`
}

// FailedResource is a style sheet or a script that did not load.
type FailedResource struct {
	URL    string `json:"url"`
	Kind   string `json:"kind"`   // "stylesheet" or "script"
	Reason string `json:"reason"` // such as "HTTP 404"
	// Own is set for one from the page's own origin, without which the page is not as its users see it.
	Own bool `json:"own,omitempty"`
}

// Address is the page's file or URL, as the user gave it.
func (p Page) Address() string {
	if p.File != "" {
		return p.File
	}
	return p.URL
}

// Name is what the user called the page.
func (p Page) Name() string {
	if p.Screen != "" {
		return p.Screen + " (" + p.Address() + ")"
	}
	return p.Address()
}

// AboutField reports whether the fault is in the fields themselves, and not in another element that they bring out.
func (m Finding) AboutField() bool { return slices.Contains(m.Fields, m.Element) }

// Elements are the selectors of what is at fault.
func (m Finding) Elements() []string {
	if m.AboutField() {
		return m.Fields
	}
	return []string{m.Element}
}

// Covers reports whether f, seen on field, is this finding again. Faults of the fields themselves are the same when
// they read the same and are in one file; those of another element are the same whichever field brought them out.
func (m Finding) Covers(f rules.Finding, field string) bool {
	if m.Rule != f.Rule || m.AboutField() != (f.Element == field) {
		return false
	}
	if m.AboutField() {
		return m.Level == f.Level && m.Message == f.Message && fileOf(m.Finding) == fileOf(f)
	}
	return m.Element == f.Element
}

// Fails reports whether the finding should fail a build.
func (m Finding) Fails(failOn rules.Level) bool { return m.Level.AtLeast(failOn) && !m.Known }

// Add records the check of one more field.
func (p *Page) Add(r Result) {
	if slices.ContainsFunc(p.Fields, func(other Result) bool { return other.Field.Selector == r.Field.Selector }) {
		// Two screens may have a field at one place. The comment tells them apart, and the selector still works.
		r.renameField(fmt.Sprintf("%s /* field %d */", r.Field.Selector, len(p.Fields)+1))
	}
	p.Fields = append(p.Fields, r)
	field := r.Field.Selector
	for _, f := range r.Findings {
		f.Rect = keyboard.Rect{} // it belongs to one field's picture
		i := slices.IndexFunc(p.Findings, func(m Finding) bool { return m.Covers(f, field) })
		if i < 0 {
			p.Findings = append(p.Findings, Finding{Finding: f, Identity: r.identify(f.Element), Fields: []string{field}})
			continue
		}
		merged := &p.Findings[i]
		if !merged.Level.AtLeast(f.Level) {
			merged.Finding = f
		}
		merged.Fields = append(merged.Fields, field)
	}
}

// AskedLayout reports whether the layout counts as something that was checked.
func (p Page) AskedLayout() bool { return p.Layout != nil && p.Layout.Asked }

// Results is the check of each field, and then that of the layout.
func (p Page) Results() []Result {
	if p.Layout == nil || !p.Layout.Asked && len(p.Layout.Findings) == 0 {
		return p.Fields
	}
	return append(slices.Clip(p.Fields), p.Layout.AsResult())
}

// Identify names the element that has this selector in the page's results.
func (p Page) Identify(selector string) Identity {
	for _, field := range p.Results() {
		if _, named := field.Names[selector]; named {
			return field.identify(selector)
		}
	}
	return Identity{Name: selector}
}

// hidden is the page scripts' reason for skipping a field that does not show.
const hidden = "hidden (the open option taps what reveals it)"

// Whole reports whether everything on the page was seen as its users see it.
func (p Page) Whole() bool { return !p.isBroken() && len(p.Unchecked) == 0 }

// isBroken is for a page that did not load, or not with all of its own styles and scripts.
func (p Page) isBroken() bool {
	return p.Error != "" || slices.ContainsFunc(p.FailedResources, func(r FailedResource) bool { return r.Own })
}

// Conclude gives a page its verdict, and puts its gravest findings first.
func (p *Page) Conclude() {
	p.Fields = append([]Result{}, p.Fields...)
	p.Findings = append([]Finding{}, p.Findings...)
	if p.Layout != nil {
		p.Layout.Findings = append([]rules.Finding{}, p.Layout.Findings...)
	}
	slices.SortStableFunc(p.Findings, func(a, b Finding) int { return a.Level.Compare(b.Level) })
	switch {
	case p.Error == "" && p.isBroken():
		p.Verdict = Incomplete // what was found may be the missing file's doing
	case len(p.Findings) > 0 && p.Findings[0].Level.AtLeast(rules.Warning):
		p.Verdict = Problems
	case !p.Whole():
		p.Verdict = Incomplete
	case len(p.Fields) == 0 && !p.AskedLayout():
		p.Verdict = NothingChecked
	default:
		p.Verdict = OK
	}
}
