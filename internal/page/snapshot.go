package page

import (
	"context"
	"encoding/json"
	"errors"
	"strings"
	"sync"

	"github.com/iossafari/ios-safari/internal/page/js"
	"github.com/iossafari/ios-safari/internal/page/outline"
	"github.com/iossafari/ios-safari/keyboard"
)

// Reader looks at a tab's page through all of its frames, and changes nothing in it.
type Reader struct{ tab *Tab }

// SnapshotOptions says what to outline. The zero value is what is on screen and near it.
type SnapshotOptions struct {
	Selector string // only this element
	Query    string // only what has this text or role, anywhere
	All      bool   // however far from the screen
	Boxes    bool   // with the box of each line that has a ref
	Look     *Look  // set if later changes are to be counted from this snapshot
}

// frameHeader is what a frame says of itself.
type frameHeader struct {
	URL      string
	Title    string
	Viewport keyboard.Viewport
	Height   float64
}

func (h frameHeader) outline() outline.Outline {
	return outline.Outline{URL: h.URL, Title: h.Title, Viewport: h.Viewport, Height: h.Height}
}

// frameOutline is one frame's part of a snapshot.
type frameOutline struct {
	Lines []struct {
		outline.Line
		ID    int
		Frame *childFrame
		View  json.RawMessage // what shows of that frame, for its own scripts
	}
	Skipped int
	Behind  bool
	frameHeader
}

// Snapshot outlines the page through shadow roots and iframes, in one round trip for each frame.
func (rd Reader) Snapshot(ctx context.Context, options SnapshotOptions) (outline.Outline, error) {
	var top frameOutline
	var document Element
	var err error
	args := Args{"query": strings.TrimSpace(options.Query), "all": options.All, "boxes": options.Boxes, "look": options.Look}
	if options.Selector == "" {
		document, err = rd.tab.main.CallForElements(ctx, js.Snapshot, args, &top)
	} else {
		document, err = rd.tab.CallOn(ctx, Target{Selector: options.Selector}, js.Snapshot, args, &top)
	}
	if err != nil {
		return outline.Outline{}, err
	}
	whole := top.outline()
	whole.Query, whole.All = options.Query, options.All
	return whole, rd.addFrame(ctx, &whole, document, top, args, outline.Line{Depth: -1})
}

// addFrame adds a frame's lines under the line of its iframe.
func (rd Reader) addFrame(
	ctx context.Context, whole *outline.Outline, document Element, part frameOutline, args Args, owner outline.Line,
) error {
	whole.Skipped += part.Skipped
	whole.Behind = whole.Behind || part.Behind
	if err := part.placeBoxes(ctx, document.Frame); err != nil {
		return err
	}
	for _, entry := range part.Lines {
		line := entry.Line
		line.Depth += owner.Depth + 1
		line.Away += owner.Away
		if owner.Place == "covered" && line.Place == "" && entry.ID != 0 {
			line.Place = owner.Place
		}
		if entry.ID != 0 {
			line.Ref = rd.tab.refs.name(document.Sibling(entry.ID))
		}
		whole.Lines = append(whole.Lines, line)
		if entry.Frame == nil {
			continue
		}
		at := len(whole.Lines) - 1
		args["view"] = entry.View
		err := rd.addChildFrame(ctx, whole, document, *entry.Frame, args, line)
		switch {
		case errors.Is(err, ErrUnreadableFrame) || errors.Is(err, ErrNavigated):
			whole.Lines[at].Note = "not read: it is loading, or its sandbox forbids scripts"
		case err != nil:
			return err
		case whole.Query != "" && at == len(whole.Lines)-1 && !line.Mentions(whole.Query):
			whole.Lines = whole.Lines[:at]
		}
	}
	return nil
}

func (rd Reader) addChildFrame(
	ctx context.Context, whole *outline.Outline, parent Element, child childFrame, args Args, owner outline.Line,
) error {
	frame, err := parent.Frame.enter(ctx, parent.document, child)
	if err != nil {
		return err
	}
	var part frameOutline
	document, err := frame.CallForElements(ctx, js.Snapshot, args, &part)
	if err != nil {
		return err
	}
	return rd.addFrame(ctx, whole, document, part, args, owner)
}

// placeBoxes moves the boxes of an iframe's lines into the top frame's client coordinates.
func (part frameOutline) placeBoxes(ctx context.Context, frame *Frame) error {
	if _, nested := frame.Owner(); !nested {
		return nil
	}
	placement := sync.OnceValues(func() (Placement, error) { return frame.Placement(ctx) })
	for _, line := range part.Lines {
		if line.Box == nil {
			continue
		}
		place, err := placement()
		if err != nil {
			return err
		}
		*line.Box = place.Rect(*line.Box).Intersect(place.Clip)
	}
	return nil
}
