package page

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/iossafari/ios-safari/internal/page/js"
)

// Element is one element of one document. It never comes to mean another.
type Element struct {
	Frame    *Frame
	document string
	id       int
}

// Target names an element: by Element if that is set, and otherwise by a selector. A selector is CSS, in which
// ` >>> ` steps into a shadow root or an iframe, a locator such as text=Save, or a ref such as @e3.
type Target struct {
	Selector string
	Index    int // among the selector's matches
	Element  Element

	// AmongSeveral says that several matches are expected. Otherwise a locator that has them is ambiguous.
	AmongSeveral bool
}

// Call runs a command of the page scripts on the element.
func (e Element) Call(ctx context.Context, command js.Command, args, out any) error {
	r, err := e.Frame.invoke(ctx, command, args, Args{"document": e.document, "id": e.id})
	if err != nil {
		return err
	}
	return r.decode(out)
}

// Sibling is the element of the same document to which the page scripts' idOf gave this id.
func (e Element) Sibling(id int) Element { return Element{e.Frame, e.document, id} }

// Same reports whether both name one element.
func (e Element) Same(other Element) bool { return e.document == other.document && e.id == other.id }

// Selector is a selector that finds the element from the top frame.
func (e Element) Selector(ctx context.Context) (string, error) {
	var selector string
	if err := e.Call(ctx, js.UniqueSelector, nil, &selector); err != nil {
		return "", err
	}
	placement, err := e.Frame.Placement(ctx)
	return placement.Prefix + selector, err
}

// CallForElements is Call for a command whose result holds ids from idOf. Sibling on the returned element, which
// stands for the document, turns each id into an Element.
func (f *Frame) CallForElements(ctx context.Context, command js.Command, args, out any) (Element, error) {
	r, err := f.invoke(ctx, command, args, nil)
	if err != nil {
		return Element{}, err
	}
	return Element{Frame: f, document: r.Document}, r.decode(out)
}

// CallOn finds the target and runs a command on it, in one round trip unless iframes are involved.
func (tab *Tab) CallOn(ctx context.Context, t Target, command js.Command, args, out any) (Element, error) {
	selector := strings.TrimSpace(t.Selector)
	switch {
	case t.Element.Frame != nil:
		return t.Element, t.Element.Call(ctx, command, args, out)
	case selector == "":
		return Element{}, errors.New("the selector is empty")
	case isRef(selector):
		return finder{tab}.callOnRef(ctx, selector, command, args, out)
	case hasLocator.MatchString(selector):
		element, err := finder{tab}.locate(ctx, t)
		if err != nil {
			return Element{}, err
		}
		return element, element.Call(ctx, command, args, out)
	}
	element, err := tab.main.callOnMatch(ctx, selector, t.Index, command, args, out)
	if errors.Is(err, ErrNoMatch) && tab.hasIframes() {
		element, err = finder{tab}.callInIframes(ctx, selector, t.Index, command, args, out)
	}
	if errors.Is(err, ErrNoMatch) {
		return Element{}, fmt.Errorf("%w %q", ErrNoMatch, selector)
	}
	return element, err
}

func (fd finder) callOnRef(ctx context.Context, ref string, command js.Command, args, out any) (Element, error) {
	element, err := fd.tab.refs.element(ref)
	switch {
	case err != nil:
	case element.Frame.tab != fd.tab:
		return Element{}, fmt.Errorf("%s is in another tab, or from before the inspector was closed: take a new snapshot", ref)
	case element.Frame.lifetime().alive.Err() != nil:
		err = errLeft
	default:
		err = element.Call(ctx, command, args, out)
	}
	if errors.Is(err, ErrGone) {
		return Element{}, fmt.Errorf("%s is stale: %w. Take a new snapshot", ref, err)
	}
	return element, err
}

func (f *Frame) callOnMatch(ctx context.Context, selector string, index int, command js.Command, args, out any) (Element, error) {
	r, err := f.invoke(ctx, command, args, Args{"selector": selector, "index": index})
	if err != nil {
		return Element{}, err
	}
	if r.Inside == nil {
		return Element{f, r.Document, r.Element}, r.decode(out)
	}
	inner, err := f.enter(ctx, r.Document, r.Inside.Frame)
	if err != nil {
		return Element{}, err
	}
	return inner.callOnMatch(ctx, r.Inside.Selector, index, command, args, out)
}

func (tab *Tab) hasIframes() bool {
	tab.mu.Lock()
	defer tab.mu.Unlock()
	return len(tab.contexts) > 1
}

func (fd finder) callInIframes(ctx context.Context, selector string, index int, command js.Command, args, out any) (Element, error) {
	frames, _, err := fd.tab.Frames(ctx)
	if err != nil {
		return Element{}, err
	}
	for _, frame := range frames[1:] {
		if element, err := frame.callOnMatch(ctx, selector, index, command, args, out); !errors.Is(err, ErrNoMatch) {
			return element, err
		}
	}
	return Element{}, ErrNoMatch
}
