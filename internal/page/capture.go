package page

import (
	"context"
	"encoding/base64"
	"fmt"
	"image"
	"image/png"
	"math"
	"strings"

	"golang.org/x/image/draw"

	"github.com/iossafari/ios-safari/inspector"
	"github.com/iossafari/ios-safari/internal/base/picture"
	"github.com/iossafari/ios-safari/internal/page/js"
	"github.com/iossafari/ios-safari/keyboard"
)

// Painter has WebKit draw a tab's page.
type Painter struct{ tab *Tab }

// Painted waits, briefly, until what the document holds now has been drawn on the screen.
func (p Painter) Painted(ctx context.Context) error {
	return p.tab.main.Call(ctx, js.Painted, Args{"ms": p.tab.timing.Moment().Milliseconds()}, nil)
}

// tileArea is how many CSS pixels WebKit paints at a time. It paints nine device pixels for each, and sets no limit.
// See snapshotRect in WebKit's InspectorPageAgent.cpp.
const tileArea = 375 * 600

// Area is the box of an element, or with no selector of the whole document, in the document's CSS pixels. partly is
// set if a scrolling box or an iframe hides some of the element.
func (p Painter) Area(ctx context.Context, t Target) (area image.Rectangle, partly bool, err error) {
	var document keyboard.Rect
	if err := p.tab.main.Call(ctx, js.DocumentBox, nil, &document); err != nil {
		return area, false, err
	}
	box := document
	if t.Selector != "" {
		if box, partly, err = p.drawnBox(ctx, t); err != nil {
			return area, false, err
		}
		box = box.Intersect(document)
	}
	if box == (keyboard.Rect{}) {
		return area, false, fmt.Errorf("%s is scrolled out of its box, or lies outside the page: try scroll_into_view", t.Selector)
	}
	x, y := box.X-document.X, box.Y-document.Y
	return image.Rect(int(x), int(y), int(math.Ceil(x+box.Width)), int(math.Ceil(y+box.Height))), partly, nil
}

func (p Painter) drawnBox(ctx context.Context, t Target) (box keyboard.Rect, partly bool, err error) {
	var boxes struct{ Whole, Drawn keyboard.Rect }
	element, err := p.tab.CallOn(ctx, t, js.DrawnBox, nil, &boxes)
	if err != nil {
		return box, false, err
	}
	place, err := element.Frame.Placement(ctx)
	box, whole := place.Rect(boxes.Drawn), place.Rect(boxes.Whole)
	if element.Frame != p.tab.main {
		box = box.Intersect(place.Clip)
	}
	return box, box.Width < whole.Width-1 || box.Height < whole.Height-1, err
}

// Paint has WebKit draw an area of the document, on screen or not, with zoom pixels for each CSS pixel.
func (p Painter) Paint(ctx context.Context, area image.Rectangle, zoom float64) (*image.RGBA, error) {
	scaled := func(css int) int { return int(math.Round(float64(css) * zoom)) }
	whole := image.NewRGBA(image.Rect(0, 0, max(1, scaled(area.Dx())), max(1, scaled(area.Dy()))))
	// A multiple of 60 lands on whole pixels at every scale that is offered, so tiles meet without a seam.
	rows := max(1, tileArea/area.Dx()/60) * 60
	for top := 0; top < area.Dy(); top += rows {
		bottom := min(top+rows, area.Dy())
		tile, err := p.paintTile(ctx, image.Rect(area.Min.X, area.Min.Y+top, area.Max.X, area.Min.Y+bottom))
		if err != nil {
			return nil, fmt.Errorf("painting the page: %w", err)
		}
		// The tile's own scale follows the page's zoom, so whole steps may leave some to do.
		tile = picture.Shrink(tile, max(1, tile.Rect.Dx()/whole.Rect.Dx()))
		draw.ApproxBiLinear.Scale(whole, image.Rect(0, scaled(top), whole.Rect.Dx(), max(1, scaled(bottom))),
			tile, tile.Rect, draw.Src, nil)
	}
	return whole, nil
}

func (p Painter) paintTile(ctx context.Context, tile image.Rectangle) (*image.RGBA, error) {
	var answer struct{ DataURL string }
	err := p.tab.Command(ctx, "Page.snapshotRect", inspector.Params{
		"x": tile.Min.X, "y": tile.Min.Y, "width": tile.Dx(), "height": tile.Dy(), "coordinateSystem": "Page",
	}, &answer, 0)
	if err != nil {
		return nil, err
	}
	_, encoded, _ := strings.Cut(answer.DataURL, ",")
	decoded, err := png.Decode(base64.NewDecoder(base64.StdEncoding, strings.NewReader(encoded)))
	if err != nil {
		return nil, err
	}
	return picture.OnWhite(decoded), nil
}
