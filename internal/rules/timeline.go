package rules

import (
	"cmp"
	"slices"
)

// Moment is a point in the check of a page or of a field.
type Moment string

// The moments, in the order in which they come.
const (
	AtRest       Moment = "layout"        // the page as it lies, with no touch
	InUse        Moment = "in_use"        // all that the page has done as it loaded and was tapped
	Opened       Moment = "opened"        // a tap on an opener has led the page to focus the field
	OwnFocus     Moment = "own_focus"     // as the page left a field that it focused by itself
	BeforeTap    Moment = "before"        // the field is in view and not yet touched
	KeyboardUp   Moment = "keyboard"      // settled after the touch
	Typed        Moment = "typed"         // after a key, or the value that was asked for
	KeyboardLost Moment = "keyboard_lost" // names the picture of either of those two, if the keyboard has gone
	AfterWriting Moment = "written"       // several lines
	AfterDrag    Moment = "dragged"
	AfterClosing Moment = "after" // the keyboard has been dismissed
	ModalClosed  Moment = "modal_closed"
	AfterNext    Moment = "next" // the field was reached by the arrow above the keys
)

// OfTap reports whether the moment comes of the tap on the field and its first text.
func (m Moment) OfTap() bool { return m == KeyboardUp || m == Typed }

// Judges reports whether the rule is asked at this moment.
func (m Moment) Judges(rule Rule) bool { return slices.Contains(rule.At, m) }

// Timeline is what was seen of a page, or of one of its fields while the keyboard came and went. Every rectangle in it
// is in the client coordinates of the top page, whichever frame the element is in.
type Timeline struct {
	Document Document `json:"document"`
	Subject  Subject  `json:"subject,omitzero"`
	Steps    []Step   `json:"steps"`
	// PanLocked is set when the page stops the user from dragging it while the keyboard is up.
	PanLocked bool `json:"panLocked,omitzero"`
}

// Step is the page at one moment.
type Step struct {
	Moment  Moment `json:"moment"`
	Scene   Scene  `json:"scene"`
	Control string `json:"control,omitzero"` // the one whose tap led to it
}

// View is what a rule judges: one step, with what came before it.
type View struct {
	Scene
	Moment    Moment
	Control   string
	Document  Document
	Subject   Subject
	PanLocked bool

	Before   Scene // before the tap
	Up       Scene // just after it
	Previous Scene // at the step before this one

	rule string // the id of the one that is judging
}

// Last gives the latest scene of any of these moments.
func (t Timeline) Last(moments ...Moment) (Scene, bool) {
	for _, step := range slices.Backward(t.Steps) {
		if slices.Contains(moments, step.Moment) {
			return step.Scene, true
		}
	}
	return Scene{}, false
}

func (t Timeline) view(index int) View {
	step := t.Steps[index]
	v := View{Moment: step.Moment, Control: step.Control, Scene: step.Scene}
	v.Document, v.Subject, v.PanLocked = t.Document, t.Subject, t.PanLocked
	v.Before, _ = t.Last(BeforeTap)
	v.Up, _ = t.Last(KeyboardUp)
	v.Previous = t.Steps[max(index-1, 0)].Scene
	if step.Moment == Opened || step.Moment == OwnFocus || step.Moment == AfterNext {
		// The tap did not lead here, so nothing is known to have moved.
		v.Before = Scene{Viewport: v.Viewport, Field: v.Field}
	}
	return v
}

// FindingsAt applies the rules to one step, and gives the gravest finding first.
func (t Timeline) FindingsAt(index int) []Finding {
	v := t.view(index)
	var findings []Finding
	for _, rule := range table {
		if v.Moment.Judges(rule) && (!rule.Placement || v.Viewport.KeyboardUp()) {
			v.rule = rule.ID
			for _, found := range rule.Judge(v) {
				found.Moment = v.Moment
				findings = append(findings, found)
			}
		}
	}
	return sorted(findings)
}

// Findings applies the rules to every step. A fault that shows at several is told once, as it is at its gravest, and
// otherwise as it is reached most simply.
func (t Timeline) Findings() []Finding {
	var findings []Finding
	for _, simple := range []bool{true, false} {
		for i, step := range t.Steps {
			if simple != step.Moment.OfTap() {
				continue
			}
			for _, found := range t.FindingsAt(i) {
				at := slices.IndexFunc(findings, found.Same)
				switch {
				case at < 0:
					findings = append(findings, found)
				case step.Moment == Typed && found.Level == findings[at].Level, !findings[at].Level.AtLeast(found.Level):
					findings[at] = found
				}
			}
		}
	}
	return sorted(findings)
}

func sorted(findings []Finding) []Finding {
	slices.SortStableFunc(findings, func(a, b Finding) int {
		return cmp.Or(a.Level.Compare(b.Level), cmp.Compare(Named(a.Rule).Rank, Named(b.Rule).Rank))
	})
	return findings
}

// Unseen names the rules that had nothing to judge at one step, each with the reason.
func (t Timeline) Unseen(index int) (unseen []string) {
	v := t.view(index)
	for _, rule := range table {
		if v.Moment.Judges(rule) && rule.Blind != nil && rule.Blind(v) != "" {
			unseen = append(unseen, rule.ID+": "+rule.Blind(v))
		}
	}
	return unseen
}

// TurnsOnPan reports whether the findings depend on whether the page can be dragged.
func (t Timeline) TurnsOnPan() bool {
	other := t
	other.PanLocked = !t.PanLocked
	return !slices.EqualFunc(t.Findings(), other.Findings(), func(a, b Finding) bool { return a.Same(b) && a.Level == b.Level })
}

// FaultAt reports whether anything is found at a moment.
func (t Timeline) FaultAt(moment Moment) bool {
	at := slices.IndexFunc(t.Steps, func(step Step) bool { return step.Moment == moment })
	return at >= 0 && len(t.FindingsAt(at)) > 0
}

// KeepsFocus reports whether the page lets the field keep the focus that a tap gives it.
func (t Timeline) KeepsFocus() bool {
	scene, _ := t.Last(KeyboardUp, Typed)
	return scene.Focus == FocusHeld || scene.Focus == FocusMoved || scene.Focus == FocusFinished
}

// CanGoOn reports whether a person would go on in the field after the last step: it has the keyboard, and it and its
// dialog can be seen.
func (t Timeline) CanGoOn() bool {
	v := t.view(len(t.Steps) - 1)
	return v.Focus == FocusHeld && v.Viewport.KeyboardUp() && len(fieldHidden(v))+len(pushedOffTop(v)) == 0
}

// field is the field under the name that it was asked for, which outlives a node that the page replaces.
func (v View) field() Box {
	b := v.Field.Box
	b.Selector = v.Subject.Selector
	return b
}

// circumstances are the moments that a plain tap does not reach: how each comes about, and what to do about that.
var circumstances = map[Moment]struct{ when, advice string }{
	OwnFocus: {
		" That is how the page leaves it when it gives the field the focus itself.",
		"Call focus() without preventScroll, once the field is where it will stay. ",
	},
	AfterWriting: {
		" It comes with a longer text.",
		"Cap the field's height by visualViewport.height, with overflow-y: auto. If the page scrolls to the caret itself, " +
			"measure against visualViewport.height and not the window's height. ",
	},
	AfterNext: {
		" It comes when the field is reached by Next, with the keyboard up already.",
		"Do on each focusin what the page does when the keyboard opens: Next fires no resize. ",
	},
}

// when is a sentence to end a message with, or nothing.
func (v View) when() string { return circumstances[v.Moment].when }

// advice is a sentence to start a fix with, or nothing.
func (v View) advice() string { return circumstances[v.Moment].advice }
