package tools

import (
	"context"
	"errors"
	"fmt"
	"image"
	"io/fs"
	"math"

	"github.com/iossafari/ios-safari/internal/base/outfile"
	"github.com/iossafari/ios-safari/internal/base/picture"
	"github.com/iossafari/ios-safari/internal/check/annotate"
	"github.com/iossafari/ios-safari/internal/page"
	"github.com/iossafari/ios-safari/keyboard"
)

// maxDrawnRefs keeps the list of them within a result.
const maxDrawnRefs = 250

// drawRefs marks what can be touched in a shot, and lists it in the result.
func (p *photographer) drawRefs(ctx context.Context, taken shot) error {
	tab, err := p.tab(ctx, onPage{})
	if err != nil {
		return err
	}
	seen, err := tab.Reader.Snapshot(ctx, page.SnapshotOptions{Selector: p.args.Selector, All: p.args.ofPage(), Boxes: true})
	if err != nil {
		return err
	}
	var toPoints keyboard.Mapping
	shown := seen.Viewport.Band()
	if p.args.ofPage() {
		x, y := float64(taken.area.Min.X)-seen.Viewport.Scroll.X, float64(taken.area.Min.Y)-seen.Viewport.Scroll.Y
		shown = keyboard.Rect{X: x, Y: y, Width: float64(taken.area.Dx()), Height: float64(taken.area.Dy())}
		toPoints = keyboard.MappingOf(shown, keyboard.Rect{Width: shown.Width, Height: shown.Height})
	} else if toPoints, err = p.phone.Screen.Mapping(ctx, tab, seen.Viewport); err != nil {
		return err
	}
	ratio := float64(p.phone.Screen.Handset().PixelRatio) / float64(p.result.Scale)
	pixel := func(x, y float64) image.Point { return image.Pt(int(math.Round(x*ratio)), int(math.Round(y*ratio))) }
	var refs []annotate.Ref
	for _, line := range seen.Lines {
		if line.Box == nil || line.Place == "covered" || line.Box.Intersect(shown) == (keyboard.Rect{}) {
			continue
		}
		if len(refs) == maxDrawnRefs {
			p.result.Note += fmt.Sprintf("Only the first %d refs are drawn: give a selector for others. ", maxDrawnRefs)
			break
		}
		box := toPoints.Rect(line.Box.Intersect(shown))
		refs = append(refs, annotate.Ref{Name: line.Ref[1:], Box: image.Rectangle{pixel(box.X, box.Y), pixel(box.Right(), box.Bottom())}})
		p.result.Refs = append(p.result.Refs, fmt.Sprintf("%s %.20s %.50q", line.Ref, line.Role, line.Name))
	}
	return annotate.Refs(taken.RGBA, ratio, refs)
}

func readEarlier(path string) (*image.RGBA, error) {
	earlier, err := picture.ReadPNG(path, maxFileSide, maxFilePixels)
	if errors.Is(err, fs.ErrNotExist) {
		err = fmt.Errorf("%w. A screenshot with that path makes it", err)
	}
	if err != nil {
		return nil, fmt.Errorf("compare: %w", err)
	}
	return earlier, nil
}

// comparison is in the pixels of the file.
type comparison struct {
	Same            bool           `json:"same"`
	DifferentPixels int            `json:"different_pixels"`
	Percent         float64        `json:"percent"`
	Box             *keyboard.Rect `json:"box,omitempty"`
}

// compareShots gives the result, with a picture of the difference if there is any.
func compareShots(earlier *image.RGBA, taken shot, result screenshotResult) (Result, error) {
	if was, now := earlier.Rect.Size(), taken.Rect.Size(); was != now {
		result.Note += fmt.Sprintf("The file has another size, %dx%d. ", was.X, was.Y)
		if max(was.X, now.X)*max(was.Y, now.Y) > 2*maxFilePixels {
			return Result{}, fmt.Errorf("compare: the file has %v pixels and this picture %v, so they are not of the same thing", was, now)
		}
	}
	found := picture.Compare(earlier, taken.RGBA, taken.clockRows)
	size := found.Picture.Rect.Size()
	// Rounding up keeps a single pixel from reading as 0.
	percent := math.Ceil(1e4*float64(found.Pixels)/float64(size.X*size.Y)) / 100
	result.comparison = &comparison{Same: found.Pixels == 0, DifferentPixels: found.Pixels, Percent: percent}
	if result.Same {
		return result.with(nil)
	}
	box := found.Box
	result.Box = &keyboard.Rect{X: float64(box.Min.X), Y: float64(box.Min.Y), Width: float64(box.Dx()), Height: float64(box.Dy())}
	shown := box.Inset(-maxInlineSide / 4).Intersect(found.Picture.Rect)
	if max(size.X, size.Y) <= 2*maxInlineSide {
		shown = found.Picture.Rect
	}
	shown = shown.Intersect(image.Rect(0, 0, 2*maxInlineSide, 2*maxInlineSide).Add(shown.Min))
	result.Note += "What differs is red. "
	if shown != found.Picture.Rect {
		result.Note += fmt.Sprintf("The picture is of the part %v. ", shown)
	}
	part, _ := found.Picture.SubImage(shown).(*image.RGBA)
	answer, err := result.with(picture.Shrink(part, (max(shown.Dx(), shown.Dy())+maxInlineSide-1)/maxInlineSide))
	answer.Problems = true
	return answer, err
}

func printPage(ctx context.Context, c *call, path string) (any, error) {
	if err := outfile.PDF.Check(path); err != nil {
		return nil, err
	}
	if _, err := c.tab(ctx, onPage{}); err != nil {
		return nil, err
	}
	pdf, err := c.phone.Screen.Print(ctx)
	if err != nil {
		return nil, err
	}
	return map[string]any{"device": c.keeper.Spec.Name, "path": path, "bytes": len(pdf)}, outfile.PDF.Write(path, pdf)
}
