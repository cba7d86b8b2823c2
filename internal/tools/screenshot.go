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
		Description: "A picture of the phone's screen, keyboard and bars included; or of one element or the full page.",
		Details: "A picture in a result is at most 2,000 pixels a side: it is made smaller, and past scale 6 cut, and says so. " +
			"An element or the full page is painted by WebKit, without the keyboard and Safari's bars.",
	}, screenshot)
}

type scaled struct {
	Scale int `json:"scale" default:"3" min:"1" max:"6" doc:"Divides the screen's pixels, 1125x2436 on an iPhone X."`
}

type screenshotArgs struct {
	scaled
	Selector string `json:"selector" doc:"Only this element, on screen or not."`
	FullPage bool   `json:"full_page" doc:"The whole document."`
	Path     string `json:"path" help:"Write a PNG file instead"`
}

type screenshotResult struct {
	Device string `json:"device"`
	Width  int    `json:"width"`
	Height int    `json:"height"`
	Scale  int    `json:"scale"`
	Path   string `json:"path,omitempty"`
	Note   string `json:"note,omitempty"`
}

func screenshot(ctx context.Context, c *call, args screenshotArgs) (any, error) {
	if args.Selector != "" && args.FullPage {
		return nil, errors.New("give selector or full_page, not both")
	}
	if extension := filepath.Ext(args.Path); extension != "" && !strings.EqualFold(extension, ".png") {
		return nil, fmt.Errorf("the picture is a PNG, so its path cannot end in %s", extension)
	}
	take := c.shootScreen
	if args.Selector != "" || args.FullPage {
		take = c.shootPage
	}
	result := screenshotResult{Device: c.keeper.Spec.Name}
	shot, err := take(ctx, args, &result)
	if err != nil {
		return nil, err
	}
	if result.Scale != args.Scale {
		result.Note += fmt.Sprintf("The scale is %d, to stay within %d pixels a side; a file at path has no such limit.", result.Scale, maxInlineSide)
	}
	result.Width, result.Height, result.Note = shot.Rect.Dx(), shot.Rect.Dy(), strings.TrimSpace(result.Note)
	png, err := picture.PNG(shot)
	if err != nil {
		return nil, err
	}
	if args.Path == "" {
		return jsonResult(result, png)
	}
	result.Path = c.path(args.Path)
	return result, outfile.PNG.Write(result.Path, png)
}

// scaleFor is the scale asked for, or the next that brings a size in device pixels within what a result may carry.
func (a screenshotArgs) scaleFor(size image.Point) int {
	if a.Path != "" {
		return a.Scale
	}
	return min(max(a.Scale, (max(size.X, size.Y)+maxInlineSide-1)/maxInlineSide), coarsestScale)
}

func (c *call) shootScreen(ctx context.Context, args screenshotArgs, result *screenshotResult) (*image.RGBA, error) {
	screen, err := c.phone.Screen.Current(ctx)
	if err != nil {
		return nil, err
	}
	if c.keeper.Spec.ThroughPage {
		result.Note = "The page painted this, without Safari's bars. The keyboard's area is hatched. "
	}
	result.Scale = args.scaleFor(screen.Rect.Size())
	return picture.Shrink(screen, result.Scale), nil
}

func (c *call) shootPage(ctx context.Context, args screenshotArgs, result *screenshotResult) (*image.RGBA, error) {
	tab, err := c.tab(ctx, onPage{})
	if err != nil {
		return nil, err
	}
	area, partly, err := tab.Painter.Area(ctx, page.Target{Selector: args.Selector})
	if err != nil {
		return nil, err
	}
	if partly {
		result.Note = "A box around the element hides part of it. "
	}
	ratio := c.phone.Screen.Handset().PixelRatio
	result.Scale = args.scaleFor(area.Size().Mul(ratio))
	most, remedy := image.Pt(maxInlineSide, maxInlineSide), "Give path for more."
	if args.Path != "" {
		most.X = min(maxFileSide, area.Dx()*ratio/result.Scale+ratio)
		most.Y, remedy = min(maxFileSide, maxFilePixels/most.X), "A higher scale takes in more."
	}
	kept := area.Intersect(image.Rectangle{Max: most.Mul(result.Scale).Div(ratio)}.Add(area.Min))
	if kept != area {
		result.Note += fmt.Sprintf("Cut to the first %dx%d of %dx%d CSS pixels. %s ", kept.Dx(), kept.Dy(), area.Dx(), area.Dy(), remedy)
	}
	return tab.Painter.Paint(ctx, kept, float64(ratio)/float64(result.Scale))
}
