package check

import (
	"cmp"
	"slices"

	"github.com/iossafari/ios-safari/internal/rules"
	"github.com/iossafari/ios-safari/keyboard"
)

// Verdict sums up a field, a page or a run.
type Verdict string

// Only OK says that all is well. Incomplete means that no problem was found but something could not be checked.
const (
	OK             Verdict = "ok"
	Problems       Verdict = "problems"
	Incomplete     Verdict = "incomplete"
	NothingChecked Verdict = "nothing_checked"
)

// Source says which device answered, and whether its keyboard is iOS's or a model.
type Source struct {
	Device   string `json:"device"`
	Keyboard string `json:"keyboard"`
	Phone    string `json:"phone"`
	Pose     string `json:"pose,omitempty"`   // unless it is upright and in Safari
	System   string `json:"system,omitempty"` // its version of iOS, where the phone tells it
	// Unjudged is set when the page stood in for the touches.
	Unjudged *Unjudged `json:"not_judged_without_touches,omitempty"`
}

// Result is the check of one field.
type Result struct {
	Verdict Verdict `json:"verdict"`
	Source
	Findings []rules.Finding `json:"findings"`
	Ignored  []string        `json:"ignored,omitempty"` // rules whose findings were silenced
	Field    Field           `json:"field"`
	// OpenedBy is what exploring tapped, in turn, to reach the field.
	OpenedBy []string `json:"opened_by,omitempty"`
	// Names has the field and each finding's element, by selector.
	Names map[string]Identity `json:"names,omitempty"`

	OpenedInS            float64           `json:"opened_in_s"`
	KeyboardHeight       float64           `json:"keyboard_height_css_px"`
	ViewportBefore       keyboard.Viewport `json:"viewport_before"`
	ViewportWithKeyboard keyboard.Viewport `json:"viewport_with_keyboard"`
	AfterHide            *AfterHide        `json:"after_hide,omitempty"`

	// PageChanged is set when the page is not as it was found, so that it should be loaded again before the next check.
	PageChanged bool    `json:"page_changed,omitempty"`
	ClosedModal bool    `json:"closed_modal,omitempty"`
	TextLeft    bool    `json:"text_left,omitempty"` // the page would not let the typing be taken back
	Events      []Event `json:"events,omitempty"`

	// Timeline is what the rules judged.
	Timeline rules.Timeline `json:"-"`
	// Pictures are in the order in which they were taken.
	Pictures []Picture `json:"pictures,omitempty"`

	places  places
	endSeen bool // as in Options
	// otherOrder are the problems that came only with the pan before the height.
	otherOrder []rules.Finding
}

// Identity is what a developer would search the source for. Unlike a selector, it outlasts a new build of the page.
type Identity struct {
	Name      string `json:"name,omitempty"`      // from the label, role, name and stable classes
	Component string `json:"component,omitempty"` // in a development build of React or Vue
}

// identify falls back on the selector for an element that has no name.
func (r Result) identify(selector string) Identity {
	identity := r.Names[selector]
	identity.Name = cmp.Or(identity.Name, selector)
	return identity
}

// Picture is the screen at one moment, with the findings of that moment outlined.
type Picture struct {
	Moment rules.Moment `json:"moment"`
	Rules  []string     `json:"rules,omitempty"` // of the findings that it shows
	PNG    []byte       `json:"-"`
	File   string       `json:"file,omitempty"` // where it was written
}

// KeyboardPicture is the index of the first picture with the keyboard up, or of its loss, and -1 if there is none.
func (r Result) KeyboardPicture() int {
	return slices.IndexFunc(r.Pictures, func(p Picture) bool { return p.Moment == rules.KeyboardUp || p.Moment == rules.KeyboardLost })
}

// Field describes the field that was checked. It never holds the field's value.
type Field struct {
	Selector string        `json:"selector"`
	Label    string        `json:"label,omitempty"`
	Type     string        `json:"type"`
	Keys     string        `json:"keys"` // which of iOS's keyboards it gets
	FontSize float64       `json:"font_size_px"`
	Rect     keyboard.Rect `json:"rect"` // with the keyboard up
	Typed    bool          `json:"typed"`
	Filled   bool          `json:"filled,omitempty"` // the value was set without the keys, which cannot give it
}

// AfterHide is the viewport once the keyboard was dismissed.
type AfterHide struct {
	keyboard.Viewport
	Recovered bool `json:"viewport_recovered"`
}

// Event is one line of a field's timeline. It names no key and no text.
type Event struct {
	MS        float64 `json:"ms"`
	Type      string  `json:"type"`
	Height    float64 `json:"height"`
	OffsetTop float64 `json:"offsetTop"`
	ScrollY   float64 `json:"scrollY"`
}

// judge fills in the verdict from findings, less those that the page or the user silenced.
func (r *Result) judge(findings []rules.Finding, ignore []string) {
	for _, found := range r.otherOrder {
		if !slices.ContainsFunc(findings, found.Same) {
			findings = append(findings, found)
		}
	}
	slices.SortStableFunc(findings, func(a, b rules.Finding) int { return a.Level.Compare(b.Level) })
	var ignored []string
	r.Findings, ignored = sift(r.places.mark(findings), ignore)
	r.Ignored = append(r.Ignored, slices.DeleteFunc(ignored, func(rule string) bool { return slices.Contains(r.Ignored, rule) })...)
	r.Verdict = OK
	for _, f := range r.Findings {
		if f.Level.AtLeast(rules.Warning) {
			r.Verdict = Problems
		}
	}
}

func sift(findings []rules.Finding, ignore []string) (kept []rules.Finding, ignored []string) {
	kept = []rules.Finding{}
	for _, f := range findings {
		switch {
		case !f.Silenced && !slices.Contains(ignore, f.Rule):
			kept = append(kept, f)
		case !slices.Contains(ignored, f.Rule):
			ignored = append(ignored, f.Rule)
		}
	}
	return kept, ignored
}

// renameField has the result speak of its field by another selector.
func (r *Result) renameField(selector string) {
	old := r.Field.Selector
	r.Field.Selector = selector
	if identity, named := r.Names[old]; named {
		r.Names[selector] = identity
	}
	for i := range r.Findings {
		if r.Findings[i].Element == old {
			r.Findings[i].Element = selector
		}
	}
}

// closer is the control by which the check closed the field's modal.
func (r Result) closer() (closer Control, closed bool) {
	at := slices.IndexFunc(r.Timeline.Steps, func(step rules.Step) bool { return step.Moment == rules.ModalClosed })
	if at < 0 {
		return closer, false
	}
	return Control{Element: r.Timeline.Steps[at].Control}, true
}
