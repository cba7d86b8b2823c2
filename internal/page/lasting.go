package page

import (
	"context"
	"errors"

	"github.com/iossafari/ios-safari/internal/page/js"
	"github.com/iossafari/ios-safari/keyboard"
)

// Menu is the Picker of a select.
const Menu = "menu"

// Description is what a recording must know of an element.
type Description struct {
	Element Element `json:"-"`
	// Selector finds it from the top frame after another load, and as far as may be in another build.
	Selector   string
	Label      string // what a field is called
	Secret     bool
	Picker     string // what Safari edits it in, if not the keyboard: Menu, or a sheet
	Multiline  bool
	Attributes keyboard.Attributes
}

// Describe finds the target and names it.
func (rd Reader) Describe(ctx context.Context, t Target) (*Description, error) {
	var found struct {
		Description
		Locator, CSS string
	}
	element, err := rd.tab.CallOn(ctx, t, js.Describe, nil, &found)
	if err != nil {
		return nil, err
	}
	placement, err := element.Frame.Placement(ctx)
	if err != nil {
		return nil, err
	}
	found.Element, found.Selector = element, placement.Prefix+found.CSS
	// A locator is looked for in every frame, and another may have its like.
	for _, locator := range []string{found.Locator, placement.Prefix + found.Locator} {
		if found.Locator != "" && (!rd.tab.hasIframes() || rd.findsOneIn(ctx, locator, element)) {
			found.Selector = locator
			break
		}
	}
	return &found.Description, nil
}

func (rd Reader) findsOneIn(ctx context.Context, locator string, beside Element) bool {
	match, err := finder(rd).locate(ctx, Target{Selector: locator})
	return err == nil && match.document == beside.document
}

// ElementAt names what a touch at a point of the top frame's client area would act on. It is nil where the very place
// counts, as on a canvas.
func (rd Reader) ElementAt(ctx context.Context, point keyboard.Point) (*Description, error) {
	for frame := rd.tab.main; ; {
		var found struct {
			ID     int
			Inside *childFrame
			Point  keyboard.Point
		}
		document, err := frame.CallForElements(ctx, js.TouchedAt, point, &found)
		if err == nil && found.ID != 0 {
			return rd.Describe(ctx, Target{Element: document.Sibling(found.ID)})
		}
		if err != nil || found.Inside == nil {
			return nil, err
		}
		if frame, err = frame.enter(ctx, document.document, *found.Inside); err != nil {
			return nil, err
		}
		point = found.Point
	}
}

// Touched reports whether the page has seen a touch since ElementAt. It has not if a sheet of Safari's took it. An
// element that has gone, or whose page is too busy to say, has most likely been touched.
func (e Element) Touched(ctx context.Context) (seen bool) {
	return e.Call(ctx, js.SawTouch, e.Frame.tab.timing.Moment().Milliseconds(), &seen) != nil || seen
}

// Insert puts text that no key gives at the caret of the focused field.
func (e Element) Insert(ctx context.Context, text string) error {
	var taken bool
	if err := e.Call(ctx, js.InsertText, text, &taken); err != nil || taken {
		return err
	}
	return errors.New("the field did not take the text")
}

// Value is what a control holds, a password too. It must go into no result.
func (e Element) Value(ctx context.Context) (value string, err error) {
	err = e.Call(ctx, js.HeldValue, nil, &value)
	return value, err
}

// Edit is what an editing key does in a field: a command, or else a move in the words of Selection.modify.
type Edit struct {
	Command     string `json:"command,omitempty"`
	Extend      bool   `json:"extend"`
	Direction   string `json:"direction"`
	By          string `json:"by"`
	IfCollapsed bool   `json:"ifCollapsed"` // leave a selection as it is
}

// Edit is for the focused field, and reports whether text is then selected.
func (e Element) Edit(ctx context.Context, edit Edit) (selected bool, err error) {
	err = e.Call(ctx, js.EditText, edit, &selected)
	return selected, err
}
