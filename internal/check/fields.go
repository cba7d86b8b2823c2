package check

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/iossafari/ios-safari/internal/page"
	"github.com/iossafari/ios-safari/internal/page/js"
)

// maxFields bounds a page's check, which takes about half a second a field on the simulator.
const maxFields = 1000

// ErrNoField is for a page with nothing to check.
var ErrNoField = errors.New("the page shows no text field, so nothing was checked; if a tap reveals one, give its target as open")

// Listing is the text fields of a page.
type Listing struct {
	Source
	Fields    []Listed   `json:"fields"`
	Unchecked []Omission `json:"unchecked,omitempty"`
	Skipped   []Omission `json:"skipped,omitempty"`

	usable []foundField // Fields, with what else is known of them
}

// Listed is a field that can be checked.
type Listed struct {
	Selector string `json:"selector"`
	Label    string `json:"label,omitempty"`
}

type found struct {
	Fields []foundField
	Frames []int // the iframes that show
}

type foundField struct {
	Listed
	ID       int
	Name     string
	Skip     string
	CutOffBy string // the box that clips it away, although it lies on the screen
	Revealed bool   // by the last opener
	KeptAway bool   // from the eye or the Tab key, so that it is no fault if no touch reaches it
	Searches bool

	element page.Element
	prefix  string // of the selectors of its frame
	nth     int    // among the usable fields of that name
	place   [2]int // its index among all the usable ones, and their number
}

// match finds a field of an earlier listing, perhaps from another load of the page.
func (l Listing) match(field foundField) (foundField, bool) {
	for _, same := range []func(foundField) bool{
		func(other foundField) bool { return other.element.Same(field.element) },
		func(other foundField) bool { return other.Name == field.Name && other.Selector == field.Selector },
		func(other foundField) bool { return other.Name == field.Name && other.nth == field.nth },
		func(other foundField) bool { return other.Selector == field.Selector || other.place == field.place },
	} {
		if at := slices.IndexFunc(l.usable, same); at >= 0 {
			return l.usable[at], true
		}
	}
	return field, false
}

// Fields lists the text fields in every frame, or only those that selector matches or holds. After an opener that
// revealed some, it lists those alone: the rest are behind them.
func (c Checker) Fields(ctx context.Context, selector string, opened bool) (Listing, error) {
	if err := c.awaitContent(ctx, selector); err != nil {
		return Listing{}, err
	}
	return c.list(ctx, selector, opened)
}

func (c Checker) list(ctx context.Context, selector string, opened bool) (Listing, error) {
	frames, unreadable, err := c.Tab.Frames(ctx)
	if err != nil {
		return Listing{}, err
	}
	walk := fieldWalk{frames: frames, unreadable: unreadable}
	if selector == "" {
		err = walk.frame(ctx, c.Tab.Main())
	} else {
		err = walk.matches(ctx, c.Tab, selector)
	}
	if err != nil {
		return Listing{}, err
	}
	list := Listing{Source: c.source(), Fields: []Listed{}, Unchecked: walk.unchecked}
	isRevealed := func(f foundField) bool { return f.Revealed && f.Skip == "" }
	onlyRevealed := opened && selector == "" && slices.ContainsFunc(walk.fields, isRevealed)
	for _, field := range walk.fields {
		switch {
		case field.CutOffBy != "":
			why := "it lies on the screen, but " + field.CutOffBy + " cuts it off, so that no finger can reach it"
			list.Unchecked = append(list.Unchecked, Omission{field.Selector, why})
		case field.Skip != "":
			list.Skipped = append(list.Skipped, Omission{field.Selector, field.Skip})
		case onlyRevealed && !field.Revealed:
			list.Skipped = append(list.Skipped, Omission{field.Selector, "not revealed by the opener"})
		default:
			list.Fields, list.usable = append(list.Fields, field.Listed), append(list.usable, field)
		}
	}
	named := map[string]int{}
	for i := range list.usable {
		field := &list.usable[i]
		field.nth, field.place = named[field.Name], [2]int{i, len(list.usable)}
		named[field.Name]++
	}
	if len(list.Fields) > maxFields {
		return Listing{}, fmt.Errorf("the page has %d text fields and the limit is %d: choose some with a selector",
			len(list.Fields), maxFields)
	}
	return list, nil
}

// fieldWalk gathers fields from a part of a frame and from the iframes in that part.
type fieldWalk struct {
	frames     []*page.Frame
	unreadable []page.Element

	fields    []foundField
	unchecked []Omission
}

func (w *fieldWalk) frame(ctx context.Context, frame *page.Frame) error {
	var part found
	document, err := frame.CallForElements(ctx, js.ListFields, nil, &part)
	if err != nil {
		return err
	}
	return w.add(ctx, document, part)
}

func (w *fieldWalk) matches(ctx context.Context, tab *page.Tab, selector string) error {
	for index := 0; index <= maxFields; index++ {
		var part found
		element, err := tab.CallOn(ctx, page.Target{Selector: selector, Index: index, AmongSeveral: true}, js.ListFields, nil, &part)
		if _, past := errors.AsType[*page.Refusal](err); past && index > 0 {
			break
		}
		if err == nil {
			err = w.add(ctx, element, part)
		}
		if err != nil {
			return err
		}
		if selector[0] == '@' {
			break
		}
	}
	if len(w.fields)+len(w.unchecked) == 0 {
		return fmt.Errorf("%q matches no text field, nor anything that holds one, so no keyboard would open", selector)
	}
	return nil
}

func (w *fieldWalk) add(ctx context.Context, document page.Element, part found) error {
	placement, err := document.Frame.Placement(ctx)
	if err != nil {
		return err
	}
	for _, field := range part.Fields {
		field.Selector, field.prefix, field.element = placement.Prefix+field.Selector, placement.Prefix, document.Sibling(field.ID)
		field.Revealed = field.Revealed || placement.Prefix != ""
		if !slices.ContainsFunc(w.fields, func(f foundField) bool { return f.Selector == field.Selector }) {
			w.fields = append(w.fields, field)
		}
	}
	for _, id := range part.Frames {
		if err := w.enter(ctx, document.Sibling(id)); err != nil {
			return err
		}
	}
	return nil
}

func (w *fieldWalk) enter(ctx context.Context, iframe page.Element) error {
	for _, frame := range w.frames {
		if owner, nested := frame.Owner(); nested && owner.Same(iframe) {
			return w.frame(ctx, frame)
		}
	}
	selector, err := iframe.Selector(ctx)
	if slices.ContainsFunc(w.unreadable, iframe.Same) {
		w.unchecked = append(w.unchecked, Omission{selector, page.ErrUnreadableFrame.Error()})
	}
	return err
}

// Nth names the field at index among those that Fields lists.
func (c Checker) Nth(ctx context.Context, index int, opened bool) (page.Target, error) {
	if index == 0 {
		// Most often it is in the top frame, which takes one round trip to learn.
		var first string
		if err := c.Tab.Main().Call(ctx, js.FirstField, page.Args{"opened": opened}, &first); err != nil || first != "" {
			return page.Target{Selector: first}, err
		}
	}
	list, err := c.Fields(ctx, "", opened)
	switch {
	case err != nil:
		return page.Target{}, err
	case len(list.Fields) == 0:
		return page.Target{}, ErrNoField
	case index >= len(list.Fields):
		return page.Target{}, fmt.Errorf("index %d is too high: the page shows %d text fields, counted from 0", index, len(list.Fields))
	}
	return page.Target{Selector: list.Fields[index].Selector}, nil
}
