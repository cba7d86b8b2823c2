package tools

import (
	"context"
	"errors"
	"fmt"
	"image"
	"path/filepath"
	"strings"

	"github.com/iossafari/ios-safari/internal/base/outfile"
	"github.com/iossafari/ios-safari/internal/base/picture"
	"github.com/iossafari/ios-safari/internal/page"
)

const (
	// maxInlineSide is the longest side of a picture that models take once a conversation holds many.
	maxInlineSide = 2000
	coarsestScale = 6
	maxFileSide   = 30_000
	maxFilePixels = 20_000_000
)

func screenshotTool() Tool {
	return define(Tool{
		Name: "screenshot", Effect: Reads, writes: true, Core: true, outOfTurn: true,
		Description: "A picture of the screen with its keyboard and bars, or of an element or the full page.",
		Details: "A picture in a result is at most 2,000 pixels a side: it is made smaller, and past scale 6 cut, and says so. " +
			"An element or the full page is painted by WebKit, without the keyboard and Safari's bars. Only sim prints a PDF.",
	}, screenshot)
}

type scaled struct {
	Scale int `json:"scale" default:"3" min:"1" max:"6" doc:"Divides the screen's pixels, 1125x2436 on an iPhone X."`
}

type screenshotArgs struct {
	scaled
	Selector string `json:"selector" doc:"Only this element, on screen or not."`
	FullPage bool   `json:"full_page" doc:"The whole document."`
	Path     string `json:"path" help:"A .png or .pdf to write"`
	Annotate bool   `json:"annotate" help:"Draw refs"`
	Compare  string `json:"compare" help:"An earlier PNG" doc:"The result says what differs from it. The scale is the file's. From a shell, a difference gives exit status 1."`

	earlier *image.RGBA // what Compare holds
}

func (a screenshotArgs) ofPage() bool { return a.Selector != "" || a.FullPage }

func (a screenshotArgs) prints() bool { return strings.EqualFold(filepath.Ext(a.Path), ".pdf") }

func (a screenshotArgs) validate() error {
	switch extension := filepath.Ext(a.Path); {
	case a.Selector != "" && a.FullPage:
		return errors.New("give selector or full_page, not both")
	case a.Annotate && a.Compare != "":
		return errors.New("give annotate or compare, not both: refs differ from one load to the next")
	case a.prints() && (a.Selector != "" || a.Annotate || a.Compare != ""):
		return errors.New("a PDF is of the whole page as it prints: leave out selector, annotate and compare")
	case !a.prints() && extension != "" && !strings.EqualFold(extension, ".png"):
		return fmt.Errorf("the picture is a PNG, or with .pdf a PDF, so its path cannot end in %s", extension)
	}
	return nil
}

type screenshotResult struct {
	Device string `json:"device"`
	*comparison
	Width  int      `json:"width"`
	Height int      `json:"height"`
	Scale  int      `json:"scale"`
	Path   string   `json:"path,omitempty"`
	Note   string   `json:"note,omitempty"`
	Refs   []string `json:"refs,omitempty"`
}

// with is the result with a picture, which may be nil.
func (r screenshotResult) with(shown *image.RGBA) (Result, error) {
	r.Note = strings.TrimSpace(r.Note)
	if shown == nil {
		return jsonResult(r, nil)
	}
	png, err := picture.PNG(shown)
	if err != nil {
		return Result{}, err
	}
	return jsonResult(r, png)
}

// shot is a picture, with what it is of.
type shot struct {
	*image.RGBA
	area      image.Rectangle // of the document, in CSS pixels, if WebKit painted it
	clockRows int             // the status bar's, if it is of the screen
}

func screenshot(ctx context.Context, c *call, args screenshotArgs) (_ any, err error) {
	if err := args.validate(); err != nil {
		return nil, err
	}
	// These need the page to stay as it is for more than one look.
	if c.lease == nil && (args.Annotate || args.prints()) {
		c.lease, err = c.keeper.Lease(ctx, c.progress)
		if err != nil {
			return nil, err
		}
		defer c.lease.Release()
	}
	if args.prints() {
		return printPage(ctx, c, c.path(args.Path))
	}
	if args.Compare != "" {
		args.earlier, err = readEarlier(c.path(args.Compare))
		if err != nil {
			return nil, err
		}
	}
	p := &photographer{c, args, screenshotResult{Device: c.keeper.Spec.Name}}
	taken, err := p.shoot(ctx)
	if err != nil {
		return nil, err
	}
	result, inline := p.result, taken.RGBA
	if args.Path != "" {
		png, err := picture.PNG(taken.RGBA)
		result.Path, inline = c.path(args.Path), nil
		if err == nil {
			err = outfile.PNG.Write(result.Path, png)
		}
		if err != nil {
			return nil, err
		}
	}
	if args.earlier != nil {
		return compareShots(args.earlier, taken, result)
	}
	return result.with(inline)
}

// A photographer takes one screenshot, and notes in its result what a reader must know of it.
type photographer struct {
	*call
	args   screenshotArgs
	result screenshotResult
}

func (p *photographer) shoot(ctx context.Context) (shot, error) {
	take := p.shootScreen
	if p.args.ofPage() {
		take = p.shootPage
	}
	taken, err := take(ctx)
	if err != nil {
		return taken, err
	}
	if p.result.Scale != p.args.Scale && p.args.earlier == nil {
		p.result.Note += fmt.Sprintf("The scale is %d, to stay within %d pixels a side; a file at path has no such limit. ",
			p.result.Scale, maxInlineSide)
	}
	p.result.Width, p.result.Height = taken.Rect.Dx(), taken.Rect.Dy()
	if p.args.Annotate {
		err = p.drawRefs(ctx, taken)
	}
	return taken, err
}

// scaleFor is the scale asked for, or the next that brings a size in device pixels within what a result may carry.
// For a comparison it is the one that gives the earlier picture's width, if any does.
func (a screenshotArgs) scaleFor(size image.Point) int {
	for scale := 1; a.earlier != nil && scale <= coarsestScale; scale++ {
		if off := size.X - scale*a.earlier.Rect.Dx(); -scale < off && off < scale {
			return scale
		}
	}
	if a.Path != "" || a.earlier != nil {
		return a.Scale
	}
	return min(max(a.Scale, (max(size.X, size.Y)+maxInlineSide-1)/maxInlineSide), coarsestScale)
}

func (p *photographer) shootScreen(ctx context.Context) (shot, error) {
	screen, err := p.phone.Screen.Current(ctx)
	if err != nil {
		return shot{}, err
	}
	p.result.Note = p.phone.Screen.Caveat()
	p.result.Scale = p.args.scaleFor(screen.Rect.Size())
	handset := p.phone.Screen.Handset()
	return shot{RGBA: picture.Shrink(screen, p.result.Scale), clockRows: int(handset.Page.Y) * handset.PixelRatio / p.result.Scale}, nil
}

func (p *photographer) shootPage(ctx context.Context) (shot, error) {
	tab, err := p.tab(ctx, onPage{})
	if err != nil {
		return shot{}, err
	}
	area, partly, err := tab.Painter.Area(ctx, page.Target{Selector: p.args.Selector})
	if err != nil {
		return shot{}, err
	}
	if partly {
		p.result.Note = "A box around the element hides part of it. "
	}
	ratio := p.phone.Screen.Handset().PixelRatio
	p.result.Scale = p.args.scaleFor(area.Size().Mul(ratio))
	most, remedy := image.Pt(maxInlineSide, maxInlineSide), "Give path for more."
	if p.args.Path != "" || p.args.earlier != nil {
		most.X = min(maxFileSide, area.Dx()*ratio/p.result.Scale+ratio)
		most.Y, remedy = min(maxFileSide, maxFilePixels/most.X), "A higher scale takes in more."
	}
	kept := area.Intersect(image.Rectangle{Max: most.Mul(p.result.Scale).Div(ratio)}.Add(area.Min))
	if kept != area {
		p.result.Note += fmt.Sprintf("Cut to the first %dx%d of %dx%d CSS pixels. %s ", kept.Dx(), kept.Dy(), area.Dx(), area.Dy(), remedy)
	}
	painted, err := tab.Painter.Paint(ctx, kept, float64(ratio)/float64(p.result.Scale))
	return shot{RGBA: painted, area: kept}, err
}
