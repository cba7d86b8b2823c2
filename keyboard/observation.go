package keyboard

import (
	"math"
	"slices"
	"strconv"
)

// Observation is what was seen of one field while the keyboard came and went. Every rectangle in it is in the client
// coordinates of the top page, whichever frame the element is in.
type Observation struct {
	Document Document
	Field    Subject

	Before Scene  // the field is in view and not yet touched
	Up     Scene  // settled after the touch
	Typed  *Scene // settled after typing; nil if nothing was typed
	After  *Scene // settled after the keyboard was dismissed; nil if it was left up

	// PanLocked is set when the page stops the user from dragging it while the keyboard is up.
	PanLocked bool
	// BackgroundShift is how far the page behind the field's modal had moved once the modal was closed.
	BackgroundShift float64
}

// Document is what the top page declares.
type Document struct {
	ViewportMeta *string `json:"viewportMeta"` // the tag's content; nil if there is none
	// Attempts are the remedies in the page that do nothing on iOS: "dvh", "svh", "virtual-keyboard",
	// "inner-height" and "hidden-overflow".
	Attempts []string `json:"attempts"`
}

// Subject is the field under check: what it declares, and the styles that iOS would give it.
type Subject struct {
	Attributes
	Selector     string `json:"selector"`
	Label        string `json:"label"` // its accessible name or placeholder
	Autocomplete string `json:"autocomplete"`
	Placeholder  string `json:"placeholder"`
	Min          string `json:"min"`
	Step         string `json:"step"`
	Autofocus    bool   `json:"autofocus"`

	FontSize    float64 `json:"fontSize"`    // while focused, with the rules meant for touch devices applied
	DefaultFont bool    `json:"defaultFont"` // the page does not set the size, so the browser's own applies
	Proxy       bool    `json:"proxy"`       // invisible: the page draws the text somewhere else

	InForm        bool `json:"inForm"`
	HasSubmit     bool `json:"hasSubmit"`     // its form has a button
	HasSignSwitch bool `json:"hasSignSwitch"` // a control beside it makes the number negative
	Masked        bool `json:"masked"`        // the page added characters of its own to what was typed
}

// Focus says where the focus is in a Scene.
type Focus string

// The field has the focus, handed it to another text field, or lost it in one of four ways.
const (
	FocusHeld     Focus = "held"
	FocusMoved    Focus = "moved"
	FocusFinished Focus = "finished" // released because the field was full or the page went elsewhere
	FocusBlurred  Focus = "blurred"
	FocusRemoved  Focus = "removed"
	FocusDisabled Focus = "disabled"
)

// Scene is the page at one moment.
type Scene struct {
	Viewport       Viewport  `json:"viewport"`
	DocumentHeight float64   `json:"documentHeight"`
	Focus          Focus     `json:"focus"`
	Field          FieldBox  `json:"field"`
	Surfaces       []Surface `json:"surfaces"`
	Actions        []Button  `json:"actions"`
	Popups         []Popup   `json:"popups"`
	DialogTop      []Box     `json:"dialogTop"` // the title and close control of the field's dialog
}

// Box is one element in a Scene.
type Box struct {
	ID       int      `json:"id"` // the same in every Scene of an Observation
	Selector string   `json:"selector"`
	Rect     Rect     `json:"rect"`
	Pinned   bool     `json:"pinned"` // fixed, stuck, or part of a full-height shell: scrolling does not move it
	Travel   Travel   `json:"travel"`
	Ignore   []string `json:"ignore"` // rules that the page silences for it; "*" is all of them
}

// Travel is how far the scrollers around an element can still move it, the top document aside.
type Travel struct {
	Up   float64 `json:"up"`
	Down float64 `json:"down"`
}

// FieldBox is the field in a Scene.
type FieldBox struct {
	Box
	Caret     Rect `json:"caret"`     // the line that holds the caret
	Frame     Rect `json:"frame"`     // the field with the border, icons and chips drawn around it
	ClippedBy *Box `json:"clippedBy"` // an ancestor whose overflow cuts the caret off
	CoveredBy *Box `json:"coveredBy"` // an opaque pinned element on top of the caret
}

// Surface is a pinned element: a bar, a sheet, a full-height shell or the first row of one.
type Surface struct {
	Box
	HoldsField    bool    `json:"holdsField"`
	Exposed       bool    `json:"exposed"`      // a touch would reach it: it is not behind a modal
	TaskControls  bool    `json:"taskControls"` // it has controls such as save, close or formatting
	PaddingBottom float64 `json:"paddingBottom"`
	SafeArea      bool    `json:"safeArea"`   // its bottom padding is the safe-area inset
	TextLength    int     `json:"textLength"` // tells a change of content from a change of layout
}

// Button is a control that submits or sends what is in the field.
type Button struct {
	Box
	Name   string `json:"name"`
	InFlow bool   `json:"inFlow"` // it follows the fields as ordinary content, so the user comes to it in turn
}

func (b Button) words() string {
	if b.Name == "" {
		return "button"
	}
	return strconv.Quote(b.Name) + " button"
}

// Popup is a list of options that belongs to the field.
type Popup struct {
	Box
	Linked     bool `json:"linked"`     // ARIA ties it to the field; otherwise it only appeared along with the focus
	Overlay    bool `json:"overlay"`    // it floats above the page instead of taking room in it
	Scrollable bool `json:"scrollable"` // it has more options than room
	// Options are the rows that its own box shows.
	Options []Rect `json:"options"`
}

// BehindKeyboard reports whether the keyboard hides more than a sliver of r.
func (v Viewport) BehindKeyboard(r Rect) bool {
	return v.KeyboardUp() && r.Bottom() > v.Band().Bottom()+slack
}

// slack absorbs rounding, borders and shadows.
const slack = 2

// above is the share of r's height that lies above the band. Width plays no part in this or in below, so that
// focus zoom, which crops the sides, changes no verdict.
func (s Scene) above(r Rect) float64 { return share(-r.Y, r.Height) }

// below is the share of r's height that lies below the band.
func (s Scene) below(r Rect) float64 { return share(r.Bottom()-s.Viewport.Band().Bottom(), r.Height) }

// shows reports whether at least half of r's height is in the band.
func (s Scene) shows(r Rect) bool { return r.Height > 0 && s.above(r)+s.below(r) <= 0.5 }

func share(part, whole float64) float64 {
	if whole <= 0 {
		return 0
	}
	return min(max(part/whole, 0), 1)
}

func (s Scene) pan() float64 { return s.Viewport.Visual.OffsetTop }

// laidOut is r against the layout viewport, where a pinned element stays put unless the page moves it.
func (s Scene) laidOut(r Rect) Rect {
	return r.Offset(Point{s.Viewport.Visual.OffsetLeft, s.pan()})
}

// fit is the scale at which the layout just fills the screen's width.
func (s Scene) fit() float64 {
	v := s.Viewport
	if v.Layout.Width == 0 {
		return 1
	}
	return v.Visual.Scale * v.Visual.Width / v.Layout.Width
}

// isOneLargeScreen tells a document that is 100vh high. It scrolls, but only by the height of Safari's bars, and a
// swipe that collapses those shows all of it.
func (s Scene) isOneLargeScreen() bool {
	beyond := s.DocumentHeight - s.Viewport.Layout.Height
	return beyond > slack && beyond*s.fit() < leastKeyboardPoints
}

// offers reports whether b shows, or is a part of a 100vh shell that only Safari's bars keep out of view.
func (s Scene) offers(b Box) bool {
	middle := b.Rect.Center().Y + s.Viewport.Visual.PageTop
	return s.shows(b.Rect) || b.Pinned && s.isOneLargeScreen() && b.Rect.Height > 0 && middle > 0 && middle < s.DocumentHeight
}

// pinnedAt is where a pinned box of s is, to compare with laidOut of where it was before. A 100vh shell scrolls with
// its document and a fixed box does not, so the reading by which it has moved less is taken.
func (o Observation) pinnedAt(s Scene, now, before Rect) Rect {
	scrolled := s.Viewport.Visual.PageTop - s.pan() - (o.Before.Viewport.Visual.PageTop - o.Before.pan())
	was, fixed := o.Before.laidOut(before), s.laidOut(now)
	if carried := fixed.Offset(Point{Y: scrolled}); o.Before.isOneLargeScreen() && math.Abs(carried.Y-was.Y) < math.Abs(fixed.Y-was.Y) {
		return carried
	}
	return fixed
}

// reach is how far the user can move b by dragging its scrollers and the page.
func (o Observation) reach(s Scene, b Box) Travel {
	if o.PanLocked {
		return b.Travel
	}
	v := s.Viewport.Visual
	passed, whole := v.PageTop, s.DocumentHeight
	if b.Pinned && !s.isOneLargeScreen() {
		passed, whole = v.OffsetTop, s.Viewport.Layout.Height
	}
	return Travel{b.Travel.Up + max(whole-passed-v.Height, 0), b.Travel.Down + passed}
}

// reachable reports whether dragging can bring the middle of r, a part of b, into the band.
func (o Observation) reachable(s Scene, b Box, r Rect) bool {
	reach, y := o.reach(s, b), r.Center().Y
	return y-reach.Up <= s.Viewport.Band().Bottom() && y+reach.Down >= 0
}

func (b Box) box() Box { return b }

// same finds the element with b's ID among those of another Scene.
func same[T interface{ box() Box }](among []T, b Box) (found T, ok bool) {
	i := slices.IndexFunc(among, func(other T) bool { return other.box().ID == b.ID })
	if i < 0 {
		return found, false
	}
	return among[i], true
}
