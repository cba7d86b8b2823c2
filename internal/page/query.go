package page

import (
	"context"
	"errors"

	"github.com/iossafari/ios-safari/internal/page/js"
	"github.com/iossafari/ios-safari/keyboard"
)

// Matches is what a selector found. Boxes and the viewport are the top frame's.
type Matches struct {
	Count    int               `json:"count"`
	Items    []Match           `json:"items"`
	Viewport keyboard.Viewport `json:"viewport"`
}

// Match is one element.
type Match struct {
	Tag        string            `json:"tag"`
	Text       string            `json:"text"`
	HTML       string            `json:"html,omitempty"`
	Value      *string           `json:"value,omitempty"`
	Attrs      map[string]string `json:"attrs"`
	Rect       keyboard.Rect     `json:"rect"`
	Visible    bool              `json:"visible"` // drawn somewhere, on screen or not
	InViewport bool              `json:"inViewport"`
}

// Query describes up to limit of a selector's matches. what is info, html or text.
func (rd Reader) Query(ctx context.Context, selector, what string, limit int) (Matches, error) {
	matches := Matches{Items: []Match{}}
	args := Args{"selector": selector, "what": what, "limit": limit}
	if isRef(selector) {
		args["selector"] = ""
	}
	first, err := rd.tab.CallOn(ctx, Target{Selector: selector, AmongSeveral: true}, js.Query, args, &matches)
	if errors.Is(err, ErrNoMatch) {
		matches.Viewport, err = rd.tab.Viewport(ctx)
		return matches, err
	}
	if err != nil || first.Frame == rd.tab.main {
		return matches, err
	}
	place, err := rd.placer(ctx, first.Frame)
	if err != nil {
		return matches, err
	}
	matches.Viewport = place.viewport
	for i := range matches.Items {
		item := &matches.Items[i]
		item.Rect, item.InViewport = place.locate(item.Rect)
	}
	return matches, nil
}

// A placer takes boxes from a frame to the top frame.
type placer struct {
	Placement
	viewport keyboard.Viewport
}

func (rd Reader) placer(ctx context.Context, frame *Frame) (l placer, err error) {
	l.Placement, err = frame.Placement(ctx)
	if err != nil {
		return l, err
	}
	l.viewport, err = rd.tab.Viewport(ctx)
	if frame == rd.tab.main {
		l.Clip = l.viewport.Band()
	}
	return l, err
}

func (l placer) locate(box keyboard.Rect) (inTop keyboard.Rect, onScreen bool) {
	inTop = l.Rect(box)
	return inTop, inTop.Intersect(l.Clip).Intersect(l.viewport.Band()) != keyboard.Rect{}
}
