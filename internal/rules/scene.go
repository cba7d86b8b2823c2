package rules

import (
	"encoding/json"
	"slices"
	"strconv"

	"github.com/iossafari/ios-safari/keyboard"
)

// Rect is a box in client coordinates.
type Rect = keyboard.Rect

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
	Viewport       keyboard.Viewport `json:"viewport"`
	DocumentHeight float64           `json:"documentHeight,omitzero"`
	Focus          Focus             `json:"focus,omitzero"`
	Field          FieldBox          `json:"field,omitzero"`
	Surfaces       []Surface         `json:"surfaces,omitempty"`
	Actions        []Button          `json:"actions,omitempty"`
	Popups         []Popup           `json:"popups,omitempty"`
	DialogTop      []Box             `json:"dialogTop,omitempty"` // the title and close control of the field's dialog
	// Readings are what only one rule needs, under a name that it shares with the page script that measures it.
	Readings map[string]json.RawMessage `json:"readings,omitempty"`
}

// reading gives one of a scene's Readings, or the zero value if that was not taken.
func reading[T any](v View, name string) (value T) {
	_ = json.Unmarshal(v.Readings[name], &value)
	return value
}

// Add puts values at the end of a reading that is a list.
func (s *Scene) Add(name string, values ...any) {
	var list []any
	_ = json.Unmarshal(s.Readings[name], &list) // there may be none yet
	s.Set(name, append(list, values...))
}

// Set stores a reading that the host has taken.
func (s *Scene) Set(name string, value any) {
	if s.Readings == nil {
		s.Readings = map[string]json.RawMessage{}
	}
	s.Readings[name], _ = json.Marshal(value) // readings are plain data
}

// Box is one element in a Scene.
type Box struct {
	ID       int      `json:"id"` // the same in every Scene of one load of the page
	Selector string   `json:"selector"`
	Rect     Rect     `json:"rect"`
	Pinned   bool     `json:"pinned,omitzero"` // fixed, stuck, or part of a full-height shell: scrolling does not move it
	Travel   Travel   `json:"travel,omitzero"`
	Ignore   []string `json:"ignore,omitempty"` // rules that the page silences for it; "*" is all of them
	// Lasting is a selector for a style sheet that will outlast a build, if the element has one.
	Lasting string `json:"lasting,omitzero"`
	// Holders are the ids of the surfaces that it is or is in, the nearest first.
	Holders []int `json:"holders,omitempty"`
}

// Travel is how far the scrollers around an element can still move it, the top document aside.
type Travel struct {
	Up   float64 `json:"up"`
	Down float64 `json:"down"`
}

// FieldBox is the field in a Scene.
type FieldBox struct {
	Box
	Caret     Rect `json:"caret"`              // the line that holds the caret
	Frame     Rect `json:"frame"`              // the field with the border, icons and chips drawn around it
	ClippedBy *Box `json:"clippedBy,omitzero"` // an ancestor whose overflow cuts the caret off
	CoveredBy *Box `json:"coveredBy,omitzero"` // an opaque pinned element on top of the caret
	// Wrapper is a lasting selector for what grows with a field of several lines, which may be the field itself.
	Wrapper string `json:"wrapper,omitempty"`
}

// Surface is a pinned element: a bar, a sheet, a full-height shell or the first row of one.
type Surface struct {
	Box
	HoldsField    bool    `json:"holdsField,omitzero"`
	Floats        bool    `json:"floats,omitzero"`       // it is out of the flow, so that top and bottom move it
	Exposed       bool    `json:"exposed,omitzero"`      // a touch would reach it: it is not behind a modal
	Modal         bool    `json:"modal,omitzero"`        // the field that it holds is in a modal dialog
	BehindModal   bool    `json:"behindModal,omitzero"`  // the field's dialog says that it is out of use
	TaskControls  bool    `json:"taskControls,omitzero"` // it has controls such as save, close or formatting
	TypingTools   bool    `json:"typingTools,omitzero"`  // it is a row of extra keys, or an editor's toolbar
	Anchored      bool    `json:"anchored,omitzero"`     // it hangs on the control that opened it
	PaddingBottom float64 `json:"paddingBottom,omitzero"`
	SafeArea      bool    `json:"safeArea,omitzero"`   // its bottom padding is the safe-area inset
	TextLength    int     `json:"textLength,omitzero"` // tells a change of content from a change of layout
}

// Button is a control that submits or sends what is in the field.
type Button struct {
	Box
	Name   string `json:"name"`
	InFlow bool   `json:"inFlow,omitzero"` // it follows the fields as ordinary content, so the user comes to it in turn
	// ComesLater is set for one at the end of a form that scrolls, with other fields to fill in first.
	ComesLater bool `json:"comesLater,omitzero"`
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
	Linked     bool `json:"linked,omitzero"`     // ARIA ties it to the field; otherwise it only appeared along with the focus
	Overlay    bool `json:"overlay,omitzero"`    // it floats above the page instead of taking room in it
	Scrollable bool `json:"scrollable,omitzero"` // it has more options than room
	// List is the box within it that scrolls its options, unless it does that itself.
	List *Box `json:"list,omitempty"`
	// Options are the rows that its own box shows.
	Options []Rect `json:"options"`
}

func (b Box) box() Box { return b }

// withID finds an element among those of a Scene.
func withID[T interface{ box() Box }](among []T, id int) (found T, ok bool) {
	i := slices.IndexFunc(among, func(other T) bool { return other.box().ID == id })
	if i < 0 {
		return found, false
	}
	return among[i], true
}
