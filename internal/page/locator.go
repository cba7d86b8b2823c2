package page

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/iossafari/ios-safari/internal/page/js"
)

// hasLocator matches a selector with a step that names an element as a user would.
var hasLocator = regexp.MustCompile(`(?i)(^|>>>)\s*(text|label|placeholder|testid|role)\s*=`)

// A finder turns a ref, a locator or a selector of some iframe into an element.
type finder struct{ tab *Tab }

// located is the best matches of a locator in one frame.
type located struct {
	Rank  int
	IDs   []int
	Names []string // of the first few
	first Element
}

// locate finds the one element that a locator means. An exact match in any frame beats a partial one in another.
func (fd finder) locate(ctx context.Context, t Target) (Element, error) {
	best, err := fd.bestMatches(ctx, t.Selector)
	if err != nil {
		return Element{}, err
	}
	var matches []Element
	for _, found := range best {
		for _, id := range found.IDs {
			matches = append(matches, found.first.Sibling(id))
		}
	}
	switch {
	case len(matches) == 0:
		return Element{}, fmt.Errorf("%w %q", ErrNoMatch, t.Selector)
	case t.Index >= len(matches):
		return Element{}, &Refusal{Message: fmt.Sprintf("index %d is too high: %d match, counted from 0", t.Index, len(matches))}
	case len(matches) > 1 && t.Index == 0 && !t.AmongSeveral:
		return Element{}, fd.ambiguity(t.Selector, len(matches), best)
	}
	return matches[t.Index], nil
}

func (fd finder) bestMatches(ctx context.Context, selector string) (best []located, err error) {
	frames := []*Frame{fd.tab.main}
	if fd.tab.hasIframes() {
		if frames, _, err = fd.tab.Reader.visibleFrames(ctx); err != nil {
			return nil, err
		}
	}
	for _, frame := range frames {
		var found located
		found.first, err = frame.callOnMatch(ctx, selector, 0, js.Locate, selector, &found)
		switch {
		case errors.Is(err, ErrNoMatch), frame != fd.tab.main && errors.Is(err, ErrNavigated):
		case err != nil:
			return nil, err
		case len(best) == 0 || found.Rank > best[0].Rank:
			best = []located{found}
		case found.Rank == best[0].Rank && !slices.ContainsFunc(best, func(other located) bool { return other.first.Same(found.first) }):
			best = append(best, found)
		}
	}
	return best, nil
}

func (fd finder) ambiguity(selector string, count int, matches []located) error {
	var names []string
	for _, found := range matches {
		for i, name := range found.Names {
			names = append(names, fd.tab.refs.name(found.first.Sibling(found.IDs[i]))+" "+name)
		}
		if more := len(found.IDs) - len(found.Names); more > 0 {
			names = append(names, fmt.Sprintf("%d more", more))
		}
	}
	return fmt.Errorf("%q is ambiguous: %d elements match it equally well. Use one of these, or an index from 0: %s",
		selector, count, strings.Join(names, "; "))
}
